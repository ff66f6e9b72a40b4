// Tessellation, a geometry shader and a stencil outline, on a mesh of twenty triangles.
#include "Sandbox.h"

using namespace Engine;

namespace {

class PlanetScene : public Layer
{
public:
	PlanetScene() : Layer("Planet")
	{
		// An icosahedron's corners are those of three golden rectangles.
		const float g = 1.618034f;
		const std::vector<glm::vec3> corners = {{-1, g, 0}, {1, g, 0}, {-1, -g, 0}, {1, -g, 0},
		                                        {0, -1, g}, {0, 1, g}, {0, -1, -g}, {0, 1, -g},
		                                        {g, 0, -1}, {g, 0, 1}, {-g, 0, -1}, {-g, 0, 1}};
		const std::vector<uint16_t> faces = {0, 11, 5,  0, 5,  1, 0, 1, 7, 0, 7,  10, 0, 10, 11, 1, 5, 9, 5, 11,
		                                     4, 11, 10, 2, 10, 7, 6, 7, 1, 8, 3,  9,  4, 3,  4,  2, 3, 2, 6, 3,
		                                     6, 8,  3,  8, 9,  4, 9, 5, 2, 4, 11, 6,  2, 10, 8,  6, 7, 9, 8, 1};
		m_Mesh = VertexArray::Create(VertexBuffer::Create(corners, {{ShaderDataType::Float3, "a_Position"}}),
		                             IndexBuffer::Create(faces));
	}

	void OnUpdate(Timestep step) override
	{
		m_Time += step;
		m_Camera.OnUpdate(step);
		RenderCommand::SetState({.Depth = DepthTest::Off});
		RenderCommand::Draw(m_Backdrop, m_Quad);
		if (!IsSupported())
			return;

		m_Shader->SetFloat("u_Time", m_Time);
		m_Shader->SetFloat("u_Detail", m_Detail);
		m_Shader->SetFloat("u_Burst", m_Burst);
		RenderCommand::SetState({.Cull = CullMode::Back, .Wireframe = m_Wireframe});
		Renderer::BeginScene(m_Camera.GetCamera());
		// The planet marks its pixels with 1...
		RenderCommand::SetStencil({.Reference = 1, .OnPass = StencilAction::Replace});
		Draw(0.0f);
		// ...and a larger one is drawn wherever there is no mark: around it, and between its facets.
		RenderCommand::SetStencil({.Test = StencilTest::NotEqual, .Reference = 1});
		if (m_Outline > 0.0f && !m_Wireframe)
			Draw(m_Outline);
		RenderCommand::DisableStencil();
		Renderer::EndScene();
	}

	void OnEvent(Event& event) override { m_Camera.OnEvent(event); }

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		if (!IsSupported())
			UI::Hint("This GPU has no tessellation or no geometry shaders. Try the other backend.");
		ImGui::SliderFloat(UI::Row("Tessellation"), &m_Detail, 1.0f, 63.0f, "%.1f", ImGuiSliderFlags_AlwaysClamp);
		ImGui::SliderFloat(UI::Row("Burst"), &m_Burst, 0.0f, 1.0f, "%.2f");
		ImGui::SliderFloat(UI::Row("Outline"), &m_Outline, 0.0f, 0.1f, "%.3f");
		ImGui::Checkbox(UI::Row("Wireframe"), &m_Wireframe);
		UI::Hint("All five stages are in assets/shaders/Planet.glsl.");
		ImGui::End();
	}

private:
	static bool IsSupported()
	{
		return Renderer::Supports(GpuFeature::Tessellation) && Renderer::Supports(GpuFeature::GeometryShaders);
	}

	void Draw(float outline)
	{
		m_Shader->SetFloat("u_Outline", outline);
		Renderer::Submit(m_Shader, m_Mesh, RotateZ(0.3f) * RotateY(0.15f * m_Time));
	}

	Ref<Shader> m_Shader = Shader::Create("assets/shaders/Planet.glsl");
	Ref<Shader> m_Backdrop = Shader::Create("assets/shaders/Backdrop.glsl");
	Ref<VertexArray> m_Mesh, m_Quad = Mesh::Quad().Upload();
	OrbitCameraController m_Camera{{-0.4f, 0.4f, 2.7f}, {-0.4f, 0.0f, 0.0f}};
	float m_Detail = 17.0f, m_Burst = 0.5f, m_Outline = 0.02f, m_Time = 0.0f;
	bool m_Wireframe = false;
};

const bool PlanetAdded =
    Sandbox::AddScene<PlanetScene>("planet", 13, "Tessellation, a geometry shader and a stencil outline.");

}
