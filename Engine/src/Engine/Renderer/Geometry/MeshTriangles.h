#pragma once

#include "Engine/Math/Ray.h"
#include "Engine/Renderer/Geometry/VertexArray.h"

#include <cstring>

namespace Engine {

/// A mesh's triangles on the CPU, taking its first attribute as the position. Any other mesh has none.
class MeshTriangles
{
public:
	explicit MeshTriangles(const VertexArray& mesh);

	uint32_t GetCount() const { return m_Count; }
	std::array<glm::vec3, 3> Get(uint32_t triangle) const;
	const Bounds& GetBounds() const { return m_Bounds; }
	/// How many of the ray's directions away it first hits, from either side.
	std::optional<float> Hit(const Ray& ray) const;

private:
	const VertexArray* m_Mesh;
	uint32_t m_Count = 0, m_PositionBytes = 0;
	Bounds m_Bounds;
};

}
