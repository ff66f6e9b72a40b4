#pragma once

#include <Engine.h>

#include <gtest/gtest.h>

using namespace Engine;

/// The names that the manual's fragments use without declaring them.
struct Context : Layer
{
	struct Health
	{
		int Points = 0;
		glm::vec4 Glow{1.0f};
	};
	struct Patrol : ScriptableEntity
	{
	};
	using MyLayer = Layer;

	PerspectiveCamera camera, m_Camera;
	Transform m_Player;
	Timestep step;
	glm::vec4 color;
	int x, y;
	std::vector<float> data;
	std::vector<uint32_t> indices;
	Ref<Shader> shader;
	Ref<Texture2D> texture, sheet;
	Ref<VertexArray> mesh, shipMesh;
	Scene scene;
	Entity fleet;
};
