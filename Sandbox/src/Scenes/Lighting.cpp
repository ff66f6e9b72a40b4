// The standard material and each kind of light, as entities that the inspector edits.
#include "Sandbox.h"

using namespace Engine;

namespace {

class Circling : public ScriptableEntity
{
	void OnUpdate(Timestep step) override
	{
		float& angle = GetComponent<TransformComponent>().Rotation.y;
		angle = std::remainder(angle + 0.6f * step, glm::two_pi<float>());
	}
};

class LightingScene : public Sandbox::EditableLayer
{
public:
	LightingScene() : EditableLayer("Lighting")
	{
		RegisterScript<Circling>("Circling");
		m_Editor.ShowGround = false;

		m_Scene.CreateEntity("Sky").AddComponent<SkyComponent>(Sky{.Zenith = {0.52f, 0.58f, 0.72f},
		                                                           .Horizon = {0.95f, 0.8f, 0.7f},
		                                                           .Ground = {0.36f, 0.38f, 0.46f},
		                                                           .Ambient = 0.8f});
		m_Editor.Selected = Add("Sun", {{-3.0f, 3.6f, 1.0f}, glm::radians(glm::vec3(-33.0f, -62.0f, 0.0f))});
		m_Editor.Selected.AddComponent<DirectionalLightComponent>(glm::vec3(1.0f, 0.9f, 0.76f), 2.4f, true, 0.6f);
		Add("Spot light", {{2.4f, 3.6f, 2.9f}, glm::radians(glm::vec3(-78.0f, 50.0f, 0.0f))})
		    .AddComponent<SpotLightComponent>(glm::vec3(0.4f, 0.8f, 1.0f), 45.0f, 0.0f, 14.0f, 22.0f);

		const Entity orbit = Add("Lamp's orbit", {{-1.8f, 0.0f, 2.1f}});
		orbit.AddComponent<NativeScriptComponent>().Bind("Circling");
		const glm::vec3 lampColor(1.0f, 0.45f, 0.25f);
		const Entity lamp = AddShape("Lamp", "sphere", {{1.25f, 0.5f, 0.0f}, {}, glm::vec3(0.2f)},
		                             {.Emissive = lampColor, .EmissiveStrength = 6.0f, .CastsShadow = false});
		lamp.AddComponent<PointLightComponent>(lampColor, 2.5f, 6.0f);
		lamp.SetParent(orbit, false);

		AddShape("Floor", "cylinder", {{0.0f, -0.1f, 0.0f}, {}, {9.4f, 0.2f, 9.4f}},
		         {.BaseColor = {0.74f, 0.73f, 0.72f, 1.0f}, .Roughness = 0.7f});
		AddShape("Crate", "cube", {{-1.8f, 0.55f, 2.1f}, {0.0f, 0.5f, 0.0f}, glm::vec3(1.1f)},
		         {.Roughness = 0.6f,
		          .BaseColorMap = Texture2D::Create("assets/textures/Crate.png", {.Format = ImageFormat::SRGBA8})});
		AddShape("Glass", "sphere", {{1.9f, 0.65f, 2.4f}, {}, glm::vec3(1.3f)},
		         {.BaseColor = {0.6f, 0.85f, 1.0f, 0.35f},
		          .Roughness = 0.1f,
		          .Alpha = AlphaMode::Blend,
		          .DoubleSided = true});

		// Metal at the back and paint in front, from smooth on the left to rough on the right.
		for (const bool metal : {true, false})
		{
			const Entity row = Add(metal ? "Gold" : "Paint", {{0.0f, 0.5f, metal ? -2.2f : -0.3f}});
			for (int i = 0; i < 5; i++)
			{
				const float roughness = 0.1f + 0.2f * float(i);
				AddShape(fmt::format("Roughness {:.1f}", roughness), "sphere", {{float(i - 2) * 1.4f, 0.0f, 0.0f}},
				         {metal ? glm::vec4(1.0f, 0.86f, 0.57f, 1.0f) : glm::vec4(0.85f, 0.16f, 0.14f, 1.0f),
				          metal ? 1.0f : 0.0f, roughness})
				    .SetParent(row, false);
			}
		}
	}

	SceneEditor& GetEditor() override { return m_Editor; }

	void OnUpdate(Timestep step) override
	{
		m_Editor.OnUpdate(step);
		m_Scene.Render(m_Editor.GetCamera());
	}

	void OnEvent(Event& event) override { m_Editor.OnEvent(event); }
	void OnImGuiRender() override { m_Editor.OnImGuiRender(); }

private:
	Entity Add(std::string name, const Transform& transform)
	{
		const Entity entity = m_Scene.CreateEntity(std::move(name));
		entity.GetTransform() = transform;
		return entity;
	}

	Entity AddShape(std::string name, const char* mesh, const Transform& transform, const StandardMaterial& material)
	{
		const Entity entity = Add(std::move(name), transform);
		entity.AddComponent<MeshComponent>(MeshLibrary::Get(mesh));
		entity.AddComponent<StandardMaterialComponent>(material);
		return entity;
	}

	Scene m_Scene;
	SceneEditor m_Editor{m_Scene,
	                     OrbitCameraController({1.5f, 8.5f, 16.0f}, {0.0f, 0.6f, 0.0f}, PerspectiveCamera(40.0f))};
};

const bool LightingAdded =
    Sandbox::AddScene<LightingScene>("lighting", 10, "Click a light or an object to edit it. The sky is in the list.");

}
