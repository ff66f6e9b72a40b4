#include "Engine/Editor/HierarchyPanel.h"

#include "Engine/Editor/Internal/FieldEditor.h"
#include "Engine/Render3D/Render3D.h"
#include "Engine/UI/Theme.h"
#include "Engine/UI/Widgets.h"
#include "Engine/World/Components.h"
#include "Engine/World/Prefab.h"

#include <imgui_internal.h>

namespace Engine::UI {

static bool ContainsIgnoringCase(std::string_view text, std::string_view part)
{
	return std::search(text.begin(), text.end(), part.begin(), part.end(), [](unsigned char a, unsigned char b) {
		       return std::tolower(a) == std::tolower(b);
	       }) != text.end();
}

void HierarchyPanel::Duplicate()
{
	if (m_Selected)
		m_Selected = m_History.Duplicate(m_Selected);
}

void HierarchyPanel::Delete()
{
	if (m_Selected)
		m_History.Delete(m_Selected);
}

void HierarchyPanel::ShowButtons()
{
	if (ToolButton("Create", "Add an entity at the origin"))
		ImGui::OpenPopup("Create");
	if (ImGui::BeginPopup("Create"))
	{
		const auto offer = [&](std::string name, const std::function<void(Entity)>& fill) {
			if (!name.empty())
				name[0] = char(std::toupper(static_cast<unsigned char>(name[0])));
			if (!SelectableText(name, name))
				return;
			m_Selected = m_Scene.CreateEntity(name);
			fill(m_Selected);
			m_History.NoteCreated(m_Selected);
		};
		offer("Empty", [](Entity) {});
		for (const auto& named : MeshLibrary::GetAll())
			offer(named.first, [&](Entity entity) {
				entity.AddComponent<MeshComponent>(named.second);
				if (IsLit(m_Scene))
					entity.AddComponent<StandardMaterial>();
				else
					entity.AddComponent<MaterialComponent>();
			});
		for (const ComponentInfo& info : GetRegisteredComponents())
			if (info.CreateAt)
				offer(info.Label, [&](Entity entity) {
					entity.GetTransform() = *info.CreateAt;
					m_Scene.SetComponent(entity, info.Type, info.MakeDefault().get());
				});
		ImGui::Separator();
		if (ImGui::Selectable("Prefab…"))
			m_Document.AskForPrefab();
		ImGui::EndPopup();
	}
	ImGui::BeginDisabled(!m_Selected);
	ImGui::SameLine(0.0f, 2.0f);
	if (ToolButton("Duplicate", "Ctrl+D"))
		Duplicate();
	ImGui::SameLine(0.0f, 2.0f);
	if (ToolButton("Delete", "Delete"))
		Delete();
	ImGui::EndDisabled();
	ImGui::SameLine();
	ImGui::SetNextItemWidth(-FLT_MIN);
	if (InputText("##Search", m_Search, "Search"))
		m_RowsVersion = {};
}

void HierarchyPanel::RevealSelection()
{
	if (std::exchange(m_Revealed, m_Selected) == m_Selected || !m_Selected)
		return;
	for (Entity above = m_Selected.GetParent(); above; above = above.GetParent())
		if (m_Collapsed.erase(above.GetUUID()) > 0)
			m_RowsVersion = {};
	m_ScrollToSelection = true;
}

void HierarchyPanel::UpdateRows()
{
	const std::pair version(m_Scene.GetStructureVersion(), m_Search.empty() ? 0 : m_History.GetVersion());
	if (std::exchange(m_RowsVersion, version) == version)
		return;
	m_Rows.clear();
	std::vector<Entity> path;
	size_t hiddenBelow = SIZE_MAX;
	for (const Entity entity : m_Scene.ListTree())
	{
		while (!path.empty() && path.back() != entity.GetParent())
			path.pop_back();
		const size_t depth = path.size();
		path.push_back(entity);
		if (!m_Search.empty())
		{
			if (ContainsIgnoringCase(entity.GetName(), m_Search))
				m_Rows.push_back({entity, 0});
		}
		else if (depth <= hiddenBelow)
		{
			m_Rows.push_back({entity, uint32_t(depth)});
			hiddenBelow = m_Collapsed.contains(entity.GetUUID()) ? depth : SIZE_MAX;
		}
	}
}

void HierarchyPanel::AcceptDrop(Entity parent)
{
	if (ImGui::AcceptDragDropPayload(EntityPayload))
		m_DropTarget = parent;
	ImGui::EndDragDropTarget();
}

void HierarchyPanel::ShowRow(const Row& row)
{
	constexpr uint32_t deepestIndent = 10;
	const uint64_t id = row.Item.GetUUID();
	const float arrowWidth = ImGui::GetFontSize(),
	            indent = float(std::min(row.Depth, deepestIndent)) * ImGui::GetStyle().IndentSpacing;
	const ImVec2 arrow(ImGui::GetCursorScreenPos().x + indent, ImGui::GetCursorScreenPos().y);
	const bool hasArrow = row.Item.GetFirstChild() && m_Search.empty();
	// An instance of a prefab is blue, and what will go at Stop is dim.
	ImGui::PushStyleColor(ImGuiCol_Text, !m_History.KeepsEditsOf(row.Item) ? ImGui::GetColorU32(ImGuiCol_TextDisabled)
	                                     : Prefab::Of(row.Item)            ? PrefabColor
	                                                                       : ImGui::GetColorU32(ImGuiCol_Text));
	const bool clicked =
	    SelectableText(fmt::format("{:016x}", id), row.Item.GetName(), row.Item == m_Selected, indent + arrowWidth);
	ImGui::PopStyleColor();
	if (clicked)
	{
		if (hasArrow && ImGui::GetMousePos().x < arrow.x + arrowWidth)
		{
			if (m_Collapsed.erase(id) == 0)
				m_Collapsed.insert(id);
			m_RowsVersion = {};
		}
		else
			m_Revealed = m_Selected = row.Item;
	}
	if (hasArrow)
		ImGui::RenderArrow(ImGui::GetWindowDrawList(), {arrow.x - 1.0f, arrow.y + 3.0f},
		                   ImGui::GetColorU32(ImGuiCol_TextDisabled),
		                   m_Collapsed.contains(id) ? ImGuiDir_Right : ImGuiDir_Down, 0.65f);
	if (ImGui::BeginDragDropSource())
	{
		m_Dragged = row.Item;
		ImGui::SetDragDropPayload(EntityPayload, &row.Item, sizeof row.Item);
		ImGui::TextUnformatted(row.Item.GetName().c_str());
		ImGui::TextDisabled("Drop on a new parent, or below the list");
		ImGui::EndDragDropSource();
	}
	if (ImGui::BeginDragDropTarget())
		AcceptDrop(row.Item);
}

std::string HierarchyPanel::Show()
{
	ShowButtons();
	RevealSelection();
	UpdateRows();

	ImGui::BeginChild("Rows");
	const float rowHeight = ImGui::GetTextLineHeightWithSpacing();
	if (std::exchange(m_ScrollToSelection, false))
	{
		const float y = rowHeight * float(std::find_if(m_Rows.begin(), m_Rows.end(),
		                                               [&](const Row& row) { return row.Item == m_Selected; }) -
		                                  m_Rows.begin());
		if (y < ImGui::GetScrollY() || y + rowHeight > ImGui::GetScrollY() + ImGui::GetWindowHeight())
			ImGui::SetScrollY(y - ImGui::GetWindowHeight() / 2.0f);
	}
	ImGuiListClipper clipper;
	clipper.Begin(int(m_Rows.size()), rowHeight);
	while (clipper.Step())
		for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++)
			ShowRow(m_Rows[size_t(i)]);
	if (ImGui::InvisibleButton(
	        "Top level", {-FLT_MIN, std::max(ImGui::GetContentRegionAvail().y, ImGui::GetTextLineHeight() * 0.75f)}))
		m_Selected = {};
	if (ImGui::BeginDragDropTarget())
		AcceptDrop({});
	ImGui::EndChild();

	try
	{
		if (const auto parent = std::exchange(m_DropTarget, std::nullopt); parent && m_Dragged)
			m_History.Reparent(m_Dragged, *parent);
	}
	catch (const Error& error)
	{
		return error.what();
	}
	return {};
}

}
