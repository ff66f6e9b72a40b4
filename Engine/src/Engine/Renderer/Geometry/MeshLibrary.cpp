#include "Engine/Renderer/Geometry/MeshLibrary.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Geometry/Mesh.h"

namespace Engine::MeshLibrary {

static std::map<std::string, Ref<VertexArray>>& GetMeshes()
{
	static std::map<std::string, Ref<VertexArray>> meshes = {{"cube", Mesh::Cube().Upload()},
	                                                         {"cylinder", Mesh::Cylinder().Upload()},
	                                                         {"plane", Mesh::Plane().Upload()},
	                                                         {"quad", Mesh::Quad().Upload()},
	                                                         {"sphere", Mesh::Sphere().Upload()}};
	return meshes;
}

void Add(const std::string& name, const Ref<VertexArray>& mesh)
{
	if (name.empty() || !mesh)
		throw Error("MeshLibrary::Add: it needs a name and a mesh");
	GetMeshes()[name] = mesh;
}

const Ref<VertexArray>& Get(const std::string& name)
{
	const auto found = GetMeshes().find(name);
	if (found == GetMeshes().end())
		throw Error("there is no mesh '{}'. Give it to MeshLibrary::Add first.", name);
	return found->second;
}

const std::map<std::string, Ref<VertexArray>>& GetAll()
{
	return GetMeshes();
}

std::string_view GetName(const Ref<VertexArray>& mesh)
{
	for (const auto& [name, known] : GetMeshes())
		if (known == mesh)
			return name;
	return {};
}

}
