// Deriving the view matrix. The left half uses the engine's; on the right, ViewSpace.vert builds its own.
#include "Sandbox.h"

using namespace Engine;

namespace {

class ViewSpaceScene : public Layer
{
public:
	ViewSpaceScene() : Layer("ViewSpace") {}

	void OnUpdate(Timestep) override
	{
		const Window& window = Application::Get().GetWindow();
		const uint32_t half = std::max(window.GetWidth() / 2, 1u);
		m_Camera.SetAspectRatio(float(half) / float(window.GetHeight()));
		m_Camera.LookAt(m_Eye, m_Target);
		RenderCommand::SetClearColor({0.1f, 0.1f, 0.1f, 1.0f});
		RenderCommand::Clear();

		RenderCommand::SetViewport(0, 0, half, window.GetHeight());
		Renderer::BeginScene(m_Camera);
		Renderer::Submit(m_ByEngine, m_Cube, m_Model.GetTransform());
		Renderer::EndScene();

		RenderCommand::SetViewport(int(half), 0, half, window.GetHeight());
		m_ByHand->SetMat4("u_Projection", m_Camera.GetProjectionMatrix());
		m_ByHand->SetFloat3("u_Translate", m_Model.Translation);
		m_ByHand->SetFloat3("u_Rotation", m_Model.Rotation);
		m_ByHand->SetFloat3("u_Scale", m_Model.Scale);
		m_ByHand->SetFloat3("u_ViewPosition", m_Eye);
		m_ByHand->SetFloat3("u_ViewTarget", m_Target);
		m_ByHand->SetBool("u_TranslateFirst", m_TranslateFirst);
		RenderCommand::Draw(m_ByHand, m_Cube);
	}

	void OnImGuiRender() override
	{
		// Between the halves and along the bottom, so that neither cube is covered.
		ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x / 2.0f, 12.0f}, ImGuiCond_FirstUseEver, {0.5f, 0.0f});
		ImGui::SetNextWindowSize({340.0f, 0.0f});
		ImGui::Begin("Vectors", nullptr, ImGuiWindowFlags_NoResize);
		UI::EditTransform("", m_Model);
		UI::EditVector("Eye", m_Eye, 0.01f, {2.0f, 2.0f, 3.0f});
		UI::EditVector("Target", m_Target);
		ImGui::Checkbox("On the right: translate, scale, then rotate", &m_TranslateFirst);
		ImGui::End();

		ImGui::SetNextWindowPos({12.0f, ImGui::GetIO().DisplaySize.y - 12.0f}, ImGuiCond_Always, {0.0f, 1.0f});
		ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x - 24.0f, 0.0f});
		ImGui::Begin("Matrices", nullptr, ImGuiWindowFlags_NoDecoration);
		ImGui::Columns(4, nullptr, false);
		UI::Hint("The camera's basis: the rows of the view");
		UI::Value("Right", fmt::format("{:.2f}", m_Camera.GetRight()));
		UI::Value("Up", fmt::format("{:.2f}", m_Camera.GetUp()));
		UI::Value("Back", fmt::format("{:.2f}", -m_Camera.GetForward()));
		const glm::mat4 turnAndScale = Transform{{}, m_Model.Rotation, m_Model.Scale}.GetTransform();
		ImGui::NextColumn();
		UI::ShowMatrix(m_TranslateFirst ? "Model on the right = R · S · T" : "Model = T · R · S",
		               m_TranslateFirst ? turnAndScale * Translate(m_Model.Translation) : m_Model.GetTransform());
		ImGui::NextColumn();
		UI::ShowMatrix("View = transposed basis · T(-eye)", m_Camera.GetViewMatrix());
		ImGui::NextColumn();
		UI::ShowMatrix("Projection", m_Camera.GetProjectionMatrix());
		ImGui::End();
	}

private:
	Ref<Shader> m_ByEngine = Shader::Create("assets/shaders/PositionColor.vert", "assets/shaders/Color.frag");
	Ref<Shader> m_ByHand = Shader::Create("assets/shaders/ViewSpace.vert", "assets/shaders/Color.frag");
	Ref<VertexArray> m_Cube = Mesh::Cube().Upload();
	PerspectiveCamera m_Camera{60.0f, 1.0f, 0.1f, 100.0f};
	Transform m_Model{{0.5f, 0.0f, 0.0f}, glm::radians(glm::vec3(20.0f, 30.0f, 10.0f)), {1.0f, 1.5f, 1.0f}};
	glm::vec3 m_Eye{2.0f, 2.0f, 3.0f}, m_Target{0.0f};
	bool m_TranslateFirst = false;
};

const bool ViewSpaceAdded =
    Sandbox::AddScene<ViewSpaceScene>("viewspace", 6, "The view matrix: the engine's, and by hand.");

}
