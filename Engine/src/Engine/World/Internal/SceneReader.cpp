#include "Engine/World/Internal/SceneReader.h"

#include "Engine/Core/JsonText.h"
#include "Engine/World/Internal/InstanceBuilder.h"
#include "Engine/World/Internal/SceneFormat.h"
#include "Engine/World/SceneFile.h"

namespace Engine {

/// Runs `read`, and starts any Error's message with what `describePlace` gives.
template<typename Describe, typename Read>
static void NamingThePlace(const Describe& describePlace, const Read& read)
{
	try
	{
		read();
	}
	catch (const PrefabRefusal& refusal)
	{
		throw PrefabRefusal("{}: {}", describePlace(), refusal.what());
	}
	catch (const Error& error)
	{
		throw Error("{}: {}", describePlace(), error.what());
	}
}

void SceneReader::Read(std::string_view text, const std::string& shownAs)
{
	m_Scene.m_Dormant = true;
	const auto read = [&] {
		const PrefabNesting nesting(m_File);
		try
		{
			ReadWhole(text);
		}
		catch (const Json::exception& inPart)
		{
			// Parsing the whole text finds the same mistake, and knows its line.
			try
			{
				std::ignore = Json::parse(text, [](int, Json::parse_event_t, Json&) { return false; });
			}
			catch (const Json::exception& inWhole)
			{
				throw Error(std::string(ExplainJsonError(inWhole)));
			}
			throw Error(std::string(ExplainJsonError(inPart)));
		}
	};
	NamingThePlace([&] { return shownAs; }, read);
}

void SceneReader::ReadWhole(std::string_view text)
{
	if (text.empty())
		throw Error("the file is empty");
	if (text.find('\0') != std::string::npos)
		throw Error("this is UTF-16 or binary data. A scene is UTF-8 text.");
	const std::vector<std::string_view> entities = SceneFormat::FindEntities(text);
	m_Fields.emplace(m_File, ReadHeader(text, entities));
	m_Scene.m_SlotOfID.reserve(entities.size());
	for (size_t i = 0; i < entities.size(); i++)
	{
		Json json = Json::parse(entities[i]);
		ReadEntity(json, i + 1);
	}
	BuildInstances();
	LinkParents();
	for (const Numbered& instance : m_Instances)
		ApplyKeptOrders(instance.Handle);
	m_Fields->ResolveReferences();
}

int SceneReader::ReadHeader(std::string_view text, std::span<const std::string_view> entities)
{
	// The file with each entity cut down to `true`.
	std::string outline;
	const char* copied = text.data();
	for (const std::string_view entity : entities)
		outline.append(std::exchange(copied, entity.data() + entity.size()), entity.data()).append(" true ");
	Json root = Json::parse(outline.append(copied, text.data() + text.size()));

	if (!root.is_object() || root["format"] != SceneFormat::Name)
		throw Error(R"(this is not a scene: it lacks "format": "{}")", SceneFormat::Name);
	FieldReader fields(m_File, SceneFormat::Version);
	fields.Start("scene", root);
	const Json version = fields.Take("version").value_or(Json()), list = fields.Take("entities").value_or(Json());
	if (!version.is_number() || version < 1)
		FieldReader::FailType("version", "a whole number from 1 up", version);
	if (version > SceneFormat::Version)
		throw Error("its \"version\" is {}, and this engine reads up to {}. Open it with a newer one.", version.dump(),
		            SceneFormat::Version);
	fields.Take("format");
	fields.RefuseLeftovers({"format", "version", "entities"});
	const auto stray = std::find_if(list.begin(), list.end(), [](const Json& item) { return item != true; });
	if (!list.is_array() || stray != list.end() || list.size() != entities.size())
		FieldReader::FailType("entities", "a list of objects", list.is_array() && stray != list.end() ? *stray : list);
	return version.get<int>();
}

void SceneReader::ReadEntity(Json& json, size_t number)
{
	FieldReader& fields = *m_Fields;
	std::string name = "Entity";
	const auto read = [&] {
		fields.Start("entity", json);
		const std::optional<Json> prefab = fields.Take("prefab");
		Json record = prefab ? json : Json();
		fields("name", name);
		const Entity entity =
		    m_Scene.CreateEntityWithUUID(FieldReader::ToID("id", fields.Take("id").value_or(Json())), name);
		if (const auto parent = fields.Take("parent"); parent && !parent->is_null())
			m_Children.push_back({{entity, number}, FieldReader::ToID("parent", *parent)});
		Transform& transform = entity.GetTransform();
		for (const auto& [key, member] : TransformKeys)
			fields(key, transform.*member);
		std::optional<Json> components = fields.Take("components");
		if (prefab)
			for (const char* key : {"source", "overrides"})
				fields.Take(key);
		if (!json.empty())
			fields.RefuseLeftovers(
			    {"id", "name", "parent", "translation", "rotation", "scale", "components", "prefab"});
		if (prefab)
		{
			StartInstance(entity, *prefab, record);
			m_Instances.push_back({entity, number});
		}
		else if (components)
			fields.ReadComponents(entity, *components);
	};
	NamingThePlace([&] { return fmt::format("entity {} ('{}')", number, name); }, read);
}

void SceneReader::StartInstance(Entity root, const Json& prefab, Json& record)
{
	const std::filesystem::path path = m_Fields->ToPath("prefab", prefab);
	Ref<Prefab>& source = m_Prefabs[path];
	if (!source)
	{
		source = Prefab::Create(path);
		source->LoadOrLog();
	}
	auto kept = CreateRef<KeptOverrides>();
	kept->File = m_File;
	for (const char* key : {"name", "translation", "rotation", "scale"})
		if (record.contains(key))
			kept->RootKeys.insert(key);
	Json overrides = record.contains("overrides") ? std::move(record["overrides"]) : Json::object();
	m_Fields->Start("overrides", overrides);
	for (auto& [key, changes] : overrides.get_ref<Json::object_t&>())
	{
		if (!changes.is_object() && (!changes.is_null() || key == SceneFormat::RootKey))
			FieldReader::FailType(key, "an object", changes);
		kept->Parts[key == SceneFormat::RootKey ? RootPartID : FieldReader::ToID("overrides", key)] =
		    std::move(changes);
	}
	if (record.contains("components"))
	{
		m_Fields->Start("components", record["components"]);
		kept->Parts[RootPartID]["components"] = std::move(record["components"]);
	}
	std::optional<uint64_t> rootID;
	if (record.contains("source"))
		rootID = record["source"].is_null() ? AddedRootID : FieldReader::ToID("source", record["source"]);
	m_Scene.GetPool<PrefabInstance>().Add(root.GetSlot(), PrefabInstance{source, nullptr, std::move(kept), rootID});
}

void SceneReader::BuildInstances()
{
	size_t total = m_Scene.GetEntityCount();
	for (const Numbered& instance : m_Instances)
		if (const auto& content = instance.Handle.GetComponent<PrefabInstance>().Source->GetContent())
			total += content->Parts.size() - 1;
	if (total > SceneFile::MostEntities)
		throw PrefabRefusal("with its prefabs it has more than {} entities", SceneFile::MostEntities);
	for (const Numbered& instance : m_Instances)
		NamingThePlace([&] { return fmt::format("entity {} ('{}')", instance.Number, instance.Handle.GetName()); },
		               [&] { BuildInstance(instance.Handle, *m_Fields); });
}

void SceneReader::LinkParents()
{
	// The parent of something that was added to an instance may be a part that its prefab has lost.
	std::unordered_map<uint64_t, Entity> rootOfLostPart;
	for (const Numbered& instance : m_Instances)
		if (const auto& kept = instance.Handle.GetComponent<PrefabInstance>().Kept)
			for (const auto& [part, changes] : kept->Parts)
				rootOfLostPart[GetMemberID(instance.Handle.GetUUID(), part)] = instance.Handle;

	// Each link joins two trees, unless it closes a cycle. Halving paths keeps that check quick at any depth.
	std::vector<uint32_t> towardsRoot(m_Scene.m_Nodes.size());
	std::ranges::transform(m_Scene.m_Nodes, towardsRoot.begin(), &Scene::Node::Parent);
	const auto findRoot = [&](uint32_t slot) {
		for (; towardsRoot[slot] != ComponentPool::None; slot = towardsRoot[slot])
			if (towardsRoot[towardsRoot[slot]] != ComponentPool::None)
				towardsRoot[slot] = towardsRoot[towardsRoot[slot]];
		return slot;
	};
	for (const auto& [child, parentID] : m_Children)
	{
		const uint32_t slot = child.Handle.GetSlot();
		Entity parent = m_Scene.GetEntityByUUID(parentID);
		if (!parent && rootOfLostPart.contains(parentID))
		{
			parent = rootOfLostPart[parentID];
			m_Scene.GetPool<MissingParent>().Add(slot, parentID, parent.GetUUID());
		}
		if (!parent || findRoot(parent.GetSlot()) == slot)
			throw Error("entity {} ('{}'): its parent {:016x} {}", child.Number, child.Handle.GetName(), parentID,
			            parent ? "makes a cycle" : "is not in the file");
		towardsRoot[slot] = parent.GetSlot();
		m_Scene.Unlink(slot);
		m_Scene.Link(slot, parent.GetSlot(), ComponentPool::None);
	}
}

}
