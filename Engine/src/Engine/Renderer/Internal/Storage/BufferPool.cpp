#include "Engine/Renderer/Internal/Storage/BufferPool.h"

#include <numeric>

namespace Engine {

constexpr uint32_t SmallestSharedPool = 64 << 10, ScratchBytes = 128 << 10;

BufferPool::BufferPool(CommandRecorder& recorder, std::span<const uint32_t> strides, bool isShared)
    : IsShared(isShared), m_Recorder(recorder), m_Strides(strides.begin(), strides.end()),
      m_ElementBytes(std::reduce(strides.begin(), strides.end())), m_Buffers(strides.size())
{
}

BufferPool::~BufferPool()
{
	for (Gpu::BufferHandle& buffer : m_Buffers)
		m_Recorder.Discard(buffer);
}

void BufferPool::CatchUpWithPass()
{
	if (std::exchange(m_Pass, m_Recorder.GetPassNumber()) == m_Recorder.GetPassNumber())
		return;
	for (const Range& range : m_FreedInPass)
	{
		m_Ranges.Free(range.First, range.Count);
		m_Used -= range.Count;
	}
	m_FreedInPass.clear();
	for (; m_ScratchBegun > 0; m_ScratchBegun--)
		m_Used -= m_Scratch[m_ScratchBegun - 1].Count;
	m_ScratchLeft = {};
}

void BufferPool::Grow(uint32_t count)
{
	const uint64_t old = m_Ranges.GetSize();
	const uint64_t size =
	    IsShared ? std::max<uint64_t>({old + count, old + old / 2, SmallestSharedPool / m_ElementBytes}) : count;
	std::vector<Gpu::BufferHandle> larger;
	try
	{
		for (const uint32_t stride : m_Strides)
			larger.push_back(m_Recorder.GetDevice().CreateBuffer(size * stride, Gpu::BufferMemory::Device).Handle);
	}
	catch (...)
	{
		for (Gpu::BufferHandle& buffer : larger)
			m_Recorder.Discard(buffer);
		throw;
	}
	for (size_t lane = 0; lane < larger.size() && old > 0; lane++)
		m_Recorder.MoveBuffer({m_Buffers[lane], 0, uint32_t(old * m_Strides[lane])}, larger[lane]);
	m_Buffers = std::move(larger);
	m_Ranges.GrowTo(size);
}

uint32_t BufferPool::Allocate(uint32_t count, uint32_t alignment)
{
	CatchUpWithPass();
	std::optional<uint64_t> first;
	while (!(first = m_Ranges.Allocate(count, alignment)))
		Grow(count + alignment - 1);
	m_Used += count;
	m_Peak = std::max(m_Peak, m_Used);
	return uint32_t(*first);
}

void BufferPool::Free(uint32_t first, uint32_t count)
{
	CatchUpWithPass();
	m_FreedInPass.push_back({first, count});
}

uint32_t BufferPool::AllocateForPass(uint32_t count)
{
	CatchUpWithPass();
	while (m_ScratchLeft.Count < count)
	{
		if (m_ScratchBegun == m_Scratch.size())
		{
			const uint32_t size = std::max(count, ScratchBytes / m_ElementBytes);
			m_Scratch.push_back({Allocate(size), size});
		}
		else
			m_Used += m_Scratch[m_ScratchBegun].Count;
		m_Peak = std::max(m_Peak, m_Used);
		m_ScratchLeft = m_Scratch[m_ScratchBegun++];
	}
	m_ScratchLeft.Count -= count;
	return std::exchange(m_ScratchLeft.First, m_ScratchLeft.First + count);
}

std::byte* BufferPool::Upload(uint32_t lane, uint32_t first, uint32_t count)
{
	return m_Recorder.Upload({m_Buffers[lane], first * m_Strides[lane], count * m_Strides[lane]});
}

size_t BufferPool::TakePeakBytes()
{
	CatchUpWithPass();
	return std::exchange(m_Peak, m_Used) * m_ElementBytes;
}

}
