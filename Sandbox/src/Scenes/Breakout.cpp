// A whole game: the rules run in OnFixedUpdate, and OnUpdate only draws.
#include "Sandbox.h"

using namespace Engine;

namespace {

constexpr glm::vec2 Field(8.0f, 9.0f), PaddleSize(1.5f, 0.2f), BrickSize(0.9f, 0.34f);
constexpr float PaddleY = -3.9f, BallRadius = 0.12f, PaddleSpeed = 9.0f;
constexpr int BrickColumns = 8, BrickRows = 5;
constexpr glm::vec4 Ink(0.88f, 0.9f, 0.96f, 1.0f), Faint(0.55f, 0.6f, 0.74f, 1.0f), WinColor(0.2f, 1.0f, 0.6f, 1.0f),
    LossColor(1.0f, 0.2f, 0.4f, 1.0f);
constexpr auto RowColors = std::to_array<glm::vec4>({{0.3f, 0.7f, 1.0f, 1.0f},
                                                     {0.45f, 0.85f, 0.4f, 1.0f},
                                                     {1.0f, 0.82f, 0.3f, 1.0f},
                                                     {1.0f, 0.55f, 0.25f, 1.0f},
                                                     {0.95f, 0.35f, 0.45f, 1.0f}});

class BreakoutScene : public Layer
{
public:
	BreakoutScene() : Layer("Breakout") { SetUp(); }

	void OnFixedUpdate(Timestep step) override
	{
		const bool go = Input::WasKeyPressedThisFrame(Key::Space) ||
		                Input::WasMouseButtonPressedThisFrame(Mouse::ButtonLeft) ||
		                Input::WasGamepadButtonPressedThisFrame(GamepadButton::A);
		if (Input::WasKeyPressedThisFrame(Key::R) || Input::WasGamepadButtonPressedThisFrame(GamepadButton::Start) ||
		    (go && IsShowingBanner()))
		{
			SetUp();
			m_Phase = Phase::Serving;
		}
		else if (go && m_Phase == Phase::Serving)
		{
			m_Direction = glm::normalize(glm::vec2(m_PaddleX > 0.0f ? -0.4f : 0.4f, 1.0f));
			m_Phase = Phase::Playing;
		}

		MovePaddle(step);
		if (m_Phase == Phase::Serving)
			m_Ball = {m_PaddleX, PaddleY + PaddleSize.y / 2.0f + BallRadius};
		// In strides shorter than the ball, so that it cannot pass through anything.
		constexpr int strides = 4;
		const float speed = 5.5f + 0.07f * float(BrickColumns * BrickRows - int(m_Bricks.size()));
		for (int i = 0; i < strides && m_Phase == Phase::Playing; i++)
			MoveBall(speed * step / strides);

		for (Spark& spark : m_Sparks)
		{
			spark.Velocity.y -= 9.0f * step;
			spark.Position += spark.Velocity * step.GetSeconds();
			spark.Color.a -= 1.8f * step;
		}
		std::erase_if(m_Sparks, [](const Spark& spark) { return spark.Color.a <= 0.0f; });
	}

	void OnUpdate(Timestep) override
	{
		m_Camera.Fit(Field + 1.4f, Application::Get().GetWindow().GetAspectRatio());
		RenderCommand::SetClearColor({0.03f, 0.035f, 0.06f, 1.0f});
		RenderCommand::Clear();
		Renderer2D::BeginScene(m_Camera);
		Renderer2D::DrawQuad({0.0f, 0.0f}, Field, {0.08f, 0.09f, 0.16f, 1.0f});
		Renderer2D::DrawRect({0.0f, 0.0f}, Field, {0.22f, 0.26f, 0.42f, 1.0f});
		for (const Brick& brick : m_Bricks)
			Renderer2D::DrawQuad(brick.Position, BrickSize, RowColors[brick.Row]);
		for (const Spark& spark : m_Sparks)
			Renderer2D::DrawRotatedQuad(spark.Position, glm::vec2(0.1f), spark.Color.a * 400.0f, spark.Color);
		Renderer2D::DrawQuad({m_PaddleX, PaddleY}, PaddleSize, Ink);
		if (!IsShowingBanner())
			Renderer2D::DrawCircle(m_Ball, BallRadius, glm::vec4(1.0f));

		Renderer2D::DrawString(fmt::format("Score {}", m_Score), {-3.8f, 4.0f}, 0.34f, Ink);
		for (int i = 0; i < m_Lives; i++)
			Renderer2D::DrawQuad({3.6f - 0.42f * float(i), 4.12f}, glm::vec2(0.36f), m_Heart);
		if (m_Phase == Phase::Serving)
			Renderer2D::DrawString("Space, a click or A serves", {0.0f, -1.5f}, 0.3f, Faint, TextAlignment::Center);
		if (m_Phase == Phase::Title)
			DrawBanner("BREAKOUT", Ink, "Move with the arrows, the mouse or the stick\nSpace, a click or A starts");
		if (m_Phase == Phase::Won)
			DrawBanner("YOU WIN", WinColor, fmt::format("You scored {}\nSpace, a click or A plays again", m_Score));
		if (m_Phase == Phase::Lost)
			DrawBanner("GAME OVER", LossColor, fmt::format("You scored {}\nSpace, a click or A tries again", m_Score));
		Renderer2D::EndScene();
	}

private:
	enum class Phase : uint8_t
	{
		Title,
		Serving,
		Playing,
		Won,
		Lost
	};

	struct Brick
	{
		glm::vec2 Position;
		size_t Row;
	};

	struct Spark
	{
		glm::vec2 Position, Velocity;
		glm::vec4 Color;
	};

	bool IsShowingBanner() const { return m_Phase != Phase::Serving && m_Phase != Phase::Playing; }

	static void DrawBanner(const char* title, const glm::vec4& color, const std::string& help)
	{
		Renderer2D::DrawString(title, {0.0f, -0.4f}, 1.1f, color, TextAlignment::Center);
		Renderer2D::DrawString(help, {0.0f, -1.3f}, 0.3f, Faint, TextAlignment::Center);
	}

	void SetUp()
	{
		m_Bricks.clear();
		for (size_t row = 0; row < BrickRows; row++)
			for (int column = 0; column < BrickColumns; column++)
				m_Bricks.push_back({glm::vec2(float(column) - (BrickColumns - 1) / 2.0f, row) * (BrickSize + 0.07f) +
				                        glm::vec2(0.0f, 1.5f),
				                    row});
		m_Score = 0;
		m_Lives = 3;
	}

	void MovePaddle(float seconds)
	{
		const float pad = Input::GetGamepadAxis(GamepadAxis::LeftX) +
		                  float(Input::IsGamepadButtonPressed(GamepadButton::DPadRight)) -
		                  float(Input::IsGamepadButtonPressed(GamepadButton::DPadLeft));
		m_PaddleX += glm::clamp(Input::GetKeyAxis(Key::Left, Key::Right) + Input::GetKeyAxis(Key::A, Key::D) + pad,
		                        -1.0f, 1.0f) *
		             PaddleSpeed * seconds;
		if (Input::GetMouseDelta().x != 0.0f)
			m_PaddleX = m_Camera.ScreenToWorld(Input::GetMousePosition(), Application::Get().GetWindow().GetSize()).x;
		const float limit = (Field.x - PaddleSize.x) / 2.0f;
		m_PaddleX = glm::clamp(m_PaddleX, -limit, limit);
	}

	/// How far the ball reaches into a box along each axis. They touch if both are positive.
	glm::vec2 GetOverlap(glm::vec2 center, glm::vec2 size) const
	{
		return size / 2.0f + BallRadius - glm::abs(m_Ball - center);
	}
	bool Touches(glm::vec2 center, glm::vec2 size) const
	{
		return glm::all(glm::greaterThan(GetOverlap(center, size), glm::vec2(0.0f)));
	}

	void MoveBall(float distance)
	{
		m_Ball += m_Direction * distance;
		const glm::vec2 limit = Field / 2.0f - BallRadius;
		if (std::abs(m_Ball.x) > limit.x)
			m_Direction.x = std::copysign(m_Direction.x, -m_Ball.x);
		if (m_Ball.y > limit.y)
			m_Direction.y = -std::abs(m_Direction.y);
		// Where the ball meets the paddle aims it.
		if (m_Direction.y < 0.0f && Touches({m_PaddleX, PaddleY}, PaddleSize))
			m_Direction = glm::normalize(glm::vec2((m_Ball.x - m_PaddleX) * 1.8f, 1.0f));

		const auto hit = std::find_if(m_Bricks.begin(), m_Bricks.end(),
		                              [&](const Brick& brick) { return Touches(brick.Position, BrickSize); });
		if (hit != m_Bricks.end())
		{
			Break(*hit);
			m_Bricks.erase(hit);
		}
		if (m_Bricks.empty())
			m_Phase = Phase::Won;
		else if (m_Ball.y < -limit.y)
			m_Phase = --m_Lives > 0 ? Phase::Serving : Phase::Lost;
	}

	void Break(const Brick& brick)
	{
		const glm::vec2 overlap = GetOverlap(brick.Position, BrickSize);
		const int side = overlap.x < overlap.y ? 0 : 1;
		m_Direction[side] = std::copysign(m_Direction[side], m_Ball[side] - brick.Position[side]);
		m_Score += 10 * (int(brick.Row) + 1);
		for (int i = 0; i < 12; i++)
		{
			const glm::vec2 outwards(std::cos(float(i) * 2.4f), std::sin(float(i) * 2.4f));
			m_Sparks.push_back({brick.Position + outwards * BrickSize * 0.4f, outwards * (1.0f + 0.15f * float(i)),
			                    RowColors[brick.Row]});
		}
	}

	OrthographicCamera m_Camera{-1.0f, 1.0f, -1.0f, 1.0f};
	Ref<SubTexture2D> m_Heart =
	    SubTexture2D::CreateFromCoords(Texture2D::Create("assets/textures/Icons.png"), {0, 0}, {32, 32});
	Phase m_Phase = Phase::Title;
	std::vector<Brick> m_Bricks;
	std::vector<Spark> m_Sparks;
	glm::vec2 m_Ball{}, m_Direction{};
	float m_PaddleX = 0.0f;
	int m_Score = 0, m_Lives = 0;
};

const bool BreakoutAdded = Sandbox::AddScene<BreakoutScene>("breakout", 9, "A small, complete game. R starts again.");

}
