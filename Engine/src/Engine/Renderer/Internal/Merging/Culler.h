#pragma once

#include "Engine/Math/Bounds.h"
#include "Engine/Renderer/OpenRun.h"

#include <array>
#include <cstring>

namespace Engine {

/// Part of the viewport, in clip space's -1..1. It starts empty.
struct ScreenBox
{
	glm::vec2 Min{1e30f}, Max{-1e30f};
};

/// Records are small, and a multiple of 16 bytes. For those, a loop is quicker than a call.
inline void CopyRecord(std::byte* target, const std::byte* record, size_t bytes)
{
	for (size_t row = 0; row < bytes; row += 16)
		std::memcpy(target + row, record + row, 16);
}

/// Objects' records in a row, each aligned to 16.
struct Records
{
	const std::byte* First;
	uint32_t Count, Stride;
	/// Where in a record its object's transform is.
	uint32_t TransformOffset;

	const std::byte* GetTransform(size_t object) const { return First + object * Stride + TransformOffset; }
};

/// Tests objects against a camera.
/// Whatever it cannot judge, such as a transform that is not affine or not finite, counts as visible anywhere.
class Culler
{
public:
	explicit Culler(const glm::mat4& viewProjection);

	static Detail::CullBox MakeBox(const Bounds& bounds);
	const glm::mat4& GetViewProjection() const { return m_ViewProjection; }

	bool AreAllOriginsInView(const Records& records) const;
	/// Copies the records of the objects that may be in view, and returns how many. `mostlyInView` only picks the
	/// quicker way.
	uint32_t CopyVisible(const Detail::CullBox& box, const Records& records, std::byte* target,
	                     bool mostlyInView) const;
	/// A box around all that these objects may cover.
	ScreenBox Project(const Detail::CullBox& box, const Records& records) const;

private:
	uint32_t TestAndCopy(const Detail::CullBox& box, const Records& records, std::byte* target) const;

	glm::mat4 m_ViewProjection;
	/// Each takes a point to its distances inside four planes: the sides, then near and far twice over.
	glm::mat4 m_Sides, m_Ends;
};

}
