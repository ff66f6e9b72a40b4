#include "Engine/Renderer/Internal/CommandRecorder.h"

#include "Engine/Core/Time/Profiler.h"

#include <cstring>

namespace Engine {

uint64_t NextSerialNumber()
{
	static uint64_t last = 0;
	return ++last;
}

CommandRecorder::CommandRecorder(Scope<Gpu::Device> device)
    : m_Device(std::move(device)), m_Data(*m_Device, FrameArena::Peaks::SeenTwice), m_PassNumber(NextSerialNumber()),
      m_MemoryEpoch(NextSerialNumber()), Records(*m_Device, FrameArena::Peaks::All),
      DrawCommands(*m_Device, FrameArena::Peaks::All)
{
}

FrameArena::Space CommandRecorder::Allocate(size_t bytes, size_t alignment)
{
	// One large upload should not leave every later frame with a large arena.
	constexpr size_t largestInArena = size_t(16) << 20;
	m_StagedBytes += AlignUp(bytes, alignment);
	if (bytes > largestInArena)
	{
		const Gpu::Buffer buffer = m_Device->CreateBuffer(bytes, Gpu::BufferMemory::Mapped);
		m_Discarded.emplace_back(buffer.Handle);
		return {{buffer.Handle, 0, uint32_t(bytes)}, buffer.Mapped};
	}
	const FrameArena::Space space = m_Data.Reserve(bytes, alignment);
	m_Data.Commit(bytes);
	return space;
}

Gpu::BufferSlice CommandRecorder::Stage(std::span<const std::byte> bytes)
{
	const FrameArena::Space space = Allocate(bytes.size(), Gpu::UniformAlignment);
	std::memcpy(space.Data, bytes.data(), bytes.size());
	return space.Slice;
}

std::byte* CommandRecorder::Upload(const Gpu::BufferSlice& target)
{
	const FrameArena::Space space = Allocate(target.Size, 1);
	m_UploadedInPass += target.Size;
	const bool independent = std::exchange(m_UploadPass, m_PassNumber) == m_PassNumber;
	// Meshes that were made in a row, and are changed in a row, go up as one.
	auto* const last =
	    independent && !List.Commands.empty() ? std::get_if<Gpu::UploadBuffer>(&List.Commands.back()) : nullptr;
	if (last && last->Target == target.Buffer && last->TargetOffset + last->Source.Size == target.Offset &&
	    last->Source.Buffer == space.Slice.Buffer && last->Source.Offset + last->Source.Size == space.Slice.Offset)
		last->Source.Size += target.Size;
	else
		List.Commands.emplace_back(Gpu::UploadBuffer{space.Slice, target.Buffer, target.Offset, independent});
	return space.Data;
}

void CommandRecorder::MoveBuffer(Gpu::BufferSlice old, Gpu::BufferHandle buffer)
{
	List.Commands.emplace_back(Gpu::UploadBuffer{old, buffer});
	m_UploadPass = 0;
	for (Gpu::BufferSlice& slice : std::span(List.Buffers).subspan(m_FirstBuffer))
		if (slice.Buffer == old.Buffer)
			slice.Buffer = buffer;
	Discard(old.Buffer);
}

void CommandRecorder::ReplaceTexture(Gpu::TextureHandle old, Gpu::TextureHandle texture)
{
	for (Gpu::TextureBinding& binding : std::span(List.Textures).subspan(m_FirstTexture))
		if (binding.View.Texture == old)
			binding.View.Texture = texture;
	Discard(old);
}

void CommandRecorder::AddDraw(const Gpu::Draw& draw, bool testsDepth)
{
	List.Draws.push_back(draw);
	m_TestsDepth |= testsDepth || draw.Output > 0; // That may test the stencil, which is cleared with the depth.
}

void CommandRecorder::EndPass(const Gpu::Pass& pass)
{
	auto& added = std::get<Gpu::Pass>(List.Commands.emplace_back(pass));
	added.Draws = {m_FirstDraw, uint32_t(List.Draws.size()) - m_FirstDraw};
	added.WritesStorage = m_WritesStorage;
	DropPass();
}

void CommandRecorder::DropPass()
{
	m_FirstDraw = uint32_t(List.Draws.size());
	m_FirstBuffer = uint32_t(List.Buffers.size());
	m_FirstTexture = uint32_t(List.Textures.size());
	m_UploadedInPass = 0;
	m_TestsDepth = m_WritesStorage = false;
	m_PassNumber = NextSerialNumber();
}

void CommandRecorder::Execute()
{
	ENGINE_PROFILE_SCOPE("Execute commands");
	m_FirstDraw = m_FirstBuffer = m_FirstTexture = 0;
	try
	{
		m_Device->Execute(List);
	}
	catch (...)
	{
		List.Clear(); // Half of it may have run.
		throw;
	}
	List.Clear();
	for (const Gpu::AnyHandle& handle : m_Discarded)
		m_Device->Destroy(handle);
	m_Discarded.clear();
}

void CommandRecorder::OnMemoryReused()
{
	m_MemoryEpoch = NextSerialNumber();
	m_StagedBytes = 0;
}

void CommandRecorder::WaitIdle()
{
	Execute();
	m_Device->WaitIdle();
	m_Data.Rewind();
	Records.Rewind();
	DrawCommands.Rewind();
	OnMemoryReused();
}

void CommandRecorder::Present(Gpu::TextureHandle picture, bool vsync)
{
	ENGINE_PROFILE_SCOPE("Present");
	m_Device->Present(picture, vsync);
	m_FrameNumber++;
	m_Data.NextFrame();
	Records.NextFrame();
	DrawCommands.NextFrame();
	OnMemoryReused();
}

}
