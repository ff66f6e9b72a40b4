#pragma once

#include "Engine/App/CameraControllers.h"
#include "Engine/Editor/Guides.h"
#include "Engine/Editor/HierarchyPanel.h"
#include "Engine/Editor/PropertiesPanel.h"
#include "Engine/Editor/SceneDocument.h"
#include "Engine/UI/Gizmo.h"

namespace Engine {

class KeyPressedEvent;

/// An inspector for a Scene, with an orbit camera, selection, gizmos, undo, Play and files. Call its three hooks from
/// the layer's, and draw with `scene.Render(editor.GetCamera())`. The scene must outlive it.
class SceneEditor : Pinned
{
public:
	explicit SceneEditor(Scene& scene, OrbitCameraController camera = OrbitCameraController({4.0f, 4.0f, 8.0f}));

	/// Moves the camera and, while playing, runs the scene's systems. Returns the step that they took.
	Timestep OnUpdate(Timestep step);
	void OnEvent(Event& event);
	void OnImGuiRender();

	/// It starts out playing. What scripts and other systems do never reaches the file.
	void Play();
	/// Puts back all that has happened since Play, apart from the user's edits.
	void Stop();
	bool IsPlaying() const { return m_Playing || History.IsPlaying(); }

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
	void ShowPlayButtons();
	void ShowGizmo();
	void NoteTransformEdit(const Transform& edited, const Transform& before);

	Scene& m_Scene;
	UI::HierarchyPanel m_Hierarchy;
	UI::PropertiesPanel m_Properties;
	UI::GroundGrid m_Ground;
	bool m_Playing = true, m_StepOnce = false;
	Ref<void> m_Connection;
};

}
