#pragma once

#include "Engine/Core/Time/Timestep.h"
#include "Engine/World/Storage/ComponentPool.h"

#include <functional>
#include <optional>

namespace Engine {

class Scene;

/// Where the engine's kinds of system run. Yours may go anywhere between.
namespace SystemOrder {
constexpr int Scripts = 100, Physics = 200, Animation = 300, Late = 400;
}

/// Work that Scene::OnUpdate does: every system's OnFixedUpdate for each fixed step that is due, and then every
/// OnUpdate.
struct SceneSystem
{
	/// It replaces an earlier system of the same name.
	std::string Name;
	/// Lower runs first. Equals run in the order that they were added.
	int Order = SystemOrder::Late;
	std::function<void(Scene&, Timestep)> OnFixedUpdate, OnUpdate;
	/// If given, it runs only while the scene has such a component.
	std::optional<ComponentType> Needs;
};

/// Adds a system to every scene. Scene::AddSystem adds one to a single scene.
void RegisterSystem(SceneSystem system);

}
