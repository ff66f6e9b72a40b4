#include "Workloads.h"

#include <Engine/Core/Error.h>
#include <Engine/Math/Transform.h>
#include <Engine/Renderer/Mesh.h>

#include <glm/gtc/matrix_transform.hpp>

#include <random>

namespace Bench {

using namespace Engine;

const std::vector<WorkloadInfo>& ListWorkloads()
{
	static const std::vector<WorkloadInfo> workloads = {
	    {"grid", 400, {"floor", "sfml"}},
	    {"quads", 100'000, {"opengl-2d", "vulkan-2d", "floor", "sfml"}},
	    {"sprites", 50'000, {"opengl-2d", "vulkan-2d", "floor", "sfml"}},
	    {"cubes", 30'000, {"floor", "osg"}},
	    {"world", 100'000, {"floor", "osg"}},
	    {"mixed", 20'000, {"opengl-any", "vulkan-any"}},
	    {"shaded", 47'000, {"floor"}},
	    {"spheres", 1'500, {"floor"}},
	    {"million", 1'000'000, {"floor"}},
	    {"mipmapped", 50'000, {"opengl-2d", "vulkan-2d"}, true},
	    {"circles", 50'000, {"opengl-2d", "vulkan-2d"}, true},
	    {"lines", 50'000, {"opengl-2d", "vulkan-2d"}, true},
	    {"text", 2'500, {"opengl-2d", "vulkan-2d"}, true}};
	return workloads;
}

static Shape ToShape(const MeshData& mesh)
{
	Shape shape{{}, mesh.Indices};
	for (const MeshVertex& vertex : mesh.Vertices)
		shape.Positions.push_back(vertex.Position);
	return shape;
}

static Shape MakeCube()
{
	Shape cube{{}, {4, 5, 7, 7, 6, 4, 1, 0, 2, 2, 3, 1, 5, 1, 3, 3, 7, 5,
	                0, 4, 6, 6, 2, 0, 6, 7, 3, 3, 2, 6, 0, 1, 5, 5, 4, 0}};
	for (int corner = 0; corner < 8; corner++)
		cube.Positions.push_back(glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f);
	return cube;
}

/// Outside the disc it is transparent, or else dark.
static Image MakeDisc(int index, bool opaque)
{
	Image image{16, 16, {}};
	const Image::Pixel color(index & 1 ? 255 : 120, index & 2 ? 255 : 120, index & 4 ? 255 : 120, 255);
	for (int i = 0; i < 256; i++)
		image.Pixels.push_back(glm::length(glm::vec2(i % 16, i / 16) - 7.5f) < 7.0f ? color
		                       : opaque                                             ? Image::Pixel(60, 60, 60, 255)
		                                : Image::Pixel(glm::u8vec3(color), 0));
	return image;
}

Workload MakeWorkload(const std::string& name, size_t count, uint32_t seed)
{
	std::mt19937 generator(seed);
	const auto random = [&](glm::vec3 low, glm::vec3 high) {
		std::uniform_real_distribution<float> unit;
		return glm::mix(low, high, glm::vec3{unit(generator), unit(generator), unit(generator)});
	};
	Workload work{name};
	work.Objects.reserve(count);
	const auto scatter = [&](glm::vec3 low, glm::vec3 high, glm::vec3 turn, float scale) {
		for (size_t i = 0; i < count; i++)
			work.Objects.push_back({Transform{random(low, high), random({}, turn), glm::vec3(scale)}.GetTransform(),
			                        {random({}, glm::vec3(1.0f)), 1.0f}});
	};
	const auto fullTurn = glm::two_pi<float>();
	const bool isSprites = name == "sprites" || name == "mipmapped";

	if (name == "grid" || name == "quads" || name == "million" || isSprites || name == "circles" || name == "lines" ||
	    name == "text")
	{
		work.Shapes = {ToShape(Mesh::Quad())};
		work.Projection = glm::ortho(-1.6f, 1.6f, -0.9f, 0.9f, -1.0f, 1.0f);
		if (name != "grid")
			scatter({-1.55f, -0.85f, 0.0f}, {1.55f, 0.85f, 0.0f}, {0.0f, 0.0f, fullTurn},
			        name == "quads" || name == "million" ? 0.008f : 0.02f);
		for (size_t i = 0; name == "grid" && i < count; i++)
			work.Objects.push_back(
			    {Translate(glm::vec3(i % 20, i / 20, 0) * 0.11f) * Scale(0.1f), {0.2f, 0.3f, 0.8f, 1.0f}});
	}
	else
	{
		work.Shapes = {name == "spheres" ? ToShape(Mesh::Sphere(25, 21)) : MakeCube()};
		work.CullBackFaces = true;
		work.MostlyOutOfView = name == "world";
		work.Projection = glm::perspective(glm::radians(60.0f), float(Width) / Height, 0.1f, 500.0f);
		work.View = Translate(name == "world" ? glm::vec3(0.0f, -10.0f, 0.0f) : glm::vec3(0.0f, 0.0f, -120.0f));
		if (name == "world")
			scatter({-600.0f, 0.0f, -600.0f}, {600.0f, 20.0f, 600.0f}, glm::vec3(fullTurn), 1.0f);
		else
			scatter({-90.0f, -50.0f, -25.0f}, {90.0f, 50.0f, 25.0f}, glm::vec3(fullTurn),
			        name == "spheres" ? 4.0f : 1.0f);
	}

	const std::string texel = "texture(u_Texture, v_Local.xy + 0.5)";
	if (name == "shaded")
		work.Shaders = {"vec4(color.rgb * (0.7 + 0.5 * v_Local.y), 1.0)"};
	if (isSprites)
		work.Shaders = {"color * " + texel};
	if (name == "mixed")
	{
		work.Shaders = {"color * " + texel, "color.bgra * " + texel, "mix(color, " + texel + ", 0.5)",
		                "max(color * 0.5, " + texel + ")"};
		for (uint32_t sides = 3; sides < 10; sides++)
			work.Shapes.push_back(ToShape(Mesh::Sphere(sides, 2)));
	}
	if (isSprites || name == "mixed")
	{
		for (int i = 0; i < 8; i++)
			work.Textures.push_back(MakeDisc(i, name == "mixed"));
		for (size_t i = 0; i < count; i++)
			work.Looks.push_back({uint8_t(generator() % work.Shapes.size()), uint8_t(generator() % work.Shaders.size()),
			                      uint8_t((name == "mixed" ? generator() : i) % 8)});
	}
	return work;
}

static bool UsesLocal(const std::string& expression)
{
	return expression.find("v_Local") != std::string::npos;
}

std::string MakeVertexShader(const std::string& expression)
{
	return fmt::format("#version 330 core\nlayout(location = 0) in vec3 a_Position; uniform mat4 u_ViewProjection; "
	                   "uniform mat4 u_Transform; out vec3 v_Local;\n"
	                   "void main() {{ {} gl_Position = u_ViewProjection * u_Transform * vec4(a_Position, 1.0); }}",
	                   UsesLocal(expression) ? "v_Local = a_Position;" : "");
}

std::string MakeFragmentShader(const std::string& expression)
{
	return fmt::format("#version 330 core\nin vec3 v_Local; uniform vec4 u_Color; uniform sampler2D u_Texture; out "
	                   "vec4 o_Color;\nvoid main() {{ vec4 color = u_Color; o_Color = {}; }}",
	                   expression);
}

}
