#include "Sandbox.h"

using namespace Engine;

namespace Sandbox {

void SandboxLayer::OnAttach()
{
	m_Launch = Application::Get().GetSpecification();
	Open(*m_Info);
}

void SandboxLayer::Open(const SceneInfo& scene)
{
	Application& app = Application::Get();
	app.PopLayer(m_Scene);
	delete std::exchange(m_Scene, nullptr);
	RenderCommand::Reset();
	Renderer::SetMerging(m_Launch.Merge);
	Input::SetCursorLocked(false);
	app.SetMaxFps(m_Launch.MaxFps);
	app.SetShowStats(m_Launch.ShowStats);

	m_Info = &scene;
	m_Scene = scene.Create();
	app.PushLayer(m_Scene);
	app.GetWindow().SetTitle(fmt::format("Sandbox: {}", scene.Name));
}

SceneEditor* SandboxLayer::FindEditor() const
{
	auto* editable = dynamic_cast<EditableLayer*>(m_Scene);
	return editable ? &editable->GetEditor() : nullptr;
}

void SandboxLayer::AskToOpen(const SceneInfo& scene)
{
	// Between frames, so that the old scene is gone before the new one is made.
	const auto open = [this, &scene] { Application::Get().SubmitToMainThread([this, &scene] { Open(scene); }); };
	if (SceneEditor* editor = FindEditor())
		editor->Document.WhenSafeToDiscard(open);
	else
		open();
}

void SandboxLayer::ShowScenePicker()
{
	if (!ImGui::BeginCombo(UI::Row("Scene"), m_Info->Name.c_str(), ImGuiComboFlags_HeightLarge))
		return;
	for (const SceneInfo& scene : GetScenes())
		if (ImGui::Selectable(scene.Name.c_str(), &scene == m_Info))
			AskToOpen(scene);
	ImGui::EndCombo();
}

static void ShowBackendPicker()
{
	Application& app = Application::Get();
	UI::Row("Backend");
	for (const Backend backend : {Backend::OpenGL, Backend::Vulkan})
	{
		if (backend != Backend::OpenGL)
			ImGui::SameLine();
		if (ImGui::RadioButton(GetName(backend).data(), Renderer::GetAPI() == backend))
			app.SetBackend(backend);
		if (ImGui::IsItemHovered() && Renderer::GetAPI() == backend)
			ImGui::SetTooltip("%s", Renderer::GetDeviceName().c_str());
	}
	if (!app.GetBackendError().empty())
		UI::Hint(app.GetBackendError());
}

void SandboxLayer::OnImGuiRender()
{
	constexpr float margin = 12.0f, width = 340.0f;
	const Application& app = Application::Get();
	ImGui::SetNextWindowPos({margin, margin}, ImGuiCond_FirstUseEver);
	ImGui::SetNextWindowSizeConstraints({width, 0.0f},
	                                    {width, std::max(ImGui::GetIO().DisplaySize.y - 2.0f * margin, 0.0f)});
	if (ImGui::Begin(Panel, nullptr, ImGuiWindowFlags_AlwaysAutoResize))
	{
		ShowScenePicker();
		ShowBackendPicker();
		// A run with made-up time is meant to be repeatable, so its picture shows no real timing.
		const auto forcedStep = app.GetSpecification().FrameStep;
		UI::Value("Frame", forcedStep ? fmt::format("{:.1f} ms, fixed", *forcedStep * 1000.0)
		                              : fmt::format("{:.1f} ms", app.GetFrameMilliseconds()));
		const RenderStats& stats = Renderer::GetStats();
		UI::Value("Submits",
		          fmt::format("{} in {} draw call{}", stats.Submits, stats.DrawCalls, stats.DrawCalls == 1 ? "" : "s"));
		ImGui::Separator();
		UI::Hint(m_Info->Summary);
	}
	ImGui::End();
}

void SandboxLayer::OnEvent(Event& event)
{
	if (const auto* drop = event.As<FileDropEvent>();
	    drop && !FindEditor() && std::any_of(drop->GetPaths().begin(), drop->GetPaths().end(), Model::IsModelFile))
		Application::Get().SubmitToMainThread([this, paths = drop->GetPaths()] {
			Open(FindScene(ModelViewer));
			Application::Get().GetWindow().Post<FileDropEvent>(paths);
		});

	const auto* press = event.As<KeyPressedEvent>();
	if (!press || press->IsRepeat())
		return;
	Application& app = Application::Get();
	if (press->GetKeyCode() == Key::F11)
		app.GetWindow().SetFullscreen(!app.GetWindow().IsFullscreen());
	if (press->GetKeyCode() == Key::F3)
		app.SetShowStats(!app.GetSpecification().ShowStats);
}

}
