// Everything that Renderer2D draws.
#include "Sandbox.h"

#include <random>

using namespace Engine;

namespace {

class Tour2DScene : public Layer
{
public:
	Tour2DScene() : Layer("2D")
	{
		m_Camera.SetZoomLevel(std::max(4.5f, 8.0f / Application::Get().GetWindow().GetAspectRatio()));
		const Ref<Texture2D> sheet = Texture2D::Create("assets/textures/Icons.png");
		for (size_t i = 0; i < m_Icons.size(); i++)
			m_Icons[i] = SubTexture2D::CreateFromCoords(sheet, {i, 0}, {32, 32});
	}

	/// The particles move in fixed steps, so they do the same at any frame rate.
	void OnFixedUpdate(Timestep step) override
	{
		const auto spread = [&] { return float(m_Random() % 2001) / 1000.0f - 1.0f; };
		for (int i = 0; i < m_Rate; i++)
			m_Particles.push_back({m_Fountain, {spread() * 1.1f, 4.2f + spread() * 0.9f}, spread() * 400.0f});
		for (Particle& particle : m_Particles)
		{
			particle.Velocity.y -= 5.0f * step;
			particle.Position += particle.Velocity * step.GetSeconds();
			particle.Age += step / 1.8f;
		}
		std::erase_if(m_Particles, [](const Particle& particle) { return particle.Age >= 1.0f; });
	}

	void OnUpdate(Timestep step) override
	{
		m_Time += step;
		m_Camera.OnUpdate(step);
		if (Input::IsMouseButtonPressed(Mouse::ButtonLeft))
			m_Fountain =
			    m_Camera.GetCamera().ScreenToWorld(Input::GetMousePosition(), Application::Get().GetWindow().GetSize());

		RenderCommand::SetClearColor({0.06f, 0.07f, 0.12f, 1.0f});
		RenderCommand::Clear();
		Renderer2D::BeginScene(m_Camera.GetCamera());
		Renderer2D::DrawString("Renderer2D", {-3.0f, 3.3f}, 0.9f);
		DrawQuads(2.0f);
		DrawShapes(0.1f);
		DrawText(-1.6f);
		for (const Particle& particle : m_Particles)
		{
			const glm::vec4 color = glm::mix(Gold, glm::vec4(glm::vec3(Coral), 0.0f), particle.Age);
			Renderer2D::DrawRotatedQuad(particle.Position, glm::vec2(0.16f - 0.1f * particle.Age),
			                            particle.Spin * particle.Age, color);
		}
		Renderer2D::EndScene();
	}

	void OnEvent(Event& event) override { m_Camera.OnEvent(event); }

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		UI::Hint("Click to move the fountain. Right-drag to pan, and scroll in to see that the text stays sharp.");
		ImGui::SliderInt(UI::Row("Particles"), &m_Rate, 0, 1000, "%d a step",
		                 ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
		ImGui::End();
	}

private:
	struct Particle
	{
		glm::vec2 Position, Velocity;
		float Spin, Age = 0.0f;
	};

	static constexpr glm::vec4 Coral{1.0f, 0.36f, 0.42f, 1.0f}, Gold{1.0f, 0.82f, 0.3f, 1.0f},
	    Sky{0.3f, 0.75f, 1.0f, 1.0f}, Dim{0.6f, 0.65f, 0.78f, 1.0f};

	/// Writes a caption under a place in a row, and returns the place.
	static glm::vec2 Label(int column, float y, const char* caption)
	{
		const glm::vec2 place(-2.4f + 1.8f * float(column), y);
		Renderer2D::DrawString(caption, place - glm::vec2(0.0f, 0.95f), 0.22f, Dim, TextAlignment::Center);
		return place;
	}

	void DrawQuads(float y) const
	{
		const glm::vec2 size(1.1f);
		Renderer2D::DrawQuad(Label(0, y, "Coloured"), size, Coral);
		Renderer2D::DrawRotatedQuad(Label(1, y, "Rotated"), size * 0.8f, m_Time * 40.0f, Gold);
		Renderer2D::DrawQuad(Label(2, y, "Textured"), size, m_Crate);
		Renderer2D::DrawQuad(Label(3, y, "Tiled, tinted"), size, m_Crate, 2.0f, {0.6f, 0.9f, 1.0f, 1.0f});
		const glm::vec2 sheet = Label(4, y, "Sprite sheet");
		for (size_t i = 0; i < m_Icons.size(); i++)
			Renderer2D::DrawQuad(sheet + (glm::vec2(i % 2, i / 2) - 0.5f) * 0.6f, glm::vec2(0.5f), m_Icons[i]);
		glm::mat4 slanted = Translate({Label(5, y, "By matrix"), 0.0f});
		slanted[1].x = 0.4f * std::sin(m_Time);
		Renderer2D::DrawQuad(slanted, m_Crate);
	}

	void DrawShapes(float y) const
	{
		Renderer2D::DrawCircle(Label(0, y, "Circle"), 0.55f, Sky);
		Renderer2D::DrawCircle(Label(1, y, "Ring"), 0.55f, Coral, 0.25f + 0.15f * std::sin(m_Time * 2.0f));
		Renderer2D::DrawCircle(Label(2, y, "Faded"), 0.65f, Gold, 1.0f, 0.8f);
		const glm::vec2 fan = Label(3, y, "Lines");
		for (int i = 0; i < 5; i++)
		{
			Renderer2D::SetLineWidth(1.0f + 2.0f * float(i));
			Renderer2D::DrawLine(fan + glm::vec2(-0.5f + 0.2f * float(i), -0.5f),
			                     fan + glm::vec2(-0.3f + 0.2f * float(i), 0.5f), Sky);
		}
		Renderer2D::SetLineWidth(2.0f);
		Renderer2D::DrawRect(Label(4, y, "Rectangle"), {1.1f, 0.9f}, Gold);
	}

	static void DrawText(float y)
	{
		const char* const text = "AVATAR is kerned,\nand text is UTF-8:\nGrüße, Ωμέγα, Привет";
		const Bounds box = Font::GetDefault()->Measure(text, {TextAlignment::Center});
		const glm::mat4 place = Translate({0.0f, y - 0.6f, 0.0f}) * Scale(0.42f);
		Renderer2D::DrawRect(place * Translate(box.GetCenter()) * Scale(box.GetHalfSize() * 2.0f + 1.0f), Dim);
		Renderer2D::DrawString(text, Font::GetDefault(), place, {{TextAlignment::Center}, glm::vec4(1.0f)});
	}

	OrthographicCameraController m_Camera{Application::Get().GetWindow().GetAspectRatio()};
	Ref<Texture2D> m_Crate = Texture2D::Create("assets/textures/Crate.png");
	std::array<Ref<SubTexture2D>, 4> m_Icons;
	std::vector<Particle> m_Particles;
	std::minstd_rand m_Random;
	glm::vec2 m_Fountain{5.8f, -4.2f};
	int m_Rate = 6;
	float m_Time = 0.0f;
};

const bool Tour2DAdded = Sandbox::AddScene<Tour2DScene>("2d", 8, "Quads, circles, lines, text and particles.");

}
