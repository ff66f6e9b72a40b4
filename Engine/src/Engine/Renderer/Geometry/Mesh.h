#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"

namespace Engine {

/// Locations 0, 1 and 2 of the primitives: a_Position, a_Normal and a_TexCoord.
struct MeshVertex
{
	glm::vec3 Position, Normal;
	glm::vec2 TexCoord;
};

/// Triangles in memory, to change before they become a VertexArray.
struct MeshData
{
	std::vector<MeshVertex> Vertices;
	std::vector<uint32_t> Indices;

	/// Copies it into new buffers, ready to Submit.
	Ref<VertexArray> Upload() const& { return MeshData(*this).Upload(); }
	/// Hands over its memory, which spares a copy.
	Ref<VertexArray> Upload() &&;
};

/// Shapes that fill -0.5..0.5, with their fronts outwards. `Mesh::Cube().Upload()` is ready to Submit.
namespace Mesh {

/// In the xy plane, facing +z.
MeshData Quad();
/// In the xz plane, facing +y.
MeshData Plane(uint32_t divisions = 1);
/// Each face shows the whole texture.
MeshData Cube();
MeshData Sphere(uint32_t segments = 32, uint32_t rings = 16);
/// Along y, with both caps.
MeshData Cylinder(uint32_t segments = 32);

}

}
