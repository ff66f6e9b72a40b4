#include "Engine/UI/PropertiesPanel.h"

#include "Engine/Model/Model.h"
#include "Engine/UI/Widgets.h"

namespace Engine::UI {

namespace {

class FieldEditor final : public Fields
{
public:
	using Fields::operator();
	void operator()(std::string_view name, bool& value) override { Changed |= ImGui::Checkbox(Row(name), &value); }
	void operator()(std::string_view name, std::string& value) override { Changed |= InputText(Row(name), value); }

	void operator()(std::string_view name, int& value, std::optional<Range> range) override
	{
		Changed |= range ? ImGui::SliderInt(Row(name), &value, int(range->Min), int(range->Max), "%d", GetFlags(*range))
		                 : ImGui::DragInt(Row(name), &value, 0.2f);
	}

	void operator()(std::string_view name, Ref<Texture2D>& texture) override
	{
		if (const auto path = EditPath(name, texture, texture ? texture->GetPath() : ""))
			texture = path->empty() ? nullptr : Texture2D::Create(*path);
	}

	void operator()(std::string_view name, Ref<Shader>& shader) override
	{
		if (const auto path =
		        EditPath(name, shader, shader && !shader->GetPaths().empty() ? shader->GetPaths()[0] : ""))
			shader = path->empty() ? nullptr : Shader::Create(*path);
	}

	void operator()(std::string_view name, Ref<Font>& font) override
	{
		if (const auto path = EditPath(name, nullptr, font ? font->GetPath() : ""))
			font = path->empty() ? nullptr : Font::Create(*path);
	}

	void Paragraph(std::string_view name, std::string& value) override { Changed |= InputParagraph(Row(name), value); }

	void Choice(std::string_view name, std::string& value,
	            const std::function<std::vector<std::string>()>& listOptions) override
	{
		const bool open = ImGui::BeginCombo(Row(name), nullptr);
		if (open)
		{
			for (const std::string& option : listOptions())
				if (SelectableText(option, option, option == value))
					Changed |= std::exchange(value, option) != option;
			ImGui::EndCombo();
		}
		const ImVec2 corner = ImGui::GetItemRectMin(), padding = ImGui::GetStyle().FramePadding;
		ImGui::GetWindowDrawList()->AddText({corner.x + padding.x, corner.y + padding.y},
		                                    ImGui::GetColorU32(ImGuiCol_Text), value.c_str());
	}

	bool Changed = false;

private:
	static ImGuiSliderFlags GetFlags(const Range& range)
	{
		return ImGuiSliderFlags_AlwaysClamp | (range.Logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
	}

	void Floats(std::string_view name, std::span<float> values, bool isColor, std::optional<Range> range) override
	{
		const std::vector before(values.begin(), values.end());
		if (isColor)
			(values.size() == 3 ? ImGui::ColorEdit3 : ImGui::ColorEdit4)(
			    Row(name), values.data(), ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_AlphaBar);
		else if (range)
			ImGui::SliderFloat(Row(name), values.data(), range->Min, range->Max, "%.2f", GetFlags(*range));
		else if (values.size() == 3)
			EditVector(name, *reinterpret_cast<glm::vec3*>(values.data()));
		else
			ImGui::DragScalarN(Row(name), ImGuiDataType_Float, values.data(), int(values.size()), 0.01f, nullptr,
			                   nullptr, "%.2f", ImGuiSliderFlags_NoRoundToFormat);
		for (size_t i = 0; i < values.size(); i++)
		{
			if (!std::isfinite(values[i]))
				values[i] = std::isfinite(before[i]) ? before[i] : 0.0f;
			Changed |= values[i] != before[i];
		}
	}

	/// A path takes effect on Enter, so that no half-typed file is loaded.
	std::optional<std::filesystem::path> EditPath(std::string_view name, const Ref<const GpuResource>& present,
	                                              const std::filesystem::path& path)
	{
		std::string text = path.string();
		const char* hint = Model::FindOrigin(present) ? "From its model"
		                   : present                  ? "Made in code"
		                                              : "A file's path, then Enter";
		if (!InputText(Row(name), text, hint, ImGuiInputTextFlags_EnterReturnsTrue) || text == path.string())
			return std::nullopt;
		Changed = true;
		return text;
	}
};

}

void PropertiesPanel::Edit(Entity entity, ComponentType type, const Editor& editor)
{
	ComponentPool& pool = entity.GetScene().GetPool(type);
	Ref<void> before = pool.Copy(entity.GetSlot());
	if (editor(pool.FindUntyped(entity.GetSlot())))
		m_History.NoteChanged(entity, type, std::move(before));
}

void PropertiesPanel::ShowComponent(Entity entity, const ComponentInfo& info)
{
	PushID(info.Name);
	bool keep = true;
	const bool open = ImGui::CollapsingHeader("##Header", &keep, ImGuiTreeNodeFlags_DefaultOpen);
	const ImVec2 corner = ImGui::GetItemRectMin(), padding = ImGui::GetStyle().FramePadding;
	ImGui::GetWindowDrawList()->AddText({corner.x + ImGui::GetFontSize() + 3.0f * padding.x, corner.y + padding.y},
	                                    ImGui::GetColorU32(ImGuiCol_Text), info.Name.c_str());
	const auto listFields = [&](void* component) {
		FieldEditor editor;
		info.ListFields(component, editor);
		return editor.Changed;
	};
	if (open)
		Edit(entity, info.Type, m_Editors.contains(info.Type) ? m_Editors[info.Type] : listFields);
	if (!keep)
		m_History.SetComponent(entity, info.Type, nullptr);
	ImGui::PopID();
}

void PropertiesPanel::ShowAddButton(Entity entity)
{
	if (ImGui::Button("Add component", {-FLT_MIN, 0.0f}))
		ImGui::OpenPopup("Components");
	if (!ImGui::BeginPopup("Components"))
		return;
	for (const ComponentInfo& info : GetRegisteredComponents())
		if (!entity.GetScene().GetPool(info.Type).Has(entity.GetSlot()) && SelectableText(info.Name, info.Name))
			m_History.SetComponent(entity, info.Type, info.MakeDefault());
	ImGui::EndPopup();
}

void PropertiesPanel::Show(Entity entity)
{
	const bool focusName = std::exchange(m_FocusName, false);
	if (!entity)
	{
		Hint("Click an object, or its name in the list.");
		return;
	}
	Edit(entity, GetComponentType<TagComponent>(), [&](void* tag) {
		const char* label = Row("Name");
		if (focusName)
			ImGui::SetKeyboardFocusHere();
		return InputText(label, static_cast<TagComponent*>(tag)->Tag, "", ImGuiInputTextFlags_AutoSelectAll);
	});
	Edit(entity, GetComponentType<Transform>(),
	     [](void* transform) { return EditTransform("", *static_cast<Transform*>(transform)); });

	const auto& infos = GetRegisteredComponents();
	for (const ComponentInfo& info : infos)
		if (entity.GetScene().GetPool(info.Type).Has(entity.GetSlot()))
			ShowComponent(entity, info);
	if (const auto* unknown = entity.FindComponent<UnknownData>())
		for (const auto& [name, members] : unknown->Members)
			Hint(fmt::format("{}: {} field{} that this app does not know will be kept.", name, members.size(),
			                 members.size() == 1 ? "" : "s"));
	ShowAddButton(entity);

	if (ImGui::CollapsingHeader("Matrices", ImGuiTreeNodeFlags_DefaultOpen))
	{
		ShowMatrix("Local", entity.GetTransform().GetTransform());
		ShowMatrix("World", entity.GetWorldMatrix());
	}
}

}
