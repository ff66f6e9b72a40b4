#pragma once

#include "Engine/App/CameraControllers.h"
#include "Engine/UI/Gizmo.h"
#include "Engine/UI/Guides.h"
#include "Engine/UI/HierarchyPanel.h"
#include "Engine/UI/PropertiesPanel.h"
#include "Engine/UI/SceneDocument.h"

namespace Engine {

class KeyPressedEvent;

/// An inspector for a Scene, with an orbit camera, selection, gizmos, undo and files. Call its three hooks from the
/// layer's, and draw with `scene.Render(editor.GetCamera())`. The scene must outlive it.
class SceneEditor : Pinned
{
public:
	explicit SceneEditor(Scene& scene, OrbitCameraController camera = OrbitCameraController({4.0f, 4.0f, 8.0f}));

	/// Moves the camera and, unless paused, runs the scene's scripts. Returns the step that they took.
	Timestep OnUpdate(Timestep step);
	void OnEvent(Event& event);
	void OnImGuiRender();

	const PerspectiveCamera& GetCamera() const { return Controller.GetCamera(); }
	/// Moves the camera to show the selection.
	void FrameSelection();

	/// Replaces a registered component's list of fields with your own widgets, which return whether they changed it.
	template<typename T>
	void SetEditor(std::function<bool(T&)> editor)
	{
		m_Properties.SetEditor(GetComponentType<T>(), [edit = std::move(editor)](void* component) {
			return edit(*static_cast<T*>(component));
		});
	}

	Entity Selected;
	OrbitCameraController Controller;
	UI::GizmoSettings Gizmo;
	bool Paused = false, ShowGround = true, ShowLights = true;
	SceneHistory History;
	UI::SceneDocument Document;

private:
	void Frame(const Bounds& bounds);
	/// If the camera is inside it, or it is a speck or far to one side.
	void FrameSceneIfLost();
	bool OnKey(const KeyPressedEvent& press);
	void ShowToolbar();
	void ShowFileMenu();
	void ShowPanels();
	void ShowGizmo();

	Scene& m_Scene;
	UI::HierarchyPanel m_Hierarchy;
	UI::PropertiesPanel m_Properties;
	UI::GroundGrid m_Ground;
	bool m_StepOnce = false;
};

}
