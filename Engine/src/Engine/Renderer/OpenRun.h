#pragma once

#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>

// What the inline part of Submit works with.
namespace Engine {

class Shader;
class VertexArray;

namespace Detail {

/// What a draw takes from the buffers that it has bound. See Gpu::DrawCommand.
struct MeshPart
{
	uint32_t First = 0, Count = 0, BaseVertex = 0;

	bool operator==(const MeshPart&) const = default;
};

/// What a mesh is culled by.
struct CullBox
{
	glm::vec3 Center{}, HalfSize{};
	bool IsKnown = false, HoldsOrigin = false;
};

/// All that is read of a mesh for each object. It is one cache line, since each object may have a mesh of its own.
struct alignas(64) PlacedMesh
{
	/// Equal for meshes that one draw can take. It is 0 for one that must be looked at before each use.
	uint64_t Kind = 0;
	/// The Batcher's stamp when it last took an object with this mesh.
	uint64_t LastUse = 0;
	MeshPart Whole;
	CullBox Box;
	/// Which positions the box is around, or 0.
	uint32_t BoxSource = 0;
	uint32_t SortKey = 0;
};

/// From this record on, objects have this mesh.
struct MeshChange
{
	VertexArray* Mesh;
	const std::byte* Record;
};

/// Submits in a row that differ only in per-object values, and in meshes of one kind. While one is open, Submit just
/// appends a record: the transform, then the shader's other per-object values. Any other change closes it.
struct OpenRun
{
	const Shader* Program;
	const VertexArray* Mesh;
	std::byte* Cursor;
	std::byte* End;
	const std::byte* Values;
	size_t ValueBytes;
	uint64_t MeshKind;
	/// There is room for one with each record.
	MeshChange* NextChange;
};

/// On any other thread it is never open, which sends a stray Submit to the path that reports it.
extern constinit thread_local OpenRun g_OpenRun;

}

}
