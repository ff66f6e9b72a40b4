#include "Engine/World/Internal/FieldWriter.h"

#include "Engine/Models/Model.h"
#include "Engine/Renderer/Geometry/MeshLibrary.h"
#include "Engine/World/Internal/SceneFormat.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace Engine {

std::string& FieldWriter::NewLine()
{
	Text += std::exchange(m_First, false) ? "\n" : ",\n";
	return Text.append(m_Depth, '\t');
}

std::string& FieldWriter::Key(std::string_view key)
{
	NewLine();
	if (m_InList)
		return Text;
	AppendText(Text, key);
	return Text.append(": ");
}

void FieldWriter::Open(const char* bracket)
{
	Text += bracket;
	m_Depth++;
	m_First = true;
}

void FieldWriter::Close(const char* bracket)
{
	m_Depth--;
	if (!std::exchange(m_First, false))
		Text.append("\n").append(m_Depth, '\t');
	Text += bracket;
}

void FieldWriter::WriteUnlessEmpty(std::string_view key, const std::function<void()>& writeMembers)
{
	const size_t start = Text.size();
	const bool wasFirst = m_First;
	Key(key);
	Open("{");
	writeMembers();
	const bool empty = m_First;
	Close("}");
	if (!empty)
		return;
	Text.resize(start);
	m_First = wasFirst;
}

void FieldWriter::AppendText(std::string& json, std::string_view text)
{
	if (std::ranges::all_of(
	        text, [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; }))
		(json += '"').append(text) += '"';
	else
		json += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void FieldWriter::AppendID(std::string& json, uint64_t id)
{
	fmt::format_to(std::back_inserter(json), "\"{:016x}\"", id);
}

/// The fewest digits that give the same bits after a JSON reader has taken them as a double.
void FieldWriter::AppendFloat(float value)
{
	std::array<char, 32> digits{};
	char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
	double read = 0.0;
	std::from_chars(digits.data(), end, read);
	if (float(read) != value)
		end = std::to_chars(digits.data(), digits.data() + digits.size(), double(value)).ptr;
	Text.append(digits.data(), end) += value == 0.0f && std::signbit(value) ? ".0" : "";
}

void FieldWriter::RefuseToSave(std::string_view reason)
{
	if (m_Unsavable == SceneFile::Unsavable::Refuse)
		throw Error(std::string(reason));
}

void FieldWriter::VisitBool(FieldName name, bool& value)
{
	if (IsWanted(name))
		Key(name.Key) += value ? "true" : "false";
}

void FieldWriter::VisitInt(FieldName name, int& value, std::optional<Range>)
{
	if (IsWanted(name))
		Key(name.Key) += std::to_string(value);
}

void FieldWriter::VisitText(FieldName name, std::string& value, bool, const ListOptions*)
{
	if (IsWanted(name))
		AppendText(Key(name.Key), value);
}

void FieldWriter::VisitFloats(FieldName name, std::span<float> values, bool, std::optional<Range>)
{
	if (!IsWanted(name))
		return;
	Key(name.Key) += values.size() > 1 ? "[" : "";
	for (const float& value : values)
	{
		if (!std::isfinite(value))
			RefuseToSave(fmt::format("its {} is {}, which JSON cannot hold",
			                         m_InList ? m_Place[m_Place.size() - 2] : name.Key, value));
		Text += &value == values.data() ? "" : ", ";
		AppendFloat(std::isfinite(value) ? value : 0.0f);
	}
	Text += values.size() > 1 ? "]" : "";
}

void FieldWriter::VisitEntity(FieldName name, Entity& entity)
{
	if (!IsWanted(name))
		return;
	if (const Entity target = m_Scene.FollowReference(entity))
		AppendID(Key(name.Key), target.GetUUID());
	else if (const auto awaited = m_Scene.GetAwaitedID(entity))
		AppendID(Key(name.Key), *awaited);
	else
		Key(name.Key) += "null";
}

const std::string& FieldWriter::QuotePath(std::string_view field, const std::filesystem::path& fullPath)
{
	if (fullPath.empty())
		throw Error("its {} was not loaded from a file, so a scene file cannot refer to it", field);
	if (const auto known = m_QuotedPaths.find(fullPath.string()); known != m_QuotedPaths.end())
		return known->second;
	const std::string name = Assets::NameIn(m_File, fullPath).generic_string();
	std::string quoted;
	AppendText(quoted, name);
	if (nlohmann::json::parse(quoted) != name || name.find('\\') != std::string::npos)
		throw Error("the path of its {}, {}, is not UTF-8 or has a backslash. Rename the file.", field, quoted);
	return m_QuotedPaths[fullPath.string()] = quoted;
}

static std::string DescribeSampling(const TextureSpecification& settings)
{
	std::string text = fmt::format(
	    R"(, "filters": ["{}", "{}"], "wrap": "{}")", SceneFormat::FilterNames.at(size_t(settings.MinFilter)),
	    SceneFormat::FilterNames.at(size_t(settings.MagFilter)), SceneFormat::WrapNames.at(size_t(settings.Wrap)));
	if (const TextureWrap wrapV = settings.GetWraps()[1]; wrapV != settings.Wrap)
		text += fmt::format(R"(, "wrapV": "{}")", SceneFormat::WrapNames.at(size_t(wrapV)));
	if (const glm::vec4 border = settings.BorderColor; border != TextureSpecification().BorderColor)
		text += fmt::format(R"(, "border": [{}, {}, {}, {}])", border.r, border.g, border.b, border.a);
	if (settings.Anisotropy != 0)
		text += fmt::format(R"(, "anisotropy": {})", settings.Anisotropy);
	return text;
}

static std::string DescribeOrigin(const std::string& quotedModel, const ModelOrigin& origin,
                                  std::string_view moreMembers = "")
{
	std::string name;
	FieldWriter::AppendText(name, origin.Name);
	return fmt::format(R"({{"model": {}, "name": {}{}}})", quotedModel, name, moreMembers);
}

std::string FieldWriter::DescribeTexture(std::string_view field, const Ref<Texture2D>& texture)
{
	const TextureSpecification& first = texture->GetFileSettings();
	const std::string sampling = DescribeSampling(texture->GetSpecification());
	// A model's texture follows its model, unless it has been changed.
	if (const ModelOrigin* origin = Model::FindOrigin(texture))
		return DescribeOrigin(QuotePath(field, origin->Path), *origin,
		                      sampling == DescribeSampling(first) ? "" : sampling);
	return fmt::format(R"({{"file": {}, "format": "{}", "mips": {}{}}})", QuotePath(field, texture->GetFullPath()),
	                   SceneFormat::FormatNames.at(size_t(first.Format)), first.GenerateMips, sampling);
}

std::string FieldWriter::DescribeAsset(std::string_view field, const Ref<void>& asset, const AssetKind& kind)
{
	switch (kind.Is)
	{
	case AssetKind::Form::Texture: return DescribeTexture(field, std::static_pointer_cast<Texture2D>(asset));
	case AssetKind::Form::Mesh:
	{
		const auto mesh = std::static_pointer_cast<VertexArray>(asset);
		if (const ModelOrigin* origin = Model::FindOrigin(mesh))
			return DescribeOrigin(QuotePath(field, origin->Path), *origin);
		if (MeshLibrary::GetName(mesh).empty())
			throw Error("its mesh has no name. Give it one with MeshLibrary::Add.");
		std::string name;
		AppendText(name, MeshLibrary::GetName(mesh));
		return name;
	}
	case AssetKind::Form::Shader:
	{
		std::vector<std::string> paths;
		for (const std::filesystem::path& path : static_cast<const Shader*>(asset.get())->GetFullPaths())
			paths.push_back(QuotePath(field, path));
		if (paths.size() > 1)
			return fmt::format("[{}]", fmt::join(paths, ", "));
		return paths.empty() ? QuotePath(field, "") : paths[0];
	}
	default:
	{
		const std::filesystem::path path = kind.GetFullPath(asset.get());
		return path.empty() && kind.IsBuiltIn(asset.get()) ? "" : QuotePath(field, path);
	}
	}
}

bool FieldWriter::StartsNull(FieldName name)
{
	if (m_Only || m_Place.size() > 1)
		return false;
	if (!m_Defaults.contains(m_Info->Type))
		m_Defaults[m_Info->Type] = CaptureFields(m_Info->Bind(m_Info->MakeDefault().get()));
	const FieldValue* start = FindField(m_Defaults[m_Info->Type], name.Key);
	const auto* asset = start ? std::get_if<Ref<void>>(&start->Value) : nullptr;
	return asset && !*asset;
}

void FieldWriter::VisitAsset(FieldName name, Ref<void>& asset, const AssetKind& kind)
{
	if (!IsWanted(name))
		return;
	if (asset && !m_AssetTexts.contains(asset.get()))
		try
		{
			m_AssetTexts[asset.get()] = DescribeAsset(m_InList ? m_Place[m_Place.size() - 2] : name.Key, asset, kind);
		}
		catch (const Error& error)
		{
			RefuseToSave(error.what());
		}
	if (const std::string& text = m_AssetTexts[asset.get()]; !text.empty())
		Key(name.Key) += text;
	else if (m_InList || (asset ? m_Only != nullptr : !StartsNull(name)))
		Key(name.Key) += "null";
}

void FieldWriter::WriteUnknownMembers(const FieldList& listKnown)
{
	if (!m_Unknown || !m_Unknown->Members.contains(m_Place))
		return;
	// One may have become known since, as when a script's name is corrected.
	const FieldValues known = CaptureFields(listKnown);
	for (const auto& [key, json] : m_Unknown->Members.at(m_Place))
		if (!FindField(known, key))
			Key(key) += json;
}

void FieldWriter::VisitGroup(FieldName name, const FieldList& listMembers)
{
	if (!IsWanted(name))
		return;
	Key(name.Key);
	Open("{");
	const std::pair outer(std::exchange(m_InList, false), m_Only);
	m_Only = m_Only ? &FindField(*m_Only, name.Key)->Children : nullptr;
	m_Place.emplace_back(name.Key);
	listMembers(*this);
	WriteUnknownMembers(listMembers);
	m_Place.pop_back();
	std::tie(m_InList, m_Only) = outer;
	Close("}");
}

void FieldWriter::VisitList(FieldName name, const Items& items)
{
	if (!IsWanted(name))
		return;
	Key(name.Key);
	Open("[");
	const std::pair outer(std::exchange(m_InList, true), std::exchange(m_Only, nullptr));
	m_Place.emplace_back(name.Key);
	for (size_t i = 0; i < items.Count; i++)
	{
		m_Place.push_back(std::to_string(i));
		items.ListItem(i, *this);
		m_Place.pop_back();
	}
	m_Place.pop_back();
	std::tie(m_InList, m_Only) = outer;
	Close("]");
}

void FieldWriter::WriteFields(Entity entity, const ComponentInfo& info, void* component, const FieldValues* only)
{
	m_Info = &info;
	m_Only = only;
	m_Unknown = entity.FindComponent<UnknownData>();
	m_Place.assign(1, info.Name);
	info.ListFields(component, *this);
	WriteUnknownMembers(info.Bind(component));
	m_Only = nullptr;
}

}
