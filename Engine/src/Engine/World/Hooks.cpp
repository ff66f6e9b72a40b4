// Tells registered components when they come and go. Each gets one OnRemoved for each OnAdded.
#include "Engine/Core/Log.h"
#include "Engine/World/Internal/Registry.h"

namespace Engine {

bool Scene::RunAddedHook(ComponentType type, uint32_t slot)
{
	const ComponentInfo* info = FindRegisteredComponent(type);
	if (m_Dormant || !info || !(info->OnAdded || info->OnRemoved))
		return false;
	ComponentPool& pool = FindPool(type);
	const ComponentPool::Visit visiting(pool);
	if (!pool.SetAnnounced(slot, true) || !info->OnAdded)
		return false;
	info->OnAdded(At(slot), pool.FindUntyped(slot));
	return true;
}

void Scene::RunRemovedHook(ComponentType type, uint32_t slot)
{
	if (type >= m_Pools.size() || !m_Pools[type] || !m_Pools[type]->SetAnnounced(slot, false))
		return;
	ComponentPool& pool = *m_Pools[type];
	const ComponentInfo& info = *FindRegisteredComponent(type);
	const ComponentPool::Visit visiting(pool);
	// This runs in destructors and half-way through a load, where nothing can be undone.
	try
	{
		if (info.OnRemoved)
			info.OnRemoved(At(slot), pool.FindUntyped(slot));
	}
	catch (const std::exception& error)
	{
		ENGINE_ERROR("The OnRemoved of '{}' threw: {}", info.Name, error.what());
	}
	catch (...)
	{
		ENGINE_ERROR("The OnRemoved of '{}' threw something that is not a std::exception", info.Name);
	}
}

/// Calls `visit` with each type that has hooks. A hook may register more.
template<typename Visit>
static void ForEachHookedType(const Visit& visit)
{
	const std::vector<ComponentType>& types = Registry::Get().HookedTypes;
	for (size_t i = 0; i < types.size(); i++) // NOLINT(modernize-loop-convert)
		visit(types[i]);
}

void Scene::RunAddedHooks(std::span<const Entity> entities)
{
	ForEachHookedType([&](ComponentType type) {
		for (const Entity entity : entities)
			if (entity && FindPool(type).Has(entity.m_Slot))
				RunAddedHook(type, entity.m_Slot);
	});
}

void Scene::RunRemovedHooks(std::span<const Entity> entities)
{
	ForEachHookedType([&](ComponentType type) {
		for (const Entity entity : entities)
			if (entity)
				RunRemovedHook(type, entity.m_Slot);
	});
}

void Scene::SetComponent(Entity entity, ComponentType type, const void* component)
{
	const uint32_t slot = Check(entity, "Changing an entity's components");
	ComponentPool& pool = type == GetComponentType<Transform>() ? GetPool(type) : FindPool(type);
	if (component ? !pool.CanCopy() : type == GetComponentType<Transform>() || type == GetComponentType<TagComponent>())
		throw Error("Scene::SetComponent: a {} cannot be {}", GetComponentTypeName(type),
		            component ? "copied" : "removed");
	RunRemovedHook(type, slot);
	if (!entity)
		return;
	if (!component)
	{
		pool.Remove(slot);
		return;
	}
	pool.Set(slot, component);
	RunAddedHook(type, slot);
}

void Scene::EndRun()
{
	ForEachHookedType([&](ComponentType type) {
		if (type < m_Pools.size() && m_Pools[type])
			ComponentPool::Visit(*m_Pools[type]).ForEach([&](uint32_t slot, size_t) { RunRemovedHook(type, slot); });
	});
}

void Scene::StartRun()
{
	m_FixedTimeOwed = 0.0;
	ForEachHookedType([&](ComponentType type) {
		ComponentPool::Visit(FindPool(type)).ForEach([&](uint32_t slot, size_t) { RunAddedHook(type, slot); });
	});
}

}
