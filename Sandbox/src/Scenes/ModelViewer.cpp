// An empty stage for models. The editor loads, selects and frames whatever is dropped or opened.
#include "Sandbox.h"

using namespace Engine;

namespace {

class ModelScene : public Sandbox::EditableLayer
{
public:
	ModelScene() : EditableLayer("Model")
	{
		m_Editor.ShowGround = m_Editor.ShowLights = false;
		m_Scene.CreateEntity("Sky").AddComponent<SkyComponent>(Sky{.Zenith = {0.66f, 0.7f, 0.78f},
		                                                           .Horizon = {0.72f, 0.75f, 0.8f},
		                                                           .Ground = {0.34f, 0.36f, 0.4f},
		                                                           .Ambient = 1.0f});
		const Entity sun = m_Scene.CreateEntity("Sun");
		sun.GetTransform().Rotation = glm::radians(glm::vec3(-48.0f, -30.0f, 0.0f));
		sun.AddComponent<DirectionalLightComponent>() = {.Intensity = 2.9f, .Softness = 0.6f};
	}

	SceneEditor& GetEditor() override { return m_Editor; }

	void OnUpdate(Timestep step) override
	{
		m_Editor.OnUpdate(step);
		const std::pair version(m_Scene.GetStructureVersion(), m_Editor.History.GetVersion());
		if (std::exchange(m_MeasuredAt, version) != version)
			m_Bounds = m_Scene.MeasureMeshes();
		m_Scene.Render(m_Editor.GetCamera(), [&](LitRenderer& renderer) {
			if (m_Bounds.IsEmpty())
				return;
			// Under whatever is there, at its scale, to catch the shadows.
			const glm::vec3 middle = m_Bounds.GetCenter();
			const float size = glm::length(m_Bounds.GetHalfSize()), thickness = size * 0.04f;
			renderer.Draw(m_Disc, {.BaseColor = {0.5f, 0.51f, 0.54f, 1.0f}, .Roughness = 0.9f},
			              Translate({middle.x, m_Bounds.Min.y - thickness * 0.52f, middle.z}) *
			                  Scale({size * 2.6f, thickness, size * 2.6f}));
		});
	}

	void OnEvent(Event& event) override { m_Editor.OnEvent(event); }
	void OnImGuiRender() override { m_Editor.OnImGuiRender(); }

private:
	Scene m_Scene;
	SceneEditor m_Editor{m_Scene, OrbitCameraController({3.5f, 2.8f, 8.0f}, {}, PerspectiveCamera(35.0f))};
	Ref<VertexArray> m_Disc = Mesh::Cylinder(96).Upload();
	Bounds m_Bounds;
	std::pair<uint64_t, uint64_t> m_MeasuredAt;
};

const bool ModelAdded = Sandbox::AddScene<ModelScene>(
    Sandbox::ModelViewer, 11, "Drop a .glb, .gltf or .obj file on the window, or press Ctrl+O.");

}
