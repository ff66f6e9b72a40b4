#include "Engine/Renderer/Internal/Storage/GeometryStore.h"

#include <cstring>
#include <numeric>

namespace Engine {

const Ref<BufferPool>& GeometryStore::GetSharedPool(std::span<const uint32_t> strides, bool forIndices)
{
	std::vector<Ref<BufferPool>>& pools = m_Pools[forIndices ? 1 : 0];
	for (const Ref<BufferPool>& pool : pools)
		if (std::equal(strides.begin(), strides.end(), pool->GetStrides().begin(), pool->GetStrides().end()))
			return pool;
	return pools.emplace_back(CreateRef<BufferPool>(Recorder, strides, true));
}

Ref<PoolRange> GeometryStore::Allocate(std::span<const uint32_t> strides, uint32_t count, bool forIndices)
{
	constexpr size_t largestShared = size_t(4) << 20, fullPool = size_t(512) << 20;
	count = std::max(count, 1u);
	Ref<BufferPool> pool = GetSharedPool(strides, forIndices);
	if (size_t(count) * std::reduce(strides.begin(), strides.end()) > largestShared || pool->GetBytes() > fullPool)
		pool = CreateRef<BufferPool>(Recorder, strides, false);
	return CreateRef<PoolRange>(std::move(pool), count);
}

const PoolRange& GeometryStore::GetCountingIndices()
{
	if (!m_CountingIndices)
	{
		const auto range = CreateRef<PoolRange>(GetSharedPool(std::array{2u}, true), ShortIndexCount);
		std::byte* target = range->Pool->Upload(0, range->First, range->Count);
		for (size_t i = 0; i < ShortIndexCount; i++)
		{
			const auto index = uint16_t(i);
			std::memcpy(target + i * sizeof index, &index, sizeof index);
		}
		m_CountingIndices = range;
	}
	return *m_CountingIndices;
}

Gpu::BufferSlice GeometryStore::GetDefaultInputs()
{
	constexpr std::array<uint32_t, 8> values = {0, 0, 0, std::bit_cast<uint32_t>(1.0f), 0, 0, 0, 1};
	constexpr uint32_t bytes = sizeof values;
	if (!m_DefaultInputs)
	{
		const Ref<PoolRange> range = Allocate(std::array{bytes}, 1, false);
		std::memcpy(range->Pool->Upload(0, range->First, 1), values.data(), bytes);
		m_DefaultInputs = range;
	}
	return {m_DefaultInputs->Pool->GetBuffer(0), m_DefaultInputs->First * bytes};
}

bool GeometryStore::HasShrunk()
{
	constexpr size_t allowance = size_t(2) << 20, allowanceForEachPool = size_t(256) << 10;
	constexpr uint32_t framesToWait = 8;
	size_t held = 0, allowed = allowance;
	for (const auto& pools : m_Pools)
		for (const Ref<BufferPool>& pool : pools)
		{
			held += pool->GetBytes();
			allowed += pool->TakePeakBytes() * 19 / 10 + allowanceForEachPool;
		}
	m_SparseFrames = held > allowed ? m_SparseFrames + 1 : 0;
	return m_SparseFrames > framesToWait;
}

}
