#pragma once

#include "Engine/World/Internal/FieldReader.h"
#include "Engine/World/Internal/PrefabInstance.h"

namespace Engine {

/// What a scene file says about an instance, until the parts that it is about exist.
struct KeptOverrides
{
	/// The file that it names assets from.
	std::filesystem::path File;
	/// Those of the root's name and transform that the file gave.
	std::set<std::string, std::less<>> RootKeys;
	/// By part. Null stands for one that was removed.
	std::map<uint64_t, nlohmann::json> Parts;
};

/// Makes an instance's entities for the first time, with what its file overrides. It runs no hooks. Its Entity fields
/// wait for `reader`, and the order of its children for ApplyKeptOrders.
void BuildInstance(Entity root, FieldReader& reader);
void ApplyKeptOrders(Entity root);

/// Makes an instance's entities, or moves them on to the newest version of its prefab, keeping what it overrides.
void UpdateInstance(Entity root);

}
