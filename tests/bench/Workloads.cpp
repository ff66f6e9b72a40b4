#include "Workloads.h"

#include <Engine/Core/Error.h>
#include <Engine/Math/Transform.h>
#include <Engine/Renderer/Geometry/Mesh.h>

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
	    {"text", 2'500, {"opengl-2d", "vulkan-2d"}, true},
	    // Everyday work, and the same in other sizes and styles.
	    {"one-kind", 20'000, {"floor"}},
	    {"five-meshes", 20'000, {"floor"}},
	    {"many-textures", 20'000, {"floor"}},
	    {"own-meshes", 20'000, {"floor"}},
	    {"assorted", 200, {"floor"}},
	    {"assorted", 20'000, {"opengl-any", "vulkan-any", "floor"}},
	    {"assorted", 200'000, {"floor"}},
	    {"large-meshes", 2'000, {"floor"}},
	    {"learnopengl", 20'000, {"floor"}},
	    {"changing-meshes", 20'000, {}},
	    {"changing-large-meshes", 500, {}},
	    {"one-changing-mesh", 20'000, {}},
	    // Loops in which much cannot merge.
	    {"texture-sizes", 20'000, {}},
	    {"piled-shaders", 20'000, {}},
	    {"uniform-buffer", 20'000, {}},
	    {"bones", 2'000, {}},
	    {"changing-texture", 500, {}},
	    {"new-meshes", 2'000, {}},
	    {"targets", 500, {}},
	    {"scissors", 20'000, {}},
	    {"states", 20'000, {}},
	    {"instances", 20'000, {}},
	    {"still-scene", 20'000, {"opengl-scene", "vulkan-scene"}, true},
	    {"lit-scene", 20'000, {"opengl-scene", "vulkan-scene"}, true},
	    {"sprite-scene", 20'000, {"opengl-scene", "vulkan-scene"}, true},
	    {"lamps", 1, {"opengl-scene", "vulkan-scene"}, true},
	    {"lamps", 32, {"opengl-scene", "vulkan-scene"}, true},
	    {"health-bars", 5'000, {"opengl-2d", "vulkan-2d"}, true},
	    {"bunnies", 20'000, {"opengl-2d", "vulkan-2d"}, true}};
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
static Image MakeDisc(int index, bool opaque, uint32_t side = 16)
{
	Image image{side, side, {}};
	const Image::Pixel color(index & 1 ? 255 : 120, index & 2 ? 255 : 120, (index & 4 ? 255 : 120) - index / 8 * 20,
	                         255);
	const float middle = float(side - 1) / 2.0f;
	for (uint32_t i = 0; i < side * side; i++)
		image.Pixels.push_back(glm::length(glm::vec2(i % side, i / side) - middle) < middle - 0.5f ? color
		                       : opaque ? Image::Pixel(60, 60, 60, 255)
		                                : Image::Pixel(glm::u8vec3(color), 0));
	return image;
}

constexpr std::string_view Texel = "texture(u_Texture, v_Local.xy + 0.5)";

static std::vector<std::string> MakeFourShaders()
{
	return {fmt::format("color * {}", Texel), fmt::format("color.bgra * {}", Texel),
	        fmt::format("mix(color, {}, 0.5)", Texel), fmt::format("max(color * 0.5, {})", Texel)};
}

/// Gives each object a mesh and a default texture, if this is everyday work.
static void MakeEveryday(Workload& work, std::mt19937& generator)
{
	struct Recipe
	{
		std::string_view Name;
		/// 0 for one for each object.
		size_t Meshes;
		int Textures;
		Habit Loop = Habit::Plain;
	};
	constexpr auto recipes = std::to_array<Recipe>({{"one-kind", 1, 1},
	                                                {"five-meshes", 5, 1},
	                                                {"many-textures", 1, 40},
	                                                {"own-meshes", 0, 1},
	                                                {"assorted", 5, 40},
	                                                {"large-meshes", 5, 40},
	                                                {"learnopengl", 5, 40, Habit::LearnOpenGL},
	                                                {"changing-meshes", 0, 1, Habit::RewritesOwnMesh},
	                                                {"changing-large-meshes", 0, 1, Habit::RewritesOwnMesh},
	                                                {"one-changing-mesh", 5, 1, Habit::RewritesSharedMesh},
	                                                {"texture-sizes", 5, 40},
	                                                {"piled-shaders", 5, 40},
	                                                {"uniform-buffer", 5, 1, Habit::UniformBuffer},
	                                                {"bones", 5, 1, Habit::Bones},
	                                                {"changing-texture", 5, 1, Habit::RewritesTexture},
	                                                {"new-meshes", 5, 1, Habit::MakesMesh},
	                                                {"targets", 5, 1, Habit::Targets},
	                                                {"scissors", 5, 1, Habit::Scissors},
	                                                {"states", 5, 1, Habit::States},
	                                                {"instances", 5, 1, Habit::Instances}});
	const auto* recipe =
	    std::find_if(recipes.begin(), recipes.end(), [&](const Recipe& one) { return one.Name == work.Name; });
	if (recipe == recipes.end())
		return;
	work.IsEveryday = work.Mipmaps = true;
	work.CullBackFaces = false;
	work.Loop = recipe->Loop;
	work.Shaders = MakeFourShaders();
	work.Shaders.resize(work.Name == "piled-shaders" ? 4 : 1);
	work.Shapes.clear();
	for (size_t i = 0; i < (recipe->Meshes > 0 ? recipe->Meshes : work.Objects.size()); i++)
	{
		const bool large = work.Name.ends_with("large-meshes");
		for (glm::vec3& position :
		     work.Shapes.emplace_back(large ? ToShape(Mesh::Sphere(20 + i % 5 * 4, 16)) : MakeCube()).Positions)
			position *= 1.0f - 0.1f * float(i % 5);
	}
	for (int i = 0; i < recipe->Textures; i++)
		work.Textures.push_back(MakeDisc(i, true, work.Name == "texture-sizes" ? 20 + uint32_t(i) : 32));
	for (size_t i = 0; i < work.Objects.size(); i++)
	{
		work.Looks.push_back({uint32_t(recipe->Meshes > 0 ? generator() % recipe->Meshes : i),
		                      uint8_t(generator() % work.Shaders.size()), uint8_t(generator() % work.Textures.size())});
		if (work.Name == "piled-shaders")
			work.Objects[i].Transform[3] *= glm::vec4(0.005f, 0.005f, 1.0f, 1.0f);
	}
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
	const bool isSprites = name == "sprites" || name == "mipmapped" || name == "bunnies";

	if (name == "grid" || name == "quads" || name == "million" || isSprites || name == "circles" || name == "lines" ||
	    name == "text" || name == "health-bars")
	{
		work.Shapes = {ToShape(Mesh::Quad())};
		work.Projection = glm::ortho(-1.6f, 1.6f, -0.9f, 0.9f, -1.0f, 1.0f);
		if (name != "grid")
			scatter({-1.55f, -0.85f, 0.0f}, {1.55f, 0.85f, 0.0f}, {0.0f, 0.0f, fullTurn},
			        name == "quads" || name == "million" ? 0.008f
			        : name == "bunnies"                  ? 0.015f
			                                             : 0.02f);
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

	MakeEveryday(work, generator);
	work.Mipmaps |= name == "mipmapped" || name == "bunnies" || name == "health-bars" || name == "sprite-scene";
	if (name == "health-bars" || name == "sprite-scene")
		work.Textures = {MakeDisc(1, false, 32)};
	if (name == "shaded")
		work.Shaders = {"vec4(color.rgb * (0.7 + 0.5 * v_Local.y), 1.0)"};
	if (isSprites)
		work.Shaders = {MakeFourShaders()[0]};
	if (name == "mixed")
	{
		work.Shaders = MakeFourShaders();
		for (uint32_t sides = 3; sides < 10; sides++)
			work.Shapes.push_back(ToShape(Mesh::Sphere(sides, 2)));
	}
	if (isSprites || name == "mixed")
	{
		for (int i = 0; i < 8; i++)
			work.Textures.push_back(MakeDisc(i, name == "mixed", name == "bunnies" ? 32 : 16));
		for (size_t i = 0; i < count; i++)
			work.Looks.push_back({uint32_t(generator() % work.Shapes.size()),
			                      uint8_t(generator() % work.Shaders.size()),
			                      uint8_t((name == "mixed" ? generator() : i) % 8)});
	}
	return work;
}

static bool UsesLocal(const std::string& expression)
{
	return expression.find("v_Local") != std::string::npos;
}

constexpr std::string_view ObjectBlock = "layout(std140) uniform Object { mat4 u_Model; vec4 u_Color; };";

std::string MakeVertexShader(const std::string& expression, Habit habit)
{
	std::string uniforms = "uniform mat4 u_ViewProjection, u_Transform;";
	std::string position = "u_ViewProjection * u_Transform * vec4(a_Position, 1.0)";
	if (habit == Habit::LearnOpenGL)
	{
		uniforms = "uniform mat4 model, view, projection;";
		position = "projection * view * model * vec4(a_Position, 1.0)";
	}
	else if (habit == Habit::UniformBuffer)
	{
		uniforms = fmt::format("uniform mat4 u_ViewProjection; {}", ObjectBlock);
		position = "u_ViewProjection * u_Model * vec4(a_Position, 1.0)";
	}
	else if (habit == Habit::Bones)
	{
		uniforms += fmt::format("uniform mat4 u_Bones[{}];", BoneCount);
		position = fmt::format(
		    "u_ViewProjection * u_Transform * (u_Bones[a_Position.x > 0.0 ? {} : 0] * vec4(a_Position, 1.0))",
		    BoneCount - 1);
	}
	else if (habit == Habit::Instances)
		position = "u_ViewProjection * u_Transform * vec4(a_Position + gl_InstanceID, 1.0)";
	return fmt::format("#version 330 core\nlayout(location = 0) in vec3 a_Position; {} out vec3 v_Local;\n"
	                   "void main() {{ {} gl_Position = {}; }}",
	                   uniforms, UsesLocal(expression) ? "v_Local = a_Position;" : "", position);
}

std::string MakeFragmentShader(const std::string& expression, Habit habit)
{
	return fmt::format("#version 330 core\nin vec3 v_Local; {} uniform sampler2D u_Texture; out vec4 o_Color;\n"
	                   "void main() {{ vec4 color = u_Color; o_Color = {}; }}",
	                   habit == Habit::UniformBuffer ? ObjectBlock : "uniform vec4 u_Color;", expression);
}

}
