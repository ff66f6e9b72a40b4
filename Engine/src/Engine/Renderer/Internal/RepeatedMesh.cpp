#include "Engine/Renderer/Internal/RepeatedMesh.h"

#include "Engine/Core/Hash.h"
#include "Engine/Renderer/Internal/CommandRecorder.h"

#include <algorithm>
#include <bit>

namespace Engine {

constexpr uint32_t MostRepeatedVertices = 4096, MostVerticesPerCopy = 256, MostIndicesPerCopy = 1536,
                   FewestRepeatedObjects = 8;

static uint32_t CountVerticesPerCopy(const VertexArray& mesh, uint32_t count)
{
	return mesh.GetIndexBuffer() ? mesh.GetIndexBuffer()->GetHighest(0, count) + 1 : count;
}

uint32_t RepeatedMesh::ChooseCopies(const VertexArray& mesh, uint32_t count, uint32_t objects)
{
	const Topology shape = mesh.GetTopology();
	const bool wholeShapes = (shape == Topology::Triangles && count % 3 == 0) ||
	                         (shape == Topology::Lines && count % 2 == 0) || shape == Topology::Points;
	if (objects < FewestRepeatedObjects || !wholeShapes || count > MostIndicesPerCopy)
		return 1;
	const uint32_t vertices = CountVerticesPerCopy(mesh, count);
	if (vertices > MostVerticesPerCopy)
		return 1;
	// Even shares leave the fewest spare copies in the last instance.
	const uint32_t most = MostRepeatedVertices / vertices;
	const uint32_t instances = (objects + most - 1) / most;
	return (objects + instances - 1) / instances;
}

uint64_t RepeatedMesh::Sign(const VertexArray& mesh, uint32_t count)
{
	uint64_t signature = MixHash(count, mesh.GetIndexBuffer() ? mesh.GetIndexBuffer()->GetVersion() << 32 : 0);
	for (const Ref<VertexBuffer>& buffer : mesh.GetVertexBuffers())
		signature = MixHash(MixHash(signature, buffer->GetVersion()), buffer->GetLayout().GetStride());
	return signature;
}

RepeatedMesh::RepeatedMesh(const VertexArray& mesh, uint32_t count, uint32_t copies)
    : m_Signature(Sign(mesh, count)), m_Copies(std::bit_ceil(copies)),
      m_VerticesPerCopy(CountVerticesPerCopy(mesh, count))
{
	for (const Ref<VertexBuffer>& buffer : mesh.GetVertexBuffers())
	{
		const auto one = buffer->GetBytes().first(size_t(m_VerticesPerCopy) * buffer->GetLayout().GetStride());
		std::vector<std::byte> all(one.size() * m_Copies);
		for (size_t copy = 0; copy < m_Copies; copy++)
			std::copy(one.begin(), one.end(), &all[copy * one.size()]);
		m_Streams.push_back(CreateScope<Buffer>("VertexBuffer", all.data(), all.size()));
	}
	if (const Ref<IndexBuffer>& indices = mesh.GetIndexBuffer())
	{
		std::vector<uint16_t> all(size_t(count) * m_Copies);
		for (size_t i = 0; i < all.size(); i++)
			all[i] = uint16_t(i < count ? indices->GetIndex(i) : all[i - count] + m_VerticesPerCopy);
		m_Indices = CreateScope<Buffer>("IndexBuffer", all.data(), all.size() * sizeof(uint16_t));
	}
}

void RepeatedMesh::Apply(Gpu::Draw& draw, CommandRecorder& recorder)
{
	draw.VertexBuffers.First = uint32_t(recorder.List.Buffers.size());
	for (const Scope<Buffer>& stream : m_Streams)
		recorder.List.Buffers.push_back(stream->Use(recorder));
	if (m_Indices)
	{
		draw.Indices = m_Indices->Use(recorder);
		draw.IndexBytes = sizeof(uint16_t);
	}
}

}
