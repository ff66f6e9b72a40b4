#pragma once

#include "Engine/World/Internal/PrefabInstance.h"
#include "Engine/World/SceneFile.h"

namespace Engine {

/// Throws Error, naming the entity that cannot be written.
std::string WriteScene(Scene& scene, const std::filesystem::path& file, SceneFile::Unsavable unsavable);
/// An object that holds one part's entry in "overrides", or nothing if it has none.
std::string WritePartOverrides(const PrefabContent& content, const InstanceMembers& members, size_t index,
                               const std::filesystem::path& file);

}
