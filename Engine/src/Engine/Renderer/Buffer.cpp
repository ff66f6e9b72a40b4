#include "Engine/Renderer/Buffer.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

#include <algorithm>
#include <cstring>

namespace Engine {

/// A buffer up to this size that changes within a pass is copied for each version. A larger one ends the pass.
constexpr size_t LargestStreamedBuffer = Gpu::MaxUniformBlockBytes;

static const void* RequireData(const char* call, const void* data, size_t size)
{
	if (!data && size > 0)
		throw Error("{}: the data is null", call);
	return data;
}

static size_t CheckSize(const char* kind, size_t bytes)
{
	if (bytes > MaxBufferBytes)
		throw Error("{}::Create: {} bytes is over the limit of {} MiB", kind, bytes, MaxBufferBytes >> 20);
	return bytes;
}

static std::vector<std::byte> CopyOrZeros(const void* data, size_t bytes)
{
	const auto* first = static_cast<const std::byte*>(data);
	return data ? std::vector(first, first + bytes) : std::vector<std::byte>(bytes);
}

Buffer::Buffer(const char* kind, const void* data, size_t bytes)
    : Buffer(kind, Storage(CopyOrZeros(data, CheckSize(kind, bytes))), data != nullptr)
{
}

Buffer::Buffer(const char* kind, Storage storage, bool holdsData)
    : m_Kind(kind), m_Owner(std::move(storage.Owner)), m_Bytes(storage.Bytes), m_Filled(holdsData ? m_Bytes.size() : 0),
      m_Written(m_Filled), m_DirtyEnd(CheckSize(kind, m_Bytes.size())), m_MadeWithData(holdsData),
      m_Version(NextSerialNumber())
{
}

Buffer::~Buffer()
{
	RenderContext::Discard(m_Handle);
}

void Buffer::Evict(CommandRecorder& recorder)
{
	recorder.Discard(m_Handle);
	m_DirtyBegin = 0;
	m_DirtyEnd = m_Bytes.size();
}

void Buffer::Write(const void* data, size_t bytes, size_t offset)
{
	if (offset > m_Bytes.size() || bytes > m_Bytes.size() - offset)
		throw Error("{}::SetData: {} bytes at offset {} do not fit in its {} bytes. Create a larger buffer.", m_Kind,
		            bytes, offset, m_Bytes.size());
	if (!data && bytes > 0)
		throw Error("{}::SetData: the data is null", m_Kind);
	BeforeChange();
	if (RenderContext* context = RenderContext::Find())
	{
		if (m_Bytes.size() > LargestStreamedBuffer && IsUsedByOpenPass())
			context->EndPass();
		context->LimitStagedMemory();
	}

	if (!m_MadeWithData)
		m_Filled = offset == 0 ? bytes : std::max(m_Filled, offset + bytes);
	m_Written = std::max(m_Written, offset + bytes);
	m_Version = NextSerialNumber();
	if (bytes == 0)
		return;
	std::memcpy(&m_Bytes[offset], data, bytes);
	m_DirtyBegin = m_DirtyBegin < m_DirtyEnd ? std::min(m_DirtyBegin, offset) : offset;
	m_DirtyEnd = std::max(m_DirtyEnd, offset + bytes);
	m_StreamedEpoch = 0;
}

Gpu::BufferSlice Buffer::Use(CommandRecorder& recorder)
{
	if (m_DirtyBegin < m_DirtyEnd && IsUsedByOpenPass())
	{
		// An upload would run before the whole pass, and change its earlier draws.
		if (m_StreamedEpoch != recorder.GetMemoryEpoch())
			m_Streamed = recorder.Stage(m_Bytes);
		m_StreamedEpoch = recorder.GetMemoryEpoch();
		return m_Streamed;
	}
	if (!m_Handle)
		m_Handle =
		    recorder.GetDevice().CreateBuffer(std::max<size_t>(m_Bytes.size(), 4), Gpu::BufferMemory::Device).Handle;
	if (m_DirtyBegin < m_DirtyEnd)
	{
		const Gpu::BufferSlice source = recorder.Stage(GetBytes().subspan(m_DirtyBegin, m_DirtyEnd - m_DirtyBegin));
		recorder.List.Commands.emplace_back(Gpu::UploadBuffer{source, m_Handle, uint32_t(m_DirtyBegin)});
		m_DirtyBegin = m_DirtyEnd = 0;
	}
	MarkUsed(recorder);
	return {m_Handle, 0, uint32_t(m_Bytes.size())};
}

Ref<VertexBuffer> VertexBuffer::Create(const void* data, size_t bytes)
{
	return MainThread::Own(new VertexBuffer(RequireData("VertexBuffer::Create", data, bytes), bytes));
}

void VertexBuffer::SetLayout(BufferLayout layout)
{
	BeforeChange();
	m_Layout = std::move(layout);
}

IndexBuffer::IndexBuffer(const void* indices, size_t count, uint32_t indexBytes)
    : Buffer("IndexBuffer", indices, std::min(count, MaxBufferBytes) * indexBytes), m_IndexBytes(indexBytes)
{
}

Ref<IndexBuffer> IndexBuffer::Create(const uint32_t* indices, size_t count)
{
	return MainThread::Own(new IndexBuffer(RequireData("IndexBuffer::Create", indices, count), count, sizeof *indices));
}

Ref<IndexBuffer> IndexBuffer::Create(const uint16_t* indices, size_t count)
{
	return MainThread::Own(new IndexBuffer(RequireData("IndexBuffer::Create", indices, count), count, sizeof *indices));
}

void IndexBuffer::WriteIndices(const void* indices, size_t indexBytes, size_t count, size_t first)
{
	if (indexBytes != m_IndexBytes)
		throw Error("IndexBuffer::SetData: the buffer holds {}-bit indices, and these have {} bits", m_IndexBytes * 8,
		            indexBytes * 8);
	Write(indices, std::min(count, MaxBufferBytes) * indexBytes, std::min(first, MaxBufferBytes) * indexBytes);
}

uint32_t IndexBuffer::GetIndex(size_t position) const
{
	if (position >= GetBytes().size() / m_IndexBytes)
		throw Error("IndexBuffer: there is no index {}; it has {}", position, GetBytes().size() / m_IndexBytes);
	const std::byte* indices = GetBytes().data();
	return m_IndexBytes == 2 ? reinterpret_cast<const uint16_t*>(indices)[position]
	                         : reinterpret_cast<const uint32_t*>(indices)[position];
}

uint32_t IndexBuffer::GetHighest(uint32_t first, uint32_t count) const
{
	const std::tuple question(GetVersion(), first, count);
	if (m_HighestOf != question)
	{
		uint32_t highest = 0;
		for (size_t i = first; i < size_t(first) + count; i++)
			highest = std::max(highest, GetIndex(i));
		m_Highest = highest;
		m_HighestOf = question;
	}
	return m_Highest;
}

static size_t CheckUniformBuffer(size_t bytes, uint32_t binding)
{
	if (bytes == 0 || bytes > Gpu::MaxUniformBlockBytes)
		throw Error("UniformBuffer::Create: the size is {}, but must be 1 to {} bytes", bytes,
		            Gpu::MaxUniformBlockBytes);
	if (binding >= UniformBuffer::BindingCount)
		throw Error("UniformBuffer::Create: the binding is {}, but must be 0 to {}", binding,
		            UniformBuffer::BindingCount - 1);
	return AlignUp<size_t>(bytes, 16); // std140 rounds a block up to this.
}

UniformBuffer::UniformBuffer(size_t bytes, uint32_t binding)
    : Buffer("UniformBuffer", nullptr, CheckUniformBuffer(bytes, binding)), m_Binding(binding)
{
	if (RenderContext::Find())
		Bind();
}

void UniformBuffer::Bind()
{
	RenderContext& context = RenderContext::Get("UniformBuffer::Bind");
	if (context.Bound.UniformBuffers[m_Binding] == this)
		return;
	context.Batches.Flush();
	context.Bound.UniformBuffers[m_Binding] = this;
}

void UniformBuffer::Restore()
{
	if (!RenderContext::Find()->Bound.UniformBuffers[m_Binding])
		Bind(); // It was made before the Application.
}

}
