#pragma once

#include <glm/glm.hpp>

#include <limits>

namespace Engine {

/// A box along the axes. It starts empty.
struct Bounds
{
	glm::vec3 Min{std::numeric_limits<float>::max()};
	glm::vec3 Max{std::numeric_limits<float>::lowest()};

	void Include(const glm::vec3& point)
	{
		Min = glm::min(Min, point);
		Max = glm::max(Max, point);
	}

	/// Takes in another box, after a transform.
	void Include(const Bounds& box, const glm::mat4& transform)
	{
		for (int corner = 0; corner < 8 && !box.IsEmpty(); corner++)
			Include(transform * glm::vec4(box.GetCorner(corner), 1.0f));
	}

	/// Bits 0, 1 and 2 choose the high side in x, y and z.
	glm::vec3 GetCorner(int corner) const { return glm::mix(Min, Max, glm::bvec3(corner & 1, corner & 2, corner & 4)); }
	bool IsEmpty() const { return !glm::all(glm::lessThanEqual(Min, Max)); }

	/// Boxes that only touch overlap. An empty one overlaps nothing.
	bool Overlaps(const Bounds& other) const
	{
		return !Bounds{glm::max(Min, other.Min), glm::min(Max, other.Max)}.IsEmpty();
	}
	bool Contains(const glm::vec3& point) const { return Overlaps({point, point}); }

	glm::vec3 GetCenter() const { return (Min + Max) * 0.5f; }

	glm::vec3 GetHalfSize() const { return (Max - Min) * 0.5f; }
};

}
