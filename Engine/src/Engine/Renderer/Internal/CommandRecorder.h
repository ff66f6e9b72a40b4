#pragma once

#include "Engine/Renderer/Internal/Storage/FrameArena.h"

namespace Engine {

/// One device and the commands and memory that wait for it.
/// A pass is added when it ends, so uploads made while it is open run before it.
class CommandRecorder : Pinned
{
public:
	explicit CommandRecorder(Scope<Gpu::Device> device);

	Gpu::Device& GetDevice() const { return *m_Device; }

	/// Never repeats, even across devices.
	uint64_t GetPassNumber() const { return m_PassNumber; }

	/// Changes whenever the slices from Stage stop being valid, and never repeats.
	uint64_t GetMemoryEpoch() const { return m_MemoryEpoch; }

	/// Counts from 1.
	uint64_t GetFrameNumber() const { return m_FrameNumber; }

	size_t GetStagedBytes() const { return m_StagedBytes; }
	size_t GetBytesUploadedInPass() const { return m_UploadedInPass; }

	/// Copies bytes to where this frame's commands can read them, as uniforms or as anything else.
	Gpu::BufferSlice Stage(std::span<const std::byte> bytes);

	/// Returns where to write bytes that reach `target` before the open pass. No byte may be the target twice in a
	/// pass.
	std::byte* Upload(const Gpu::BufferSlice& target);
	/// Copies a buffer to the start of another, which takes its place in the open pass, and discards it.
	void MoveBuffer(Gpu::BufferSlice old, Gpu::BufferHandle buffer);
	/// Puts one texture in another's place in the open pass, and discards the old one.
	void ReplaceTexture(Gpu::TextureHandle old, Gpu::TextureHandle texture);

	/// Destroys an object once the commands recorded so far have gone to the device.
	template<typename Tag>
	void Discard(Gpu::Handle<Tag>& handle)
	{
		if (handle)
			m_Discarded.emplace_back(std::exchange(handle, {}));
	}

	void AddDraw(const Gpu::Draw& draw, bool testsDepth);

	/// Says that the open pass writes a storage buffer or an image.
	void NoteStorageWrite() { m_WritesStorage = true; }

	bool HasDraws() const { return List.Draws.size() > m_FirstDraw; }

	bool DrawsTestDepth() const { return m_TestsDepth; }

	/// Adds the open pass, with the draws made since the last one, and opens the next.
	void EndPass(const Gpu::Pass& pass);
	/// Opens the next without adding the open one.
	void DropPass();

	// The open pass must have ended before any of these.
	void Execute();
	void WaitIdle();
	void Present(Gpu::TextureHandle picture, bool vsync);

private:
	FrameArena::Space Allocate(size_t bytes, size_t alignment);
	void OnMemoryReused();

	Scope<Gpu::Device> m_Device;
	FrameArena m_Data;
	std::vector<Gpu::AnyHandle> m_Discarded;
	uint64_t m_PassNumber, m_MemoryEpoch, m_FrameNumber = 1;
	/// The pass whose uploads are the last buffer commands, if they are.
	uint64_t m_UploadPass = 0;
	size_t m_StagedBytes = 0, m_UploadedInPass = 0;
	/// Where the open pass starts in each of the list's arrays.
	uint32_t m_FirstDraw = 0, m_FirstBuffer = 0, m_FirstTexture = 0;
	bool m_TestsDepth = false, m_WritesStorage = false;

public:
	Gpu::CommandList List;
	/// Per-object records and draw commands each have memory of their own, so that those of one draw stay together.
	FrameArena Records, DrawCommands;
};

/// A number that no earlier call returned, and never 0.
uint64_t NextSerialNumber();

}
