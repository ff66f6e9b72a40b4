#include "Engine/Renderer/Internal/Storage/FrameArena.h"

#include <algorithm>

namespace Engine {

constexpr size_t SmallestChunk = size_t(256) << 10;

size_t FrameArena::GetWantedSize() const
{
	return std::clamp(m_RecentPeak + m_RecentPeak / 8 + SmallestChunk / 2, SmallestChunk, Gpu::MaxStorageBufferBytes);
}

void FrameArena::OpenNextChunk(size_t bytes)
{
	std::vector<Chunk>& chunks = m_Frames[m_Frame];
	while (m_NextChunk < chunks.size() && chunks[m_NextChunk].Size < bytes)
		m_NextChunk++;
	if (m_NextChunk == chunks.size())
	{
		const size_t wanted = chunks.empty()
		                          ? GetWantedSize()
		                          : std::clamp(m_UsedThisFrame / 4, SmallestChunk, Gpu::MaxStorageBufferBytes);
		const size_t size = AlignUp(std::max(bytes, wanted), Gpu::UniformAlignment);
		chunks.push_back({m_Device.CreateBuffer(size, Gpu::BufferMemory::Mapped), size});
	}
	m_Open = chunks[m_NextChunk++];
	m_Offset = 0;
}

void FrameArena::Rewind()
{
	m_RecentUse[0] = std::max(m_RecentUse[0], m_UsedThisFrame);
	m_NextChunk = m_Offset = m_UsedThisFrame = 0;
	m_Open = {};
}

void FrameArena::NextFrame()
{
	Rewind();
	auto sorted = m_RecentUse;
	std::sort(sorted.rbegin(), sorted.rend());
	m_RecentPeak = sorted[m_Peaks == Peaks::All ? 0 : 1];
	std::shift_right(m_RecentUse.begin(), m_RecentUse.end(), 1);
	m_RecentUse[0] = 0;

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
