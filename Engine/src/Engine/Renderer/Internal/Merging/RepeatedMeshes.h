#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Internal/Storage/BufferPool.h"

namespace Engine {

class GeometryStore;

/// Small meshes many times over, in the pools that they lie in themselves. Instancing pays a cost for each instance
/// that dwarfs a quad's own, on GPUs and software drivers alike; this spreads it over many objects.
class RepeatedMeshes
{
public:
	struct Repeat
	{
		/// The first copy. The others' indices follow on.
		Detail::MeshPart First;
		uint32_t Copies, VerticesPerCopy;
	};

	/// Makes it if need be. There is none for a part of a mesh, for one that is large, changing or in strips, or when
	/// room is short.
	std::optional<Repeat> Find(const VertexArray& mesh, const Detail::MeshPart& part, GeometryStore& store);

private:
	struct Entry
	{
		/// The MeshPlacement's serial number.
		uint64_t Mesh = 0;
		uint64_t LastFrame = 0;
		Repeat Copies{};
		size_t Bytes = 0;
		Ref<PoolRange> Vertices, Indices;
		std::weak_ptr<void> Lease;
	};

	/// Drops those whose meshes have gone and, to stay within the budget, those that have not been drawn lately.
	bool MakeRoom(size_t bytes, uint64_t frame);
	static void Fill(Entry& entry, const VertexArray& mesh, GeometryStore& store);

	std::vector<Entry> m_Entries;
	size_t m_Bytes = 0;
	uint64_t m_SweptInFrame = 0;
};

}
