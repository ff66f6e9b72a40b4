#pragma once

#include <Engine.h>

namespace Sandbox {

/// The window that the Sandbox opens each frame. A scene adds its controls with ImGui::Begin(Panel).
constexpr const char* Panel = "Sandbox";

/// The scene that shows a model when no other is there to take it.
constexpr const char* ModelViewer = "model";

struct SceneInfo
{
	std::string Name;
	/// Scenes are listed in this order.
	int Order;
	std::string Summary;
	std::function<Engine::Layer*()> Create;
};

const std::vector<SceneInfo>& GetScenes();
/// Throws Error, listing the known scenes, if there is no such one.
const SceneInfo& FindScene(std::string_view name);
bool AddScene(SceneInfo scene);

/// Puts a layer in the scene list. Call it to initialise a constant, beside the layer.
template<typename T, typename... Args>
bool AddScene(const char* name, int order, const char* summary, Args... args)
{
	return AddScene({name, order, summary, [=] { return new T(args...); }});
}

/// A layer with a scene that can be edited, opened and saved.
class EditableLayer : public Engine::Layer
{
public:
	using Layer::Layer;

	virtual Engine::SceneEditor& GetEditor() = 0;
};

/// The top of the panel: picks the scene and the backend, and shows the frame's counts.
class SandboxLayer : public Engine::Layer
{
public:
	explicit SandboxLayer(const SceneInfo& first) : Layer("Sandbox"), m_Info(&first) {}

	/// Null if the open scene has none.
	Engine::SceneEditor* FindEditor() const;

	void OnAttach() override;
	void OnImGuiRender() override;
	void OnEvent(Engine::Event& event) override;

private:
	void Open(const SceneInfo& scene);
	void ShowScenePicker();
	void AskToOpen(const SceneInfo& scene);

	const SceneInfo* m_Info;
	Engine::Layer* m_Scene = nullptr;
	/// As the app started, for each scene to start from.
	Engine::ApplicationSpecification m_Launch;
};

}
