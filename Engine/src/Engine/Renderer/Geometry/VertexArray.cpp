#include "Engine/Renderer/Geometry/VertexArray.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

#include <cstring>
#include <memory_resource>

namespace Engine {

static std::pmr::memory_resource& GetMeshMemory()
{
	static auto* const memory =
	    new std::pmr::synchronized_pool_resource; // Never destroyed: users keep meshes in statics.
	return *memory;
}

void* VertexArray::operator new(size_t bytes)
{
	return GetMeshMemory().allocate(bytes, alignof(VertexArray));
}

void VertexArray::operator delete(void* memory)
{
	GetMeshMemory().deallocate(memory, sizeof(VertexArray), alignof(VertexArray));
}

VertexArray::VertexArray(Topology topology) : m_Details(CreateScope<Details>())
{
	SetTopology(topology);
}

VertexArray::Details::Details() = default;
VertexArray::Details::~Details() = default;

VertexArray::~VertexArray()
{
	RenderContext::LogFailure([&] { ForgetPlacement(); });
}

void VertexArray::ForgetPlacement()
{
	MainThread::Check("Changing a GPU resource");
	if (m_Details->Placement)
		m_Details->Placement->Forget();
}

Ref<VertexArray> VertexArray::Create(const Ref<VertexBuffer>& vertices, const Ref<IndexBuffer>& indices,
                                     Topology topology)
{
	Ref<VertexArray> mesh = Create(topology);
	mesh->AddVertexBuffer(vertices);
	mesh->SetIndexBuffer(indices);
	return mesh;
}

void VertexArray::AddVertexBuffer(const Ref<VertexBuffer>& buffer)
{
	if (!buffer)
		throw Error("VertexArray::AddVertexBuffer: the buffer is null. Make it with VertexBuffer::Create first.");
	if (m_Details->VertexBuffers.size() == Gpu::MaxVertexAttributes)
		throw Error("VertexArray::AddVertexBuffer: a mesh has at most {} buffers. To change data, use SetData.",
		            Gpu::MaxVertexAttributes);
	ForgetPlacement();
	m_Details->VertexBuffers.push_back(buffer);
}

void VertexArray::SetIndexBuffer(const Ref<IndexBuffer>& buffer)
{
	ForgetPlacement();
	m_Details->Indices = buffer;
}

void VertexArray::SetTopology(Topology topology)
{
	ForgetPlacement();
	m_Details->Shape = CheckEnum("VertexArray: the topology", topology, Topology::Patches);
}

void VertexArray::SetPatchSize(uint32_t vertices)
{
	if (vertices == 0 || vertices > Gpu::MaxPatchSize)
		throw Error("VertexArray::SetPatchSize: the size is {}, but must be 1 to {}", vertices, Gpu::MaxPatchSize);
	SetTopology(Topology::Patches);
	m_Details->PatchSize = vertices;
}

void VertexArray::SetBounds(const std::optional<Bounds>& bounds)
{
	ForgetPlacement();
	m_Details->PromisedBounds = bounds;
}

Bounds VertexArray::GetBounds() const
{
	if (m_Details->VertexBuffers.empty() || m_Details->VertexBuffers[0]->GetLayout().GetElements().empty())
		return {};
	const ShaderDataType type = m_Details->VertexBuffers[0]->GetLayout().GetElements()[0].Type;
	if (type < ShaderDataType::Float2 || type > ShaderDataType::Float4)
		return {};
	return MeasureBounds({0, 0, type == ShaderDataType::Float2 ? 2u : 3u}).value_or(Bounds());
}

const std::optional<Bounds>& VertexArray::MeasureBounds(const PositionAttribute& attribute) const
{
	if (attribute.Buffer >= m_Details->VertexBuffers.size() ||
	    attribute.Offset + attribute.Components * sizeof(float) >
	        m_Details->VertexBuffers[attribute.Buffer]->GetLayout().GetStride())
		throw Error("VertexArray::MeasureBounds: the attribute lies outside the mesh's layouts");
	const VertexBuffer& buffer = *m_Details->VertexBuffers[attribute.Buffer];
	const uint32_t stride = buffer.GetLayout().GetStride();
	const std::tuple question(attribute.Offset, attribute.Components, buffer.GetVersion(), stride);
	if (std::exchange(buffer.m_MeasuredFor, question) == question)
		return buffer.m_MeasuredBounds;

	Bounds bounds;
	float notFinite = 0.0f;
	bool allPoints = true;
	for (size_t vertex = 0; vertex < buffer.GetVertexCount(); vertex++)
	{
		glm::vec4 position(0.0f, 0.0f, 0.0f, 1.0f);
		for (uint32_t i = 0; i < std::min(attribute.Components, 4u); i++)
			std::memcpy(&position[int(i)], &buffer.GetBytes()[vertex * stride + attribute.Offset + i * sizeof(float)],
			            sizeof(float));
		bounds.Include(position);
		notFinite += (position.x + position.y + position.z) * 0.0f;
		allPoints &= position.w == 1.0f;
	}
	return buffer.m_MeasuredBounds = allPoints && notFinite == 0.0f ? std::optional(bounds) : std::nullopt;
}

}
