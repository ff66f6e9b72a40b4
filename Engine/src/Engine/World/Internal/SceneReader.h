#pragma once

#include "Engine/World/Internal/FieldReader.h"

namespace Engine {

/// Fills an empty scene from text, one entity at a time, so that the whole file is never a tree in memory. The scene is
/// left dormant.
class SceneReader : Pinned
{
public:
	SceneReader(Scene& scene, std::filesystem::path file) : m_Scene(scene), m_File(std::move(file)) {}

	/// Throws Error, starting with `shownAs`.
	void Read(std::string_view text, const std::string& shownAs);

private:
	using Json = FieldReader::Json;

	/// An entity, and its place in the file for messages.
	struct Numbered
	{
		Entity Handle;
		size_t Number;
	};

	void ReadWhole(std::string_view text);
	/// Returns the version.
	int ReadHeader(std::string_view text, std::span<const std::string_view> entities);
	void ReadEntity(Json& json, size_t number);
	void StartInstance(Entity root, const Json& prefab, Json& record);
	void BuildInstances();
	void LinkParents();

	Scene& m_Scene;
	std::filesystem::path m_File;
	std::optional<FieldReader> m_Fields;
	std::vector<Numbered> m_Instances;
	std::vector<std::pair<Numbered, uint64_t>> m_Children;
	std::map<std::filesystem::path, Ref<Prefab>> m_Prefabs;
};

}
