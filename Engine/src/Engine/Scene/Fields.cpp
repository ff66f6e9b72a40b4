#include "Engine/Scene/Fields.h"

#include "Engine/Model/Model.h"
#include "Engine/Scene/Script.h"

namespace Engine {

template<typename Map>
static std::vector<std::string> ListKeys(const Map& map)
{
	std::vector<std::string> keys;
	keys.reserve(map.size());
	for (const auto& [key, value] : map)
		keys.push_back(key);
	return keys;
}

void Fields::operator()(std::string_view name, Ref<VertexArray>& mesh)
{
	std::string before(MeshLibrary::GetName(mesh));
	if (const ModelOrigin* origin = Model::FindOrigin(mesh); origin && before.empty())
		before = fmt::format("{} in {}", origin->Name, origin->Path.filename().string());
	if (IsSaving() && mesh && before.empty())
		throw Error("its mesh has no name. Give it one with MeshLibrary::Add.");
	std::string chosen = before;
	Choice(name, chosen, [] { return ListKeys(MeshLibrary::GetAll()); });
	if (chosen != before)
		mesh = chosen.empty() ? nullptr : MeshLibrary::Get(chosen);
}

size_t Fields::ChooseIndex(std::string_view name, size_t index, std::span<const char* const> names)
{
	std::string text = index < names.size() ? names[index] : std::to_string(index);
	Choice(name, text, [names] { return std::vector<std::string>(names.begin(), names.end()); });
	const auto chosen = std::find(names.begin(), names.end(), text);
	if (chosen == names.end())
		throw Error("\"{}\" must be {} or {}, not '{}'", name, fmt::join(names.first(names.size() - 1), ", "),
		            names.back(), text);
	return size_t(chosen - names.begin());
}

static void ListScriptFields(NativeScriptComponent& component, Fields& fields)
{
	const std::string before = component.GetName();
	if (fields.IsSaving() && component.IsBound() && before.empty())
		throw Error("its script has no name. Give it one with RegisterScript.");
	std::string name = before;
	fields.Choice("Script", name, [] { return ListKeys(GetNamedScripts()); });
	if (name != before)
		component.Bind(name);
}

static void ListTextFields(TextComponent& text, Fields& fields)
{
	fields.Paragraph("Text", text.TextString);
	fields("Font", text.FontAsset);
	fields.Color("Color", text.Color);
	fields("Kerning", text.Kerning);
	fields("Line spacing", text.LineSpacing);

	fields.Choice("Alignment", text.Alignment, std::array{"left", "center", "right"});
}

static std::vector<ComponentInfo> DescribeOwnComponents()
{
	std::vector<ComponentInfo> infos = {
	    DescribeComponent<MeshComponent>(
	        "Mesh", [](MeshComponent& component, Fields& fields) { fields("Mesh", component.Mesh); }),
	    DescribeComponent<MaterialComponent>("Material",
	                                         [](MaterialComponent& material, Fields& fields) {
		                                         fields.Color("Color", material.Color);
		                                         fields("Texture", material.Texture);
		                                         fields("Shader", material.CustomShader);
	                                         }),
	    DescribeComponent<SpriteRendererComponent>("Sprite",
	                                               [](SpriteRendererComponent& sprite, Fields& fields) {
		                                               fields.Color("Color", sprite.Color);
		                                               fields("Texture", sprite.Texture);
		                                               fields("Tiling", sprite.TilingFactor);
	                                               }),
	    DescribeComponent<CircleRendererComponent>("Circle",
	                                               [](CircleRendererComponent& circle, Fields& fields) {
		                                               fields.Color("Color", circle.Color);
		                                               fields("Thickness", circle.Thickness, Fields::Range{0.0f, 1.0f});
		                                               fields("Fade", circle.Fade, Fields::Range{0.0f, 1.0f});
	                                               }),
	    DescribeComponent<TextComponent>("Text", ListTextFields),
	    DescribeComponent<CameraComponent>("Camera",
	                                       [](CameraComponent& camera, Fields& fields) {
		                                       fields("Primary", camera.Primary);
		                                       fields("Orthographic", camera.Orthographic);
		                                       fields("Field of view", camera.FieldOfView, Fields::Range{1.0f, 179.0f});
		                                       fields("Size", camera.Size);
		                                       fields("Near", camera.Near);
		                                       fields("Far", camera.Far);
	                                       }),
	    DescribeComponent<NativeScriptComponent>("Script", ListScriptFields),
	};
	for (ComponentInfo& info : DescribeLightingComponents())
		infos.push_back(std::move(info));
	return infos;
}

static std::vector<ComponentInfo>& GetComponentInfos()
{
	static std::vector<ComponentInfo> infos = DescribeOwnComponents();
	return infos;
}

const std::vector<ComponentInfo>& GetRegisteredComponents()
{
	return GetComponentInfos();
}

void RegisterComponent(ComponentInfo info)
{
	std::vector<ComponentInfo>& infos = GetComponentInfos();
	const auto known = std::find_if(infos.begin(), infos.end(), [&](const ComponentInfo& other) {
		return other.Name == info.Name || other.Type == info.Type;
	});
	if (known == infos.end())
		infos.push_back(std::move(info));
	else if (known->Type == info.Type && known->Name == info.Name)
		*known = std::move(info);
	else
		throw Error("RegisterComponent: '{}' clashes with '{}'. Each type needs one name of its own.", info.Name,
		            known->Name);
}

}
