#pragma once

#include <Engine.h>

/// A ship that the arrow keys fly over a field of stars.
class GameLayer : public Engine::Layer
{
public:
	GameLayer() : Layer("Game") {}

	void OnUpdate(Engine::Timestep step) override;
	void OnImGuiRender() override;

	glm::vec2 GetPosition() const { return m_Position; }

private:
	Engine::Ref<Engine::Shader> m_Stars = Engine::Shader::Create("assets/shaders/Stars.glsl");
	Engine::Ref<Engine::Texture2D> m_Ship = Engine::Texture2D::Create("assets/textures/Ship.png");
	Engine::Ref<Engine::VertexArray> m_Quad = Engine::Mesh::Quad().Upload();
	glm::vec2 m_Position{0.0f};
	/// Units a second.
	float m_Speed = 4.0f;
};
