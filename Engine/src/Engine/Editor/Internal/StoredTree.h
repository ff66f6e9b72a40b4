#pragma once

#include "Engine/World/Prefab.h"
#include "Engine/World/Scene.h"

namespace Engine {

/// An entity's place in the hierarchy, by IDs. 0 stands for none.
struct TreePosition
{
	explicit TreePosition(Entity entity);

	/// As nearly as the scene still allows. It leaves the transform alone.
	void Restore(Entity entity) const;

	UUID Parent, Next;
};

/// An entity and its descendants, held outside any scene.
class StoredTree
{
public:
	/// What becomes of the descendants that systems made.
	enum class SystemsWork : uint8_t
	{
		Included,
		LeftOut
	};

	StoredTree() = default;
	/// Copies all that can be copied.
	explicit StoredTree(Entity root, SystemsWork systemsWork = SystemsWork::Included);

	/// Moves the components that cannot be copied out of the entities of `scene` that have these IDs.
	void TakeUncopyable(Scene& scene);
	/// Makes those of the entities that the scene lacks, and returns them. The scene that runs is also given the
	/// components that were taken, and its hooks are run.
	std::vector<Entity> AddTo(Scene& scene, bool isRunning);
	/// After that: if the root is a part of a prefab that has been saved meanwhile, brings it up to date.
	void CatchUpWithPrefab(Scene& scene) const;

private:
	struct Item
	{
		UUID ID;
		TreePosition Place;
		std::vector<std::pair<ComponentType, Ref<void>>> Copies, Taken;
	};

	std::vector<Item> m_Items;
	UUID m_Instance = 0;
	Ref<const PrefabContent> m_PrefabVersion;
};

}
