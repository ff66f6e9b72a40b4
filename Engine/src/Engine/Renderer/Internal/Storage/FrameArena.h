#pragma once

#include "Engine/Gpu/Device.h"

namespace Engine {

/// Mapped memory that lasts for one frame. It settles on one buffer for each frame in flight, sized by recent use.
class FrameArena : Pinned
{
public:
	struct Space
	{
		Gpu::BufferSlice Slice;
		std::byte* Data;
	};

	/// Which frames' use it keeps room for. One frame that loads a level says nothing about those after it.
	enum class Peaks : uint8_t
	{
		All,
		SeenTwice
	};

	FrameArena(Gpu::Device& device, Peaks peaks) : m_Device(device), m_Peaks(peaks) {}

	/// Finds room without taking it. It follows on from the last Commit unless that buffer is full.
	Space Reserve(size_t bytes, size_t alignment)
	{
		const size_t aligned = AlignUp(uint32_t(m_Offset), uint32_t(alignment));
		m_UsedThisFrame += aligned - std::exchange(m_Offset, aligned);
		if (m_Offset + bytes > m_Open.Size) [[unlikely]]
			OpenNextChunk(bytes);
		return {{m_Open.Buffer.Handle, uint32_t(m_Offset), uint32_t(bytes)}, m_Open.Buffer.Mapped + m_Offset};
	}

	void Commit(size_t bytes)
	{
		m_Offset += bytes;
		m_UsedThisFrame += bytes;
	}

	/// Moves on to the next frame's memory, which the GPU must have finished with.
	void NextFrame();
	/// Reuses this frame's memory. The GPU must be idle.
	void Rewind();

private:
	struct Chunk
	{
		Gpu::Buffer Buffer;
		size_t Size = 0;
	};

	size_t GetWantedSize() const;
	void OpenNextChunk(size_t bytes);

	Gpu::Device& m_Device;
	Peaks m_Peaks;
	std::array<std::vector<Chunk>, Gpu::FramesInFlight> m_Frames;
	Chunk m_Open;
	size_t m_Frame = 0, m_NextChunk = 0, m_Offset = 0;
	size_t m_UsedThisFrame = 0, m_RecentPeak = 0;
	/// What the last few frames used, the latest first.
	std::array<size_t, 8> m_RecentUse{};
};

}
