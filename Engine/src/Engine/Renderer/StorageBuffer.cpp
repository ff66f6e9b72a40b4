#include "Engine/Renderer/StorageBuffer.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

#include <cstring>

namespace Engine {

static uint32_t CheckBinding(uint32_t binding)
{
	if (binding >= StorageBuffer::BindingCount)
		throw Error("StorageBuffer: the binding is {}, but must be 0 to {}", binding, StorageBuffer::BindingCount - 1);
	return binding;
}

StorageBuffer::StorageBuffer(const void* data, size_t bytes, uint32_t binding)
    : m_Size(bytes), m_Binding(CheckBinding(binding))
{
	if (bytes == 0 || bytes > Gpu::MaxStorageBufferBytes)
		throw Error("StorageBuffer::Create: the size is {} bytes, but must be from 1 byte to {} MiB", bytes,
		            Gpu::MaxStorageBufferBytes >> 20);
	m_Bytes.resize(bytes);
	if (data)
		std::memcpy(m_Bytes.data(), data, bytes);
	if (RenderContext::Find())
		Bind();
}

StorageBuffer::~StorageBuffer()
{
	BeforeDestruction();
	RenderContext::Discard(m_Handle);
}

void StorageBuffer::CheckRange(const char* call, size_t bytes, size_t offset) const
{
	MainThread::Check(call);
	if (offset > m_Size || bytes > m_Size - offset)
		throw Error("{}: {} bytes at offset {} do not fit in its {} bytes", call, bytes, offset, m_Size);
}

void StorageBuffer::SetData(const void* data, size_t bytes, size_t offset)
{
	CheckRange("StorageBuffer::SetData", bytes, offset);
	if (bytes == 0)
		return;
	if (!data)
		throw Error("StorageBuffer::SetData: the data is null");
	BeforeChange();
	if (RenderContext* context = RenderContext::Find())
	{
		if (m_Handle && IsUsedByOpenPass())
			context->EndPass();
		context->LimitStagedMemory();
		if (m_Handle)
		{
			CommandRecorder& recorder = context->GetRecorder();
			const Gpu::BufferSlice staged = recorder.Stage({static_cast<const std::byte*>(data), bytes});
			recorder.List.Commands.emplace_back(Gpu::UploadBuffer{staged, m_Handle, uint32_t(offset)});
			return;
		}
	}
	std::memcpy(&m_Bytes[offset], data, bytes);
	m_StagedEpoch = 0;
}

std::vector<std::byte> StorageBuffer::GetData(size_t bytes, size_t offset)
{
	CheckRange("StorageBuffer::GetData", bytes, offset);
	std::vector<std::byte> data(bytes);
	Read(data, offset);
	return data;
}

void StorageBuffer::Read(std::span<std::byte> bytes, size_t offset)
{
	MainThread::Check("StorageBuffer::GetData");
	if (bytes.empty())
		return;
	if (!m_Handle)
	{
		std::memcpy(bytes.data(), &m_Bytes[offset], bytes.size());
		return;
	}
	RenderContext& context = RenderContext::Get("StorageBuffer::GetData");
	context.EndPass();
	context.GetRecorder().Execute();
	context.GetRecorder().GetDevice().ReadBuffer(m_Handle, offset, bytes);
}

void StorageBuffer::Bind(uint32_t binding)
{
	RenderContext& context = RenderContext::Get("StorageBuffer::Bind");
	StorageBuffer*& bound = context.Bound.StorageBuffers[CheckBinding(binding)];
	if (bound && bound != this)
		bound->BeforeChange(); // The next draws must not join those that read it.
	bound = this;
	m_BoundIn = context.SerialNumber;
}

Gpu::BufferSlice StorageBuffer::Use(CommandRecorder& recorder, bool isWritten)
{
	constexpr size_t largestStaged = size_t(64) << 10;
	MarkUsed(recorder.GetPassNumber());
	if (!m_Handle && !isWritten && m_Size <= largestStaged)
	{
		if (m_StagedEpoch != recorder.GetMemoryEpoch())
			m_Staged = recorder.Stage(m_Bytes);
		m_StagedEpoch = recorder.GetMemoryEpoch();
		return m_Staged;
	}
	if (!m_Handle)
	{
		const Gpu::BufferSlice staged = recorder.Stage(m_Bytes);
		m_Handle = recorder.GetDevice().CreateBuffer(m_Size, Gpu::BufferMemory::Device).Handle;
		recorder.List.Commands.emplace_back(Gpu::UploadBuffer{staged, m_Handle});
		m_Bytes = std::vector<std::byte>();
	}
	return {m_Handle, 0, uint32_t(m_Size)};
}

void StorageBuffer::Evict(CommandRecorder& recorder)
{
	const Gpu::BufferHandle handle = m_Handle;
	if (!handle)
		return;
	// What is discarded lasts until the next commands run, so it can still be read.
	recorder.Discard(m_Handle);
	m_Bytes.resize(m_Size);
	m_StagedEpoch = 0;
	recorder.GetDevice().ReadBuffer(handle, 0, m_Bytes);
}

void StorageBuffer::Restore()
{
	if (const RenderContext& context = *RenderContext::Find();
	    m_BoundIn != context.SerialNumber &&
	    !context.Bound.StorageBuffers[m_Binding]) // It is older than this Application.
		Bind();
}

}
