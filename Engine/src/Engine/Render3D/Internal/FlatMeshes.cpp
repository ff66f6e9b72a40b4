#include "Engine/Render3D/Internal/FlatMeshes.h"

#include "Engine/Core/Hash.h"

#include <algorithm>
#include <bit>

namespace Engine {

void FlatMeshes::Clear()
{
	Items.clear();
	m_Measured = {};
}

FlatMeshes::Measured FlatMeshes::Measure(const VertexArray& mesh)
{
	const Bounds bounds = mesh.GetBounds();
	for (int axis = 0; axis < 3; axis++)
		if (bounds.Min[axis] == bounds.Max[axis])
			return {&mesh, axis};
	return {&mesh, -1};
}

uint64_t FlatMeshes::HashPlane(const VertexArray& mesh, int axis, const glm::mat4& world)
{
	const glm::vec3 normal =
	    glm::normalize(glm::cross(glm::vec3(world[(axis + 1) % 3]), glm::vec3(world[(axis + 2) % 3])));
	const float distance = glm::dot(normal, glm::vec3(world[3] + world[axis] * mesh.GetBounds().Min[axis]));
	// Coarsely, since too many ties only cost time. Without signs, since a plane has two sides. The odd number of steps
	// keeps round values away from the edge of one.
	constexpr float stepsPerUnit = 61.3f;
	const glm::vec4 steps = glm::round(glm::abs(glm::vec4(normal, distance)) * stepsPerUnit);
	uint64_t hash = 0;
	for (int i = 0; i < 4; i++)
		hash = MixHash(hash, std::bit_cast<uint32_t>(steps[i]));
	return hash;
}

void FlatMeshes::MarkSharedPlanes()
{
	if (!std::ranges::is_sorted(m_Planes))
		std::ranges::sort(m_Planes);
	for (size_t first = 0, end = 0; first < m_Planes.size(); first = end)
	{
		bool mixed = false;
		for (; end < m_Planes.size() && m_Planes[end].first == m_Planes[first].first; end++)
			mixed |= Items[m_Planes[end].second].Look != Items[m_Planes[first].second].Look;
		for (size_t i = first; i < end; i++)
			Items[m_Planes[i].second].NeedsOrder = mixed;
	}
}

}
