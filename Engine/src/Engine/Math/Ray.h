#pragma once

#include <glm/glm.hpp>

#include <optional>

namespace Engine {

/// Half of a line, as from Camera::ScreenPointToRay.
struct Ray
{
	glm::vec3 Origin{0.0f};
	glm::vec3 Direction{0.0f, 0.0f, -1.0f};

	glm::vec3 At(float distance) const { return Origin + Direction * distance; }

	/// Where the ray meets the plane through `point`, unless it runs along it or away from it.
	std::optional<glm::vec3> HitPlane(const glm::vec3& point, const glm::vec3& normal) const
	{
		const float distance = glm::dot(point - Origin, normal) / glm::dot(Direction, normal);
		if (!std::isfinite(distance) || distance < 0.0f)
			return std::nullopt;
		return At(distance);
	}
};

}
