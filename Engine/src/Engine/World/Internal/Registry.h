#pragma once

#include "Engine/World/Components.h"
#include "Engine/World/SceneView.h"

namespace Engine {

/// All that features and the app have registered.
struct Registry
{
	/// The first call registers the engine's own.
	static Registry& Get();

	std::deque<ComponentInfo> Components;
	/// By type.
	std::vector<const ComponentInfo*> InfoOfType;
	std::vector<ComponentType> HookedTypes;

	/// In the order that they run.
	std::vector<Ref<const SceneSystem>> Systems;
	uint64_t SystemsVersion = 1;

	std::vector<Scope<SceneDrawer> (*)()> DrawerMakers;
};

}
