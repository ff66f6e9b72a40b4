#include "Engine/Math/Transform.h"

#include <glm/gtc/constants.hpp>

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

static glm::vec3 FindAngles(const glm::dmat3& axes, const glm::dvec3& near)
{
	const double level = std::hypot(axes[0].x, axes[0].y);
	// With x pointing along z, only the sum or difference of two angles matters, so one stays as it was.
	const double z = level > 1e-5 ? std::atan2(axes[0].y, axes[0].x) : near.z, c = std::cos(z), s = std::sin(z);
	const glm::dvec3 first(std::atan2(s * axes[2].x - c * axes[2].y, c * axes[1].y - s * axes[1].x),
	                       std::atan2(-axes[0].z, level), z);
	const auto half = glm::pi<double>();
	const auto wrap = [&](const glm::dvec3& angles) {
		return angles - glm::round((angles - near) / (2.0 * half)) * 2.0 * half;
	};
	const glm::dvec3 a = wrap(first), b = wrap({first.x + half, half - first.y, first.z + half});
	return glm::distance(a, near) <= glm::distance(b, near) ? a : b;
}

Transform Transform::FromMatrix(const glm::mat4& matrix, const Transform& like)
{
	const glm::dmat3 columns(matrix), likeAxes(Transform{{}, like.Rotation}.GetTransform());
	glm::dmat3 axes(0.0);
	glm::dvec3 scale(0.0);
	const auto withoutKnownAxes = [&](const glm::dvec3& vector) { return vector - axes * (vector * axes); };
	for (int i = 0; i < 3; i++)
	{
		const glm::dvec3 rest = withoutKnownAxes(columns[i]);
		if (glm::length(rest) <= 1e-6 * glm::length(columns[i]))
			continue;
		scale[i] = like.Scale[i] < 0.0f ? -glm::length(rest) : glm::length(rest);
		axes[i] = rest / scale[i];
	}
	// An axis scaled to nothing has no direction of its own, and is the one to flip if they make a mirror.
	int flipped = 0;
	for (int i = 0; i < 3; i++)
		for (int offset = 0; offset < 3 && axes[i] == glm::dvec3(0.0); offset++)
			if (const glm::dvec3 rest = withoutKnownAxes(likeAxes[(i + offset) % 3]); glm::length(rest) > 0.1)
				axes[flipped = i] = glm::normalize(rest);
	if (glm::determinant(axes) < 0.0)
	{
		axes[flipped] = -axes[flipped];
		scale[flipped] = 0.0 - scale[flipped];
	}
	return {matrix[3], FindAngles(axes, like.Rotation), scale};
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
