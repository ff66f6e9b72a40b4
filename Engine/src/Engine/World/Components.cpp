#include "Engine/World/Internal/Registry.h"

namespace Engine {

Registry& Registry::Get()
{
	static Registry* registry = nullptr; // Never destroyed: users keep scenes in statics.
	if (!registry) [[unlikely]]
	{
		registry = new Registry;
		RegisterBuiltInFeatures();
	}
	return *registry;
}

const std::deque<ComponentInfo>& GetRegisteredComponents()
{
	return Registry::Get().Components;
}

const ComponentInfo* FindRegisteredComponent(ComponentType type)
{
	const std::vector<const ComponentInfo*>& infos = Registry::Get().InfoOfType;
	return type < infos.size() ? infos[type] : nullptr;
}

void RegisterComponent(ComponentInfo info)
{
	MainThread::Check("RegisterComponent");
	Registry& registry = Registry::Get();
	for (const ComponentInfo& other : registry.Components)
		if ((other.Name == info.Name) != (other.Type == info.Type))
			throw Error("RegisterComponent: '{}' clashes with '{}'. Each type needs one name of its own.", info.Name,
			            other.Name);
	if (info.Type == GetComponentType<Transform>() || info.Type == GetComponentType<TagComponent>())
		throw Error("RegisterComponent: every entity has a {} already. Wrap it in a struct of your own.",
		            GetComponentTypeName(info.Type));

	if ((info.OnAdded || info.OnRemoved) && std::ranges::count(registry.HookedTypes, info.Type) == 0)
		registry.HookedTypes.push_back(info.Type);
	const auto known = std::ranges::find(registry.Components, info.Type, &ComponentInfo::Type);
	ComponentInfo& place = known == registry.Components.end() ? registry.Components.emplace_back() : *known;
	place = std::move(info);
	registry.InfoOfType.resize(std::max(registry.InfoOfType.size(), place.Type + size_t(1)));
	registry.InfoOfType[place.Type] = &place;
}

}
