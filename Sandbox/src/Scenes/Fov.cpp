// Choosing a field of view: the same two cubes from far with a narrow view, and from near with a wide one.
#include "Sandbox.h"

using namespace Engine;

namespace {

class FovScene : public Layer
{
public:
	explicit FovScene(bool distorted) : Layer("Fov"), m_Distorted(distorted)
	{
		struct Vertex
		{
			glm::vec3 Position, Color;
		};

		const glm::vec3 white(1, 1, 1), blue(0, 0, 1);
		const std::vector<Vertex> fan = {{{0, 0, 0}, white},  {{-30, -30, 0}, blue}, {{30, -30, 0}, blue},
		                                 {{30, 30, 0}, blue}, {{-30, 30, 0}, blue},  {{-30, -30, 0}, blue}};
		m_Face = VertexArray::Create(Topology::TriangleFan);
		m_Face->AddVertexBuffer(
		    VertexBuffer::Create(fan, {{ShaderDataType::Float3, "position"}, {ShaderDataType::Float3, "color"}}));
	}

	void OnUpdate(Timestep) override
	{
		m_Frames++;
		m_Yaw += glm::radians(0.9f) * Input::GetMouseDragDelta(Mouse::ButtonLeft).x;
		if (Input::WasMouseButtonClicked(Mouse::ButtonLeft))
			m_Distorted = !m_Distorted;

		RenderCommand::SetClearColor({0.0f, 0.0f, 0.0f, 1.0f});
		RenderCommand::Clear();
		RenderCommand::SetBlendMode(BlendMode::None); // The shader writes alpha 0 between its stripes.
		const PerspectiveCamera camera = MakeCamera(m_Distorted);
		Renderer::BeginScene(camera);
		MatrixStack stack(camera.GetViewProjectionMatrix());
		stack.RotateY(m_Yaw);
		for (const float side : {-1.0f, 1.0f})
		{
			const auto saved = stack.ScopedPush();
			DrawCube(stack.Translate({80.0f * side, 0.0f, 0.0f}).RotateY(glm::radians(30.0f * side)));
		}
		Renderer::EndScene();
	}

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		UI::Hint("Click to change the view. Drag to turn the cubes.");
		for (const bool distorted : {false, true})
		{
			const PerspectiveCamera camera = MakeCamera(distorted);
			if (ImGui::RadioButton(distorted ? "Distorted" : "Natural", m_Distorted == distorted))
				m_Distorted = distorted;
			ImGui::SameLine(120.0f);
			ImGui::Text("%.1f° high, %.1f° wide", camera.GetFieldOfView(), camera.GetHorizontalFieldOfView());
		}
		UI::Value("Frames", std::to_string(m_Frames));
		bool capped = Application::Get().GetSpecification().MaxFps == 60.0;
		if (ImGui::Checkbox("Cap at 60 fps", &capped))
			Application::Get().SetMaxFps(capped ? 60.0 : 0.0);
		ImGui::End();
	}

private:
	static PerspectiveCamera MakeCamera(bool distorted)
	{
		const float r = Application::Get().GetWindow().GetAspectRatio();
		const float top = distorted ? 0.7f : 1.0f;
		PerspectiveCamera camera;
		camera.SetFrustum(-top * r, top * r, -top, top, distorted ? 0.5f : 1.5f, 1000.0f);
		camera.LookAt({0.0f, 50.0f, distorted ? 100.0f : 200.0f}, glm::vec3(0.0f));
		return camera;
	}

	void DrawCube(MatrixStack& stack)
	{
		const float quarter = glm::radians(90.0f);
		for (const glm::mat4& turn : {RotateY(0.0f), RotateY(quarter), RotateY(2.0f * quarter), RotateY(-quarter),
		                              RotateX(quarter), RotateX(-quarter)})
		{
			const auto saved = stack.ScopedPush();
			m_Shader->SetMat4("mvp", stack.Multiply(turn).Translate({0.0f, 0.0f, 30.0f}).Top());
			Renderer::Submit(m_Shader, m_Face);
		}
	}

	Ref<Shader> m_Shader = Shader::Create("assets/shaders/Neon.glsl");
	Ref<VertexArray> m_Face;
	bool m_Distorted;
	float m_Yaw = 0.0f;
	uint64_t m_Frames = 0;
};

const bool FovAdded = Sandbox::AddScene<FovScene>("fov", 2, "Choosing a field of view.", false);
const bool FovDistortedAdded =
    Sandbox::AddScene<FovScene>("fov-distorted", 3, "The same, from too near with too wide a view.", true);

}
