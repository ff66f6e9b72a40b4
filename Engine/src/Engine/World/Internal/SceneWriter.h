#pragma once

#include "Engine/World/SceneFile.h"

namespace Engine {

/// Throws Error, naming the entity that cannot be written.
std::string WriteScene(Scene& scene, const std::filesystem::path& file, SceneFile::Unsavable unsavable);

}
