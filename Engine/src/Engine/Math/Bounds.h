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

	bool IsEmpty() const { return !glm::all(glm::lessThanEqual(Min, Max)); }

	glm::vec3 GetCenter() const { return (Min + Max) * 0.5f; }

	glm::vec3 GetHalfSize() const { return (Max - Min) * 0.5f; }
};

}
