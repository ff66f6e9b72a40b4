#pragma once

#include <Engine/Core/Image.h>

#include <glm/glm.hpp>

#include <array>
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
	uint32_t Shape = 0;
	uint8_t Shader = 0, Texture = 0;
};

/// What the loop does for each object, besides binding its texture and drawing it.
enum class Habit : uint8_t
{
	/// Sets its transform and its colour.
	Plain,
	/// The same with uniforms named model, view and projection, and no Submit.
	LearnOpenGL,
	/// Writes both to a uniform buffer.
	UniformBuffer,
	/// Also sets an array of BoneCount matrices.
	Bones,
	/// Also writes its own mesh's vertices again.
	RewritesOwnMesh,
	/// Also writes its vertices to one mesh that all objects share.
	RewritesSharedMesh,
	/// Also writes the pixels of its texture again.
	RewritesTexture,
	/// Makes a mesh, and drops it after the draw.
	MakesMesh,
	/// Every other object is drawn to a small framebuffer.
	Targets,
	/// Also changes the scissor.
	Scissors,
	/// Also changes which faces are culled.
	States,
	/// Draws two instances of it.
	Instances
};
constexpr int BoneCount = 50, TargetSide = 64;

struct Workload
{
	std::string Name;
	std::vector<Shape> Shapes;
	/// Expressions for a fragment's colour, from `color`, `v_Local` and `u_Texture`.
	std::vector<std::string> Shaders = {"color"};
	std::vector<Engine::Image> Textures;
	bool Mipmaps = false;
	Habit Loop = Habit::Plain;
	/// The floor makes a command for each object, and has the textures in an array.
	bool IsEveryday = false;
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
	/// Only Renderer2D or a Scene can draw it.
	bool OthersOnly = false;
};

const std::vector<WorkloadInfo>& ListWorkloads();
Workload MakeWorkload(const std::string& name, size_t count, uint32_t seed);

/// A tutorial's shader for one of a workload's expressions.
std::string MakeVertexShader(const std::string& expression, Habit habit = Habit::Plain);
std::string MakeFragmentShader(const std::string& expression, Habit habit = Habit::Plain);

/// The object's transform in a frame.
inline glm::mat4 Shifted(const Object& object, float shift)
{
	glm::mat4 transform = object.Transform;
	transform[3].x += shift;
	return transform;
}

/// The height of the scissor for an object, under Habit::Scissors.
inline int GetScissorHeight(size_t object)
{
	return Height - int(object % 2) * 100;
}

/// What Habit::Bones changes for an object.
inline void Pose(std::array<glm::mat4, BoneCount>& bones, const Object& object)
{
	bones.back()[3].x = object.Color.r;
}

}
