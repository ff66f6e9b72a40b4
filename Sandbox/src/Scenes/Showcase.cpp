// A lit Scene with an editor, over a grid of tiles that is a plain loop.
#include "Sandbox.h"

using namespace Engine;

namespace {

/// A component of our own: its entity is the middle of a grid.
struct Tiles
{
	int PerSide = 20;
	float Size = 0.49f, Spacing = 0.52f;
	glm::vec3 NearColor{0.16f, 0.72f, 0.9f}, FarColor{0.5f, 0.25f, 0.92f};
};

void ListTileFields(Tiles& tiles, Fields& fields)
{
	constexpr int mostPerSide = 1000;
	fields("Tiles a side", tiles.PerSide, Fields::Range{1, mostPerSide, true});
	tiles.PerSide = std::clamp(tiles.PerSide, 1, mostPerSide); // A file may hold any number.
	fields("Tile scale", tiles.Size, Fields::Range{0.01f, 1.0f});
	fields("Spacing", tiles.Spacing, Fields::Range{0.01f, 1.0f});
	fields.Color("Near colour", tiles.NearColor);
	fields.Color("Far colour", tiles.FarColor);
}

template<int DegreesPerSecond>
class Spin : public ScriptableEntity
{
	void OnUpdate(Timestep step) override
	{
		float& angle = GetComponent<TransformComponent>().Rotation.y;
		angle = std::remainder(angle + glm::radians(float(DegreesPerSecond)) * step, glm::two_pi<float>());
	}
};

class ShowcaseScene : public Sandbox::EditableLayer
{
public:
	ShowcaseScene() : EditableLayer("Showcase")
	{
		RegisterComponent<Tiles>("Tiles", ListTileFields);
		RegisterScript<Spin<35>>("Spin left");
		RegisterScript<Spin<-45>>("Spin right");

		m_Editor.Selected = m_Scene.CreateEntity("Grid");
		m_Editor.Selected.AddComponent<Tiles>();

		const auto addCube = [&](const char* name, glm::vec3 position, glm::vec3 degrees, float size, glm::vec3 color) {
			const Entity cube = m_Scene.CreateEntity(name);
			cube.GetTransform() = {position, glm::radians(degrees), glm::vec3(size)};
			cube.AddComponent<MeshComponent>();
			cube.AddComponent<StandardMaterialComponent>(glm::vec4(color, 1.0f), 0.0f, 0.35f);
			return cube;
		};
		addCube("Spinning cube", {0.0f, 3.4f, -0.6f}, {25.0f, 0.0f, 0.0f}, 1.8f, {1.0f, 0.42f, 0.3f})
		    .AddComponent<NativeScriptComponent>()
		    .Bind("Spin left");
		// A child of something that turns goes round it.
		const Entity orbit = m_Scene.CreateEntity("Orbit");
		orbit.GetTransform().Translation = {0.0f, 3.4f, -0.6f};
		orbit.AddComponent<NativeScriptComponent>().Bind("Spin right");
		const glm::vec3 glow(1.0f, 0.72f, 0.3f);
		const Entity lantern =
		    addCube("Orbiting cube", {2.9f, -1.7f, 0.0f}, {30.0f, 0.0f, 30.0f}, 0.7f, {1.0f, 0.82f, 0.3f});
		lantern.SetParent(orbit, false);
		lantern.GetComponent<StandardMaterialComponent>().Emissive = glow * 0.7f;
		lantern.AddComponent<PointLightComponent>(glow, 9.0f, 7.0f);
		addCube("Textured cube", {-2.9f, 0.76f, 2.7f}, {0.0f, -20.0f, 0.0f}, 1.5f, glm::vec3(1.0f))
		    .GetComponent<StandardMaterialComponent>()
		    .BaseColorMap = Texture2D::Create("assets/textures/Crate.png", {.Format = ImageFormat::SRGBA8});
		addCube("Plain cube", {3.2f, 0.51f, 3.1f}, {0.0f, 55.0f, 0.0f}, 1.0f, {0.92f, 0.95f, 1.0f});

		const Entity sun = m_Scene.CreateEntity("Sun");
		sun.GetTransform() = {{-3.2f, 6.6f, 3.0f}, glm::radians(glm::vec3(-52.0f, -24.0f, 0.0f))};
		sun.AddComponent<DirectionalLightComponent>(glm::vec3(1.0f, 0.95f, 0.88f), 3.0f, true, 0.85f);
		sun.AddComponent<SkyComponent>(Sky{.Zenith = {0.6f, 0.62f, 0.72f},
		                                   .Horizon = {0.76f, 0.72f, 0.8f},
		                                   .Ground = {0.5f, 0.66f, 0.9f},
		                                   .Ambient = 1.0f,
		                                   .Visible = false});
	}

	SceneEditor& GetEditor() override { return m_Editor; }

	void OnUpdate(Timestep step) override
	{
		m_Time += m_Editor.OnUpdate(step);

		RenderCommand::SetDepthTest(DepthTest::Off);
		RenderCommand::Draw(m_BackdropShader, m_Quad);
		RenderCommand::SetDepthTest(DepthTest::LessOrEqual);

		m_Scene.Render(m_Editor.GetCamera(), [&](LitRenderer& renderer) {
			m_Scene.Each<Tiles>(
			    [&](Entity entity, const Tiles& tiles) { DrawTiles(renderer, tiles, entity.GetWorldMatrix()); });
		});
	}

	void OnEvent(Event& event) override
	{
		m_Editor.OnEvent(event);
		if (event.As<MouseClickedEvent>() && !m_Editor.Selected)
			SelectGridUnderMouse();
	}

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		if (ImGui::CollapsingHeader("Camera", ImGuiTreeNodeFlags_DefaultOpen))
		{
			OrbitCameraController& camera = m_Editor.Controller;
			UI::EditVector("Target", camera.Target);
			ImGui::SliderFloat(UI::Row("Distance"), &camera.Distance, 1.0f, 400.0f, "%.1f",
			                   ImGuiSliderFlags_Logarithmic);
			ImGui::SliderFloat(UI::Row("Yaw"), &camera.Yaw, -180.0f, 180.0f, "%.0f°");
			ImGui::SliderFloat(UI::Row("Pitch"), &camera.Pitch, -89.0f, 89.0f, "%.0f°");
			ImGui::Checkbox(UI::Row("Ground"), &m_Editor.ShowGround);
		}
		ImGui::End();
		m_Editor.OnImGuiRender();
	}

private:
	/// One call for each tile, each with its own transform and colour. The engine makes them one draw.
	void DrawTiles(LitRenderer& renderer, const Tiles& tiles, const glm::mat4& placement)
	{
		const glm::mat4 grid = placement * RotateX(glm::radians(-90.0f)), scale = Scale(tiles.Size);
		const float middle = float(tiles.PerSide - 1) / 2.0f;
		for (int y = 0; y < tiles.PerSide; y++)
			for (int x = 0; x < tiles.PerSide; x++)
			{
				const glm::vec2 place = glm::vec2(x, y) - middle;
				const float across = 0.5f + (place.y - place.x) / (2.0f * float(tiles.PerSide));
				const float ripple = 0.88f + 0.12f * std::sin(glm::length(place) * 0.9f - m_Time * 2.0f);
				m_Tile.BaseColor = glm::vec4(glm::mix(tiles.NearColor, tiles.FarColor, across) * ripple, 1.0f);
				renderer.Draw(m_Quad, m_Tile, grid * Translate(glm::vec3(place * tiles.Spacing, 0.0f)) * scale);
			}
	}

	/// White, with rounded corners and an edge about a pixel soft.
	static Ref<Texture2D> MakeTileTexture()
	{
		constexpr int side = 64;
		constexpr float radius = 0.16f, edge = 0.06f;
		std::vector<Image::Pixel> pixels;
		for (int y = 0; y < side; y++)
			for (int x = 0; x < side; x++)
			{
				const glm::vec2 place = glm::abs((glm::vec2(x, y) + 0.5f) / float(side) - 0.5f);
				const float inside = radius - glm::length(glm::max(place - 0.5f + radius, 0.0f));
				pixels.emplace_back(255, 255, 255, 255.0f * glm::clamp(inside / edge, 0.0f, 1.0f));
			}
		Ref<Texture2D> texture =
		    Texture2D::Create({.Width = side, .Height = side, .GenerateMips = false, .Wrap = TextureWrap::ClampToEdge});
		texture->SetData(pixels.data(), pixels.size() * sizeof pixels[0]);
		return texture;
	}

	/// The editor picks only meshes, and the tiles are ours.
	void SelectGridUnderMouse()
	{
		const Ray ray =
		    m_Editor.GetCamera().ScreenPointToRay(Input::GetMousePosition(), Application::Get().GetWindow().GetSize());
		m_Scene.Each<Tiles>([&](Entity entity, const Tiles& tiles) {
			const glm::mat4 toGrid = glm::inverse(entity.GetWorldMatrix());
			const auto hit =
			    Ray{toGrid * glm::vec4(ray.Origin, 1.0f), toGrid * glm::vec4(ray.Direction, 0.0f)}.HitPlane(
			        glm::vec3(0.0f), {0.0f, 1.0f, 0.0f});
			if (hit && std::max(std::abs(hit->x), std::abs(hit->z)) <= tiles.Spacing * float(tiles.PerSide) / 2.0f)
				m_Editor.Selected = entity;
		});
	}

	Ref<Shader> m_BackdropShader = Shader::Create("assets/shaders/Backdrop.glsl");
	StandardMaterial m_Tile{
	    .Roughness = 0.45f, .Alpha = AlphaMode::Blend, .DoubleSided = true, .BaseColorMap = MakeTileTexture()};
	Ref<VertexArray> m_Quad = Mesh::Quad().Upload();
	Scene m_Scene;
	SceneEditor m_Editor{m_Scene,
	                     OrbitCameraController({8.6f, 15.0f, 21.5f}, {-0.3f, 1.0f, 0.0f}, PerspectiveCamera(36.0f))};
	float m_Time = 0.0f;
};

const bool ShowcaseAdded = Sandbox::AddScene<ShowcaseScene>(
    "showcase", 0, "Click to select, F to frame. Drag to orbit, right-drag to pan, scroll to zoom.");

}
