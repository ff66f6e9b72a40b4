#pragma once

#include <Engine/Core/Image.h>

#include <glm/glm.hpp>

#include <string>
#include <vector>

namespace Bench {

constexpr int Width = 1280, Height = 720;
constexpr float Background = 0.1f;

struct Shape
{
	std::vector<glm::vec3> Positions;
	std::vector<uint32_t> Indices;
};

struct Object
{
	glm::mat4 Transform;
	glm::vec4 Color;
};

/// Which of a workload's shapes, fragment shaders and textures an object has.
struct Look
{
	uint8_t Shape = 0, Shader = 0, Texture = 0;
};

struct Workload
{
	std::string Name;
	std::vector<Shape> Shapes;
	/// Expressions for a fragment's colour, from `color`, `v_Local` and `u_Texture`.
	std::vector<std::string> Shaders = {"color"};
	std::vector<Engine::Image> Textures;
	std::vector<Object> Objects;
	/// Empty if all objects look alike.
	std::vector<Look> Looks;
	glm::mat4 Projection{1.0f}, View{1.0f};
	bool CullBackFaces = false;
	/// Whether enough is out of view for the floor to test it.
	bool MostlyOutOfView = false;
};

struct WorkloadInfo
{
	const char* Name;
	size_t Count;
	/// Who runs it besides the engine and the naive yardstick.
	std::vector<std::string> Others;
	/// Only Renderer2D can draw it.
	bool OthersOnly = false;
};

const std::vector<WorkloadInfo>& ListWorkloads();
Workload MakeWorkload(const std::string& name, size_t count, uint32_t seed);

/// A tutorial's shader for one of a workload's expressions.
std::string MakeVertexShader(const std::string& expression);
std::string MakeFragmentShader(const std::string& expression);

/// The object's transform in a frame.
inline glm::mat4 Shifted(const Object& object, float shift)
{
	glm::mat4 transform = object.Transform;
	transform[3].x += shift;
	return transform;
}

}
