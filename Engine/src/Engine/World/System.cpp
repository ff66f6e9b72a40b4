#include "Engine/World/Internal/Registry.h"
#include "Engine/World/Scene.h"

namespace Engine {

static void AddOrReplace(std::vector<Ref<const SceneSystem>>& systems, const Ref<const SceneSystem>& system)
{
	std::erase_if(systems, [&](const auto& other) { return !system->Name.empty() && other->Name == system->Name; });
	systems.insert(std::ranges::upper_bound(systems, system->Order, {}, &SceneSystem::Order), system);
}

void RegisterSystem(SceneSystem system)
{
	Registry& registry = Registry::Get();
	AddOrReplace(registry.Systems, CreateRef<SceneSystem>(std::move(system)));
	registry.SystemsVersion++;
}

void Scene::AddSystem(SceneSystem system)
{
	MainThread::Check("Scene::AddSystem");
	AddOrReplace(m_OwnSystems, CreateRef<SceneSystem>(std::move(system)));
	m_SystemsVersion = 0;
}

void Scene::SetFixedStep(double seconds)
{
	constexpr double shortest = 1e-4, longest = 3600.0;
	if (!(seconds >= shortest && seconds <= longest))
		throw Error("Scene::SetFixedStep: the step is {}, but must be {} to {} seconds", seconds, shortest, longest);
	m_FixedStep = seconds;
}

void Scene::RunSystems(std::function<void(Scene&, Timestep)> SceneSystem::*hook, Timestep step)
{
	for (const Ref<const SceneSystem>& system : m_Systems)
		if (*system.*hook && (!system->Needs || FindPool(*system->Needs).GetSize() > 0))
		{
			BeforeSystem.Emit();
			(*system.*hook)(*this, step);
		}
}

void Scene::OnUpdate(Timestep step)
{
	MainThread::Check("Scene::OnUpdate");
	if (m_Updating)
		throw Error("Scene::OnUpdate cannot be called from one of that scene's own scripts or systems.");
	if (const Registry& registry = Registry::Get();
	    std::exchange(m_SystemsVersion, registry.SystemsVersion) != registry.SystemsVersion)
	{
		m_Systems = registry.Systems;
		for (const Ref<const SceneSystem>& system : m_OwnSystems)
			AddOrReplace(m_Systems, system);
	}

	constexpr double mostFixedSteps = 1000.0;
	// A Timestep is a float, so without the tolerance frames as long as the fixed step would get none and then two.
	constexpr double tolerance = 1e-4;
	if (step > 0.0f)
		m_FixedTimeOwed = std::min(m_FixedTimeOwed + double(step), mostFixedSteps * m_FixedStep);
	const ScopedFlag updating(m_Updating);
	while (m_FixedTimeOwed >= m_FixedStep * (1.0 - tolerance))
	{
		m_FixedTimeOwed = std::max(m_FixedTimeOwed - m_FixedStep, 0.0);
		RunSystems(&SceneSystem::OnFixedUpdate, float(m_FixedStep));
	}
	RunSystems(&SceneSystem::OnUpdate, step);
}

}
