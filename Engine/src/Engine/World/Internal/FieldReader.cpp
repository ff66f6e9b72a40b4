#include "Engine/World/Internal/FieldReader.h"

#include "Engine/Core/Log.h"
#include "Engine/Core/Spelling.h"
#include "Engine/Renderer/Geometry/MeshLibrary.h"
#include "Engine/World/Fields/FieldValues.h"

#include <charconv>

namespace Engine {

void FieldReader::FailType(std::string_view name, std::string_view expected, const Json& found)
{
	constexpr size_t longest = 60;
	throw Error("\"{}\" must be {}, but is {}", name, expected, found.dump(-1, ' ', true).substr(0, longest));
}

uint64_t FieldReader::ToID(std::string_view name, const Json& json)
{
	const std::string_view text = json.is_string() ? std::string_view(json.get_ref<const std::string&>()) : "";
	uint64_t id = 0;
	if (std::from_chars(text.data(), text.data() + text.size(), id, 16).ptr != text.data() + text.size() || id == 0)
		FailType(name, "up to 16 hexadecimal digits in quotes, not all 0", json);
	return id;
}

void FieldReader::Start(std::string_view name, Json& object)
{
	if (!object.is_object())
		FailType(name, "an object", object);
	m_Object = &object.get_ref<Json::object_t&>();
	m_Item = nullptr;
}

std::optional<FieldReader::Json> FieldReader::Take(std::string_view name)
{
	if (m_Item)
		return std::move(*m_Item);
	const auto found = m_Object->find(name);
	if (found == m_Object->end())
		return std::nullopt;
	std::optional<Json> value = std::move(found->second);
	m_Object->erase(found);
	return value;
}

void FieldReader::RefuseLeftovers(const std::vector<std::string>& known) const
{
	if (!m_Object->empty())
		throw Error(R"(there is no key "{}". Did you mean "{}"?)", m_Object->begin()->first,
		            FindNearestName(m_Object->begin()->first, known));
}

void FieldReader::WarnOfUnknown(std::string_view kind, const std::string& name, const ListOptions& known)
{
	m_HasUnknownName = true;
	Warn(kind, name, known);
}

void FieldReader::Warn(std::string_view kind, const std::string& name, const ListOptions& known)
{
	constexpr size_t mostWarnings = 20;
	if (m_Warned.size() >= mostWarnings || !m_Warned.insert(std::string(kind) + name).second)
		return;
	const std::string nearest = FindNearestName(name, known());
	ENGINE_WARN("{}: this app has no {} \"{}\", so that is only kept to be saved again.{}", m_File.string(), kind, name,
	            nearest.empty() ? "" : fmt::format(" Did you mean \"{}\"?", nearest));
}

template<typename T>
void FieldReader::Read(FieldName name, T& value, bool (Json::*isRight)() const noexcept, const char* expected)
{
	const auto json = Take(name.Key);
	if (json && !((*json).*isRight)())
		FailType(Describe(name), expected, *json);
	if (json)
		value = json->get<T>();
}

void FieldReader::VisitBool(FieldName name, bool& value)
{
	Read(name, value, &Json::is_boolean, "true or false");
}

void FieldReader::VisitText(FieldName name, std::string& value, bool, const ListOptions*)
{
	Read(name, value, &Json::is_string, "text");
}

void FieldReader::VisitInt(FieldName name, int& value, std::optional<Range>)
{
	const auto json = Take(name.Key);
	if (!json)
		return;
	const double number = json->is_number() ? json->get<double>() : std::nan("");
	if (!(number >= INT32_MIN && number <= INT32_MAX && number == std::floor(number)))
		FailType(Describe(name), fmt::format("a whole number from {} to {}", INT32_MIN, INT32_MAX), *json);
	value = int(number);
}

void FieldReader::VisitFloats(FieldName name, std::span<float> values, bool, std::optional<Range>)
{
	const auto json = Take(name.Key);
	for (size_t i = 0; json && i < values.size(); i++)
	{
		const Json& number =
		    values.size() > 1 && json->is_array() && json->size() == values.size() ? (*json)[i] : *json;
		if (!number.is_number() || (values.size() > 1 && &number == &*json) || !std::isfinite(number.get<float>()))
			FailType(Describe(name),
			         values.size() > 1 ? fmt::format("a list of {} numbers", values.size()) : "a number", *json);
		values[i] = number.get<float>();
	}
}

void FieldReader::VisitEntity(FieldName name, Entity& entity)
{
	const auto json = Take(name.Key);
	if (!json)
		return;
	const uint64_t id = json->is_null() ? 0 : ToID(Describe(name), *json);
	entity = Entity(nullptr, uint32_t(id), uint32_t(id >> 32));
	if (id != 0 && (m_Unresolved.empty() || m_Unresolved.back() != std::pair(m_Entity, m_Type)))
		m_Unresolved.emplace_back(m_Entity, m_Type);
}

void FieldReader::ResolveReferences()
{
	for (const auto& [owner, type] : std::exchange(m_Unresolved, {}))
	{
		Scene& scene = owner.GetScene();
		RedirectReferences(
		    FindRegisteredComponent(type)->Bind(scene.GetPool(type).FindUntyped(owner.GetSlot())), [&](Entity held) {
			    if (held.m_Anchor || held == Entity())
				    return held;
			    const uint64_t id = held.m_Slot | uint64_t(held.m_Generation) << 32;
			    const Entity target = scene.GetEntityByUUID(id);
			    if (!target && m_Warned.insert("reference").second)
				    ENGINE_WARN("{}: a field names the entity {:016x}, which is not there.", m_File.string(), id);
			    return target ? scene.MakeReference(target) : scene.Await(id);
		    });
	}
}

void FieldReader::VisitAsset(FieldName name, Ref<void>& asset, const AssetKind& kind)
{
	auto json = Take(name.Key);
	// In format 1, null kept the default.
	if (!json || (json->is_null() && m_Version == 1))
		return;
	if (json->is_null() || (json->is_string() && json->get_ref<const std::string&>().empty()))
		asset = nullptr;
	else if (kind.Is == AssetKind::Form::Mesh && json->is_string())
		asset = MeshLibrary::Get(json->get_ref<const std::string&>());
	else
	{
		Ref<void>& shared =
		    m_Assets[fmt::format("{}{}{}", int(kind.Is), kind.Type ? kind.Type->name() : "", json->dump())];
		if (!shared)
			shared = LoadAsset(Describe(name), *json, kind);
		asset = shared;
	}
}

static UnknownData& GetUnknownData(Entity entity)
{
	return entity.HasComponent<UnknownData>() ? entity.GetComponent<UnknownData>() : entity.AddComponent<UnknownData>();
}

void FieldReader::ReadMembers(Json& object, const FieldList& listMembers)
{
	Start(m_Place.back(), object);
	listMembers(*this);
	if (object.empty())
		return;
	const auto listKeys = [&] {
		std::vector<std::string> keys;
		for (const FieldValue& field : CaptureFields(listMembers))
			keys.push_back(field.Key);
		return keys;
	};
	std::map<std::string, std::string>& kept = GetUnknownData(m_Entity).Members[m_Place];
	for (const auto& member : object.items())
	{
		if (!m_HasUnknownName) // The fields of an unknown script are no news.
			Warn(m_Place[0] + " field", member.key(), listKeys);
		kept[member.key()] = member.value().dump();
	}
}

void FieldReader::VisitGroup(FieldName name, const FieldList& listMembers)
{
	auto json = Take(name.Key);
	if (!json)
		return;
	if (!json->is_object())
		FailType(Describe(name), "an object", *json);
	const std::pair outer(m_Object, m_Item);
	m_Place.emplace_back(name.Key);
	ReadMembers(*json, listMembers);
	m_Place.pop_back();
	std::tie(m_Object, m_Item) = outer;
}

void FieldReader::VisitList(FieldName name, const Items& items)
{
	auto json = Take(name.Key);
	if (!json)
		return;
	if (!json->is_array())
		FailType(Describe(name), "a list", *json);
	Json* const outer = m_Item;
	m_Place.emplace_back(name.Key);
	items.Resize(0);
	items.Resize(json->size());
	for (size_t i = 0; i < json->size(); i++)
	{
		m_Item = &(*json)[i];
		m_Place.push_back(std::to_string(i));
		items.ListItem(i, *this);
		m_Place.pop_back();
	}
	m_Place.pop_back();
	m_Item = outer;
}

void FieldReader::ReadComponents(Entity entity, Json& components)
{
	Start("components", components);
	m_Entity = entity;
	const std::deque<ComponentInfo>& infos = GetRegisteredComponents();
	for (auto& [name, json] : components.get_ref<Json::object_t&>())
	{
		m_Place.assign(1, name);
		m_HasUnknownName = false;
		const auto info = std::ranges::find(infos, name, &ComponentInfo::Name);
		if (json.is_null() && info != infos.end())
		{
			entity.GetScene().SetComponent(entity, info->Type, nullptr);
			continue;
		}
		if (!json.is_null())
			Start(name, json);
		if (info == infos.end())
		{
			Warn("component", name, [&] {
				std::vector<std::string> names(infos.size());
				std::ranges::transform(infos, names.begin(), &ComponentInfo::Name);
				return names;
			});
			GetUnknownData(entity).Components[name] = json.dump();
			continue;
		}
		ComponentPool& pool = entity.GetScene().GetPool(m_Type = info->Type);
		if (!pool.Has(entity.GetSlot()))
			pool.Put(entity.GetSlot(), info->MakeDefault().get());
		try
		{
			ReadMembers(json, info->Bind(pool.FindUntyped(entity.GetSlot())));
		}
		catch (const Error& error)
		{
			throw Error("{}: {}", m_Place[0], error.what());
		}
	}
}

}
