#include "Engine/World/Scene.h"

namespace Engine {

void Scene::UpdateRows()
{
	WorldMatrices& matrices = m_Matrices;
	if (std::exchange(matrices.m_StructureVersion, m_StructureVersion) == m_StructureVersion)
		return;
	matrices.m_Family.clear();
	matrices.m_Slots.clear();
	matrices.m_Cache.resize(m_Nodes.size());
	for (uint32_t slot = m_Roots.FirstChild; slot != None; slot = GetNextInTree(slot, None))
	{
		const Node& node = m_Nodes[slot];
		WorldMatrices::Cached& cached = matrices.m_Cache[slot];
		cached.Row = uint32_t(matrices.m_Slots.size());
		matrices.m_Slots.push_back(slot);
		cached.FamilyIndex = node.Parent == None && node.FirstChild == None ? None : uint32_t(matrices.m_Family.size());
		if (cached.FamilyIndex != None)
			matrices.m_Family.push_back(
			    {slot, node.Parent == None ? None : matrices.m_Cache[node.Parent].FamilyIndex, {}});
	}
}

WorldMatrices& Scene::UpdateWorldMatrices()
{
	MainThread::Check("Scene::UpdateWorldMatrices");
	UpdateRows();
	m_Matrices.m_Transforms = &FindPool<Transform>();
	for (auto& [slot, parentIndex, world] : m_Matrices.m_Family)
		world = parentIndex == None ? m_Matrices.GetLocal(slot)
		                            : m_Matrices.m_Family[parentIndex].World * m_Matrices.GetLocal(slot);
	return m_Matrices;
}

std::vector<Entity> Scene::ListInOrder(ComponentPool& pool)
{
	std::vector<Entity> entities = std::move(m_SpareList);
	entities.clear();
	ComponentPool::Visit(pool).ForEach([&](uint32_t slot, size_t) { entities.push_back(At(slot)); });
	if (entities.size() > 1)
	{
		UpdateRows();
		std::ranges::sort(entities, {}, [&](Entity entity) { return m_Matrices.GetRow(entity.m_Slot); });
	}
	return entities;
}

}
