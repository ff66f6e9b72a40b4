#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Internal/Storage/GeometryStore.h"

namespace Engine {

/// Where a mesh's buffers lie on the device. It is worked out at the first draw, and forgotten when any of them
/// changes.
class MeshPlacement : Pinned
{
public:
	/// Where one buffer lies.
	struct Stream
	{
		BufferPool* Pool = nullptr;
		uint32_t Lane = 0, First = 0;
	};

	explicit MeshPlacement(VertexArray& mesh) : m_Mesh(mesh) {}
	~MeshPlacement() { Unlink(); }

	/// Uploads what has changed. Throws Error if a buffer has no layout.
	static MeshPlacement& Update(VertexArray& mesh, GeometryStore& store);
	/// For a mesh that has not changed since it was last updated.
	static MeshPlacement& Of(const VertexArray& mesh) { return *mesh.m_Details->Placement; }
	/// Call before the mesh or one of its buffers changes. Objects that wait to be drawn keep what they had.
	void Forget();

	/// Throws Error if the range reaches outside the mesh.
	Detail::MeshPart Resolve(const DrawRange& range) const;
	/// Adds the buffers to the list. With `ownVertices` they start at the mesh's first vertex, so that gl_VertexID
	/// does.
	void Bind(Gpu::Draw& draw, Gpu::CommandList& list, bool ownVertices) const;
	bool HasInstanceData() const { return m_Instances != UINT32_MAX; }
	/// False in a frame in which it has changed. Work that would pay off only in later frames is not done then.
	bool IsSteady(const CommandRecorder& recorder) const { return m_ChangedInFrame != recorder.GetFrameNumber(); }

	/// One for each vertex buffer, with First counted from BaseVertex in those that step by the vertex.
	std::vector<Stream> Streams;
	/// Its pool is null for a mesh that is drawn without indices.
	Stream Indices;
	uint32_t BaseVertex = 0;
	/// Equal for meshes with the same layouts, and for those that also bind the same buffers and join alike.
	uint64_t LayoutHash = 0, BindingHash = 0;
	/// Changes each time that it is worked out.
	uint64_t SerialNumber = 0;
	/// RepeatedMeshes drops its copies once this has gone.
	Ref<void> RepeatLease;
	/// Where RepeatedMeshes last had it.
	uint32_t RepeatHint = 0;

private:
	void Place(GeometryStore& store);
	void GiveVerticesOneHome(GeometryStore& store) const;
	Stream PlaceBuffer(GeometryStore& store, MeshBuffer& buffer, uint32_t stride, uint32_t storedStride,
	                   bool isIndices);
	void PlaceVertices(GeometryStore& store);
	void PlaceIndices(GeometryStore& store);
	void Unlink();

	VertexArray& m_Mesh;
	/// One in the list of each of its buffers, while it is placed.
	std::vector<MeshBuffer::User> m_Links;
	bool m_IsPlaced = false;
	/// The pass after which a buffer's place is no more, or 0.
	uint64_t m_OnlyInPass = 0;
	uint64_t m_ChangedInFrame = 0;
	/// How many vertices and instances the buffers have, and how many vertices were last set. Each may be unlimited.
	uint32_t m_Vertices = 0, m_Instances = 0, m_LastSet = 0;
};

}
