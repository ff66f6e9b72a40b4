#include "Engine/Renderer/Geometry/MeshTriangles.h"

namespace Engine {

MeshTriangles::MeshTriangles(const VertexArray& mesh) : m_Mesh(&mesh), m_Bounds(mesh.GetBounds())
{
	if (m_Bounds.IsEmpty() || mesh.GetTopology() > Topology::TriangleFan)
		return;
	const VertexBuffer& vertices = *mesh.GetVertexBuffers()[0];

	const Ref<IndexBuffer>& indices = mesh.GetIndexBuffer();
	const uint32_t corners = indices ? indices->GetCount() : vertices.GetVertexCount();
	if (corners < 3 || (indices && indices->GetHighest(0, corners) >= vertices.GetVertexCount()))
		return;

	m_PositionBytes = std::min<uint32_t>(vertices.GetLayout().GetElements()[0].Size, sizeof(glm::vec3));
	m_Count = mesh.GetTopology() == Topology::Triangles ? corners / 3 : corners - 2;
}

std::array<glm::vec3, 3> MeshTriangles::Get(uint32_t triangle) const
{
	std::array corners = {triangle * 3, triangle * 3 + 1, triangle * 3 + 2};
	if (m_Mesh->GetTopology() == Topology::TriangleStrip)
		corners = {triangle + triangle % 2, triangle + 1 - triangle % 2, triangle + 2};
	if (m_Mesh->GetTopology() == Topology::TriangleFan)
		corners = {0, triangle + 1, triangle + 2};
	const VertexBuffer& vertices = *m_Mesh->GetVertexBuffers()[0];
	std::array<glm::vec3, 3> positions{};
	for (size_t i = 0; i < corners.size(); i++)
	{
		const size_t vertex = m_Mesh->GetIndexBuffer() ? m_Mesh->GetIndexBuffer()->GetIndex(corners[i]) : corners[i];
		std::memcpy(&positions[i], &vertices.GetBytes()[vertex * vertices.GetLayout().GetStride()], m_PositionBytes);
	}
	return positions;
}

std::optional<float> MeshTriangles::Hit(const Ray& ray) const
{
	std::optional<float> nearest;
	for (uint32_t triangle = 0; triangle < m_Count; triangle++)
	{
		const auto [a, b, c] = Get(triangle);
		// Solves origin + t * direction = a + u * (b - a) + v * (c - a).
		const glm::vec3 tuv = glm::inverse(glm::mat3(-ray.Direction, b - a, c - a)) * (ray.Origin - a);
		constexpr float seam = 1e-5f;
		if (tuv.x >= 0.0f && std::isfinite(tuv.x) && tuv.y >= -seam && tuv.z >= -seam && tuv.y + tuv.z <= 1.0f + seam)
			nearest = std::min(tuv.x, nearest.value_or(tuv.x));
	}
	return nearest;
}

}
