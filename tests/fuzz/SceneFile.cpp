#include "fuzz/Targets.h"
#include "support/Process.h"

#include <Engine.h>

void Fuzz::SceneFile(std::string_view input)
{
	using namespace Engine;
	static const TempFolder folder;
	[[maybe_unused]] static const bool prepared = [] {
		struct Route
		{
			Entity Target;
			std::vector<Transform> Stops;
			Ref<Prefab> Cargo;
		};
		RegisterComponent<Route>("Route", [](Route& route, Fields& fields) {
			fields("Target", route.Target);
			fields("Stops", route.Stops);
			fields("Cargo", route.Cargo);
		});
		folder.Write("part.json", R"({"format": "engine-scene", "version": 2, "entities": [{"id": "1", "components":
			{"Route": {"Target": "3"}}}, {"id": "2", "parent": "1", "components": {"Mesh": {}}}, {"id": "3", "parent": "2"}]})");
		return true;
	}();
	const std::filesystem::path path = folder / "scene.json";
	Files::Write(path, input, false);

	Scene scene;
	const Entity before = scene.CreateEntity();
	try
	{
		scene.Load(path);
	}
	catch (const Error& error)
	{
		Require(std::string_view(error.what()).starts_with(path.string()), "a refusal names the file", error.what());
		Require(before && scene.GetEntityCount() == 1, "a refusal changes nothing");
		return;
	}
	Require(!before && scene.ListTree().size() == scene.GetEntityCount(), "the file's entities are one forest");
	scene.Pick({});

	const auto save = [&] {
		scene.Save(path);
		return Files::Read(path, SIZE_MAX);
	};
	const std::string saved = save();
	scene.Load(path);
	Require(save() == saved, "what was saved loads and saves the same", saved);
}
