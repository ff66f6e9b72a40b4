#include "Engine/Renderer/Internal/CommandRecorder.h"

#include "Engine/Core/Profiler.h"

#include <cstring>

namespace Engine {

uint64_t NextSerialNumber()
{
	static uint64_t last = 0;
	return ++last;
}

CommandRecorder::CommandRecorder(Scope<Gpu::Device> device)
    : m_Device(std::move(device)), m_Data(*m_Device), m_PassNumber(NextSerialNumber()),
      m_MemoryEpoch(NextSerialNumber()), Records(*m_Device)
{
}

Gpu::BufferSlice CommandRecorder::Stage(std::span<const std::byte> bytes)
{
	// One large upload should not leave every later frame with a large arena.
	constexpr size_t largestInArena = size_t(16) << 20;
	m_StagedBytes += AlignUp(bytes.size(), Gpu::UniformAlignment);
	FrameArena::Space space{};
	if (bytes.size() > largestInArena)
	{
		const Gpu::Buffer buffer = m_Device->CreateBuffer(bytes.size(), Gpu::BufferMemory::Mapped);
		m_Discarded.emplace_back(buffer.Handle);
		space = {{buffer.Handle, 0, uint32_t(bytes.size())}, buffer.Mapped};
	}
	else
	{
		space = m_Data.Reserve(bytes.size(), Gpu::UniformAlignment);
		m_Data.Commit(bytes.size());
	}
	std::memcpy(space.Data, bytes.data(), bytes.size());
	return space.Slice;
}

void CommandRecorder::AddDraw(const Gpu::Draw& draw, bool testsDepth)
{
	List.Draws.push_back(draw);
	m_TestsDepth |= testsDepth;
}

void CommandRecorder::EndPass(std::optional<Gpu::Pass> pass)
{
	if (pass)
	{
		pass->Draws = {m_FirstDraw, uint32_t(List.Draws.size()) - m_FirstDraw};
		List.Commands.emplace_back(*pass);
	}
	m_FirstDraw = uint32_t(List.Draws.size());
	m_TestsDepth = false;
	m_PassNumber = NextSerialNumber();
}

void CommandRecorder::Execute()
{
	ENGINE_PROFILE_SCOPE("Execute commands");
	m_FirstDraw = 0;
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
	OnMemoryReused();
}

void CommandRecorder::Present(Gpu::TextureHandle picture, bool vsync)
{
	ENGINE_PROFILE_SCOPE("Present");
	m_Device->Present(picture, vsync);
	m_Data.NextFrame();
	Records.NextFrame();
	OnMemoryReused();
}

}
