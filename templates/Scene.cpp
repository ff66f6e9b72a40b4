#include "Sandbox.h"

using namespace Engine;

namespace {

class TemplateScene : public Layer
{
public:
	TemplateScene() : Layer("Template") {}

	void OnUpdate(Timestep step) override
	{
		m_Camera.OnUpdate(step);
		m_Cube.Rotation.y += m_Speed * step;

		RenderCommand::SetClearColor({0.08f, 0.09f, 0.12f, 1.0f});
		RenderCommand::Clear();
		Renderer::BeginScene(m_Camera.GetCamera());
		m_Shader->SetTexture("u_Texture", m_Texture);
		Renderer::Submit(m_Shader, m_Mesh, m_Cube.GetTransform());
		Renderer::EndScene();
	}

	void OnEvent(Event& event) override { m_Camera.OnEvent(event); }

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		ImGui::SliderFloat(UI::Row("Speed"), &m_Speed, 0.0f, 5.0f);
		UI::EditTransform("Cube", m_Cube);
		ImGui::End();
	}

private:
	Ref<Shader> m_Shader = Shader::Create("assets/shaders/Textured.glsl");
	Ref<Texture2D> m_Texture = Texture2D::Create("assets/textures/Crate.png");
	Ref<VertexArray> m_Mesh = Mesh::Cube().Upload();
	OrbitCameraController m_Camera{{0.0f, 1.5f, 3.0f}};
	Transform m_Cube;
	float m_Speed = 1.0f;
};

const bool TemplateAdded = Sandbox::AddScene<TemplateScene>("template", 100, "Drag to look around.");

}
