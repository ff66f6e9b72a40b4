#pragma once

#include "Engine/Editor/SceneDocument.h"

#include <unordered_set>

namespace Engine::UI {

/// The tree of a scene's entities: search, select, create, duplicate, delete, and drag to reparent.
class HierarchyPanel
{
public:
	HierarchyPanel(Scene& scene, SceneHistory& history, SceneDocument& document, Entity& selected)
	    : m_Scene(scene), m_History(history), m_Document(document), m_Selected(selected)
	{
	}

	/// Fills the current window. Throws no Error: a refused move is returned as a message.
	std::string Show();
	void Duplicate();
	void Delete();

private:
	struct Row
	{
		Entity Item;
		uint32_t Depth;
	};

	void ShowButtons();
	void RevealSelection();
	/// Only the rows in view are drawn, and the list is rebuilt only when something has changed.
	void UpdateRows();
	void ShowRow(const Row& row);
	void AcceptDrop(Entity parent);

	Scene& m_Scene;
	SceneHistory& m_History;
	SceneDocument& m_Document;
	Entity& m_Selected;
	Entity m_Revealed, m_Dragged;
	std::optional<Entity> m_DropTarget;
	std::string m_Search;
	std::unordered_set<uint64_t> m_Collapsed;
	std::vector<Row> m_Rows;
	std::pair<uint64_t, uint64_t> m_RowsVersion;
	bool m_ScrollToSelection = false;
};

}
