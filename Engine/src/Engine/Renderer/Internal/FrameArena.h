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

	explicit FrameArena(Gpu::Device& device) : m_Device(device) {}

	/// Finds room without taking it. It follows on from the last Commit unless that buffer is full.
	Space Reserve(size_t bytes, size_t alignment);
	void Commit(size_t bytes);

	/// Moves on to the next frame's memory, which the GPU must have finished with.
	void NextFrame();
	/// Reuses this frame's memory. The GPU must be idle.
	void Rewind();

private:
	struct Chunk
	{
		Gpu::Buffer Buffer;
		size_t Size;
	};

	size_t GetWantedSize() const;

	Gpu::Device& m_Device;
	std::array<std::vector<Chunk>, Gpu::FramesInFlight> m_Frames;
	size_t m_Frame = 0, m_Chunk = 0, m_Offset = 0;
	size_t m_UsedThisFrame = 0, m_RecentPeak = 0;
};

}
