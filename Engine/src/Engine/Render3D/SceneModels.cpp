// Scene declares AddModel, but the World knows nothing of meshes and materials.
#include "Engine/Models/Model.h"
#include "Engine/Render3D/Render3D.h"
#include "Engine/World/Scene.h"

namespace Engine {

Entity Scene::AddModel(const Model& model)
{
	std::vector<size_t> partCounts(model.GetNodes().size());
	for (const ModelPart& part : model.GetParts())
	{
		if (part.Node >= partCounts.size())
			throw Error("Scene::AddModel: a part is on node {}, but the model has {}", part.Node, partCounts.size());
		partCounts[part.Node]++;
	}

	std::vector<Entity> entities;
	const auto create = [&](const std::string& name, Entity parent) {
		const Entity entity = CreateEntity(name.empty() ? "Part" : name);
		Place(entity, parent, {});
		return entity;
	};
	for (const ModelNode& node : model.GetNodes())
	{
		entities.push_back(create(node.Name, entities.empty() ? Entity() : entities[node.Parent]));
		entities.back().GetTransform() = node.Local;
	}
	for (const ModelPart& part : model.GetParts())
	{
		// An entity has one mesh, so a node with several materials gets a child for each.
		const Entity entity =
		    partCounts[part.Node] == 1 ? entities[part.Node] : create(part.MaterialName, entities[part.Node]);
		entity.AddComponent<MeshComponent>(part.Mesh);
		entity.AddComponent<StandardMaterial>(part.Material);
	}
	return entities.front();
}

}
