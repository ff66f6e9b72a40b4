#pragma once

#include "Engine/Math/Bounds.h"
#include "Engine/Renderer/Geometry/Buffer.h"
#include "Engine/Renderer/OpenRun.h"

namespace Engine {

/// A mesh: vertex buffers, indices if it has any, and how they join. Locations follow the layouts in order.
class VertexArray final : public GpuResource
{
public:
	~VertexArray() override;
	/// Meshes lie side by side in memory, so a loop over many is as kind to the cache as one over an array.
	static void* operator new(size_t bytes);
	static void operator delete(void* memory);

	static Ref<VertexArray> Create(Topology topology = Topology::Triangles)
	{
		return MainThread::Own(new VertexArray(topology));
	}

	static Ref<VertexArray> Create(const Ref<VertexBuffer>& vertices, const Ref<IndexBuffer>& indices = nullptr,
	                               Topology topology = Topology::Triangles);

	void AddVertexBuffer(const Ref<VertexBuffer>& buffer);
	/// Null draws the vertices in order.
	void SetIndexBuffer(const Ref<IndexBuffer>& buffer);
	void SetTopology(Topology topology);
	/// Makes the topology Patches, of so many vertices each. Without this they are as large as the control stage's.
	/// A shader that tessellates also takes Triangles, Lines and Points, as patches of 3, 2 and 1.
	void SetPatchSize(uint32_t vertices);
	/// Promises that whatever Submit draws with this mesh stays inside the box, under its transform and the scene's
	/// camera. That lets a shader that moves its vertices be culled. Without a promise, only what is proven is.
	void SetBounds(const std::optional<Bounds>& bounds);

	const std::vector<Ref<VertexBuffer>>& GetVertexBuffers() const { return m_Details->VertexBuffers; }

	const Ref<IndexBuffer>& GetIndexBuffer() const { return m_Details->Indices; }

	Topology GetTopology() const { return m_Details->Shape; }

	/// 0 if none was set.
	uint32_t GetPatchSize() const { return m_Details->PatchSize; }

	const std::optional<Bounds>& GetPromisedBounds() const { return m_Details->PromisedBounds; }

	/// The box around its first attribute, taken as the position. Empty if that is not 2 to 4 finite floats.
	Bounds GetBounds() const;

	/// Does nothing: each draw names its mesh.
	void Bind() const {}

	void Unbind() const {}

	/// Where positions lie in the vertex buffers.
	struct PositionAttribute
	{
		uint32_t Buffer = 0, Offset = 0, Components = 3;

		bool operator==(const PositionAttribute&) const = default;
	};

	/// The box around the positions, unless one is not finite or has a w other than 1. Its buffer keeps it.
	const std::optional<Bounds>& MeasureBounds(const PositionAttribute& attribute) const;

private:
	friend class Batcher;
	friend class MeshPlacement;
	friend class Renderer;
	friend class RepeatedMeshes;
	friend class RunQueue;

	explicit VertexArray(Topology topology);

	void ForgetPlacement();
	void Evict(CommandRecorder&) override { ForgetPlacement(); }
	void LeaveSharedPools() override { ForgetPlacement(); }

	/// All that a loop over many meshes need not read is kept apart, so that it walks less memory.
	struct Details
	{
		Details();
		~Details();

		std::vector<Ref<VertexBuffer>> VertexBuffers;
		Ref<IndexBuffer> Indices;
		Topology Shape = Topology::Triangles;
		uint32_t PatchSize = 0;
		std::optional<Bounds> PromisedBounds;
		Scope<MeshPlacement> Placement;
	};

	Scope<Details> m_Details;
	Detail::PlacedMesh m_Placed;
};

/// The part of a mesh to draw, in indices or, if it has none, in vertices.
struct DrawRange
{
	static constexpr uint32_t All = UINT32_MAX;

	uint32_t First = 0, Count = All;
	uint32_t Instances = 1;

	bool operator==(const DrawRange&) const = default;
};

}
