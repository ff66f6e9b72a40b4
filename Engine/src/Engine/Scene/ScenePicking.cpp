#include "Engine/Scene/FlatShapes.h"
#include "Engine/Scene/MeshTriangles.h"
#include "Engine/Scene/SceneRenderer.h"

namespace Engine {

Bounds SceneRenderer::MeasureMeshes()
{
	UpdateWorldMatrices();
	Bounds bounds;
	m_Scene.Each<MeshComponent>([&](Entity entity, const MeshComponent& component) {
		if (component.Mesh)
			bounds.Include(component.Mesh->GetBounds(), GetWorldMatrix(entity.GetSlot()));
	});
	return bounds;
}

Entity SceneRenderer::Pick(const Ray& ray)
{
	UpdateWorldMatrices();
	Entity nearest;
	float nearestDistance = std::numeric_limits<float>::max();
	const glm::vec3 direction = glm::normalize(ray.Direction);
	std::optional<MeshTriangles> triangles;
	const VertexArray* measured = nullptr;
	m_Scene.Each<MeshComponent>([&](Entity entity, const MeshComponent& component) {
		if (!component.Mesh)
			return;
		if (std::exchange(measured, component.Mesh.get()) != component.Mesh.get())
			triangles.emplace(*component.Mesh);
		if (triangles->GetCount() == 0)
			return;

		// Most objects lie outside a sphere around them.
		glm::mat4 world = GetWorldMatrix(entity.GetSlot());
		const glm::vec3 half = triangles->GetBounds().GetHalfSize(),
		                offset = glm::vec3(world * glm::vec4(triangles->GetBounds().GetCenter(), 1.0f)) - ray.Origin;
		const glm::vec3 reach = glm::abs(glm::vec3(world[0])) * half.x + glm::abs(glm::vec3(world[1])) * half.y +
		                        glm::abs(glm::vec3(world[2])) * half.z;
		const glm::vec3 miss = glm::cross(offset, direction);
		if (glm::dot(miss, miss) > glm::dot(reach, reach))
			return;

		// A mesh scaled flat still shows, and a matrix needs some thickness to be inverted.
		for (int axis = 0; axis < 3; axis++)
			if (world[axis] == glm::vec4(0.0f))
				world[axis] = glm::vec4(
				    glm::cross(glm::vec3(world[(axis + 1) % 3]), glm::vec3(world[(axis + 2) % 3])) * 1e-4f, 0.0f);
		const glm::mat4 toLocal = glm::inverse(world);
		const auto distance =
		    triangles->Hit({toLocal * glm::vec4(ray.Origin, 1.0f), toLocal * glm::vec4(direction, 0.0f)});
		if (distance && *distance <= nearestDistance)
		{
			nearestDistance = *distance;
			nearest = entity;
		}
	});

	ForEachFlatEntity(m_Scene, [&](Entity entity) {
		const glm::mat4 world = GetWorldMatrix(entity.GetSlot());
		// Solves origin + t * direction = its origin + x * its x axis + y * its y axis.
		const glm::vec3 xyt =
		    glm::inverse(glm::mat3(world[0], world[1], -direction)) * (ray.Origin - glm::vec3(world[3]));
		if (!std::isfinite(xyt.z) || xyt.z < 0.0f)
			return;
		const float slack = 1e-5f * xyt.z;
		const bool onTop =
		    xyt.z < nearestDistance - slack ||
		    (xyt.z <= nearestDistance + slack && m_Cache[entity.GetSlot()].Order > m_Cache[nearest.GetSlot()].Order);
		if (!onTop)
			return;
		const Bounds area = MeasureFlatShapes(entity);
		if (xyt.x >= area.Min.x && xyt.x <= area.Max.x && xyt.y >= area.Min.y && xyt.y <= area.Max.y)
		{
			nearestDistance = xyt.z;
			nearest = entity;
		}
	});
	return nearest;
}

}
