#include "Engine/Renderer/Geometry/Buffer.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

#include <algorithm>
#include <cstring>

namespace Engine {

/// A mesh's buffer up to this size that changes within a pass is copied for each version. A larger one ends the pass.
constexpr size_t LargestCopiedBuffer = size_t(64) << 10, MostCopiedInPass = size_t(4) << 20;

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
      m_Written(m_Filled), m_MadeWithData(holdsData), m_Version(NextSerialNumber())
{
	CheckSize(kind, m_Bytes.size());
}

void Buffer::CheckWrite(const void* data, size_t bytes, size_t offset) const
{
	if (offset > m_Bytes.size() || bytes > m_Bytes.size() - offset)
		throw Error("{}::SetData: {} bytes at offset {} do not fit in its {} bytes. Create a larger buffer.", m_Kind,
		            bytes, offset, m_Bytes.size());
	if (!data && bytes > 0)
		throw Error("{}::SetData: the data is null", m_Kind);
	MainThread::Check("Changing a GPU resource");
}

void Buffer::Store(const void* data, size_t bytes, size_t offset)
{
	if (!m_MadeWithData)
		m_Filled = offset == 0 ? bytes : std::max(m_Filled, offset + bytes);
	m_Written = std::max(m_Written, offset + bytes);
	m_Version = NextSerialNumber();
	if (bytes > 0)
		std::memmove(&m_Bytes[offset], data, bytes);
}

void MeshBuffer::User::Join(MeshBuffer& buffer, MeshPlacement& mesh)
{
	*this = {&buffer, &mesh, nullptr, std::exchange(buffer.m_FirstUser, this)};
	if (Next)
		Next->Previous = this;
}

void MeshBuffer::User::Leave() const
{
	(Previous ? Previous->Next : Buffer->m_FirstUser) = Next;
	if (Next)
		Next->Previous = Previous;
}

void MeshBuffer::TellUsers()
{
	while (m_FirstUser)
		m_FirstUser->Mesh->Forget();
}

void MeshBuffer::MoveIn(Ref<PoolRange> home, uint32_t lane)
{
	m_Home = std::move(home);
	m_Lane = lane;
	m_DirtyBegin = 0;
	m_DirtyEnd = GetWrittenBytes();
	m_CopyPass = 0;
	MarkUsed(0); // No draw has read the new home.
}

void MeshBuffer::LeaveHome()
{
	TellUsers();
	m_Home.reset();
}

void MeshBuffer::LeaveSharedPools()
{
	if (m_Home && m_Home->Pool->IsShared)
		LeaveHome();
}

void MeshBuffer::Write(const void* data, size_t bytes, size_t offset)
{
	CheckWrite(data, bytes, offset);
	TellUsers();
	if (RenderContext* context = RenderContext::Find())
	{
		const bool mayCopy = std::max(GetWrittenBytes(), offset + bytes) <= LargestCopiedBuffer &&
		                     context->GetRecorder().GetBytesUploadedInPass() <= MostCopiedInPass;
		if (!mayCopy && IsUsedByOpenPass())
			context->EndPass();
		context->LimitStagedMemory();
	}
	// The zeros in a gap before it can be drawn from now on too.
	const size_t begin = std::min(offset, GetWrittenBytes());
	m_DirtyBegin = m_DirtyBegin < m_DirtyEnd ? std::min(m_DirtyBegin, begin) : begin;
	m_DirtyEnd = std::max(m_DirtyEnd, offset + bytes);
	m_CopyPass = 0;
	Store(data, bytes, offset);
}

Ref<VertexBuffer> VertexBuffer::Create(const void* data, size_t bytes)
{
	return MainThread::Own(new VertexBuffer(RequireData("VertexBuffer::Create", data, bytes), bytes));
}

void VertexBuffer::SetLayout(BufferLayout layout)
{
	MainThread::Check("Changing a GPU resource");
	LeaveHome();
	m_Layout = std::move(layout);
}

IndexBuffer::IndexBuffer(const void* indices, size_t count, uint32_t indexBytes)
    : MeshBuffer("IndexBuffer", indices, std::min(count, MaxBufferBytes) * indexBytes), m_IndexBytes(indexBytes)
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

static uint32_t FindHighest(const void* indices, size_t indexBytes, size_t count)
{
	const auto search = [count](const auto* typed) {
		std::remove_cvref_t<decltype(*typed)> highest = 0;
		for (size_t i = 0; i < count; i++)
			highest = std::max(highest, typed[i]);
		return uint32_t(highest);
	};
	return indexBytes == 2 ? search(static_cast<const uint16_t*>(indices))
	                       : search(static_cast<const uint32_t*>(indices));
}

void IndexBuffer::WriteIndices(const void* indices, size_t indexBytes, size_t count, size_t first)
{
	if (indexBytes != m_IndexBytes)
		throw Error("IndexBuffer::SetData: the buffer holds {}-bit indices, and these have {} bits", m_IndexBytes * 8,
		            indexBytes * 8);
	Write(indices, std::min(count, MaxBufferBytes) * indexBytes, std::min(first, MaxBufferBytes) * indexBytes);
	if (!m_Ceiling)
		return;
	const bool replacesAll = count * indexBytes == GetWrittenBytes();
	const uint32_t ceiling = std::max(replacesAll ? 0 : *m_Ceiling, FindHighest(indices, indexBytes, count));
	if ((ceiling < GeometryStore::ShortIndexCount) != (*m_Ceiling < GeometryStore::ShortIndexCount))
		LeaveHome(); // It is stored in another width from now on.
	m_Ceiling = ceiling;
}

uint32_t IndexBuffer::GetCeiling() const
{
	if (!m_Ceiling)
		m_Ceiling = FindHighest(GetBytes().data(), m_IndexBytes, GetWrittenBytes() / m_IndexBytes);
	return *m_Ceiling;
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
	if (count > 0 && m_HighestOf != question)
	{
		GetIndex(size_t(first) + count - 1); // Throws if there is none.
		m_Highest = FindHighest(&GetBytes()[size_t(first) * m_IndexBytes], m_IndexBytes, count);
		m_HighestOf = question;
	}
	return count > 0 ? m_Highest : 0;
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

void UniformBuffer::SetData(const void* data, size_t bytes, size_t offset)
{
	CheckWrite(data, bytes, offset);
	if (bytes == 0 || std::memcmp(&GetBytes()[offset], data, bytes) == 0)
		return;
	if (RenderContext* context = RenderContext::Find())
	{
		context->Batches.CloseRun();
		context->LimitStagedMemory();
	}
	Store(data, bytes, offset);
	m_StagedEpoch = 0;
}

Gpu::BufferSlice UniformBuffer::Use(CommandRecorder& recorder, uint32_t bytes)
{
	if (m_StagedEpoch != recorder.GetMemoryEpoch() || m_Staged.Size < bytes)
		m_Staged = recorder.Stage(GetBytes().first(bytes));
	m_StagedEpoch = recorder.GetMemoryEpoch();
	return m_Staged;
}

void UniformBuffer::Bind()
{
	RenderContext& context = RenderContext::Get("UniformBuffer::Bind");
	if (context.Bound.UniformBuffers[m_Binding] == this)
		return;
	context.Batches.CloseRun();
	context.Bound.UniformBuffers[m_Binding] = this;
}

void UniformBuffer::Restore()
{
	if (!RenderContext::Find()->Bound.UniformBuffers[m_Binding])
		Bind(); // It was made before the Application.
}

}
