#include "Engine/Scene/FieldReader.h"

#include "Engine/Core/Spelling.h"
#include "Engine/Model/Model.h"
#include "Engine/Scene/SceneFormat.h"

namespace Engine {

void FieldReader::FailType(std::string_view name, std::string_view expected, const Json& found)
{
	constexpr size_t longest = 60;
	throw Error("\"{}\" must be {}, but is {}", name, expected, found.dump(-1, ' ', true).substr(0, longest));
}

void FieldReader::Start(std::string_view name, Json& object)
{
	if (!object.is_object())
		FailType(name, "an object", object);
	m_Object = &object.get_ref<Json::object_t&>();
}

std::optional<FieldReader::Json> FieldReader::Take(std::string_view name)
{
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

template<typename T>
void FieldReader::Read(std::string_view name, T& value, bool (Json::*isRight)() const noexcept, const char* expected)
{
	const auto json = Take(name);
	if (json && !((*json).*isRight)())
		FailType(name, expected, *json);
	if (json)
		value = json->get<T>();
}

void FieldReader::operator()(std::string_view name, bool& value)
{
	Read(name, value, &Json::is_boolean, "true or false");
}

void FieldReader::operator()(std::string_view name, std::string& value)
{
	Read(name, value, &Json::is_string, "text");
}

void FieldReader::operator()(std::string_view name, int& value, std::optional<Range>)
{
	const auto json = Take(name);
	if (!json)
		return;
	const double number = json->is_number() ? json->get<double>() : std::nan("");
	if (!(number >= INT32_MIN && number <= INT32_MAX && number == std::floor(number)))
		FailType(name, fmt::format("a whole number from {} to {}", INT32_MIN, INT32_MAX), *json);
	value = int(number);
}

void FieldReader::Floats(std::string_view name, std::span<float> values, bool, std::optional<Range>)
{
	const auto json = Take(name);
	for (size_t i = 0; json && i < values.size(); i++)
	{
		const Json& number =
		    values.size() > 1 && json->is_array() && json->size() == values.size() ? (*json)[i] : *json;
		if (!number.is_number() || (values.size() > 1 && &number == &*json) || !std::isfinite(number.get<float>()))
			FailType(name, values.size() > 1 ? fmt::format("a list of {} numbers", values.size()) : "a number", *json);
		values[i] = number.get<float>();
	}
}

std::filesystem::path FieldReader::ToPath(std::string_view name, const Json& json) const
{
	if (!json.is_string())
		FailType(name, "a path", json);
	std::string path = json.get<std::string>();
	std::replace(path.begin(), path.end(), '\\', '/');
	return (m_Folder / path).lexically_normal();
}

template<typename Asset, typename Load>
void FieldReader::ReadAsset(std::string_view name, Ref<Asset>& asset, StringMap<Ref<Asset>>& loaded, const Load& load)
{
	auto json = Take(name);
	if (!json || json->is_null())
		return;
	Ref<Asset>& shared = loaded[json->dump()];
	if (!shared)
		shared = load(*json);
	asset = shared;
}

std::optional<FieldReader::Origin> FieldReader::TakeOrigin(std::string_view name)
{
	const auto found = m_Object->find(name);
	if (found == m_Object->end() || !found->second.contains("model"))
		return std::nullopt;
	Json json = Take(name).value_or(Json());
	if (!json["name"].is_string())
		FailType("name", "text", json["name"]);
	const std::filesystem::path path = ToPath("model", json["model"]);
	Ref<Model>& shared = m_Models[path.string()];
	if (!shared)
		shared = Model::Create(path);
	return Origin{shared.get(), json["name"].get<std::string>(), std::move(json)};
}

void FieldReader::operator()(std::string_view name, Ref<VertexArray>& mesh)
{
	if (const auto origin = TakeOrigin(name))
		mesh = origin->Source->GetMesh(origin->Name);
	else
		Fields::operator()(name, mesh);
}

void FieldReader::TakeSampling(std::string_view name, Json& object, TextureSpecification& settings)
{
	FieldReader fields("");
	fields.Start(name, object);
	fields.Choice("wrap", settings.Wrap, SceneFormat::WrapNames);
	const auto pair = fields.Take("filters");
	if (!pair)
		return;
	if (!pair->is_array() || pair->size() != 2)
		FailType("filters", "a list of two, for shrinking and for enlarging", *pair);
	for (const auto& [index, filter] : {std::pair{0, &settings.MinFilter}, {1, &settings.MagFilter}})
	{
		object["filters"] = pair->at(size_t(index));
		fields.Choice("filters", *filter, SceneFormat::FilterNames);
	}
}

Ref<Texture2D> FieldReader::LoadTexture(std::string_view name, Json& json) const
{
	if (json.is_string())
		return Texture2D::Create(ToPath(name, json));
	if (!json.is_object())
		FailType(name, "a path, or an object with a file and its settings", json);
	TextureSpecification settings;
	TakeSampling(name, json, settings);
	FieldReader fields(m_Folder);
	fields.Start(name, json);
	const Json file = fields.Take("file").value_or(Json());
	fields.Choice("format", settings.Format, SceneFormat::FormatNames);
	fields("mips", settings.GenerateMips);
	fields.RefuseLeftovers({"file", "format", "mips", "filters", "wrap"});
	return Texture2D::Create(ToPath("file", file), settings);
}

void FieldReader::operator()(std::string_view name, Ref<Texture2D>& texture)
{
	if (auto origin = TakeOrigin(name))
	{
		texture = origin->Source->GetTexture(origin->Name);
		if (origin->Object.contains("filters") || origin->Object.contains("wrap"))
		{
			TextureSpecification settings = texture->GetSpecification();
			TakeSampling(name, origin->Object, settings);
			texture->SetFilter(settings.MinFilter, settings.MagFilter);
			texture->SetWrap(settings.Wrap);
		}
	}
	ReadAsset(name, texture, m_Textures, [&](Json& json) { return LoadTexture(name, json); });
}

void FieldReader::operator()(std::string_view name, Ref<Shader>& shader)
{
	ReadAsset(name, shader, m_Shaders, [&](const Json& json) {
		return json.is_array() && json.size() == 2 ? Shader::Create(ToPath(name, json[0]), ToPath(name, json[1]))
		                                           : Shader::Create(ToPath(name, json));
	});
}

void FieldReader::operator()(std::string_view name, Ref<Font>& font)
{
	ReadAsset(name, font, m_Fonts, [&](const Json& json) { return Font::Create(ToPath(name, json)); });
}

}
