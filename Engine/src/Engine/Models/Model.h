#pragma once

#include "Engine/Math/Transform.h"
#include "Engine/Models/StandardMaterial.h"
#include "Engine/Renderer/Geometry/VertexArray.h"

#include <future>

namespace Engine {

class LitRenderer;

namespace Import {
struct ModelData;
struct ModelResources;
struct Progress;
}

/// A place in a model's hierarchy. The first is the root, and parents come before their children.
struct ModelNode
{
	std::string Name;
	Transform Local;
	uint32_t Parent = 0;
};

/// One mesh of a model, with one material.
struct ModelPart
{
	/// Locations 0, 1 and 2 are a_Position, a_Normal and a_TexCoord, so your own shader can draw it too.
	Ref<VertexArray> Mesh;
	StandardMaterial Material;
	/// From the mesh to the model.
	glm::mat4 Placement{1.0f};
	uint32_t Node = 0;
	std::string MaterialName;
};

/// The model that a mesh or a texture came from, and its name there. It is how a scene file refers to one.
struct ModelOrigin
{
	/// Absolute.
	std::filesystem::path Path;
	std::string Name;
};

/// The meshes and materials of a glTF, GLB or OBJ file. A skinned one is in its rest pose.
class Model : Pinned
{
public:
	static constexpr uint64_t MostFileBytes = 512 << 20, MostTextureBytes = uint64_t(4) << 30,
	                          MostTriangles = 20'000'000, MostNodes = 100'000, MostDepth = 256;

	/// All models made of one file share its meshes and textures. A bad file is logged, and a magenta cube stands in.
	static Ref<Model> Create(const std::filesystem::path& path);
	/// Reads the file anew, and shares nothing. A bad file throws Error, naming it and the cause.
	static Ref<Model> Load(const std::filesystem::path& path);
	/// By its extension.
	static bool IsModelFile(const std::filesystem::path& path);
	/// Null for a mesh or a texture that no model gave.
	static const ModelOrigin* FindOrigin(const Ref<const GpuResource>& resource);

	/// False while the cube stands in.
	bool IsLoaded() const;
	const std::filesystem::path& GetPath() const { return m_Path; }
	/// Where that path led when it was loaded.
	const std::filesystem::path& GetFullPath() const;
	const std::vector<ModelPart>& GetParts() const { return m_Parts; }
	/// The materials may be changed.
	std::vector<ModelPart>& GetParts() { return m_Parts; }
	const std::vector<ModelNode>& GetNodes() const;
	/// The box around all its parts.
	Bounds GetBounds() const;

	/// Submits each part.
	void Submit(LitRenderer& renderer, const glm::mat4& transform = glm::mat4(1.0f)) const;

	/// By the name in its ModelOrigin. One that the model lacks is logged, and a placeholder keeps the name.
	Ref<VertexArray> GetMesh(const std::string& name);
	Ref<Texture2D> GetTexture(const std::string& name);

private:
	friend class ModelLoad;
	class Builder;

	Model(std::filesystem::path path, Ref<Import::ModelResources> resources);

	std::filesystem::path m_Path;
	Ref<Import::ModelResources> m_Resources;
	std::vector<ModelPart> m_Parts;
};

/// Loads a model on another thread, unless its file is loaded already. Destroying it cancels the load, and waits for
/// that thread.
class ModelLoad : Pinned
{
public:
	explicit ModelLoad(const std::filesystem::path& path);
	~ModelLoad();

	/// Call each frame: it takes a few milliseconds, and gives null until the model is ready. A bad file throws Error.
	Ref<Model> Poll();
	/// The same, but it returns only when the load has ended.
	Ref<Model> Wait();
	/// Makes Poll throw, as soon as the thread can stop.
	void Cancel();
	bool IsCancelled() const;
	/// From 0 to 1.
	float GetProgress() const;
	const std::filesystem::path& GetPath() const { return m_Path; }

private:
	Ref<Model> Build(double seconds);

	std::filesystem::path m_Path;
	Scope<Import::Progress> m_Progress;
	std::shared_future<Ref<Import::ModelData>> m_Data;
	Scope<Model::Builder> m_Builder;
	Ref<Model> m_Model;
};

}
