#include "Engine/Renderer/Internal/Merging/Culler.h"

#include "Engine/Math/Simd.h"

namespace Engine {

namespace {

using Float4 = Simd<float>;

Float4 LoadColumn(const void* matrix, size_t column)
{
	return Float4::load_unaligned(static_cast<const float*>(matrix) + column * 4);
}

glm::vec4 ToVector(Float4 lanes)
{
	glm::vec4 vector;
	lanes.store_unaligned(&vector.x);
	return vector;
}

Float4 Multiply(const glm::mat4& matrix, Float4 lanes)
{
	const glm::vec4 vector = ToVector(lanes);
	return (LoadColumn(&matrix, 0) * vector.x + LoadColumn(&matrix, 1) * vector.y) +
	       (LoadColumn(&matrix, 2) * vector.z + LoadColumn(&matrix, 3) * vector.w);
}

bool IsAffine(const std::byte* record)
{
	const auto& transform = *reinterpret_cast<const glm::mat4*>(record);
	return transform[0].w == 0.0f && transform[1].w == 0.0f && transform[2].w == 0.0f && transform[3].w == 1.0f;
}

/// A box along the axes of some space, with its w.
struct Box4
{
	Float4 Center, HalfSize;
};

/// The box around a box, after a matrix. It takes w to be 1 all over the first box.
Box4 TransformBox(const void* matrix, const glm::vec3& center, const glm::vec3& halfSize)
{
	const Float4 x = LoadColumn(matrix, 0), y = LoadColumn(matrix, 1), z = LoadColumn(matrix, 2);
	return {(x * center.x + y * center.y) + (z * center.z + LoadColumn(matrix, 3)),
	        xsimd::abs(x) * halfSize.x + xsimd::abs(y) * halfSize.y + xsimd::abs(z) * halfSize.z};
}

}

Detail::CullBox Culler::MakeBox(const Bounds& bounds)
{
	const glm::vec3 center = bounds.GetCenter(), halfSize = glm::abs(bounds.GetHalfSize());
	return {center, halfSize, true, glm::all(glm::lessThanEqual(glm::abs(center), halfSize))};
}

Culler::Culler(const glm::mat4& viewProjection) : m_ViewProjection(viewProjection)
{
	// The planes stand a little outside, so that nothing is lost that the GPU's rounding would keep.
	constexpr float slack = 2e-6f;
	for (int column = 0; column < 4; column++)
	{
		const glm::vec4& clip = viewProjection[column];
		m_Sides[column] = clip.w * (1.0f + slack) + glm::vec4(clip.x, -clip.x, clip.y, -clip.y);
		m_Ends[column] = clip.w * (1.0f + slack) + glm::vec4(clip.z, -clip.z, clip.z, -clip.z);
	}
	for (glm::mat4* planes : {&m_Sides, &m_Ends})
		(*planes)[3] += slack * glm::dot(glm::abs(viewProjection[3]), glm::vec4(1.0f));
}

bool Culler::AreAllOriginsInView(const Records& records) const
{
	if (records.Count == 1)
	{
		const Float4 origin = LoadColumn(records.GetTransform(0), 3);
		return xsimd::all(xsimd::min(Multiply(m_Sides, origin), Multiply(m_Ends, origin)) >= Float4(0.0f));
	}
	// From both ends at once, so that each step waits less for the one before.
	const std::byte *first = records.GetTransform(0), *last = records.GetTransform(records.Count - 1);
	Float4 low = LoadColumn(first, 3), high = low;
	for (; first < last; first += records.Stride, last -= records.Stride)
	{
		const Float4 a = LoadColumn(first + records.Stride, 3), b = LoadColumn(last, 3);
		low = xsimd::min(low, xsimd::min(a, b));
		high = xsimd::max(high, xsimd::max(a, b));
	}
	const glm::vec4 center = ToVector((high + low) * 0.5f), halfSize = ToVector((high - low) * 0.5f);
	const Box4 sides = TransformBox(&m_Sides, center, halfSize), ends = TransformBox(&m_Ends, center, halfSize);
	return xsimd::all(sides.Center >= sides.HalfSize && ends.Center >= ends.HalfSize);
}

uint32_t Culler::TestAndCopy(const Detail::CullBox& box, const Records& records, std::byte* target) const
{
	const auto [start, count, stride, transformOffset] = records;
	// Listing first keeps an unpredictable branch out of the test.
	constexpr uint32_t block = 256;
	std::array<uint32_t, block> visible;
	uint32_t total = 0;
	for (uint32_t first = 0; first < count; first += block)
	{
		uint32_t kept = 0;
		for (uint32_t offset = first * stride; offset < std::min(first + block, count) * stride; offset += stride)
		{
			const Box4 world = TransformBox(start + transformOffset + offset, box.Center, box.HalfSize);
			const glm::vec4 center = ToVector(world.Center), halfSize = ToVector(world.HalfSize);
			const Box4 sides = TransformBox(&m_Sides, center, halfSize), ends = TransformBox(&m_Ends, center, halfSize);
			const bool outside =
			    xsimd::any(xsimd::min(sides.Center + sides.HalfSize, ends.Center + ends.HalfSize) < Float4(0.0f));
			const bool affine = std::abs(center.w - 1.0f) + halfSize.w <= 0.0f;
			visible[kept] = offset;
			kept += 1 - (uint32_t(outside) & uint32_t(affine));
		}
		for (uint32_t i = 0; i < kept; i++, total++)
			CopyRecord(target + size_t(total) * stride, start + visible[i], stride);
	}
	return total;
}

uint32_t Culler::CopyVisible(const Detail::CullBox& box, const Records& records, std::byte* target,
                             bool mostlyInView) const
{
	if (!mostlyInView || !box.HoldsOrigin)
		return TestAndCopy(box, records, target);
	constexpr uint32_t settledTogether = 16;
	uint32_t kept = 0;
	for (uint32_t done = 0; done < records.Count; done += settledTogether)
	{
		const Records some{records.First + size_t(done) * records.Stride,
		                   std::min(settledTogether, records.Count - done), records.Stride, records.TransformOffset};
		std::byte* const place = target + size_t(kept) * some.Stride;
		if (!AreAllOriginsInView(some))
			kept += TestAndCopy(box, some, place);
		else
		{
			CopyRecord(place, some.First, size_t(some.Count) * some.Stride);
			kept += some.Count;
		}
	}
	return kept;
}

ScreenBox Culler::Project(const Detail::CullBox& box, const Records& records) const
{
	const ScreenBox everywhere{glm::vec2(-1.0f), glm::vec2(1.0f)};
	ScreenBox covered;
	for (size_t i = 0; i < records.Count; i++)
	{
		// The box's centre and half-edges in clip space.
		const std::byte* transform = records.GetTransform(i);
		const Float4 center = Multiply(m_ViewProjection, TransformBox(transform, box.Center, box.HalfSize).Center);
		const glm::vec4 middle = ToVector(center);
		const Float4 onScreen = center / middle.w;
		Float4 spread(0.0f), reach(0.0f);
		for (int axis = 0; axis < 3; axis++)
		{
			const Float4 edge = Multiply(m_ViewProjection, LoadColumn(transform, size_t(axis))) * box.HalfSize[axis];
			reach += xsimd::abs(edge);
			spread += xsimd::abs(edge - onScreen * ToVector(edge).w);
		}
		// A corner's distance from the centre on screen is at most its spread over the least w.
		const float leastW = middle.w - ToVector(reach).w;
		const glm::vec2 low = ToVector(onScreen - spread / leastW), high = ToVector(onScreen + spread / leastW);
		if (!IsAffine(transform))
			return everywhere;
		if (middle.w + ToVector(reach).w < 0.0f)
			continue;
		if (!(leastW > 0.0f) || !std::isfinite(high.x + high.y - low.x - low.y))
			return everywhere;
		if (std::max(low.x, low.y) > 1.01f || std::min(high.x, high.y) < -1.01f)
			continue;
		covered = {glm::min(covered.Min, low), glm::max(covered.Max, high)};
	}
	return covered;
}

}
