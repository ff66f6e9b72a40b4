#include "Engine/Core/Files.h"
#include "Engine/Core/JsonText.h"
#include "Engine/Core/Profiler.h"
#include "Engine/Scene/FieldReader.h"
#include "Engine/Scene/SceneFormat.h"

#include <charconv>

namespace Engine {

namespace {

namespace fs = std::filesystem;
using Json = FieldReader::Json;

/// Builds each entity as soon as it is parsed, so that the whole file is never a tree in memory.
class SceneReader
{
public:
	SceneReader(Scene& scene, const fs::path& folder) : m_Scene(scene), m_Fields(folder) {}

	void Read(const std::string& text)
	{
		SceneFormat::CheckLimits(text);
		bool inEntities = false, foundStray = false;
		Json root = Json::parse(text, [&](int depth, Json::parse_event_t event, Json& value) {
			if (depth == 1 && event == Json::parse_event_t::key)
				inEntities = value == "entities";
			if (depth != 2 || (event != Json::parse_event_t::object_end && event != Json::parse_event_t::value &&
			                   event != Json::parse_event_t::array_end))
				return true;
			// One is enough to refuse the file, and the parser looks through all that are kept after each object.
			if (!inEntities || event != Json::parse_event_t::object_end)
				return !std::exchange(foundStray, true);
			m_Count++;
			if (m_FirstProblem.empty())
				TryEntity(value);
			return false;
		});
		CheckHeader(root);
		if (!m_FirstProblem.empty())
			throw Error(m_FirstProblem);
		LinkParents();
	}

private:
	/// A newer file's entities may well look wrong, and its version may come after them.
	void TryEntity(Json& json)
	{
		std::string name = "Entity";
		try
		{
			m_Fields.Start("entity", json);
			m_Fields("name", name);
			ReadEntity(json, name);
		}
		catch (const Error& error)
		{
			m_FirstProblem = fmt::format("entity {} ('{}'): {}", m_Count, name, error.what());
		}
	}

	void CheckHeader(Json& root)
	{
		if (!root.is_object() || root["format"] != SceneFormat::Name)
			throw Error(R"(this is not a scene: it lacks "format": "{}")", SceneFormat::Name);
		m_Fields.Start("scene", root);
		const Json version = m_Fields.Take("version").value_or(Json()),
		           entities = m_Fields.Take("entities").value_or(Json());
		if (!version.is_number() || version < 1)
			FieldReader::FailType("version", "a whole number from 1 up", version);
		if (version > SceneFormat::Version)
			throw Error("its \"version\" is {}, and this engine reads up to {}. Open it with a newer one.",
			            version.dump(), SceneFormat::Version);
		m_Fields.Take("format");
		m_Fields.RefuseLeftovers({"format", "version", "entities"});
		if (!entities.is_array() || !entities.empty())
			FieldReader::FailType("entities", "a list of objects", entities.is_array() ? entities[0] : entities);
	}

	static uint64_t ToID(std::string_view name, const Json& json)
	{
		const std::string_view text = json.is_string() ? std::string_view(json.get_ref<const std::string&>()) : "";
		uint64_t id = 0;
		if (std::from_chars(text.data(), text.data() + text.size(), id, 16).ptr != text.data() + text.size() || id == 0)
			FieldReader::FailType(name, "up to 16 hexadecimal digits in quotes, not all 0", json);
		return id;
	}

	void ReadEntity(Json& json, const std::string& name)
	{
		const Entity entity = m_Scene.CreateEntityWithUUID(ToID("id", m_Fields.Take("id").value_or(Json())), name);
		if (const auto parent = m_Fields.Take("parent"); parent && !parent->is_null())
			m_Children.push_back({entity, ToID("parent", *parent), m_Count});
		Transform& transform = entity.GetTransform();
		m_Fields("translation", transform.Translation);
		m_Fields("rotation", transform.Rotation);
		m_Fields("scale", transform.Scale);
		std::optional<Json> components = m_Fields.Take("components");
		if (!json.empty())
			m_Fields.RefuseLeftovers({"id", "name", "parent", "translation", "rotation", "scale", "components"});
		if (!components)
			return;
		m_Fields.Start("components", *components);
		for (auto& [type, fields] : components->get_ref<Json::object_t&>())
			ReadComponent(entity, type, fields);
	}

	void ReadComponent(Entity entity, const std::string& name, Json& json)
	{
		m_Fields.Start(name, json);
		const auto& infos = GetRegisteredComponents();
		const auto info = std::find_if(infos.begin(), infos.end(),
		                               [&](const ComponentInfo& candidate) { return candidate.Name == name; });
		if (info != infos.end())
		{
			Ref<void> component = info->MakeDefault();
			try
			{
				info->ListFields(component.get(), m_Fields);
			}
			catch (const Error& error)
			{
				throw Error("{}: {}", name, error.what());
			}
			m_Scene.GetPool(info->Type).Swap(entity.GetSlot(), component);
			if (json.empty())
				return;
		}
		auto& members = (entity.HasComponent<UnknownData>() ? entity.GetComponent<UnknownData>()
		                                                    : entity.AddComponent<UnknownData>())
		                    .Members[name];
		for (const auto& member : json.items())
			members.push_back(fmt::format("{}: {}", Json(member.key()).dump(), member.value().dump()));
	}

	void LinkParents()
	{
		// Each link joins two trees, unless it closes a cycle. Halving paths keeps that check quick at any depth.
		std::vector<uint32_t> towardsRoot(m_Count, ComponentPool::None);
		const auto findRoot = [&](uint32_t slot) {
			for (; towardsRoot[slot] != ComponentPool::None; slot = towardsRoot[slot])
				if (towardsRoot[towardsRoot[slot]] != ComponentPool::None)
					towardsRoot[slot] = towardsRoot[towardsRoot[slot]];
			return slot;
		};
		for (const auto& [child, parentID, number] : m_Children)
		{
			const Entity parent = m_Scene.GetEntityByUUID(parentID);
			if (!parent || findRoot(parent.GetSlot()) == child.GetSlot())
				throw Error("entity {} ('{}'): its parent {:016x} {}", number, child.GetName(), parentID,
				            parent ? "makes a cycle" : "is not in the file");
			towardsRoot[child.GetSlot()] = parent.GetSlot();
			Links.emplace_back(child.GetSlot(), parent.GetSlot());
		}
	}

	struct Child
	{
		Entity Handle;
		uint64_t Parent;
		size_t Number;
	};

	Scene& m_Scene;
	FieldReader m_Fields;
	std::vector<Child> m_Children;
	size_t m_Count = 0;
	std::string m_FirstProblem;

public:
	/// Each child's slot and its parent's, free of cycles.
	std::vector<std::pair<uint32_t, uint32_t>> Links;
};

}

void Scene::Load(const std::filesystem::path& path)
{
	ENGINE_PROFILE_SCOPE("Load scene");
	const fs::path found = Files::FindAsset(path);
	const std::string text = Files::Read(found, SceneFormat::MaxFileBytes);
	std::error_code ignored;
	Scene loaded;
	SceneReader reader(loaded, fs::weakly_canonical(fs::absolute(found, ignored), ignored).parent_path());
	try
	{
		if (text.empty())
			throw Error("the file is empty");
		if (text.find('\0') != std::string::npos)
			throw Error("this is UTF-16 or binary data. A scene is UTF-8 text.");
		reader.Read(text);
	}
	catch (const Error& error)
	{
		throw Error("{}: {}", path.string(), error.what());
	}
	catch (const Json::exception& error)
	{
		throw Error("{}: {}", path.string(), ExplainJsonError(error));
	}
	for (const auto& [child, parent] : reader.Links)
	{
		loaded.Unlink(child);
		loaded.Link(child, parent, None);
	}
	TakeEntitiesOf(loaded);
}

}
