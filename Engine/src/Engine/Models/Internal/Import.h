#pragma once

#include "Engine/Core/Files.h"
#include "Engine/Core/Image.h"
#include "Engine/Models/Internal/Source.h"
#include "Engine/Models/Model.h"
#include "Engine/Renderer/Geometry/Mesh.h"

#include <atomic>
#include <map>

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
	/// assimp made it up for an OBJ's faces that name none.
	bool IsDefault = false;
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
	std::vector<std::filesystem::path> MissingFiles;
	/// Every file that it was read from, by its absolute path.
	std::map<std::filesystem::path, Files::Stamp> Stamps;
};

/// What all Models of one file share. Each mesh and texture that is handed out keeps the whole of it in the cache.
struct ModelResources
{
	std::filesystem::path FullPath;
	bool Loaded = false;
	std::map<std::filesystem::path, Files::Stamp> Stamps;
	std::vector<ModelNode> Nodes;
	std::vector<ModelPart> Parts;
	std::map<std::string, Ref<VertexArray>> Meshes;
	std::map<std::string, Ref<Texture2D>> Textures;
	std::unordered_map<const GpuResource*, ModelOrigin> Origins;
};

Ref<const aiScene> RunAssimp(Source& source, Progress& progress);
void ReadMaterials(const aiScene& scene, const Source& source, ModelData& model, Progress& progress);
/// The materials must have been read.
void ReadGeometry(const aiScene& scene, const Source& source, ModelData& model, Progress& progress);

}
