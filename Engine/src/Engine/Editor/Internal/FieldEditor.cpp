#include "Engine/Editor/Internal/FieldEditor.h"

#include "Engine/Models/Model.h"
#include "Engine/Renderer/Geometry/MeshLibrary.h"
#include "Engine/UI/Widgets.h"
#include "Engine/World/Scene.h"

namespace Engine::UI {

namespace fs = std::filesystem;

static ImGuiSliderFlags GetFlags(const Fields::Range& range)
{
	return ImGuiSliderFlags_AlwaysClamp | (range.Logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
}

/// Writes users' text in the combo box that has just ended, where ImGui would take some of it as markup.
static void ShowInCombo(const std::string& text, ImGuiCol color = ImGuiCol_Text)
{
	const ImVec2 corner = ImGui::GetItemRectMin(), end = ImGui::GetItemRectMax(),
	             padding = ImGui::GetStyle().FramePadding;
	const ImVec4 clip(corner.x, corner.y, end.x - ImGui::GetFrameHeight(), end.y);
	ImGui::GetWindowDrawList()->AddText(nullptr, 0.0f, {corner.x + padding.x, corner.y + padding.y},
	                                    ImGui::GetColorU32(color), text.c_str(), nullptr, 0.0f, &clip);
}

const char* FieldEditor::StartRow(FieldName name) const
{
	return Row(GetLabel(name));
}

void FieldEditor::VisitBool(FieldName name, bool& value)
{
	Changed |= ImGui::Checkbox(StartRow(name), &value);
}

void FieldEditor::VisitInt(FieldName name, int& value, std::optional<Range> range)
{
	Changed |= range
	               ? ImGui::SliderInt(StartRow(name), &value, int(range->Min), int(range->Max), "%d", GetFlags(*range))
	               : ImGui::DragInt(StartRow(name), &value, 0.2f);
}

void FieldEditor::VisitFloats(FieldName name, std::span<float> values, bool isColor, std::optional<Range> range)
{
	const std::vector before(values.begin(), values.end());
	if (isColor)
		(values.size() == 3 ? ImGui::ColorEdit3 : ImGui::ColorEdit4)(
		    StartRow(name), values.data(), ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_AlphaBar);
	else if (range)
		ImGui::SliderFloat(StartRow(name), values.data(), range->Min, range->Max, "%.2f", GetFlags(*range));
	else if (values.size() == 1)
		ImGui::DragFloat(StartRow(name), values.data(), 0.01f, 0.0f, 0.0f, "%.2f", ImGuiSliderFlags_NoRoundToFormat);
	else if (values.size() == 3)
		EditVector(GetLabel(name), *reinterpret_cast<glm::vec3*>(values.data()));
	else
		ImGui::DragScalarN(StartRow(name), ImGuiDataType_Float, values.data(), int(values.size()), 0.01f, nullptr,
		                   nullptr, "%.2f", ImGuiSliderFlags_NoRoundToFormat);
	for (size_t i = 0; i < values.size(); i++)
	{
		if (!std::isfinite(values[i]))
			values[i] = std::isfinite(before[i]) ? before[i] : 0.0f;
		Changed |= values[i] != before[i];
	}
}

void FieldEditor::VisitText(FieldName name, std::string& value, bool isParagraph, const ListOptions* options)
{
	if (!options)
	{
		Changed |= isParagraph ? InputParagraph(StartRow(name), value) : InputText(StartRow(name), value);
		return;
	}
	if (ImGui::BeginCombo(StartRow(name), nullptr))
	{
		for (const std::string& option : (*options)())
			if (SelectableText(option, option, option == value))
				Changed |= std::exchange(value, option) != option;
		ImGui::EndCombo();
	}
	ShowInCombo(value);
}

void FieldEditor::ListEntities(Entity& entity)
{
	if (ImGui::Selectable("None", !entity))
		entity = {};
	const std::span<const uint32_t> slots = m_Scene.UpdateWorldMatrices().GetSlots();
	ImGuiListClipper clipper;
	clipper.Begin(int(slots.size()), ImGui::GetTextLineHeightWithSpacing());
	while (clipper.Step())
		for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; row++)
			if (const Entity option = m_Scene.At(slots[size_t(row)]);
			    SelectableText(fmt::format("{:016x}", uint64_t(option.GetUUID())), option.GetName(), option == entity))
				entity = option;
}

void FieldEditor::VisitEntity(FieldName name, Entity& entity)
{
	const Entity before = entity;
	if (ImGui::BeginCombo(StartRow(name), nullptr, ImGuiComboFlags_HeightLarge))
	{
		ListEntities(entity);
		ImGui::EndCombo();
	}
	ShowInCombo(entity ? entity.GetName() : "None, or drag a row here", entity ? ImGuiCol_Text : ImGuiCol_TextDisabled);
	if (ImGui::BeginDragDropTarget())
	{
		if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(EntityPayload))
			std::memcpy(static_cast<void*>(&entity), payload->Data, sizeof entity);
		ImGui::EndDragDropTarget();
	}
	Changed |= entity != before;
}

void FieldEditor::EditMesh(FieldName name, Ref<void>& asset)
{
	const auto mesh = std::static_pointer_cast<VertexArray>(asset);
	std::string before(MeshLibrary::GetName(mesh));
	if (const ModelOrigin* origin = Model::FindOrigin(mesh); origin && before.empty())
		before = fmt::format("{} in {}", origin->Name, origin->Path.filename().string());
	std::string chosen = before;
	Choice(name, chosen, [] {
		std::vector<std::string> names;
		for (const auto& [known, unused] : MeshLibrary::GetAll())
			names.push_back(known);
		return names;
	});
	if (chosen != before)
		asset = MeshLibrary::Get(chosen);
}

/// The path that the app's code would use, where there is one.
static std::string Shorten(const fs::path& fullPath)
{
	std::error_code ignored;
	const auto [program, installed] = Files::GetProgramFolders();
	for (const fs::path& folder : {program, installed, fs::current_path(ignored)})
		if (const fs::path rest = fullPath.lexically_relative(folder);
		    folder.has_relative_path() && !rest.empty() && *rest.begin() != "..")
			return rest.generic_string();
	return fullPath.string();
}

void FieldEditor::VisitAsset(FieldName name, Ref<void>& asset, const AssetKind& kind)
{
	using Form = AssetKind::Form;
	if (kind.Is == Form::Mesh)
	{
		EditMesh(name, asset);
		return;
	}
	const auto texture = std::static_pointer_cast<Texture2D>(kind.Is == Form::Texture ? asset : nullptr);
	fs::path path;
	if (texture)
		path = texture->GetFullPath();
	else if (asset && kind.Is == Form::File)
		path = kind.GetFullPath(asset.get());
	else if (asset && !static_cast<const Shader*>(asset.get())->GetPaths().empty())
		path = static_cast<const Shader*>(asset.get())->GetFullPaths()[0];

	// A path takes effect on Enter, so that no half-typed file is loaded.
	const std::string before = path.empty() ? "" : Shorten(path);
	std::string text = before;
	const char* hint = Model::FindOrigin(texture) ? "From its model"
	                   : asset                    ? "Made in code"
	                                              : "A file's path, then Enter";
	if (!InputText(StartRow(name), text, hint, ImGuiInputTextFlags_EnterReturnsTrue) || text == before)
		return;
	Changed = true;
	if (text.empty())
		asset = nullptr;
	else if (kind.Is == Form::Texture)
		asset = Texture2D::GetShared(text);
	else if (kind.Is == Form::Shader)
		asset = Assets::Get<Shader>(text);
	else
		asset = kind.Load(text);
}

/// A heading that folds. Returns whether it is open, which EndFold is told.
static bool BeginFold(std::string_view id, std::string_view text)
{
	PushID(id);
	const ImVec2 corner = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
	const bool open =
	    ImGui::TreeNodeEx("##Fold", ImGuiTreeNodeFlags_DefaultOpen | ImGuiTreeNodeFlags_FramePadding |
	                                    ImGuiTreeNodeFlags_SpanAvailWidth | ImGuiTreeNodeFlags_NoTreePushOnOpen);
	ImGui::GetWindowDrawList()->AddText({corner.x + ImGui::GetFontSize() + 1.5f * padding.x, corner.y + padding.y},
	                                    ImGui::GetColorU32(ImGuiCol_Text), text.data(), text.data() + text.size());
	if (open)
		ImGui::Indent(ImGui::GetFontSize() * 0.6f);
	return open;
}

static void EndFold(bool open)
{
	if (open)
		ImGui::Unindent(ImGui::GetFontSize() * 0.6f);
	ImGui::PopID();
}

void FieldEditor::VisitGroup(FieldName name, const FieldList& listMembers)
{
	if (name.Label.empty() && !name.Key.empty())
	{
		PushID(name.Key);
		listMembers(*this);
		ImGui::PopID();
		return;
	}
	const bool open = BeginFold(name.Key, GetLabel(name));
	if (open)
		listMembers(*this);
	EndFold(open);
}

void FieldEditor::VisitList(FieldName name, const Items& items)
{
	constexpr size_t mostShown = 200;
	const bool open = BeginFold(name.Key, fmt::format("{} ({})", GetLabel(name), items.Count));
	std::optional<size_t> raised, removed;
	for (size_t i = 0; open && i < std::min(items.Count, mostShown); i++)
	{
		m_ItemLabel = std::to_string(i + 1);
		PushID(m_ItemLabel);
		if (ToolButton("×", "Remove it"))
			removed = i;
		ImGui::SameLine(0.0f, 2.0f);
		ImGui::BeginDisabled(i == 0);
		if (ImGui::ArrowButton("Up", ImGuiDir_Up))
			raised = i;
		ImGui::EndDisabled();
		ImGui::SameLine();
		items.ListItem(i, *this);
		ImGui::PopID();
	}
	if (open && items.Count > mostShown)
		Hint(fmt::format("{} more are kept, and not shown.", items.Count - mostShown));
	const bool added = open && ImGui::Button("Add");
	EndFold(open);

	if (raised)
		items.Swap(*raised - 1, *raised);
	for (size_t i = removed.value_or(items.Count); i + 1 < items.Count; i++)
		items.Swap(i, i + 1);
	if (added || removed)
		items.Resize(added ? items.Count + 1 : items.Count - 1);
	Changed |= raised || removed || added;
}

}
