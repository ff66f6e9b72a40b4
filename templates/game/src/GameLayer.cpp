#include "GameLayer.h"

using namespace Engine;

void GameLayer::OnUpdate(Timestep step)
{
	// The view is 9 units high, and as wide as the window's shape makes it.
	const glm::vec2 edge = glm::vec2(Application::Get().GetWindow().GetAspectRatio(), 1.0f) * 4.5f;
	const glm::vec2 steering(Input::GetKeyAxis(Key::Left, Key::Right), Input::GetKeyAxis(Key::Down, Key::Up));
	m_Position = glm::clamp(m_Position + steering * m_Speed * step.GetSeconds(), -edge, edge);

	const OrthographicCamera camera(-edge.x, edge.x, -edge.y, edge.y);
	Renderer::BeginScene(camera);
	m_Stars->SetFloat("u_Time", float(Application::Get().GetTime()));
	Renderer::Submit(m_Stars, m_Quad, Scale({edge * 2.0f, 1.0f}));
	Renderer::EndScene();

	Renderer2D::BeginScene(camera);
	Renderer2D::DrawRotatedQuad(m_Position, {1.2f, 1.2f}, -15.0f * steering.x, m_Ship);
	Renderer2D::DrawString("The arrow keys fly", {0.0f, -4.0f}, 0.35f, glm::vec4(1.0f), TextAlignment::Center);
	Renderer2D::EndScene();
}

void GameLayer::OnImGuiRender()
{
	ImGui::SetNextWindowPos({12.0f, 12.0f}, ImGuiCond_FirstUseEver);
	ImGui::SetNextWindowSize({260.0f, 0.0f}, ImGuiCond_FirstUseEver);
	ImGui::Begin("Settings");
	ImGui::SliderFloat(UI::Row("Speed"), &m_Speed, 1.0f, 10.0f);
	ImGui::End();
}
