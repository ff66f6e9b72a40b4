#include "Engine/Core/Files.h"
#include "Engine/Core/Profiler.h"
#include "Engine/Model/Model.h"
#include "Engine/Scene/Fields.h"
#include "Engine/Scene/SceneFormat.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace Engine {

namespace {

namespace fs = std::filesystem;

/// Writes one field a line, so that an edit is a line of a diff.
class SceneWriter final : public Fields
{
public:
	explicit SceneWriter(const fs::path& file) : m_Folder(Resolve(file).parent_path()) {}

	std::string Write(Scene& scene)
	{
		Open("{");
		Key("format") += Quote(SceneFormat::Name);
		Key("version") += std::to_string(SceneFormat::Version);
		Key("entities");
		Open("[");
		for (const Entity entity : scene.ListTree())
			try
			{
				WriteEntity(entity);
			}
			catch (const Error& error)
			{
				throw Error("entity '{}': {}", entity.GetName(), error.what());
			}
		Close("]");
		Close("}\n");
		return std::move(m_Text);
	}

	using Fields::operator();
	void operator()(std::string_view name, bool& value) override { Key(name) += value ? "true" : "false"; }
	void operator()(std::string_view name, int& value, std::optional<Range>) override
	{
		Key(name) += std::to_string(value);
	}
	void operator()(std::string_view name, std::string& value) override { Key(name) += Quote(value); }

	void operator()(std::string_view name, Ref<VertexArray>& mesh) override
	{
		if (!WriteOrigin(name, mesh))
			Fields::operator()(name, mesh);
	}

	void operator()(std::string_view name, Ref<Texture2D>& texture) override
	{
		if (!texture)
			return;
		const TextureSpecification& first = texture->GetFileSettings();
		const std::string sampling = DescribeSampling(texture->GetSpecification());
		// A model's texture follows its model, unless it has been changed.
		if (!WriteOrigin(name, texture, sampling == DescribeSampling(first) ? "" : sampling))
			Key(name) +=
			    fmt::format(R"({{"file": {}, "format": "{}", "mips": {}{}}})", QuotePath(name, texture->GetPath()),
			                SceneFormat::FormatNames.at(size_t(first.Format)), first.GenerateMips, sampling);
	}

	void operator()(std::string_view name, Ref<Shader>& shader) override
	{
		if (!shader)
			return;
		const std::vector<fs::path>& paths = shader->GetPaths();
		Key(name) += paths.size() == 2 ? fmt::format("[{}, {}]", QuotePath(name, paths[0]), QuotePath(name, paths[1]))
		                               : QuotePath(name, paths.empty() ? "" : paths[0]);
	}

	void operator()(std::string_view name, Ref<Font>& font) override
	{
		if (font && !font->GetPath().empty())
			Key(name) += QuotePath(name, font->GetPath());
	}

	bool IsSaving() const override { return true; }

private:
	static std::string DescribeSampling(const TextureSpecification& settings)
	{
		return fmt::format(
		    R"(, "filters": ["{}", "{}"], "wrap": "{}")", SceneFormat::FilterNames.at(size_t(settings.MinFilter)),
		    SceneFormat::FilterNames.at(size_t(settings.MagFilter)), SceneFormat::WrapNames.at(size_t(settings.Wrap)));
	}

	/// Returns whether it came from a model.
	bool WriteOrigin(std::string_view name, const Ref<const GpuResource>& resource, std::string_view moreMembers = "")
	{
		const ModelOrigin* origin = Model::FindOrigin(resource);
		if (origin)
			Key(name) += fmt::format(R"({{"model": {}, "name": {}{}}})", QuotePath(name, origin->Path),
			                         Quote(origin->Name), moreMembers);
		return origin;
	}

	void Floats(std::string_view name, std::span<float> values, bool, std::optional<Range>) override
	{
		Key(name) += values.size() > 1 ? "[" : "";
		for (const float& value : values)
		{
			if (!std::isfinite(value))
				throw Error("its {} is {}, which JSON cannot hold", name, value);
			m_Text += &value == values.data() ? "" : ", ";
			AppendFloat(value);
		}
		m_Text += values.size() > 1 ? "]" : "";
	}

	/// The fewest digits that give the same bits after a JSON reader has taken them as a double.
	void AppendFloat(float value)
	{
		std::array<char, 32> digits{};
		char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
		double read = 0.0;
		std::from_chars(digits.data(), end, read);
		if (float(read) != value)
			end = std::to_chars(digits.data(), digits.data() + digits.size(), double(value)).ptr;
		m_Text.append(digits.data(), end) += value == 0.0f && std::signbit(value) ? ".0" : "";
	}

	static fs::path Resolve(const fs::path& path)
	{
		std::error_code error;
		const fs::path absolute = fs::absolute(path, error), real = fs::weakly_canonical(absolute, error);
		return error ? absolute.lexically_normal() : real; // A folder that cannot be read must not lose the path.
	}

	static std::string Quote(std::string_view text)
	{
		if (std::all_of(text.begin(), text.end(),
		                [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; }))
			return std::string(1, '"').append(text) += '"';
		return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
	}

	const std::string& QuotePath(std::string_view field, const fs::path& asset)
	{
		if (asset.empty())
			throw Error("its {} was not loaded from a file, so a scene file cannot refer to it", field);
		std::string& quoted = m_QuotedPaths[asset.string()];
		if (!quoted.empty())
			return quoted;
		const std::string relative = Resolve(Files::FindAsset(asset)).lexically_proximate(m_Folder).generic_string();
		quoted = Quote(relative);
		if (nlohmann::json::parse(quoted) != relative || relative.find('\\') != std::string::npos)
			throw Error("the path of its {}, {}, is not UTF-8 or has a backslash. Rename the file.", field, quoted);
		return quoted;
	}

	std::string& NewLine()
	{
		m_Text += std::exchange(m_First, false) ? "\n" : ",\n";
		return m_Text.append(m_Depth, '\t');
	}

	std::string& Key(std::string_view name) { return NewLine().append(Quote(name)).append(": "); }

	void Open(const char* bracket)
	{
		m_Text += bracket;
		m_Depth++;
		m_First = true;
	}

	void Close(const char* bracket)
	{
		m_Depth--;
		if (!std::exchange(m_First, false))
			m_Text.append("\n").append(m_Depth, '\t');
		m_Text += bracket;
	}

	void WriteEntity(Entity entity)
	{
		NewLine();
		Open("{");
		Key("id") += fmt::format("\"{:016x}\"", uint64_t(entity.GetUUID()));
		Key("name") += Quote(entity.GetName());
		if (const Entity parent = entity.GetParent())
			Key("parent") += fmt::format("\"{:016x}\"", uint64_t(parent.GetUUID()));
		Transform& transform = entity.GetTransform();
		(*this)("translation", transform.Translation);
		(*this)("rotation", transform.Rotation);
		(*this)("scale", transform.Scale);

		Key("components");
		Open("{");
		UnknownData unknown = entity.HasComponent<UnknownData>() ? entity.GetComponent<UnknownData>() : UnknownData();
		for (const ComponentInfo& info : GetRegisteredComponents())
		{
			const auto extra = unknown.Members.extract(info.Name);
			if (void* component = entity.GetScene().GetPool(info.Type).FindUntyped(entity.GetSlot()))
				WriteComponent(
				    info.Name, [&] { info.ListFields(component, *this); },
				    extra ? extra.mapped() : std::vector<std::string>());
		}
		for (const auto& [name, members] : unknown.Members)
			WriteComponent(
			    name, [] {}, members);
		Close("}");
		Close("}");
	}

	template<typename WriteKnown>
	void WriteComponent(std::string_view name, const WriteKnown& writeKnown,
	                    const std::vector<std::string>& unknownMembers)
	{
		Key(name);
		Open("{");
		writeKnown();
		for (const std::string& member : unknownMembers)
			NewLine() += member;
		Close("}");
	}

	fs::path m_Folder;
	StringMap<std::string> m_QuotedPaths;
	std::string m_Text;
	size_t m_Depth = 0;
	bool m_First = true;
};

}

void Scene::Save(const std::filesystem::path& path)
{
	ENGINE_PROFILE_SCOPE("Save scene");
	std::string text;
	try
	{
		// Nothing is written that could not be loaded.
		if (GetEntityCount() > SceneFormat::MaxEntities)
			throw Error("it has more than {} entities", SceneFormat::MaxEntities);
		text = SceneWriter(path).Write(*this);
		if (text.size() > SceneFormat::MaxFileBytes)
			throw Error("it would take more than {} MiB", SceneFormat::MaxFileBytes >> 20);
	}
	catch (const Error& error)
	{
		throw Error("{}: cannot be saved: {}", path.string(), error.what());
	}
	Files::Write(path, text);
}

}
