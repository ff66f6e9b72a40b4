// A million stars that never leave the GPU: one shader moves them in a storage buffer, and another draws them from it.
#include "Sandbox.h"

using namespace Engine;

namespace {

class ParticlesScene : public Layer
{
public:
	ParticlesScene() : Layer("Particles") {}

	void OnUpdate(Timestep step) override
	{
		m_Camera.OnUpdate(step);
		const float seconds = std::min(float(step), 0.05f); // Longer steps would throw stars out of their orbits.
		m_Time += seconds;

		const auto count = uint32_t(m_Count), groupSize = m_Move->GetGroupSize().x;
		m_Move->SetFloat("u_Time", m_Time);
		m_Move->SetFloat("u_Step", seconds);
		m_Move->SetFloat4("u_Magnet", {FindMouseOnDisc(), Input::IsKeyPressed(Key::Space) ? 4.0f : 0.0f});
		RenderCommand::Dispatch(m_Move, (count + groupSize - 1) / groupSize);

		// The draw sees what the dispatch wrote. There is no barrier to write.
		RenderCommand::SetClearColor({0.01f, 0.012f, 0.03f, 1.0f});
		RenderCommand::Clear();
		RenderCommand::SetState({.Blend = BlendMode::Additive, .Depth = DepthTest::Off});
		m_Draw->SetFloat("u_Brightness", 90.0f / std::sqrt(float(count)));
		Renderer::BeginScene(m_Camera.GetCamera());
		Renderer::Submit(m_Draw, m_Points, glm::mat4(1.0f), {.Count = count});
		Renderer::EndScene();
	}

	void OnEvent(Event& event) override { m_Camera.OnEvent(event); }

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		ImGui::SliderInt(UI::Row("Stars"), &m_Count, 1000, MostStars, "%d",
		                 ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
		UI::Hint("Hold Space to pull them to the mouse. Edit assets/shaders/MoveParticles.glsl to change their laws.");
		ImGui::End();
	}

private:
	glm::vec3 FindMouseOnDisc() const
	{
		const Window& window = Application::Get().GetWindow();
		const Ray ray =
		    m_Camera.GetCamera().ScreenPointToRay(Input::GetMousePosition(), {window.GetWidth(), window.GetHeight()});
		const float distance = -ray.Origin.y / ray.Direction.y;
		return ray.Origin + ray.Direction * (distance > 0.0f ? std::min(distance, 30.0f) : 30.0f);
	}

	static constexpr int MostStars = 1'000'000;
	static constexpr size_t StarBytes = 32;

	/// Zeros: a star with no lifetime is born at its first step.
	Ref<StorageBuffer> m_Stars = StorageBuffer::Create(MostStars * StarBytes, 0);
	Ref<Shader> m_Move = Shader::Create("assets/shaders/MoveParticles.glsl");
	Ref<Shader> m_Draw = Shader::Create("assets/shaders/DrawParticles.glsl");
	Ref<VertexArray> m_Points = VertexArray::Create(Topology::Points);
	OrbitCameraController m_Camera{{-1.0f, 4.6f, 6.0f}, {-1.0f, -0.4f, 0.0f}};
	int m_Count = MostStars;
	float m_Time = 0.0f;
};

const bool ParticlesAdded =
    Sandbox::AddScene<ParticlesScene>("particles", 12, "A million stars, moved by a compute shader.");

}
