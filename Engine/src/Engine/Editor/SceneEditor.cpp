#include "Engine/Editor/SceneEditor.h"

#include "Engine/App/Application.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/Events/WindowEvents.h"
#include "Engine/UI/Widgets.h"

namespace Engine {

static constexpr float EditorMargin = 12.0f, EditorPanelWidth = 330.0f;

SceneEditor::SceneEditor(Scene& scene, OrbitCameraController camera)
    : Controller(std::move(camera)), History(scene),
      Document(scene, History, Application::Get().GetSpecification().RecoveryFolder.value_or("")), m_Scene(scene),
      m_Hierarchy(scene, History, Document, Selected), m_Properties(History),
      m_Connection(UI::GetTransformEdits().Connect(
          [this](const Transform& edited, const Transform& before) { NoteTransformEdit(edited, before); }))
{
}

void SceneEditor::NoteTransformEdit(const Transform& edited, const Transform& before)
{
	Entity owner =
	    Selected && &Selected.GetScene() == &m_Scene && &Selected.GetTransform() == &edited ? Selected : Entity();
	if (!owner)
		m_Scene.Each<Transform>(
		    [&](Entity entity, const Transform& transform) { owner = &transform == &edited ? entity : owner; });
	if (owner && UI::WasGizmoCancelled())
		History.CancelGesture();
	else if (owner)
		History.NoteChanged(owner, GetComponentType<Transform>(), CreateRef<Transform>(before));
}

void SceneEditor::Play()
{
	History.StartPlaying();
	m_Playing = true;
	Paused = false;
}

void SceneEditor::Stop()
{
	History.StopPlaying();
	m_Playing = m_StepOnce = false;
}

Timestep SceneEditor::OnUpdate(Timestep step)
{
	// A run with made-up time is meant to be repeatable, so its frames do not depend on how long a load takes.
	const bool repeatable = Application::Get().GetSpecification().FrameStep.has_value();
	if (const Entity model = Document.AddLoadedModel(repeatable))
	{
		Selected = model;
		FrameSelection();
	}
	if (const Entity instance = Document.TakeAddedPrefab())
		Selected = instance;
	if (Document.TakeOpened())
		FrameSceneIfLost();
	Controller.OnUpdate(step);
	if (std::exchange(m_StepOnce, false))
		step = float(Application::Get().GetSpecification().FixedUpdateStep);
	else if (!m_Playing || Paused || UI::IsGizmoDragging()) // What is being dragged must hold still.
		return 0.0f;
	m_Scene.OnUpdate(step);
	return step;
}

void SceneEditor::FrameSelection()
{
	if (Selected)
		Frame(Selected.GetWorldBounds());
}

void SceneEditor::FrameSceneIfLost()
{
	const Bounds bounds = m_Scene.MeasureMeshes();
	const float radius = glm::length(bounds.GetHalfSize()), distance = Controller.Distance;
	if (radius > distance || radius < distance / 50.0f ||
	    glm::distance(bounds.GetCenter(), Controller.Target) > radius + distance)
		Frame(bounds);
}

void SceneEditor::Frame(const Bounds& bounds)
{
	const float radius = glm::length(bounds.GetHalfSize());
	if (bounds.IsEmpty() || !std::isfinite(radius))
		return;
	Controller.Target = bounds.GetCenter();
	if (!(radius > 0.0f))
		return;
	PerspectiveCamera& camera = Controller.GetCamera();
	const float distance = Controller.Distance =
	    1.5f * radius /
	    std::sin(glm::radians(std::min(camera.GetFieldOfView(), camera.GetHorizontalFieldOfView())) / 2.0f);
	// Models come in millimetres and in kilometres.
	if (distance < camera.GetNearClip() * 10.0f || distance > camera.GetFarClip() / 4.0f)
		camera.SetPerspective(camera.GetFieldOfView(), camera.GetAspectRatio(), distance / 100.0f, distance * 100.0f);
}

bool SceneEditor::OnKey(const KeyPressedEvent& press)
{
	const bool control = Input::IsKeyPressed(Key::LeftControl) || Input::IsKeyPressed(Key::RightControl),
	           shift = Input::IsKeyPressed(Key::LeftShift) || Input::IsKeyPressed(Key::RightShift);
	const KeyCode key = press.GetKeyCode();
	const auto is = [&](KeyCode wanted, bool withControl = false) {
		return key == wanted && control == withControl && !press.IsRepeat();
	};
	// Nothing may change the scene under a drag.
	if ((UI::IsGizmoDragging() || ImGui::IsAnyItemActive()) && !is(Key::W) && !is(Key::E) && !is(Key::R))
		return false;

	if (is(Key::W))
		Gizmo.Mode = UI::GizmoMode::Move;
	else if (is(Key::E))
		Gizmo.Mode = UI::GizmoMode::Rotate;
	else if (is(Key::R))
		Gizmo.Mode = UI::GizmoMode::Scale;
	else if (control && (key == Key::Z || key == Key::Y))
	{
		if (const Entity subject = key == Key::Z && !shift ? History.Undo() : History.Redo())
			Selected = subject;
	}
	else if (is(Key::S, true))
		shift ? Document.AskToSaveAs() : Document.Save();
	else if (is(Key::O, true))
		Document.AskToOpen();
	else if (is(Key::D, true))
		m_Hierarchy.Duplicate();
	else if (is(Key::Delete))
		m_Hierarchy.Delete();
	else if (is(Key::F2))
		m_Properties.StartRenaming();
	else if (is(Key::F))
		FrameSelection();
	else if (is(Key::P, true) || (is(Key::Space) && !IsPlaying()))
		IsPlaying() ? Stop() : Play();
	else if (is(Key::Space))
		Paused = !Paused;
	else
		return false;
	return true;
}

void SceneEditor::OnEvent(Event& event)
{
	Controller.OnEvent(event);
	Application& app = Application::Get();
	if (!app.GetImGuiLayer())
		return;

	if (const auto* press = event.As<KeyPressedEvent>())
		event.Handled |= OnKey(*press);
	if (const auto* click = event.As<MouseClickedEvent>(); click && click->GetMouseButton() == Mouse::ButtonLeft)
	{
		const glm::vec2 mouse = Input::GetMousePosition();
		Selected =
		    ShowLights ? UI::PickIcon(m_Scene, GetCamera(), mouse / app.GetWindow().GetContentScale()) : Entity();
		if (!Selected)
			Selected = m_Scene.Pick(GetCamera().ScreenPointToRay(mouse, app.GetWindow().GetSize()));
	}
	if (const auto* drop = event.As<FileDropEvent>(); drop && !drop->GetPaths().empty())
	{
		// A model is often dragged along with its textures and buffers.
		const std::vector<std::filesystem::path>& paths = drop->GetPaths();
		for (const std::filesystem::path& path : paths)
			if (Model::IsModelFile(path))
				Document.Open(path);
		if (std::none_of(paths.begin(), paths.end(), Model::IsModelFile))
			Document.Open(paths.front());
		event.Handled = true;
	}
	if (event.As<WindowCloseEvent>() && History.HasUnsavedEdits())
	{
		event.Handled = true;
		Document.WhenSafeToDiscard([&app] { app.Close(); });
	}
}

void SceneEditor::ShowFileMenu()
{
	if (UI::ToolButton("File", "Open and save"))
		ImGui::OpenPopup("File");
	if (!ImGui::BeginPopup("File"))
		return;
	if (ImGui::MenuItem("Open…", "Ctrl+O"))
		Document.AskToOpen();
	if (ImGui::MenuItem("Save", "Ctrl+S"))
		Document.Save();
	if (ImGui::MenuItem("Save as…", "Ctrl+Shift+S"))
		Document.AskToSaveAs();
	ImGui::EndPopup();
}

void SceneEditor::ShowToolbar()
{
	ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - EditorPanelWidth - 2.0f * EditorMargin, EditorMargin},
	                        ImGuiCond_Always, {1.0f, 0.0f});
	ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {6.0f, 6.0f});
	ImGui::Begin("Tools", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize);
	ImGui::PopStyleVar();
	const auto button = [](const char* label, const char* tip, bool enabled, float gap) {
		ImGui::SameLine(0.0f, gap);
		ImGui::BeginDisabled(!enabled);
		const bool clicked = UI::ToolButton(label, tip);
		ImGui::EndDisabled();
		return clicked;
	};
	ShowFileMenu();
	if (button("Undo", "Ctrl+Z", History.CanUndo(), -1.0f))
		History.Undo();
	if (button("Redo", "Ctrl+Y", History.CanRedo(), 2.0f))
		History.Redo();
	ImGui::SameLine();
	UI::EditGizmoSettings(Gizmo);
	ImGui::SameLine();
	ShowPlayButtons();
	ImGui::End();
}

void SceneEditor::ShowPlayButtons()
{
	const bool playing = IsPlaying();
	if (playing ? UI::ToolButton("Stop", "Ctrl+P. Puts back what the scripts did, and keeps your edits.")
	            : UI::ToolButton("Play", "Ctrl+P", true))
		playing ? Stop() : Play();
	ImGui::SameLine(0.0f, 2.0f);
	ImGui::BeginDisabled(!playing);
	Paused ^= UI::ToolButton("Pause", "Space", playing && Paused);
	ImGui::SameLine(0.0f, 2.0f);
	ImGui::BeginDisabled(!Paused);
	m_StepOnce |= UI::ToolButton("Step", "Run the scripts once");
	ImGui::EndDisabled();
	ImGui::EndDisabled();
}

void SceneEditor::ShowPanels()
{
	const ImVec2 display = ImGui::GetIO().DisplaySize;
	const float listHeight = std::max(display.y * 0.32f, 130.0f);
	const auto begin = [&](const char* name, float top, float height) {
		ImGui::SetNextWindowPos({display.x - EditorMargin - EditorPanelWidth, top});
		ImGui::SetNextWindowSize({EditorPanelWidth, std::max(height, 40.0f)});
		return ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
	};
	if (begin("Hierarchy", EditorMargin, listHeight))
	{
		UI::Hint((Document.GetPath().empty() ? "No file yet" : Document.GetPath().filename().string()) +
		         (History.HasUnsavedEdits() ? ", with unsaved edits" : ""));
		if (std::string refusal = m_Hierarchy.Show(); !refusal.empty())
			Document.ShowMessage(std::move(refusal));
	}
	ImGui::End();
	if (begin("Properties", listHeight + 2.0f * EditorMargin, display.y - listHeight - 3.0f * EditorMargin))
		m_Properties.Show(Selected);
	ImGui::End();
}

void SceneEditor::ShowGizmo()
{
	UI::DrawOutline(Selected, GetCamera());
	const glm::mat4 parent = Selected.GetParent() ? Selected.GetParent().GetWorldMatrix() : glm::mat4(1.0f);
	UI::Gizmo(std::to_string(Selected.GetUUID()), Selected.GetTransform(), GetCamera(), Gizmo, parent);
	if (UI::WasGizmoCancelled())
		History.CancelGesture();
}

void SceneEditor::OnImGuiRender()
{
	ENGINE_PROFILE_SCOPE("Scene editor");
	UI::RequireFrame("SceneEditor::OnImGuiRender");
	if (ShowGround)
		m_Ground.Draw(GetCamera());
	if (ShowLights)
		UI::DrawIcons(m_Scene, GetCamera());
	ShowToolbar();
	ShowPanels();
	if (Selected)
		ShowGizmo();
	Document.ShowDialogs();
	if (!ImGui::IsAnyItemActive() && !UI::IsGizmoDragging())
		History.EndGesture();
}

}
