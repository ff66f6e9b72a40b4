#include "Engine/World/SceneSnapshot.h"

#include <deque>

namespace Engine {

SceneSnapshot::SceneSnapshot(Scene& original) : m_Original(original)
{
	for (Scene::Node& node : original.m_Nodes)
	{
		node.KeepsHandle = true;
		node.MadeBySystem = false;
	}
	m_Copy.m_Dormant = true;
	m_Copy.m_Original = &original;
	m_Copy.m_Nodes = original.m_Nodes;
	m_Copy.m_Generations = original.m_Generations;
	m_Copy.m_Roots = original.m_Roots;
	m_Copy.m_SlotOfID = original.m_SlotOfID;
	for (ComponentType type = 0; type < original.m_Pools.size(); type++)
	{
		ComponentPool &from = original.FindPool(type), &to = m_Copy.FindPool(type);
		const bool canCopy = from.CanCopy();
		ComponentPool::Visit(from).ForEach([&](uint32_t slot, size_t) {
			if (canCopy)
				to.Set(slot, from.FindUntyped(slot));
			else
				m_Uncopied.emplace(type, slot);
		});
	}
}

void SceneSnapshot::KeepUncopied(Entity entity)
{
	for (const ComponentType type : m_Original.ListComponents(entity))
		if (!m_Original.FindPool(type).CanCopy())
			m_Uncopied.emplace(type, entity.GetSlot());
}

void SceneSnapshot::RestoreEntities()
{
	Scene& scene = m_Original;
	m_Copy.m_Nodes.resize(scene.m_Nodes.size());
	m_Copy.m_Generations.resize(scene.m_Nodes.size());
	for (uint32_t slot = 0; slot < scene.m_Nodes.size(); slot++)
	{
		if (scene.m_Generations[slot] == m_Copy.m_Generations[slot])
			continue;
		if (scene.m_Generations[slot] != 0)
			scene.Release(slot);
		if (m_Copy.m_Generations[slot] != 0)
			scene.m_KeptHandles.erase(m_Copy.m_Nodes[slot].ID);
	}
	std::swap(scene.m_Nodes, m_Copy.m_Nodes);
	std::swap(scene.m_Generations, m_Copy.m_Generations);
	std::swap(scene.m_Roots, m_Copy.m_Roots);
	std::swap(scene.m_SlotOfID, m_Copy.m_SlotOfID);
	std::swap(scene.m_States, m_Copy.m_States);
	scene.m_DeepPoses.Clear();
	scene.m_StructureVersion++;
}

void SceneSnapshot::RestoreComponents(ComponentType type)
{
	ComponentPool &saved = m_Copy.FindPool(type), &pool = m_Original.FindPool(type);
	ComponentPool::Visit(pool).ForEach([&](uint32_t slot, size_t) {
		if (!saved.Has(slot) && !m_Uncopied.contains({type, slot}))
			pool.Remove(slot);
	});
	ComponentPool::Visit(saved).ForEach([&](uint32_t slot, size_t) { pool.Put(slot, saved.FindUntyped(slot)); });
}

void SceneSnapshot::Restore()
{
	m_Original.CheckNotRunning("Stopping a scene");
	m_Original.EndRun();
	{
		// No component is destroyed until these end, so a destructor that uses the scene finds it in order.
		std::deque<ComponentPool::Visit> visits;
		const auto types = ComponentType(std::max(m_Original.m_Pools.size(), m_Copy.m_Pools.size()));
		for (ComponentType type = 0; type < types; type++)
			visits.emplace_back(m_Original.FindPool(type));
		RestoreEntities();
		for (ComponentType type = 0; type < types; type++)
			RestoreComponents(type);
	}
	m_Copy.m_Original = nullptr;
	m_Original.StartRun();
}

}
