// From an asset's name in a scene file to the asset, through the cache.
#include "Engine/Models/Model.h"
#include "Engine/World/Internal/FieldReader.h"
#include "Engine/World/Internal/SceneFormat.h"

namespace Engine {

std::filesystem::path FieldReader::ToPath(std::string_view name, const Json& json)
{
	if (!json.is_string())
		FailType(name, "a path", json);
	std::string text = json.get<std::string>();
	std::replace(text.begin(), text.end(), '\\', '/');
	std::filesystem::path& path = m_Paths[text];
	if (path.empty()) // Format 1 names every asset from the file's own folder.
		path = m_Version == 1 ? (Assets::Identify(m_File).parent_path() / text).lexically_normal()
		                      : Assets::FindNamedIn(m_File, text);
	return path;
}

void FieldReader::TakeSampling(std::string_view name, Json& object, TextureSpecification& settings) const
{
	FieldReader fields(m_File, m_Version);
	fields.Start(name, object);
	if (object.contains("wrap"))
		settings.WrapV.reset();
	fields.Choice("wrap", settings.Wrap, SceneFormat::WrapNames);
	TextureWrap wrapV = settings.GetWraps()[1];
	fields.Choice("wrapV", wrapV, SceneFormat::WrapNames);
	settings.WrapV = wrapV == settings.Wrap ? std::nullopt : std::optional(wrapV);
	fields("border", settings.BorderColor);
	int anisotropy = int(settings.Anisotropy);
	fields("anisotropy", anisotropy);
	settings.Anisotropy = uint32_t(anisotropy);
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

Ref<Model> FieldReader::LoadModel(Json& origin, const std::string& variant)
{
	if (!origin["name"].is_string())
		FailType("name", "text", origin["name"]);
	const std::filesystem::path path = ToPath("model", origin["model"]);
	Ref<Model>& model = m_Models[variant + path.string()];
	if (!model)
		model = variant.empty() ? Model::Create(path) : Model::Load(path);
	return model;
}

Ref<Texture2D> FieldReader::LoadModelTexture(std::string_view name, Json& json)
{
	const Ref<Model> model = LoadModel(json);
	const auto part = json["name"].get<std::string>();
	Ref<Texture2D> texture = model->GetTexture(part);
	TextureSpecification wanted = texture->GetFileSettings();
	TakeSampling(name, json, wanted);
	if (wanted.HashSampling() == texture->GetSpecification().HashSampling())
		return texture;

	// Other scenes share that texture, so other sampling takes a copy.
	const std::string variant = fmt::format("{},", wanted.HashSampling());
	if (model->IsLoaded())
		texture = Assets::Get<Texture2D>(model->GetFullPath(), variant + part, [&](const std::filesystem::path&) {
			return LoadModel(json, variant)->GetTexture(part);
		});
	texture->SetSampling(wanted);
	return texture;
}

Ref<Texture2D> FieldReader::LoadTexture(std::string_view name, Json& json)
{
	if (json.is_string())
		return Texture2D::GetShared(ToPath(name, json));
	if (!json.is_object())
		FailType(name, "a path, or an object with a file and its settings", json);
	if (json.contains("model"))
		return LoadModelTexture(name, json);
	TextureSpecification settings;
	TakeSampling(name, json, settings);
	FieldReader fields(m_File, m_Version);
	fields.Start(name, json);
	const Json file = fields.Take("file").value_or(Json());
	fields.Choice("format", settings.Format, SceneFormat::FormatNames);
	fields("mips", settings.GenerateMips);
	fields.RefuseLeftovers({"file", "format", "mips", "filters", "wrap", "wrapV", "border", "anisotropy"});
	return Texture2D::GetShared(ToPath("file", file), settings);
}

Ref<void> FieldReader::LoadAsset(std::string_view name, Json& json, const AssetKind& kind)
{
	switch (kind.Is)
	{
	case AssetKind::Form::Texture: return LoadTexture(name, json);
	case AssetKind::Form::Mesh:
	{
		if (!json.contains("model"))
			FailType(name, "text, or an object with a model and a name", json);
		const Ref<Model> model = LoadModel(json);
		return model->GetMesh(json["name"].get<std::string>());
	}
	case AssetKind::Form::Shader:
	{
		if (!json.is_array() || json.size() < 2)
			return Assets::Get<Shader>(ToPath(name, json));
		std::vector<std::filesystem::path> paths;
		std::string variant;
		for (const Json& file : json)
			variant += Assets::Identify(paths.emplace_back(ToPath(name, file))).string() + '\n';
		return Assets::Get<Shader>(paths[0], variant, [&](const std::filesystem::path&) {
			return paths.size() == 2 ? Shader::Create(paths[0], paths[1]) : Shader::CreateFromFiles(paths);
		});
	}
	default: return kind.Load(ToPath(name, json));
	}
}

}
