// Transforms: one quad, drawn 400 times in 400 places.
#include "Sandbox.h"

using namespace Engine;

namespace {

class GridScene : public Layer
{
public:
	GridScene() : Layer("Grid")
	{
		const std::array corners = {-0.5f, -0.5f, 0.0f, 0.8f, 0.2f, 0.8f, // Position, then colour.
		                            0.5f,  -0.5f, 0.0f, 0.2f, 0.3f, 0.8f, //
		                            0.0f,  0.5f,  0.0f, 0.8f, 0.8f, 0.2f};
		m_Triangle = VertexArray::Create(VertexBuffer::Create(
		    corners, {{ShaderDataType::Float3, "a_Position"}, {ShaderDataType::Float3, "a_Color"}}));
	}

	void OnUpdate(Timestep step) override
	{
		const float r = Application::Get().GetWindow().GetAspectRatio();
		m_Camera.SetProjection(-0.9f * r, 0.9f * r, -0.9f, 0.9f);
		// Multiplying by the step makes speeds the same at any frame rate.
		m_Camera.MoveOnScreen(
		    glm::vec2(Input::GetKeyAxis(Key::Left, Key::Right), Input::GetKeyAxis(Key::Down, Key::Up)) * 5.0f *
		    step.GetSeconds());
		m_Camera.SetRotation(m_Camera.GetRotation() + Input::GetKeyAxis(Key::D, Key::A) * 180.0f * step);

		RenderCommand::SetClearColor({0.1f, 0.1f, 0.1f, 1.0f});
		RenderCommand::Clear();
		Renderer::BeginScene(m_Camera);
		m_FlatColor->SetFloat4("u_Color", {0.2f, 0.3f, 0.8f, 1.0f});
		for (int y = 0; y < 20; y++)
			for (int x = 0; x < 20; x++) // The rightmost factor acts first: shrink the quad, then move it.
				Renderer::Submit(m_FlatColor, m_Quad, Translate(glm::vec3(x, y, 0) * 0.11f) * Scale(0.1f));
		Renderer::Submit(m_VertexColor, m_Triangle);
		Renderer::EndScene();
	}

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		UI::Hint("The arrow keys move the camera. A and D turn it.");
		UI::Value("Camera",
		          fmt::format("{:.2f}, turned {:.0f}°", glm::vec2(m_Camera.GetPosition()), m_Camera.GetRotation()));
		ImGui::End();
	}

private:
	Ref<Shader> m_FlatColor = Shader::Create("assets/shaders/FlatColor.glsl");
	Ref<Shader> m_VertexColor = Shader::Create("assets/shaders/VertexColor.glsl");
	Ref<VertexArray> m_Quad = Mesh::Quad().Upload(), m_Triangle;
	OrthographicCamera m_Camera{-1.6f, 1.6f, -0.9f, 0.9f};
};

const bool GridAdded = Sandbox::AddScene<GridScene>("grid", 1, "Transforms: one quad in 400 places.");

}
