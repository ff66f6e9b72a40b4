#include "Engine/Renderer/Internal/Culler.h"

#include <cstring>

namespace Engine {

/// Objects are tested this many at a time, in loops that the compiler turns into vector instructions.
constexpr uint32_t CullBlock = 64;

static const glm::mat4& TransformOf(const std::byte* record)
{
	return *reinterpret_cast<const glm::mat4*>(record);
}

Culler::Culler(const glm::mat4& viewProjection, const Bounds& bounds)
    : m_ViewProjection(viewProjection), m_Center(bounds.GetCenter()), m_HalfSize(glm::abs(bounds.GetHalfSize())),
      m_HoldsOrigin(glm::all(glm::lessThanEqual(glm::abs(m_Center), m_HalfSize)))
{
	// The planes stand a little outside, so that nothing is lost that the GPU's rounding would keep.
	constexpr float slack = 2e-6f;
	const glm::mat4 rows = glm::transpose(viewProjection);
	for (size_t i = 0; i < m_Planes.size(); i++)
	{
		const glm::vec4& row = rows[int(i / 2)];
		m_Planes[i] = rows[3] * (1.0f + slack) + (i % 2 == 0 ? row : -row);
		m_Planes[i].w += slack * (std::abs(rows[3].w) + std::abs(row.w));
	}
}

inline Culler::WorldBox Culler::GetWorldBox(const std::byte* record) const
{
	const glm::mat4& transform = TransformOf(record);
	WorldBox box;
#pragma GCC unroll 1
	for (int i = 0; i < 4; i++)
	{
		box.Center[i] = transform[0][i] * m_Center.x + transform[1][i] * m_Center.y + transform[2][i] * m_Center.z +
		                transform[3][i];
		box.HalfSize[i] = std::abs(transform[0][i]) * m_HalfSize.x + std::abs(transform[1][i]) * m_HalfSize.y +
		                  std::abs(transform[2][i]) * m_HalfSize.z;
	}
	return box;
}

bool Culler::AreAllOriginsInView(const std::byte* records, uint32_t count, uint32_t stride) const
{
	glm::vec4 low = TransformOf(records)[3], high = low;
	for (const std::byte* record = records; record != records + size_t(count) * stride; record += stride)
	{
		low = glm::min(low, TransformOf(record)[3]);
		high = glm::max(high, TransformOf(record)[3]);
	}
	bool inside = true;
	for (const glm::vec4& plane : m_Planes)
		inside &= glm::dot(glm::min(plane * low, plane * high), glm::vec4(1.0f)) >= 0.0f;
	return inside;
}

uint32_t Culler::TestAndCopy(const std::byte* records, uint32_t count, uint32_t stride, std::byte* target) const
{
	std::array<WorldBox, CullBlock> boxes;
	for (size_t i = 0; i < count; i++)
		boxes[i] = GetWorldBox(records + i * stride);

	std::array<int, CullBlock> hidden;
	for (size_t i = 0; i < count; i++)
	{
		const auto [center, half] = boxes[i];
		int outside = 0;
		for (const glm::vec4& plane : m_Planes)
			outside |= int(plane.x * center.x + plane.y * center.y + plane.z * center.z + plane.w +
			                   std::abs(plane.x) * half.x + std::abs(plane.y) * half.y + std::abs(plane.z) * half.z <
			               0.0f);
		hidden[i] = outside & int(center.w == 1.0f) & int(half.w == 0.0f);
	}

	// Listing first keeps an unpredictable branch out of the copy.
	std::array<uint8_t, CullBlock> visible;
	uint32_t kept = 0;
	for (uint32_t i = 0; i < count; i++)
	{
		visible[kept] = uint8_t(i);
		kept += uint32_t(1 - hidden[i]);
	}
	for (size_t i = 0; i < kept; i++)
		std::memcpy(target + i * stride, records + size_t(visible[i]) * stride, stride);
	return kept;
}

uint32_t Culler::CopyVisible(const std::byte* records, uint32_t count, uint32_t stride, std::byte* target)
{
	// An object whose origin is part of it, and in view, is visible. Often that settles a whole run.
	if (m_HoldsOrigin && !m_CulledLately && AreAllOriginsInView(records, count, stride))
	{
		std::memcpy(target, records, size_t(count) * stride);
		return count;
	}
	uint32_t kept = 0;
	for (uint32_t first = 0; first < count; first += CullBlock)
		kept += TestAndCopy(records + size_t(first) * stride, std::min(count - first, CullBlock), stride,
		                    target + size_t(kept) * stride);
	m_CulledLately = kept < count;
	return kept;
}

ScreenBox Culler::Project(const std::byte* records, uint32_t count, uint32_t stride) const
{
	const ScreenBox everywhere{glm::vec2(-1.0f), glm::vec2(1.0f)};
	ScreenBox box;
	for (size_t i = 0; i < count; i++)
	{
		const auto [center, half] = GetWorldBox(records + i * stride);
		const glm::vec4 middle = m_ViewProjection * center;
		const glm::vec4 reach = glm::abs(m_ViewProjection[0]) * half.x + glm::abs(m_ViewProjection[1]) * half.y +
		                        glm::abs(m_ViewProjection[2]) * half.z;
		const glm::vec4 low = middle - reach, high = middle + reach;
		if (center.w != 1.0f || half.w != 0.0f || !std::isfinite(low.x + low.y + low.w))
			return everywhere;
		if (high.w < 0.0f || low.x > high.w || low.y > high.w || high.x < -high.w || high.y < -high.w)
			continue;
		if (low.w <= 0.0f)
			return everywhere;
		const glm::vec4 corners(low.x, low.y, high.x, high.y), nearest = corners / low.w, farthest = corners / high.w;
		box.Min = glm::min(box.Min, glm::min(glm::vec2(nearest), glm::vec2(farthest)));
		box.Max = glm::max(box.Max, glm::max(glm::vec2(nearest.z, nearest.w), glm::vec2(farthest.z, farthest.w)));
	}
	return box;
}

}
