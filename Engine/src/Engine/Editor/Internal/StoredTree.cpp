#include "Engine/Editor/Internal/StoredTree.h"

namespace Engine {

TreePosition::TreePosition(Entity entity)
    : Parent(entity.GetParent() ? entity.GetParent().GetUUID() : UUID(0)),
      Next(entity.GetNextSibling() ? entity.GetNextSibling().GetUUID() : UUID(0))
{
}

void TreePosition::Restore(Entity entity) const
{
	Scene& scene = entity.GetScene();
	const Entity parent = scene.GetEntityByUUID(Parent), next = scene.GetEntityByUUID(Next);
	if (!entity.Contains(parent))
		scene.Place(entity, parent, next && next != entity && next.GetParent() == parent ? next : Entity());
}

StoredTree::StoredTree(Entity root, SystemsWork systemsWork)
{
	if (const Entity instance = Prefab::FindInstance(root); instance && instance != root)
	{
		m_Instance = instance.GetUUID();
		m_PrefabVersion = Prefab::GetVersion(instance);
	}
	Scene& scene = root.GetScene();
	std::set<uint32_t> leftOut;
	for (const Entity entity : scene.ListTree(root))
	{
		if (systemsWork == SystemsWork::LeftOut && entity != root &&
		    (scene.WasMadeBySystem(entity) || leftOut.contains(entity.GetParent().GetSlot())))
		{
			leftOut.insert(entity.GetSlot());
			continue;
		}
		Item& item = m_Items.emplace_back(Item{entity.GetUUID(), TreePosition(entity)});
		for (const ComponentType type : scene.ListComponents(entity))
			if (Ref<void> copy = scene.GetPool(type).Copy(entity.GetSlot()))
				item.Copies.emplace_back(type, std::move(copy));
	}
}

void StoredTree::CatchUpWithPrefab(Scene& scene) const
{
	if (const Entity instance = scene.GetEntityByUUID(m_Instance))
		Prefab::UpdateFrom(instance, m_PrefabVersion);
}

void StoredTree::TakeUncopyable(Scene& scene)
{
	for (Item& item : m_Items)
		if (const Entity entity = scene.GetEntityByUUID(item.ID))
			for (const ComponentType type : scene.ListComponents(entity))
				if (ComponentPool& pool = scene.GetPool(type); !pool.CanCopy())
					item.Taken.emplace_back(type, pool.Take(entity.GetSlot()));
}

std::vector<Entity> StoredTree::AddTo(Scene& scene, bool isRunning)
{
	std::vector<Entity> added;
	for (Item& item : m_Items)
	{
		if (scene.GetEntityByUUID(item.ID))
			continue;
		const Entity entity = added.emplace_back(scene.CreateEntityWithUUID(item.ID));
		item.Place.Restore(entity);
		for (const auto& [type, component] : item.Copies)
			scene.GetPool(type).Set(entity.GetSlot(), component.get());
		if (isRunning)
			for (const auto& [type, component] : std::exchange(item.Taken, {}))
				scene.GetPool(type).Put(entity.GetSlot(), component.get());
	}
	if (isRunning)
		scene.RunAddedHooks(added);
	return added;
}

}
