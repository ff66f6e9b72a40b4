// A free camera among tumbling cubes.
#include "Sandbox.h"

using namespace Engine;

namespace {

class FlyScene : public Layer
{
public:
	FlyScene() : Layer("Fly")
	{
		MeshData cube = Mesh::Cube();
		for (MeshVertex& vertex : cube.Vertices)
			vertex.TexCoord *= 2.0f; // Past 1, the texture repeats.
		m_Cube = cube.Upload();
	}

	void OnUpdate(Timestep step) override
	{
		m_Time += step;
		if (Input::WasKeyPressedThisFrame(Key::R))
			m_Controller = MakeController();
		m_Controller.OnUpdate(step);

		RenderCommand::SetClearColor({0.0f, 0.0f, 0.0f, 1.0f});
		RenderCommand::Clear();
		Renderer::BeginScene(m_Controller.GetCamera());
		m_Texture->Bind();
		const auto positions = std::to_array<glm::vec3>({{0, 0, -0.5},
		                                                 {0.5, 0, -2.5},
		                                                 {2, 0, -2.5},
		                                                 {2, -2, -2.5},
		                                                 {2, -2, -0.5},
		                                                 {0, -2, -2.5},
		                                                 {2, 0, -0.5},
		                                                 {3.5, 0, -0.5}});
		for (size_t n = 0; n < positions.size(); n++)
		{
			const auto a = float(0.8 * double(n) + (0.1 + 0.025 * double(n)) * m_Time);
			Renderer::Submit(m_Shader, m_Cube,
			                 Translate(positions[n]) * RotateX(a) * RotateY(0.3f * a) * RotateZ(0.05f * a));
		}
		Renderer::EndScene();
	}

	void OnEvent(Event& event) override { m_Controller.OnEvent(event); }

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		UI::Value("W, S", "Forwards, back");
		UI::Value("A, D", "Left, right");
		UI::Value("Q, E", "Down, up");
		UI::Value("Drag", "Look around");
		UI::Value("Wheel", fmt::format("Field of view, now {:.0f}°", m_Controller.GetCamera().GetFieldOfView()));
		UI::Value("R", "Reset");
		ImGui::Separator();
		UI::Value("Eye", fmt::format("{:.2f}", m_Controller.GetCamera().GetPosition()));
		ImGui::End();
	}

private:
	static FlyCameraController MakeController()
	{
		PerspectiveCamera camera(60.0f, 1.0f, 0.2f, 21.0f);
		camera.SetPosition({0.0f, 0.0f, 2.08f});
		FlyCameraController controller(camera);
		controller.Speed = 1.5f;
		return controller;
	}

	Ref<Shader> m_Shader = Shader::Create("assets/shaders/Textured.glsl");
	Ref<Texture2D> m_Texture = Texture2D::Create("assets/textures/Crate.png");
	Ref<VertexArray> m_Cube;
	FlyCameraController m_Controller = MakeController();
	double m_Time = 0.0;
};

const bool FlyAdded = Sandbox::AddScene<FlyScene>("fly", 5, "A free camera.");

}
