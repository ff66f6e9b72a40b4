#include "Sandbox.h"

namespace Sandbox {

static std::vector<SceneInfo>& GetSceneList()
{
	static std::vector<SceneInfo> scenes;
	return scenes;
}

const std::vector<SceneInfo>& GetScenes()
{
	return GetSceneList();
}

bool AddScene(SceneInfo scene)
{
	std::vector<SceneInfo>& scenes = GetSceneList();
	const auto later = std::find_if(scenes.begin(), scenes.end(), [&](const SceneInfo& other) {
		return std::tie(other.Order, other.Name) > std::tie(scene.Order, scene.Name);
	});
	scenes.insert(later, std::move(scene));
	return true;
}

const SceneInfo& FindScene(std::string_view name)
{
	std::vector<std::string_view> names;
	for (const SceneInfo& scene : GetScenes())
	{
		if (scene.Name == name)
			return scene;
		names.emplace_back(scene.Name);
	}
	throw Engine::Error("There is no scene '{}'. The scenes are: {}.", name, fmt::join(names, ", "));
}

}
