#pragma once

#include "Engine/Editor/SceneHistory.h"
#include "Engine/World/Components.h"

namespace Engine::UI {

/// The name, transform and registered components of one entity.
class PropertiesPanel
{
public:
	/// Draws ImGui widgets for a component, and returns whether they changed it.
	using Editor = std::function<bool(void*)>;

	explicit PropertiesPanel(SceneHistory& history) : m_History(history) {}

	/// Fills the current window.
	void Show(Entity entity);
	void StartRenaming() { m_FocusName = true; }
	void SetEditor(ComponentType type, Editor editor) { m_Editors[type] = std::move(editor); }

private:
	/// Runs an editor on a component, and records what it changes.
	void Edit(Entity entity, ComponentType type, const Editor& editor);
	void ShowComponent(Entity entity, const ComponentInfo& info);
	/// Tells if a script made it, or a prefab.
	void ShowOrigin(Entity entity);
	void ShowAddButton(Entity entity);

	SceneHistory& m_History;
	std::map<ComponentType, Editor> m_Editors;
	bool m_FocusName = false;
};

}
