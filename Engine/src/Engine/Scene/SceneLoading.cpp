#include "Engine/Core/Files.h"
#include "Engine/Core/Profiler.h"
#include "Engine/Core/Spelling.h"
#include "Engine/Model/Model.h"
#include "Engine/Scene/Fields.h"
#include "Engine/Scene/SceneFormat.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace Engine {

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

[[noreturn]] void FailType(std::string_view name, std::string_view expected, const Json& found)
{
	constexpr size_t longest = 60;
	throw Error("\"{}\" must be {}, but is {}", name, expected, found.dump(-1, ' ', true).substr(0, longest));
}

/// Takes fields out of a JSON object, so that what remains is what nobody knew. A missing field keeps its default.
class FieldReader final : public Fields
{
public:
	explicit FieldReader(fs::path folder) : m_Folder(std::move(folder)) {}

	void Start(std::string_view name, Json& object)
	{
		if (!object.is_object())
			FailType(name, "an object", object);
		m_Object = &object.get_ref<Json::object_t&>();
	}

	std::optional<Json> Take(std::string_view name)
	{
		const auto found = m_Object->find(name);
		if (found == m_Object->end())
			return std::nullopt;
		std::optional<Json> value = std::move(found->second);
		m_Object->erase(found);
		return value;
	}

	using Fields::operator();
	void operator()(std::string_view name, bool& value) override
	{
		Read(name, value, &Json::is_boolean, "true or false");
	}
	void operator()(std::string_view name, std::string& value) override { Read(name, value, &Json::is_string, "text"); }

	void operator()(std::string_view name, int& value, std::optional<Range> range) override
	{
		const auto json = Take(name);
		if (!json)
			return;
		const double lowest = range ? range->Min : double(INT32_MIN), highest = range ? range->Max : double(INT32_MAX);
		const double number = json->is_number() ? json->get<double>() : std::nan("");
		if (!(number >= lowest && number <= highest && number == std::floor(number)))
			FailType(name, fmt::format("a whole number from {} to {}", lowest, highest), *json);
		value = int(number);
	}

	void operator()(std::string_view name, Ref<VertexArray>& mesh) override
	{
		if (const auto origin = TakeOrigin(name))
			mesh = origin->first->GetMesh(origin->second);
		else
			Fields::operator()(name, mesh);
	}

	void operator()(std::string_view name, Ref<Texture2D>& texture) override
	{
		if (const auto origin = TakeOrigin(name))
			texture = origin->first->GetTexture(origin->second);
		auto json = Take(name);
		if (!json || json->is_null())
			return;
		Ref<Texture2D>& shared = m_Textures[json->dump()];
		if (!shared)
			shared = json->is_string() ? Texture2D::Create(ToPath(name, *json)) : ReadTexture(name, *json);
		texture = shared;
	}

	void operator()(std::string_view name, Ref<Shader>& shader) override
	{
		const auto json = Take(name);
		if (!json || json->is_null())
			return;
		Ref<Shader>& shared = m_Shaders[json->dump()];
		if (!shared)
			shared = json->is_array() && json->size() == 2
			             ? Shader::Create(ToPath(name, json->at(0)), ToPath(name, json->at(1)))
			             : Shader::Create(ToPath(name, *json));
		shader = shared;
	}

	void operator()(std::string_view name, Ref<Font>& font) override
	{
		const auto json = Take(name);
		if (!json || json->is_null())
			return;
		Ref<Font>& shared = m_Fonts[json->dump()];
		if (!shared)
			shared = Font::Create(ToPath(name, *json));
		font = shared;
	}

private:
	/// A model and a name in it, if that is what the field holds.
	std::optional<std::pair<Model*, std::string>> TakeOrigin(std::string_view name)
	{
		const auto found = m_Object->find(name);
		if (found == m_Object->end() || !found->second.contains("model"))
			return std::nullopt;
		Json json = Take(name).value_or(Json());
		if (!json["name"].is_string())
			FailType("name", "text", json["name"]);
		const fs::path path = ToPath("model", json["model"]);
		Ref<Model>& shared = m_Models[path.string()];
		if (!shared)
			shared = Model::Create(path);
		return std::pair(shared.get(), json["name"].get<std::string>());
	}

	template<typename T>
	void Read(std::string_view name, T& value, bool (Json::*isRight)() const noexcept, const char* expected)
	{
		const auto json = Take(name);
		if (json && !((*json).*isRight)())
			FailType(name, expected, *json);
		if (json)
			value = json->get<T>();
	}

	void Floats(std::string_view name, std::span<float> values, bool, std::optional<Range>) override
	{
		const auto json = Take(name);
		for (size_t i = 0; json && i < values.size(); i++)
		{
			const Json& number =
			    values.size() > 1 && json->is_array() && json->size() == values.size() ? (*json)[i] : *json;
			if (!number.is_number() || (values.size() > 1 && &number == &*json) || !std::isfinite(number.get<float>()))
				FailType(name, values.size() > 1 ? fmt::format("a list of {} numbers", values.size()) : "a number",
				         *json);
			values[i] = number.get<float>();
		}
	}

	fs::path ToPath(std::string_view name, const Json& json) const
	{
		if (!json.is_string())
			FailType(name, "a path", json);
		std::string path = json.get<std::string>();
		std::replace(path.begin(), path.end(), '\\', '/');
		return (m_Folder / path).lexically_normal();
	}

	template<typename Enum, size_t Count>
	static Enum ToEnum(std::string_view name, const Json& json, const std::array<const char*, Count>& names)
	{
		const auto found =
		    std::find_if(names.begin(), names.end(), [&](const char* candidate) { return json == candidate; });
		if (found == names.end() && !json.is_null())
			FailType(name, fmt::format("one of: {}", fmt::join(names, ", ")), json);
		return json.is_null() ? Enum() : Enum(found - names.begin());
	}

	Ref<Texture2D> ReadTexture(std::string_view name, Json& json) const
	{
		if (!json.is_object() || !(json["filters"].is_null() || json["filters"].is_array()))
			FailType(name, "a path, or an object with a file and its settings", json);
		return Texture2D::Create(
		    ToPath("file", json["file"]),
		    {.Format = ToEnum<ImageFormat>("format", json["format"], SceneFormat::FormatNames),
		     .GenerateMips = json["mips"] != false,
		     .MinFilter = ToEnum<TextureFilter>("filters", json["filters"][0], SceneFormat::FilterNames),
		     .MagFilter = ToEnum<TextureFilter>("filters", json["filters"][1], SceneFormat::FilterNames),
		     .Wrap = ToEnum<TextureWrap>("wrap", json["wrap"], SceneFormat::WrapNames)});
	}

	fs::path m_Folder;
	Json::object_t* m_Object = nullptr;
	StringMap<Ref<Texture2D>> m_Textures;
	StringMap<Ref<Shader>> m_Shaders;
	StringMap<Ref<Font>> m_Fonts;
	StringMap<Ref<Model>> m_Models;
};

void RefuseLeftovers(const Json& object, const std::vector<std::string>& known)
{
	if (!object.empty())
		throw Error(R"(there is no key "{}". Did you mean "{}"?)", object.begin().key(),
		            FindNearestName(object.begin().key(), known));
}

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
			FailType("version", "a whole number from 1 up", version);
		if (version > SceneFormat::Version)
			throw Error("its \"version\" is {}, and this engine reads up to {}. Open it with a newer one.",
			            version.dump(), SceneFormat::Version);
		m_Fields.Take("format");
		RefuseLeftovers(root, {"format", "version", "entities"});
		if (!entities.is_array() || !entities.empty())
			FailType("entities", "a list of objects", entities.is_array() ? entities[0] : entities);
	}

	static uint64_t ToID(std::string_view name, const Json& json)
	{
		const std::string_view text = json.is_string() ? std::string_view(json.get_ref<const std::string&>()) : "";
		uint64_t id = 0;
		if (std::from_chars(text.data(), text.data() + text.size(), id, 16).ptr != text.data() + text.size() || id == 0)
			FailType(name, "up to 16 hexadecimal digits in quotes, not all 0", json);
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
			RefuseLeftovers(json, {"id", "name", "parent", "translation", "rotation", "scale", "components"});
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
		constexpr size_t longest = 300;
		const std::string_view message = error.what();
		throw Error("{}: {}", path.string(), message.substr(message.find("] ") + 2, longest));
	}
	for (const auto& [child, parent] : reader.Links)
	{
		loaded.Unlink(child);
		loaded.Link(child, parent, None);
	}
	TakeEntitiesOf(loaded);
}

}
