#include "Engine/Renderer/Internal/Merging/RepeatedMeshes.h"

#include "Engine/Renderer/Internal/Storage/MeshPlacement.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"

#include <cstring>

namespace Engine {

constexpr size_t Budget = size_t(3) << 20;
constexpr uint32_t MostIndicesPerCopy = 1536;

/// 0 if it cannot be repeated.
static uint32_t CountVerticesPerCopy(const VertexArray& mesh, uint32_t count)
{
	const MeshPlacement& placement = MeshPlacement::Of(mesh);
	const Topology shape = mesh.GetTopology();
	const bool wholeShapes = (shape == Topology::Triangles && count % 3 == 0) ||
	                         (shape == Topology::Lines && count % 2 == 0) || shape == Topology::Points;
	// The copies must be within reach of the buffers that its draw has bound.
	const bool inOnePool = std::all_of(placement.Streams.begin(), placement.Streams.end(), [&](const auto& stream) {
		return stream.Pool == placement.Streams[0].Pool && stream.Pool->IsShared && stream.First == 0;
	});
	if (!wholeShapes || count > MostIndicesPerCopy || placement.Streams.empty() || !inOnePool ||
	    !placement.Indices.Pool || !placement.Indices.Pool->IsShared)
		return 0;
	const uint32_t highest = mesh.GetIndexBuffer() ? mesh.GetIndexBuffer()->GetCeiling() : count - 1;
	return highest < Glsl::MostVerticesPerCopy ? highest + 1 : 0;
}

std::optional<RepeatedMeshes::Repeat> RepeatedMeshes::Find(const VertexArray& mesh, const Detail::MeshPart& part,
                                                           GeometryStore& store)
{
	if (part != mesh.m_Placed.Whole)
		return std::nullopt;
	MeshPlacement& placement = MeshPlacement::Of(mesh);
	const uint64_t frame = store.Recorder.GetFrameNumber();
	if (placement.RepeatHint >= m_Entries.size() || m_Entries[placement.RepeatHint].Mesh != placement.SerialNumber)
	{
		if (mesh.m_Placed.Kind == 0 || !placement.IsSteady(store.Recorder))
			return std::nullopt;
		const uint32_t count = mesh.m_Placed.Whole.Count, vertices = CountVerticesPerCopy(mesh, count);
		if (vertices == 0)
			return std::nullopt;
		Entry entry{placement.SerialNumber, frame, {{0, count, 0}, Glsl::RepeatedVertices / vertices, vertices}};
		entry.Bytes = sizeof(uint16_t) * count * entry.Copies.Copies;
		for (const uint32_t stride : placement.Streams[0].Pool->GetStrides())
			entry.Bytes += size_t(stride) * Glsl::RepeatedVertices;
		if (!MakeRoom(entry.Bytes, frame))
			return std::nullopt;
		Fill(entry, mesh, store);
		entry.Lease = placement.RepeatLease = CreateRef<char>();

		m_Bytes += entry.Bytes;
		const auto free =
		    std::find_if(m_Entries.begin(), m_Entries.end(), [](const Entry& old) { return old.Mesh == 0; });
		placement.RepeatHint = uint32_t(free - m_Entries.begin());
		(free == m_Entries.end() ? m_Entries.emplace_back() : *free) = std::move(entry);
	}
	Entry& entry = m_Entries[placement.RepeatHint];
	entry.LastFrame = frame;
	return entry.Copies;
}

bool RepeatedMeshes::MakeRoom(size_t bytes, uint64_t frame)
{
	const bool full = m_Bytes + bytes > Budget;
	if (!full || std::exchange(m_SweptInFrame, frame) != frame)
		for (Entry& entry : m_Entries)
			if (entry.Lease.expired() || (full && entry.LastFrame + 1 < frame))
				m_Bytes -= std::exchange(entry, {}).Bytes;
	return m_Bytes + bytes <= Budget;
}

void RepeatedMeshes::Fill(Entry& entry, const VertexArray& mesh, GeometryStore& store)
{
	const MeshPlacement& placement = MeshPlacement::Of(mesh);
	auto& [first, copies, vertices] = entry.Copies;
	entry.Vertices = CreateRef<PoolRange>(store.GetSharedPool(placement.Streams[0].Pool->GetStrides(), false),
	                                      Glsl::RepeatedVertices, Glsl::RepeatedVertices);
	entry.Indices = CreateRef<PoolRange>(store.GetSharedPool(std::array{2u}, true), first.Count * copies);
	first.First = entry.Indices->First;
	first.BaseVertex = entry.Vertices->First;

	// A mesh may name one buffer twice, and then has one lane twice.
	std::bitset<Gpu::MaxVertexAttributes> filled;
	for (size_t i = 0; i < placement.Streams.size(); i++)
	{
		const uint32_t lane = placement.Streams[i].Lane;
		if (filled[lane])
			continue;
		filled[lane] = true;
		const VertexBuffer& buffer = *mesh.GetVertexBuffers()[i];
		const size_t bytes = size_t(vertices) * buffer.GetLayout().GetStride();
		std::byte* target = entry.Vertices->Pool->Upload(lane, first.BaseVertex, vertices * copies);
		for (size_t copy = 0; copy < copies; copy++)
			std::memcpy(target + copy * bytes, buffer.GetBytes().data(), bytes);
	}
	std::byte* target = entry.Indices->Pool->Upload(0, first.First, entry.Indices->Count);
	for (uint32_t i = 0; i < entry.Indices->Count; i++)
	{
		const uint32_t inCopy =
		    mesh.GetIndexBuffer() ? mesh.GetIndexBuffer()->GetIndex(i % first.Count) : i % first.Count;
		const auto index = uint16_t(i / first.Count * vertices + inCopy);
		std::memcpy(target + i * sizeof index, &index, sizeof index);
	}
}

}
