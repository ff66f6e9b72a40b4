// Picking and measuring, by the shapes that components register.
#include "Engine/World/Components.h"

namespace Engine {

Bounds MeasureEntity(Entity entity)
{
	Bounds bounds;
	for (const ComponentInfo& info : GetRegisteredComponents())
		if (const void* component =
		        info.Measure ? entity.GetScene().GetPool(info.Type).FindUntyped(entity.GetSlot()) : nullptr)
			if (const Bounds box = info.Measure(component); !box.IsEmpty())
				bounds = {glm::min(bounds.Min, box.Min), glm::max(bounds.Max, box.Max)};
	return bounds;
}

Bounds Entity::GetWorldBounds() const
{
	Bounds bounds, origins;
	// The ancestors of the entity in hand, from this one down.
	std::vector<std::pair<Entity, glm::mat4>> path;
	for (const Entity member : GetScene().ListTree(*this))
	{
		while (!path.empty() && path.back().first != member.GetParent())
			path.pop_back();
		const glm::mat4 world =
		    path.empty() ? GetWorldMatrix() : path.back().second * member.GetTransform().GetTransform();
		path.emplace_back(member, world);
		origins.Include(world[3]);
		bounds.Include(MeasureEntity(member), world);
	}
	return bounds.IsEmpty() ? origins : bounds;
}

static std::optional<float> HitBox(const Bounds& box, const Ray& ray)
{
	float enter = -std::numeric_limits<float>::infinity(), leave = std::numeric_limits<float>::infinity();
	for (int axis = 0; axis < 3; axis++)
	{
		const float low = box.Min[axis] - ray.Origin[axis], high = box.Max[axis] - ray.Origin[axis];
		if (ray.Direction[axis] == 0.0f)
		{
			if (low >= 0.0f || high <= 0.0f)
				return std::nullopt;
			continue;
		}
		enter = std::max(enter, std::min(low / ray.Direction[axis], high / ray.Direction[axis]));
		leave = std::min(leave, std::max(low / ray.Direction[axis], high / ray.Direction[axis]));
	}
	const float distance = enter >= 0.0f ? enter : leave;
	return enter <= leave && distance >= 0.0f && std::isfinite(distance) ? std::optional(distance) : std::nullopt;
}

/// A quick test, by a sphere around the box. `ray` has a unit direction.
static bool MayHit(const glm::vec3& center, const glm::vec3& half, const glm::mat4& world, const Ray& ray)
{
	const glm::vec4 middle = world[0] * center.x + world[1] * center.y + world[2] * center.z + world[3];
	const glm::vec4 reach = glm::abs(world[0]) * half.x + glm::abs(world[1]) * half.y + glm::abs(world[2]) * half.z;
	const glm::vec3 miss = glm::cross(glm::vec3(middle) - ray.Origin, ray.Direction);
	return glm::dot(miss, miss) <= glm::dot(reach, reach);
}

static Ray ToLocalRay(const Ray& ray, glm::mat4 world)
{
	// What is scaled flat still shows, and a matrix needs some thickness to be inverted.
	for (int axis = 0; axis < 3; axis++)
		if (world[axis] == glm::vec4(0.0f))
			world[axis] =
			    glm::vec4(glm::cross(glm::vec3(world[(axis + 1) % 3]), glm::vec3(world[(axis + 2) % 3])) * 1e-4f, 0.0f);
	const glm::mat4 toLocal = glm::inverse(world);
	return {toLocal * glm::vec4(ray.Origin, 1.0f), toLocal * glm::vec4(ray.Direction, 0.0f)};
}

Entity Scene::Pick(const Ray& ray)
{
	MainThread::Check("Scene::Pick");
	WorldMatrices& matrices = UpdateWorldMatrices();
	const Ray unit{ray.Origin, glm::normalize(ray.Direction)};
	uint32_t nearest = None;
	float nearestDistance = std::numeric_limits<float>::max();
	// Of two at one distance, the one that is drawn later is on top.
	std::pair<bool, uint32_t> nearestTurn;
	for (const ComponentInfo& info : GetRegisteredComponents())
	{
		if (!info.Measure)
			continue;
		ComponentPool& pool = FindPool(info.Type);
		const void* measured = nullptr;
		Bounds box;
		glm::vec3 center{}, half{};
		ComponentPool::Visit(pool).ForEach([&](uint32_t slot, size_t index) {
			// Neighbours are often the same, and measuring takes longer than the rest.
			const void* component = pool.GetAddress(index);
			if (!measured || std::memcmp(measured, component, pool.GetComponentBytes()) != 0)
			{
				box = info.Measure(measured = component);
				center = box.GetCenter();
				half = box.GetHalfSize();
			}
			if (!MayHit(center, half, matrices.Get(slot), unit) || box.IsEmpty())
				return;
			const glm::mat4 world = matrices.Get(slot);
			const Ray local = ToLocalRay(unit, world);
			const std::optional<float> distance = info.Hit ? info.Hit(component, local) : HitBox(box, local);
			if (!distance)
				return;
			const std::pair turn(info.Translucent, matrices.GetRow(slot));
			const float slack = 1e-5f * *distance;
			if (*distance < nearestDistance - slack || (*distance <= nearestDistance + slack && turn > nearestTurn))
				std::tie(nearest, nearestDistance, nearestTurn) = std::tuple(slot, *distance, turn);
		});
	}
	return At(nearest);
}

}
