#include "Engine/Editor/PropertiesPanel.h"

#include "Engine/Editor/Internal/FieldEditor.h"
#include "Engine/UI/Widgets.h"
#include "Engine/World/Prefab.h"

namespace Engine::UI {

void PropertiesPanel::Edit(Entity entity, ComponentType type, const Editor& editor)
{
	ComponentPool& pool = entity.GetScene().GetPool(type);
	const Ref<void> before = pool.Copy(entity.GetSlot());
	if (editor(pool.FindUntyped(entity.GetSlot())))
		m_History.NoteChanged(entity, type, before);
}

void PropertiesPanel::ShowComponent(Entity entity, const ComponentInfo& info)
{
	PushID(info.Name);
	bool keep = true;
	const bool open = ImGui::CollapsingHeader("##Header", &keep, ImGuiTreeNodeFlags_DefaultOpen);
	const ImVec2 corner = ImGui::GetItemRectMin(), padding = ImGui::GetStyle().FramePadding;
	ImGui::GetWindowDrawList()->AddText({corner.x + ImGui::GetFontSize() + 3.0f * padding.x, corner.y + padding.y},
	                                    ImGui::GetColorU32(ImGuiCol_Text), info.Label.c_str());
	const auto listFields = [&](void* component) {
		FieldEditor editor(entity.GetScene());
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
		if (!entity.GetScene().GetPool(info.Type).Has(entity.GetSlot()) && SelectableText(info.Name, info.Label))
			m_History.SetComponent(entity, info.Type, info.MakeDefault());
	ImGui::EndPopup();
}

void PropertiesPanel::ShowOrigin(Entity entity)
{
	if (!m_History.KeepsEditsOf(entity))
		Hint("A script made this, so it goes at Stop and is not saved.");
	const Entity root = Prefab::FindInstance(entity);
	if (!root)
		return;
	const std::string file = Prefab::Of(root)->GetFullPath().filename().string();
	if (root != entity)
	{
		Value("Part of", file);
		return;
	}
	Row("Prefab");
	if (ToolButton("Unpack", "Make these ordinary entities, which no longer follow the file"))
		m_History.SetComponent(entity, Prefab::GetInstanceType(), nullptr);
	ImGui::SameLine();
	ImGui::TextUnformatted(file.c_str());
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
	ShowOrigin(entity);
	EditTransform("", entity.GetTransform()); // The editor hears of the change, as it does from any panel.

	const auto& infos = GetRegisteredComponents();
	for (const ComponentInfo& info : infos)
		if (entity.GetScene().GetPool(info.Type).Has(entity.GetSlot()))
			ShowComponent(entity, info);
	if (const auto* unknown = entity.FindComponent<UnknownData>())
	{
		for (const auto& [name, text] : unknown->Components)
			Hint(fmt::format("{}: this app does not know this component, and will keep it.", name));
		for (const auto& [place, members] : unknown->Members)
			Hint(fmt::format("{}: {} field{} that this app does not know will be kept.", place[0], members.size(),
			                 members.size() == 1 ? "" : "s"));
	}
	ShowAddButton(entity);

	if (ImGui::CollapsingHeader("Matrices", ImGuiTreeNodeFlags_DefaultOpen))
	{
		ShowMatrix("Local", entity.GetTransform().GetTransform());
		ShowMatrix("World", entity.GetWorldMatrix());
	}
}

}
