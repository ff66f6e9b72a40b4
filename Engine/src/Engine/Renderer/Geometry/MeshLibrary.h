#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"

#include <map>
#include <string>

/// Meshes by name, which is how a scene file refers to them. It starts with cube, cylinder, plane, quad and sphere.
namespace Engine::MeshLibrary {

void Add(const std::string& name, const Ref<VertexArray>& mesh);
/// Throws Error if there is none.
const Ref<VertexArray>& Get(const std::string& name);
const std::map<std::string, Ref<VertexArray>>& GetAll();
/// Empty for a mesh that was never added.
std::string_view GetName(const Ref<VertexArray>& mesh);

}
