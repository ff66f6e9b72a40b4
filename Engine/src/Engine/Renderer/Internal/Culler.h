#pragma once

#include "Engine/Math/Bounds.h"

#include <array>
#include <cstddef>
#include <cstdint>

namespace Engine {

/// Part of the viewport, in clip space's -1..1. It starts empty.
struct ScreenBox
{
	glm::vec2 Min{1e30f}, Max{-1e30f};
};

/// Tests objects of one mesh against a camera. A record starts with its object's transform, and is aligned to 16.
/// Whatever it cannot judge, such as a transform that is not affine or not finite, counts as visible anywhere.
class Culler
{
public:
	Culler(const glm::mat4& viewProjection, const Bounds& bounds);

	/// Copies the records of the objects that may be in view, and returns how many.
	uint32_t CopyVisible(const std::byte* records, uint32_t count, uint32_t stride, std::byte* target);
	/// A box around all that these objects may cover.
	ScreenBox Project(const std::byte* records, uint32_t count, uint32_t stride) const;

private:
	bool AreAllOriginsInView(const std::byte* records, uint32_t count, uint32_t stride) const;
	uint32_t TestAndCopy(const std::byte* records, uint32_t count, uint32_t stride, std::byte* target) const;

	glm::mat4 m_ViewProjection;
	/// Each takes a point to its distances inside four planes: the sides, then near and far twice over.
	glm::mat4 m_Sides, m_Ends;
	glm::vec3 m_Center, m_HalfSize;
	bool m_HoldsOrigin, m_CulledLately = false;
};

}
