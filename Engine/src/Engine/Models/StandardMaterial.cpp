#include "Engine/Models/StandardMaterial.h"

#include <glm/gtc/color_space.hpp>

namespace Engine {

constexpr float SRGBExponent = 2.4f;

glm::vec3 ToLinear(const glm::vec3& color)
{
	return glm::convertSRGBToLinear(glm::max(color, 0.0f), SRGBExponent);
}

glm::vec3 ToSRGB(const glm::vec3& linear)
{
	return glm::convertLinearToSRGB(linear, SRGBExponent);
}

}
