#include "Engine/World/Fields/FieldValues.h"
#include "Engine/World/Internal/PrefabInstance.h"
#include "Engine/World/Internal/Registry.h"

namespace Engine {

void Scene::CopyComponents(std::span<const Entity> originals, std::span<const Entity> copies)
{
	if (originals.empty())
		return;
	Scene& source = originals[0].GetScene();
	std::unordered_map<uint32_t, Entity> copyOfSlot;
	const auto redirect = [&](Entity reference) {
		const Entity target = source.FollowReference(reference);
		if (!target)
			return reference;
		for (size_t i = copyOfSlot.size(); i < originals.size(); i++) // Most scenes never need it.
			copyOfSlot[originals[i].m_Slot] = copies[i];
		const auto copy = copyOfSlot.find(target.m_Slot);
		return copy == copyOfSlot.end() ? reference : MakeReference(copy->second);
	};
	for (ComponentType type = 0; type < source.m_Pools.size(); type++)
	{
		ComponentPool* const from = source.m_Pools[type].get();
		if (!from || !from->CanCopy())
			continue;
		const ComponentInfo* info = FindRegisteredComponent(type);
		ComponentPool& to = GetPool(type);
		for (size_t i = 0; i < originals.size(); i++)
			if (const void* component = from->FindUntyped(originals[i].m_Slot))
			{
				to.Set(copies[i].m_Slot, component);
				if (info)
					RedirectReferences(info->Bind(to.FindUntyped(copies[i].m_Slot)), redirect);
			}
	}
	RunAddedHooks(copies);
}

Entity Scene::DuplicateEntity(Entity entity)
{
	Check(entity, "Scene::DuplicateEntity");
	const std::vector<Entity> originals = ListTree(entity);
	std::vector<Entity> copies;
	// The parts of a prefab's instance are known by their IDs.
	std::unordered_map<uint64_t, uint64_t> idOfCopy;
	for (const Entity original : originals)
	{
		const uint64_t id = idOfCopy.try_emplace(original.GetUUID(), UUID()).first->second;
		if (const auto* instance = original.FindComponent<PrefabInstance>(); instance && instance->Built)
			for (const PrefabPart& part : instance->Built->Parts)
				idOfCopy.try_emplace(GetMemberID(original.GetUUID(), part.ID), GetMemberID(id, part.ID));

		const Entity next = entity.GetNextSibling(), copy = copies.emplace_back(CreateEntityWithUUID(id));
		if (original == entity)
			Place(copy, entity.GetParent(), next);
		else
			Place(copy, GetEntityByUUID(idOfCopy[original.GetParent().GetUUID()]), {});
	}
	CopyComponents(originals, copies);
	return copies[0];
}

Ref<Scene> Scene::Copy(const Ref<Scene>& other)
{
	if (!other)
		throw Error("Scene::Copy: the scene is null");
	auto scene = CreateRef<Scene>();
	scene->m_OwnSystems = other->m_OwnSystems;
	scene->m_FixedStep = other->m_FixedStep;
	scene->m_Prefabs = other->m_Prefabs;
	scene->m_SlotOfID.reserve(other->GetEntityCount());

	const std::vector<Entity> originals = other->ListTree();
	std::vector<Entity> copies;
	for (const Entity original : originals)
	{
		const uint32_t slot = copies.emplace_back(scene->CreateEntityWithUUID(original.GetUUID())).m_Slot;
		if (const Entity parent = original.GetParent())
		{
			scene->Unlink(slot);
			scene->Link(slot, scene->m_SlotOfID[parent.GetUUID()], None);
		}
	}
	scene->CopyComponents(originals, copies);
	return scene;
}

}
