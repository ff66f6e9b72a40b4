#pragma once

#include "Engine/Core/Hash.h"
#include "Engine/Core/Image.h"
#include "Engine/Model/Model.h"
#include "Engine/Renderer/Mesh.h"

#include <atomic>

struct aiScene;

// A model file becomes plain data here, on any thread. Failures throw Error.
namespace Engine::Import {

/// Shared with the thread that waits.
struct Progress
{
	/// Throws once the load is cancelled.
	void Reach(float fraction);

	std::atomic<float> Fraction = 0.0f;
	std::atomic<bool> Cancelled = false;
};
/// Where each stage of a load ends.
constexpr float FileRead = 0.6f, ImagesDecoded = 0.85f, MeshesMade = 0.95f;

/// Which of a mesh's UV sets a map reads, and how it moves them.
struct Mapping
{
	uint32_t Set = 0;
	glm::mat3 Matrix{1.0f};

	bool operator==(const Mapping&) const = default;
};

/// Places in MaterialMaps.
enum MapSlot : uint8_t
{
	ColorSlot,
	MetalSlot,
	NormalSlot,
	OcclusionSlot,
	EmissiveSlot
};

struct Material
{
	std::string Name;
	StandardMaterial Values;
	/// Places in ModelData::Textures, in the order of MaterialMaps.
	std::array<std::optional<size_t>, MaterialMaps.size()> Maps;
	Mapping Main, Occlusion;
};

struct Texture
{
	std::string Name;
	TextureSpecification Specification;
	/// With the bottom row first. Without pixels, it could not be decoded from the file or the bytes.
	Image Decoded;
	std::filesystem::path File;
	std::string Bytes;
};

struct Mesh : MeshData
{
	std::string Name;
	// Each is empty, or has an entry for each vertex.
	std::vector<glm::vec4> Colors, Tangents;
	std::vector<glm::vec2> SecondUVs;
	size_t MaterialIndex = 0;
};

struct Part
{
	size_t MeshIndex;
	uint32_t Node;
	glm::mat4 World;
};

struct ModelData
{
	std::filesystem::path Path;
	std::vector<Material> Materials;
	std::vector<Texture> Textures;
	std::vector<Mesh> Meshes;
	std::vector<ModelNode> Nodes;
	std::vector<Part> Parts;
	/// Files that it names and that could not be opened.
	std::vector<std::string> MissingFiles;
};

/// What is known of a file before assimp reads it.
struct FileFacts
{
	bool IsGltf = false;
	uintmax_t Bytes = 0;
	/// By material name. Not every assimp reads this extension.
	StringMap<float> EmissiveStrengths;
};

/// The extension in lower case.
std::string GetFormat(const std::filesystem::path& path);
/// Where a name in a model leads.
std::filesystem::path ResolveName(const std::filesystem::path& model, std::string name, bool isUri);
/// Refuses a file that is cut short or over a limit, before assimp allocates or recurses for it.
FileFacts CheckFile(const std::filesystem::path& path);
Ref<const aiScene> RunAssimp(ModelData& model, const FileFacts& facts, Progress& progress);
void ReadMaterials(const aiScene& scene, const FileFacts& facts, ModelData& model, Progress& progress);
/// The materials must have been read.
void ReadGeometry(const aiScene& scene, ModelData& model, Progress& progress);

}
