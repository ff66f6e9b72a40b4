#include "Engine/Math/Transform.h"

namespace Engine {

glm::mat4 Transform::GetTransform() const
{
	const glm::vec3 c = glm::cos(Rotation), s = glm::sin(Rotation);
	const glm::vec3 x(c.y * c.z, c.y * s.z, -s.y);
	const glm::vec3 y(s.x * s.y * c.z - c.x * s.z, s.x * s.y * s.z + c.x * c.z, s.x * c.y);
	const glm::vec3 z(c.x * s.y * c.z + s.x * s.z, c.x * s.y * s.z - s.x * c.z, c.x * c.y);
	return {glm::vec4(x * Scale.x, 0.0f), glm::vec4(y * Scale.y, 0.0f), glm::vec4(z * Scale.z, 0.0f),
	        glm::vec4(Translation, 1.0f)};
}

/// Turns axis `from` towards axis `to`.
static glm::mat4 RotateInPlane(int from, int to, float radians)
{
	glm::mat4 matrix(1.0f);
	matrix[from][from] = matrix[to][to] = std::cos(radians);
	matrix[from][to] = std::sin(radians);
	matrix[to][from] = -matrix[from][to];
	return matrix;
}

glm::mat4 RotateX(float radians)
{
	return RotateInPlane(1, 2, radians);
}

glm::mat4 RotateY(float radians)
{
	return RotateInPlane(2, 0, radians);
}

glm::mat4 RotateZ(float radians)
{
	return RotateInPlane(0, 1, radians);
}

}
