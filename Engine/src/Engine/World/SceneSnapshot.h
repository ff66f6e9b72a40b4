#pragma once

#include "Engine/World/Scene.h"

namespace Engine {

/// A scene as it is at one moment, to put it back later with the same handles and the same component addresses.
/// It must not outlive the scene, nor be kept past a load.
class SceneSnapshot : Pinned
{
public:
	explicit SceneSnapshot(Scene& original);

	/// The copy, which may be edited and saved. It runs no hooks, and lacks the components that cannot be copied.
	Scene& GetCopy() { return m_Copy; }
	/// Makes Restore keep those of an entity's present components that cannot be copied.
	void KeepUncopied(Entity entity);

	/// Makes the original like the copy, which is used up. A component that cannot be copied is removed if it is new,
	/// and otherwise left as it is.
	void Restore();

private:
	void RestoreEntities();
	void RestoreComponents(ComponentType type);

	Scene& m_Original;
	Scene m_Copy;
	/// Types and slots.
	std::set<std::pair<ComponentType, uint32_t>> m_Uncopied;
};

}
