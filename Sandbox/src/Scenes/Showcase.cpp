#include "Sandbox.h"

using namespace Engine;

namespace {

class ShowcaseScene : public Layer
{
public:
	ShowcaseScene() : Layer("Showcase") {}

	void OnUpdate(Timestep step) override
	{
		m_Camera.OnUpdate(step);
		if (m_Animate)
			m_Time += step;

		RenderCommand::SetDepthTest(DepthTest::Off);
		RenderCommand::Draw(m_BackdropShader, m_Quad);
		RenderCommand::SetDepthTest(DepthTest::LessOrEqual);

		Renderer::BeginScene(m_Camera.GetCamera());
		DrawCubes();
		DrawGrid();
		Renderer::EndScene();
	}

	void OnEvent(Event& event) override { m_Camera.OnEvent(event); }

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		if (ImGui::CollapsingHeader("Grid", ImGuiTreeNodeFlags_DefaultOpen))
		{
			UI::EditTransform("", m_Grid);
			ImGui::SliderInt(UI::Row("Tiles a side"), &m_TilesPerSide, 1, 1000, "%d",
			                 ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
			ImGui::SliderFloat(UI::Row("Tile scale"), &m_TileScale, 0.01f, 1.0f, "%.2f");
			ImGui::SliderFloat(UI::Row("Spacing"), &m_Spacing, 0.01f, 1.0f, "%.2f");
			UI::Row("Colours");
			ImGui::ColorEdit3("Near", &m_NearColor.r, ImGuiColorEditFlags_NoInputs);
			ImGui::SameLine();
			ImGui::ColorEdit3("Far", &m_FarColor.r, ImGuiColorEditFlags_NoInputs);
		}
		if (ImGui::CollapsingHeader("Cubes", ImGuiTreeNodeFlags_DefaultOpen) && ImGui::BeginTabBar("Cube"))
		{
			for (Cube& cube : m_Cubes)
				if (ImGui::BeginTabItem(cube.Name))
				{
					UI::EditTransform("", cube.Placement);
					ImGui::EndTabItem();
				}
			ImGui::EndTabBar();
			ImGui::Checkbox(UI::Row("Animate"), &m_Animate);
		}
		if (ImGui::CollapsingHeader("Camera", ImGuiTreeNodeFlags_DefaultOpen))
		{
			UI::EditVector("Target", m_Camera.Target);
			ImGui::SliderFloat(UI::Row("Distance"), &m_Camera.Distance, 1.0f, 400.0f, "%.1f",
			                   ImGuiSliderFlags_Logarithmic);
			ImGui::SliderFloat(UI::Row("Yaw"), &m_Camera.Yaw, -180.0f, 180.0f, "%.0f°");
			ImGui::SliderFloat(UI::Row("Pitch"), &m_Camera.Pitch, -89.0f, 89.0f, "%.0f°");
		}
		ImGui::End();
	}

private:
	struct Cube
	{
		const char* Name;
		Transform Placement;
		glm::vec3 Color;
	};

	void DrawCubes()
	{
		const auto& [spinning, orbiting, textured, still] = m_Cubes;
		const glm::mat4 hub = Translate(spinning.Placement.Translation);
		const std::array transforms = {spinning.Placement.GetTransform() * RotateY(0.6f * m_Time),
		                               hub * RotateY(-0.8f * m_Time) * orbiting.Placement.GetTransform(),
		                               textured.Placement.GetTransform(), still.Placement.GetTransform()};

		m_CubeShader->SetFloat3("u_Eye", m_Camera.GetCamera().GetPosition());
		m_Crate->Bind();
		std::array<glm::vec4, 4> shadows{};
		for (size_t i = 0; i < m_Cubes.size(); i++)
		{
			m_CubeShader->SetFloat3("u_Color", m_Cubes[i].Color);
			m_CubeShader->SetBool("u_Textured", &m_Cubes[i] == &textured);
			Renderer::Submit(m_CubeShader, m_Cube, transforms[i]);
			shadows[i] = glm::vec4(glm::vec3(transforms[i][3]), glm::length(glm::vec3(transforms[i][0])));
		}
		m_TileShader->SetFloat4Array("u_Casters", shadows.data(), shadows.size());
	}

	/// One Submit for each tile, each with its own transform and colour. The engine makes them one draw.
	void DrawGrid()
	{
		const glm::mat4 grid = m_Grid.GetTransform() * RotateX(glm::radians(-90.0f));
		const glm::mat4 scale = Scale(m_TileScale);
		const float middle = float(m_TilesPerSide - 1) / 2.0f;
		for (int y = 0; y < m_TilesPerSide; y++)
			for (int x = 0; x < m_TilesPerSide; x++)
			{
				const glm::vec2 place = glm::vec2(x, y) - middle;
				const float across = 0.5f + (place.y - place.x) / (2.0f * float(m_TilesPerSide));
				const float ripple = 0.88f + 0.12f * std::sin(glm::length(place) * 0.9f - m_Time * 2.0f);
				m_TileShader->SetFloat4("u_Color", glm::vec4(glm::mix(m_NearColor, m_FarColor, across) * ripple, 1.0f));
				Renderer::Submit(m_TileShader, m_Quad, grid * Translate(glm::vec3(place * m_Spacing, 0.0f)) * scale);
			}
	}

	Ref<Shader> m_BackdropShader = Shader::Create("assets/shaders/Backdrop.glsl");
	Ref<Shader> m_TileShader = Shader::Create("assets/shaders/Tile.glsl");
	Ref<Shader> m_CubeShader = Shader::Create("assets/shaders/ShadedCube.glsl");
	Ref<Texture2D> m_Crate = Texture2D::Create("assets/textures/Crate.png");
	Ref<VertexArray> m_Quad = Mesh::Quad().Upload(), m_Cube = Mesh::Cube().Upload();
	OrbitCameraController m_Camera{{5.2f, 10.2f, 16.6f}, {-2.1f, -0.3f, 1.2f}, PerspectiveCamera(36.0f)};

	Transform m_Grid;
	int m_TilesPerSide = 20;
	float m_TileScale = 0.46f, m_Spacing = 0.52f;
	glm::vec3 m_NearColor{0.16f, 0.72f, 0.9f}, m_FarColor{0.5f, 0.25f, 0.92f};
	std::array<Cube, 4> m_Cubes = {{
	    {"Spinning",
	     {{0.0f, 2.3f, 0.0f}, glm::radians(glm::vec3(20.0f, 0.0f, 15.0f)), glm::vec3(1.8f)},
	     {1.0f, 0.42f, 0.3f}},
	    {"Orbiting",
	     {{2.9f, 0.3f, 0.0f}, glm::radians(glm::vec3(30.0f, 0.0f, 30.0f)), glm::vec3(0.7f)},
	     {1.0f, 0.82f, 0.3f}},
	    {"Textured",
	     {{-2.9f, 0.76f, 2.7f}, glm::radians(glm::vec3(0.0f, -20.0f, 0.0f)), glm::vec3(1.5f)},
	     {1.0f, 1.0f, 1.0f}},
	    {"Plain",
	     {{3.2f, 0.51f, 3.1f}, glm::radians(glm::vec3(0.0f, 55.0f, 0.0f)), glm::vec3(1.0f)},
	     {0.92f, 0.95f, 1.0f}},
	}};
	float m_Time = 0.0f;
	bool m_Animate = true;
};

const bool ShowcaseAdded =
    Sandbox::AddScene<ShowcaseScene>("showcase", 0, "Drag to orbit, right-drag to pan, scroll to zoom.");

}
