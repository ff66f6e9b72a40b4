#pragma once

#include "Engine/Gpu/RangeAllocator.h"
#include "Engine/Renderer/Internal/CommandRecorder.h"

namespace Engine {

/// GPU buffers that hold the vertices or indices of many meshes, and grow to fit. There is one buffer, or *lane*, for
/// each stream of a vertex. Places and sizes are counted in elements, and are the same in every lane.
class BufferPool : Pinned
{
public:
	/// A pool that is not shared holds one range, and is no larger.
	BufferPool(CommandRecorder& recorder, std::span<const uint32_t> strides, bool isShared);
	~BufferPool();

	uint32_t Allocate(uint32_t count, uint32_t alignment = 1);
	/// The room is used again only after the open pass, whose draws may still read it.
	void Free(uint32_t first, uint32_t count);
	/// Room that lasts until the open pass ends.
	uint32_t AllocateForPass(uint32_t count);
	/// Returns where to write the elements, which arrive before the open pass.
	std::byte* Upload(uint32_t lane, uint32_t first, uint32_t count);

	/// It changes when the pool grows, and the open pass then follows by itself.
	Gpu::BufferHandle GetBuffer(uint32_t lane) const { return m_Buffers[lane]; }
	std::span<const uint32_t> GetStrides() const { return m_Strides; }
	size_t GetBytes() const { return m_Ranges.GetSize() * m_ElementBytes; }
	/// The most bytes that were in use since the last call.
	size_t TakePeakBytes();

	const bool IsShared;
	const uint64_t SerialNumber = NextSerialNumber();

private:
	struct Range
	{
		uint32_t First, Count;
	};

	void Grow(uint32_t count);
	void CatchUpWithPass();

	CommandRecorder& m_Recorder;
	std::vector<uint32_t> m_Strides;
	uint32_t m_ElementBytes;
	std::vector<Gpu::BufferHandle> m_Buffers;
	Gpu::RangeAllocator m_Ranges;
	uint64_t m_Pass = 0;
	std::vector<Range> m_FreedInPass;
	/// The ranges that AllocateForPass fills in turn, how many it has begun, and what is left of the last of those.
	std::vector<Range> m_Scratch;
	size_t m_ScratchBegun = 0;
	Range m_ScratchLeft{};
	/// Scratch that the pass has not begun does not count.
	size_t m_Used = 0, m_Peak = 0;
};

/// Elements of a pool, which go back to it with this.
class PoolRange : Pinned
{
public:
	PoolRange(Ref<BufferPool> pool, uint32_t count, uint32_t alignment = 1)
	    : Pool(std::move(pool)), First(Pool->Allocate(count, alignment)), Count(count)
	{
	}
	~PoolRange() { Pool->Free(First, Count); }

	const Ref<BufferPool> Pool;
	const uint32_t First, Count;
};

}
