#pragma once

#include <glm/glm.hpp>

namespace Engine {

/// A place, a turn and a size.
struct Transform
{
	glm::vec3 Translation{0.0f};
	/// Radians about x, then y, then z.
	glm::vec3 Rotation{0.0f};
	glm::vec3 Scale{1.0f};

	/// T * Rz * Ry * Rx * S.
	glm::mat4 GetTransform() const;

	/// The nearest Transform to a matrix; shear is dropped. Of the many that fit, it picks the angles nearest to
	/// those of `like`, and the same signs of scale where it can.
	static Transform FromMatrix(const glm::mat4& matrix, const Transform& like);
	static Transform FromMatrix(const glm::mat4& matrix) { return FromMatrix(matrix, {}); }

	bool operator==(const Transform&) const = default;
};

/// The factors of a transform. In a product the rightmost acts first.
inline glm::mat4 Translate(const glm::vec3& offset)
{
	glm::mat4 matrix(1.0f);
	matrix[3] = glm::vec4(offset, 1.0f);
	return matrix;
}

inline glm::mat4 Scale(const glm::vec3& factors)
{
	glm::mat4 matrix(1.0f);
	for (int axis = 0; axis < 3; axis++)
		matrix[axis][axis] = factors[axis];
	return matrix;
}

inline glm::mat4 Scale(float factor)
{
	return Scale(glm::vec3(factor));
}

/// Counter-clockwise when the axis points at the viewer.
glm::mat4 RotateX(float radians);
glm::mat4 RotateY(float radians);
glm::mat4 RotateZ(float radians);

}
