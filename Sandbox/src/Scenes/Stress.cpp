// What merging and culling are worth: a plain Submit loop over very many cubes, with a switch to turn both off.
#include "Sandbox.h"

using namespace Engine;

namespace {

class StressScene : public Layer
{
public:
	StressScene() : Layer("Stress") {}

	void OnAttach() override { Application::Get().SetShowStats(true); }

	void OnUpdate(Timestep step) override
	{
		if (m_Objects.size() != size_t(m_Count))
			Scatter();
		m_Camera.Yaw += 4.0f * step;
		m_Camera.OnUpdate(step);

		RenderCommand::SetClearColor({0.02f, 0.025f, 0.05f, 1.0f});
		RenderCommand::Clear();
		RenderCommand::SetCullMode(CullMode::Back);
		Renderer::BeginScene(m_Camera.GetCamera());
		for (const Object& object : m_Objects)
		{
			m_Shader->SetFloat4("u_Color", object.Color);
			Renderer::Submit(m_Shader, m_Cube, object.Placement);
		}
		Renderer::EndScene();
	}

	void OnEvent(Event& event) override { m_Camera.OnEvent(event); }

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		ImGui::SliderInt(UI::Row("Objects"), &m_Count, 1, 1'000'000, "%d",
		                 ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
		bool merging = Renderer::IsMerging();
		if (ImGui::Checkbox(UI::Row("Merge"), &merging))
			Renderer::SetMerging(merging);
		UI::Hint("Off, each Submit is a draw call and nothing is culled. The picture is the same: watch the times.");
		ImGui::End();
	}

private:
	struct Object
	{
		glm::mat4 Placement;
		glm::vec4 Color;
	};

	/// A sunflower's spiral, so that more objects only add to its rim.
	void Scatter()
	{
		const float goldenAngle = glm::radians(137.508f);
		m_Objects.clear();
		for (int i = 0; i < m_Count; i++)
		{
			const float angle = goldenAngle * float(i), radius = 0.9f * std::sqrt(float(i));
			const glm::vec3 place(radius * std::cos(angle), 3.0f * std::sin(radius * 0.15f), radius * std::sin(angle));
			const glm::vec3 color = 0.6f + 0.4f * glm::cos(radius * 0.04f + glm::vec3(3.6f, 1.6f, 0.0f));
			m_Objects.push_back(
			    {Transform{place, {angle, radius, 0.0f}, glm::vec3(0.8f)}.GetTransform(), glm::vec4(color, 1.0f)});
		}
	}

	Ref<Shader> m_Shader = Shader::Create("assets/shaders/Faceted.glsl");
	Ref<VertexArray> m_Cube = Mesh::Cube().Upload();
	OrbitCameraController m_Camera{
	    {0.0f, 36.0f, 60.0f}, glm::vec3(0.0f), PerspectiveCamera(45.0f, 1.0f, 0.5f, 3000.0f)};
	std::vector<Object> m_Objects;
	int m_Count = 20'000;
};

const bool StressAdded = Sandbox::AddScene<StressScene>("stress", 7, "What merging and culling are worth.");

}
