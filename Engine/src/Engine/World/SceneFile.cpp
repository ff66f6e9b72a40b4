#include "Engine/World/SceneFile.h"

#include "Engine/Core/Log.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/World/Internal/PrefabInstance.h"
#include "Engine/World/Internal/SceneReader.h"
#include "Engine/World/Internal/SceneWriter.h"

namespace Engine {

namespace fs = std::filesystem;

std::string SceneFile::ToText(Scene& scene, const fs::path& path, Unsavable unsavable)
{
	try
	{
		// Nothing is written that could not be loaded.
		if (scene.GetEntityCount() > MostEntities)
			throw Error("it has more than {} entities", MostEntities);
		std::string text = WriteScene(scene, path, unsavable);
		if (text.size() > MostBytes)
			throw Error("it would take more than {} MiB", MostBytes >> 20);
		return text;
	}
	catch (const Error& error)
	{
		throw Error("{}: cannot be saved: {}", path.string(), error.what());
	}
}

void SceneFile::WarnOfUnregistered(Scene& scene)
{
	const std::array engines = {GetComponentType<Transform>(), GetComponentType<TagComponent>(),
	                            GetComponentType<UnknownData>(), GetComponentType<PrefabInstance>(),
	                            GetComponentType<MissingParent>()};
	std::set<ComponentType>& reported = (scene.m_Original ? *scene.m_Original : scene).m_ReportedUnsaved;
	for (ComponentType type = 0; type < scene.m_Pools.size(); type++)
		if (scene.m_Pools[type] && scene.m_Pools[type]->GetSize() > 0 && !FindRegisteredComponent(type) &&
		    std::ranges::count(engines, type) == 0 && reported.insert(type).second)
			ENGINE_WARN("Components of type {} are not saved. To keep them, give the type to RegisterComponent.",
			            GetComponentTypeName(type));
}

uint64_t SceneFile::Save(Scene& scene, const fs::path& path)
{
	ENGINE_PROFILE_SCOPE("Save scene");
	std::error_code ignored;
	const fs::path file = Assets::Identify(fs::absolute(path, ignored));
	scene.Each<PrefabInstance>([&](Entity root, const PrefabInstance& instance) {
		if (instance.Source->Includes(file))
			throw Error("{}: cannot be saved: it would contain itself, through '{}', an instance of {}. Save it under "
			            "another name, or delete that instance.",
			            path.string(), root.GetName(), instance.Source->GetFullPath().string());
	});
	const std::string text = ToText(scene, path, Unsavable::Refuse);
	Files::Write(path, text);
	WarnOfUnregistered(scene);
	Prefab::ReloadAllThatInclude(file);
	return TakeFingerprint(text);
}

void SceneFile::FromText(Scene& scene, std::string_view text, const fs::path& path, const std::string& shownAs)
{
	Scene loaded;
	SceneReader(loaded, path).Read(text, shownAs);
	scene.CheckNotRunning("Scene::Load");
	scene.BeforeLoad.Emit();
	scene.TakeEntitiesOf(loaded);
	scene.m_Path = path;
	scene.m_Fingerprint = TakeFingerprint(text);
	scene.AfterLoad.Emit();
	scene.StartRun();
}

void Scene::Save(const fs::path& path)
{
	SceneFile::Save(*this, path);
}

void Scene::Load(const fs::path& path)
{
	ENGINE_PROFILE_SCOPE("Load scene");
	SceneFile::FromText(*this, Files::Read(Files::FindAsset(path), SceneFile::MostBytes), Assets::Locate(path),
	                    path.string());
}

}
