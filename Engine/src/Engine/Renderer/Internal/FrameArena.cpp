#include "Engine/Renderer/Internal/FrameArena.h"

#include <algorithm>

namespace Engine {

constexpr size_t SmallestChunk = size_t(256) << 10;

size_t FrameArena::GetWantedSize() const
{
	return std::clamp(m_RecentPeak + m_RecentPeak / 8 + SmallestChunk / 2, SmallestChunk, Gpu::MaxStorageBufferBytes);
}

FrameArena::Space FrameArena::Reserve(size_t bytes, size_t alignment)
{
	std::vector<Chunk>& chunks = m_Frames[m_Frame];
	const size_t aligned = AlignUp(m_Offset, alignment);
	m_UsedThisFrame += aligned - std::exchange(m_Offset, aligned);
	for (; m_Chunk < chunks.size() && m_Offset + bytes > chunks[m_Chunk].Size; m_Chunk++)
		m_Offset = 0;
	if (m_Chunk == chunks.size())
	{
		const size_t wanted = chunks.empty()
		                          ? GetWantedSize()
		                          : std::clamp(m_UsedThisFrame / 4, SmallestChunk, Gpu::MaxStorageBufferBytes);
		const size_t size = AlignUp(std::max(bytes, wanted), Gpu::UniformAlignment);
		chunks.push_back({m_Device.CreateBuffer(size, Gpu::BufferMemory::Mapped), size});
	}
	const Gpu::Buffer& buffer = chunks[m_Chunk].Buffer;
	return {{buffer.Handle, uint32_t(m_Offset), uint32_t(bytes)}, buffer.Mapped + m_Offset};
}

void FrameArena::Commit(size_t bytes)
{
	m_Offset += bytes;
	m_UsedThisFrame += bytes;
}

void FrameArena::Rewind()
{
	m_RecentPeak = std::max(m_UsedThisFrame, m_RecentPeak - m_RecentPeak / 64);
	m_Chunk = m_Offset = m_UsedThisFrame = 0;
}

void FrameArena::NextFrame()
{
	Rewind();
	m_Frame = (m_Frame + 1) % m_Frames.size();
	std::vector<Chunk>& chunks = m_Frames[m_Frame];
	if (chunks.empty())
		return;
	const size_t size = chunks.front().Size;
	const bool tooSmall = size < Gpu::MaxStorageBufferBytes && (size < m_RecentPeak || chunks.size() > 1);
	if (!tooSmall && size <= 3 * GetWantedSize())
		return;
	for (const Chunk& chunk : chunks)
		m_Device.Destroy(chunk.Buffer.Handle);
	chunks.clear();
}

}
