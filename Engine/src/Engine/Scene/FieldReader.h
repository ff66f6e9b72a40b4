#pragma once

#include "Engine/Core/Hash.h"
#include "Engine/Scene/Fields.h"

#include <nlohmann/json.hpp>

namespace Engine {

/// Takes fields out of a JSON object, so that what remains is what nobody knew. A missing field keeps its default.
/// Fields that name one asset share it.
class FieldReader final : public Fields
{
public:
	using Json = nlohmann::json;

	/// Paths are relative to `folder`.
	explicit FieldReader(std::filesystem::path folder) : m_Folder(std::move(folder)) {}

	[[noreturn]] static void FailType(std::string_view name, std::string_view expected, const Json& found);

	void Start(std::string_view name, Json& object);
	std::optional<Json> Take(std::string_view name);
	/// Throws Error, with the nearest of these names, if a field has not been taken.
	void RefuseLeftovers(const std::vector<std::string>& known) const;

	using Fields::operator();
	void operator()(std::string_view name, bool& value) override;
	void operator()(std::string_view name, std::string& value) override;
	void operator()(std::string_view name, int& value, std::optional<Range> range) override;
	void operator()(std::string_view name, Ref<VertexArray>& mesh) override;
	void operator()(std::string_view name, Ref<Texture2D>& texture) override;
	void operator()(std::string_view name, Ref<Shader>& shader) override;
	void operator()(std::string_view name, Ref<Font>& font) override;

private:
	struct Origin
	{
		Model* Source;
		std::string Name;
		Json Object;
	};

	void Floats(std::string_view name, std::span<float> values, bool, std::optional<Range>) override;
	template<typename T>
	void Read(std::string_view name, T& value, bool (Json::*isRight)() const noexcept, const char* expected);
	template<typename Asset, typename Load>
	void ReadAsset(std::string_view name, Ref<Asset>& asset, StringMap<Ref<Asset>>& loaded, const Load& load);
	/// A model and a name in it, if that is what the field holds.
	std::optional<Origin> TakeOrigin(std::string_view name);
	std::filesystem::path ToPath(std::string_view name, const Json& json) const;
	static void TakeSampling(std::string_view name, Json& object, TextureSpecification& settings);
	Ref<Texture2D> LoadTexture(std::string_view name, Json& json) const;

	std::filesystem::path m_Folder;
	Json::object_t* m_Object = nullptr;
	StringMap<Ref<Texture2D>> m_Textures;
	StringMap<Ref<Shader>> m_Shaders;
	StringMap<Ref<Font>> m_Fonts;
	StringMap<Ref<Model>> m_Models;
};

}
