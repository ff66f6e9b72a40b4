#include "Engine/Models/Model.h"

#include "Engine/Assets/Assets.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/Core/Time/Timer.h"
#include "Engine/Models/Internal/Import.h"

#include <nlohmann/json.hpp>

namespace Engine {
namespace {

constexpr double Forever = std::numeric_limits<double>::infinity();

using Import::ModelResources;

void StampFiles(const Import::Source& source, Import::ModelData& data)
{
	std::vector<std::filesystem::path> files = source.MaterialFiles;
	files.push_back(source.Path);
	for (const auto& [name, content] : source.Contents)
		files.push_back(content.File);
	for (const Import::Texture& texture : data.Textures)
		files.push_back(texture.File);
	std::error_code ignored;
	for (const std::filesystem::path& file : files)
		if (!file.empty())
			data.Stamps.emplace(std::filesystem::absolute(file, ignored), Files::ReadStamp(file));
}

Ref<Import::ModelData> RunImport(const std::filesystem::path& path, Import::Progress& progress)
{
	ENGINE_PROFILE_SCOPE("Import model");
	try
	{
		auto data = CreateRef<Import::ModelData>(Import::ModelData{path});
		Import::Source source = Import::OpenSource(path);
		const Ref<const aiScene> scene = Import::RunAssimp(source, progress);
		Import::ReadMaterials(*scene, source, *data, progress);
		Import::ReadGeometry(*scene, source, *data, progress);
		data->MissingFiles = source.MissingFiles;
		StampFiles(source, *data);
		progress.Reach(Import::MeshesMade);
		return data;
	}
	catch (const std::exception& error)
	{
		throw Error("{}: {}", path.string(), error.what());
	}
}

/// Null if the cache has none, or if one of the files has changed since.
Ref<ModelResources> FindCached(const std::filesystem::path& path)
{
	auto cached = std::static_pointer_cast<ModelResources>(
	    Assets::FindEntry(typeid(ModelResources), Assets::Locate(path))->Asset.lock());
	const auto isCurrent = [](const auto& file) { return Files::ReadStamp(file.first) == file.second; };
	return cached && std::ranges::all_of(cached->Stamps, isCurrent) ? cached : nullptr;
}

void AddToCache(const Ref<ModelResources>& resources)
{
	Assets::FindEntry(typeid(ModelResources), resources->FullPath)->Asset = resources;
}

/// The deleter of the meshes and textures that a model hands out, so that each carries its origin.
struct OriginKeeper
{
	void operator()(const void*) { Resources.reset(); }

	Ref<ModelResources> Resources;
};

template<typename T>
Ref<T> HandOut(const Ref<ModelResources>& resources, const Ref<T>& resource)
{
	return resource ? Ref<T>(resource.get(), OriginKeeper{resources}) : nullptr;
}

template<typename T>
Ref<T> AddNamed(ModelResources& resources, std::map<std::string, Ref<T>>& named, const Ref<T>& resource,
                const std::string& name)
{
	resources.Origins[resource.get()] = {resources.FullPath, name};
	return named[name] = resource;
}

Ref<Texture2D> MakeTexture(const Import::Texture& source, const std::filesystem::path& model)
{
	const Image& image = source.Decoded;
	if (image.Pixels.empty())
		return source.File.empty()
		           ? Texture2D::Decode(source.Bytes, fmt::format("{} ({})", model.string(), source.Name),
		                               source.Specification)
		           : Texture2D::Create(source.File, source.Specification);
	TextureSpecification specification = source.Specification;
	specification.Width = image.Width;
	specification.Height = image.Height;
	Ref<Texture2D> texture = Texture2D::Create(specification);
	texture->SetData(image.Pixels.data(), image.Pixels.size() * sizeof(Image::Pixel));
	return texture;
}

Ref<VertexArray> MakeMesh(Import::Mesh& source)
{
	Ref<VertexArray> mesh = MeshData{std::move(source.Vertices), std::move(source.Indices)}.Upload();
	const auto add = [&](const auto& values, ShaderDataType type, const char* name) {
		if (!values.empty())
			mesh->AddVertexBuffer(VertexBuffer::Create(values, {{type, name}}));
	};
	add(source.Colors, ShaderDataType::Float4, "a_Color");
	add(source.Tangents, ShaderDataType::Float4, "a_Tangent");
	add(source.SecondUVs, ShaderDataType::Float2, "a_TexCoord1");
	return mesh;
}

}

/// Turns imported data into resources, one at a time, on the main thread.
class Model::Builder
{
public:
	Builder(Ref<Import::ModelData> data, std::filesystem::path fullPath) : m_Data(std::move(data))
	{
		m_Made->FullPath = std::move(fullPath);
	}

	/// Null if the time ran out first.
	Ref<Model> Run(double seconds)
	{
		const double end = Timer::Now() + seconds;
		Ref<Model> model = Step();
		while (!model && Timer::Now() < end)
			model = Step();
		return model;
	}

private:
	/// Null until the last step.
	Ref<Model> Step()
	{
		if (m_Textures.size() < m_Data->Textures.size())
		{
			const Import::Texture source = std::move(m_Data->Textures[m_Textures.size()]);
			m_Textures.push_back(
			    AddNamed(*m_Made, m_Made->Textures, MakeTexture(source, m_Data->Path), MakeUnique(source.Name)));
			return nullptr;
		}
		if (m_Meshes.size() < m_Data->Meshes.size())
		{
			Import::Mesh source = std::move(m_Data->Meshes[m_Meshes.size()]);
			m_Meshes.push_back(AddNamed(*m_Made, m_Made->Meshes, MakeMesh(source), MakeUnique(source.Name)));
			return nullptr;
		}
		Assemble();
		return Ref<Model>(new Model(m_Data->Path, m_Made));
	}

	/// Valid UTF-8, so that a scene file can hold it, and numbered if it is taken.
	std::string MakeUnique(const std::string& given)
	{
		using Json = nlohmann::json;
		const std::string name = Json::parse(Json(given).dump(-1, ' ', false, Json::error_handler_t::replace));
		const int uses = ++m_NameCounts[name];
		return uses == 1 ? name : MakeUnique(fmt::format("{} #{}", name, uses));
	}

	void Assemble()
	{
		for (const Import::Part& part : m_Data->Parts)
		{
			const Import::Material& material = m_Data->Materials[m_Data->Meshes[part.MeshIndex].MaterialIndex];
			ModelPart& made = m_Made->Parts.emplace_back(
			    ModelPart{m_Meshes[part.MeshIndex], material.Values, part.World, part.Node, material.Name});
			for (size_t slot = 0; slot < MaterialMaps.size(); slot++)
				if (const auto texture = material.Maps[slot])
					made.Material.*MaterialMaps[slot] = m_Textures[*texture];
		}
		m_Made->Nodes = std::move(m_Data->Nodes);
		m_Made->Stamps = std::move(m_Data->Stamps);
		m_Made->Loaded = true;
		if (!m_Data->MissingFiles.empty())
			ENGINE_ERROR("{}: it names {}, which cannot be read. Keep that file with it.", m_Data->Path.string(),
			             m_Data->MissingFiles.front().string());
	}

	Ref<Import::ModelData> m_Data;
	Ref<ModelResources> m_Made = CreateRef<ModelResources>();
	std::vector<Ref<Texture2D>> m_Textures;
	std::vector<Ref<VertexArray>> m_Meshes;
	StringMap<int> m_NameCounts;
};

Model::Model(std::filesystem::path path, Ref<ModelResources> resources)
    : m_Path(std::move(path)), m_Resources(std::move(resources)), m_Parts(m_Resources->Parts)
{
	for (ModelPart& part : m_Parts)
	{
		part.Mesh = HandOut(m_Resources, part.Mesh);
		for (const auto map : MaterialMaps)
			part.Material.*map = HandOut(m_Resources, part.Material.*map);
	}
}

Ref<Model> Model::Create(const std::filesystem::path& path)
{
	try
	{
		if (Ref<ModelResources> cached = FindCached(path))
			return Ref<Model>(new Model(Files::FindAsset(path), std::move(cached)));
		Ref<Model> model = Load(path);
		AddToCache(model->m_Resources);
		return model;
	}
	catch (const Error& error)
	{
		ENGINE_ERROR(error.what());
	}
	Ref<Model> model(new Model(path, CreateRef<ModelResources>(ModelResources{.FullPath = Assets::Locate(path),
	                                                                          .Nodes = {{path.stem().string()}}})));
	model->m_Parts = {{model->GetMesh("placeholder"), {.BaseColor = {1.0f, 0.0f, 1.0f, 1.0f}, .Unlit = true}}};
	return model;
}

Ref<Model> Model::Load(const std::filesystem::path& path)
{
	MainThread::Check("Model::Load");
	Import::Progress unwatched;
	return Builder(RunImport(Files::FindAsset(path), unwatched), Assets::Locate(path)).Run(Forever);
}

bool Model::IsModelFile(const std::filesystem::path& path)
{
	const std::string format = Import::GetFormat(path);
	return format == ".glb" || format == ".gltf" || format == ".obj";
}

const ModelOrigin* Model::FindOrigin(const Ref<const GpuResource>& resource)
{
	const auto* keeper = std::get_deleter<OriginKeeper>(resource);
	return keeper ? &keeper->Resources->Origins.at(resource.get()) : nullptr;
}

bool Model::IsLoaded() const
{
	return m_Resources->Loaded;
}

const std::filesystem::path& Model::GetFullPath() const
{
	return m_Resources->FullPath;
}

const std::vector<ModelNode>& Model::GetNodes() const
{
	return m_Resources->Nodes;
}

Bounds Model::GetBounds() const
{
	Bounds bounds;
	for (const ModelPart& part : m_Parts)
		if (part.Mesh)
			bounds.Include(part.Mesh->GetBounds(), part.Placement);
	return bounds;
}

Ref<VertexArray> Model::GetMesh(const std::string& name)
{
	if (!m_Resources->Meshes.contains(name))
	{
		if (IsLoaded())
			ENGINE_ERROR("{}: it has no mesh '{}'. If that was renamed, add the model again.", m_Path.string(), name);
		AddNamed(*m_Resources, m_Resources->Meshes, Mesh::Cube().Upload(), name);
	}
	return HandOut(m_Resources, m_Resources->Meshes[name]);
}

Ref<Texture2D> Model::GetTexture(const std::string& name)
{
	if (!m_Resources->Textures.contains(name))
	{
		if (IsLoaded())
			ENGINE_ERROR("{}: it has no texture '{}'. If its material was renamed, add the model again.",
			             m_Path.string(), name);
		AddNamed(*m_Resources, m_Resources->Textures, Texture2D::Create(1, 1), name)->SetData("\xFF\x00\xFF\xFF", 4);
	}
	return HandOut(m_Resources, m_Resources->Textures[name]);
}

ModelLoad::ModelLoad(const std::filesystem::path& path)
    : m_Path(Assets::Locate(path)), m_Progress(CreateScope<Import::Progress>())
{
	if (Ref<ModelResources> cached = FindCached(m_Path))
		m_Model.reset(new Model(m_Path, std::move(cached)));
	else
		m_Data = std::async(std::launch::async, RunImport, m_Path, std::ref(*m_Progress));
}

ModelLoad::~ModelLoad()
{
	Cancel();
}

void ModelLoad::Cancel()
{
	m_Progress->Cancelled = true;
}

bool ModelLoad::IsCancelled() const
{
	return m_Progress->Cancelled;
}

Ref<Model> ModelLoad::Build(double seconds)
{
	MainThread::Check("Finishing a ModelLoad");
	m_Progress->Reach(m_Progress->Fraction);
	if (!m_Model)
	{
		if (!m_Builder)
			m_Builder = CreateScope<Model::Builder>(m_Data.get(), m_Path);
		m_Model = m_Builder->Run(seconds);
		if (!m_Model)
			return nullptr;
		AddToCache(m_Model->m_Resources);
	}
	m_Progress->Fraction = 1.0f;
	return m_Model;
}

Ref<Model> ModelLoad::Poll()
{
	constexpr double secondsOfAFrame = 0.008;
	const bool ready = m_Model || m_Data.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
	return ready ? Build(secondsOfAFrame) : nullptr;
}

Ref<Model> ModelLoad::Wait()
{
	return Build(Forever);
}

float ModelLoad::GetProgress() const
{
	return m_Progress->Fraction;
}

}
