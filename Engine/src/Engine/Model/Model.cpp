#include "Engine/Model/Model.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/Profiler.h"
#include "Engine/Core/Timer.h"
#include "Engine/Model/Internal/Import.h"

#include <nlohmann/json.hpp>

namespace Engine {
namespace {

constexpr double Forever = std::numeric_limits<double>::infinity();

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
		progress.Reach(Import::MeshesMade);
		return data;
	}
	catch (const std::exception& error)
	{
		throw Error("{}: {}", path.string(), error.what());
	}
}

/// The deleter of a model's meshes and textures, so that each carries its origin for as long as it lives.
struct OriginKeeper
{
	void operator()(const void*) { Resource.reset(); }

	Ref<void> Resource;
	ModelOrigin Origin;
};

template<typename T>
Ref<T> AddNamed(std::map<std::string, Ref<T>>& named, const Ref<T>& resource, const std::filesystem::path& path,
                const std::string& name)
{
	return named[name] = Ref<T>(resource.get(), OriginKeeper{resource, {path, name}});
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
	explicit Builder(Ref<Import::ModelData> data) : m_Data(std::move(data)), m_Model(new Model(m_Data->Path)) {}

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
			m_Textures.push_back(AddNamed(m_Model->m_Textures, MakeTexture(source, m_Data->Path), m_Data->Path,
			                              MakeUnique(source.Name)));
			return nullptr;
		}
		if (m_Meshes.size() < m_Data->Meshes.size())
		{
			Import::Mesh source = std::move(m_Data->Meshes[m_Meshes.size()]);
			m_Meshes.push_back(AddNamed(m_Model->m_Meshes, MakeMesh(source), m_Data->Path, MakeUnique(source.Name)));
			return nullptr;
		}
		if (!std::exchange(m_Model->m_Loaded, true))
			Assemble();
		return m_Model;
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
			ModelPart& made = m_Model->m_Parts.emplace_back(
			    ModelPart{m_Meshes[part.MeshIndex], material.Values, part.World, part.Node, material.Name});
			for (size_t slot = 0; slot < MaterialMaps.size(); slot++)
				if (const auto texture = material.Maps[slot])
					made.Material.*MaterialMaps[slot] = m_Textures[*texture];
		}
		m_Model->m_Nodes = std::move(m_Data->Nodes);
		if (!m_Data->MissingFiles.empty())
			ENGINE_ERROR("{}: it names {}, which cannot be read. Keep that file with it.", m_Data->Path.string(),
			             m_Data->MissingFiles.front().string());
	}

	Ref<Import::ModelData> m_Data;
	Ref<Model> m_Model;
	std::vector<Ref<Texture2D>> m_Textures;
	std::vector<Ref<VertexArray>> m_Meshes;
	StringMap<int> m_NameCounts;
};

Ref<Model> Model::Create(const std::filesystem::path& path)
{
	try
	{
		return Load(path);
	}
	catch (const Error& error)
	{
		ENGINE_ERROR(error.what());
	}
	Ref<Model> model(new Model(path));
	model->m_Nodes = {{path.stem().string()}};
	model->m_Parts = {{model->GetMesh("placeholder"), {.BaseColor = {1.0f, 0.0f, 1.0f, 1.0f}, .Unlit = true}}};
	return model;
}

Ref<Model> Model::Load(const std::filesystem::path& path)
{
	MainThread::Check("Model::Load");
	Import::Progress unwatched;
	return Builder(RunImport(Files::FindAsset(path), unwatched)).Run(Forever);
}

bool Model::IsModelFile(const std::filesystem::path& path)
{
	const std::string format = Import::GetFormat(path);
	return format == ".glb" || format == ".gltf" || format == ".obj";
}

const ModelOrigin* Model::FindOrigin(const Ref<const GpuResource>& resource)
{
	const auto* keeper = std::get_deleter<OriginKeeper>(resource);
	return keeper ? &keeper->Origin : nullptr;
}

Bounds Model::GetBounds() const
{
	Bounds bounds;
	for (const ModelPart& part : m_Parts)
		if (part.Mesh)
			bounds.Include(part.Mesh->GetBounds(), part.Placement);
	return bounds;
}

void Model::Submit(LitRenderer& renderer, const glm::mat4& transform) const
{
	for (const ModelPart& part : m_Parts)
		renderer.Submit(part.Mesh, part.Material, transform * part.Placement);
}

Ref<VertexArray> Model::GetMesh(const std::string& name)
{
	if (const auto known = m_Meshes.find(name); known != m_Meshes.end())
		return known->second;
	if (m_Loaded)
		ENGINE_ERROR("{}: it has no mesh '{}'. If that was renamed, add the model again.", m_Path.string(), name);
	return AddNamed(m_Meshes, Mesh::Cube().Upload(), m_Path, name);
}

Ref<Texture2D> Model::GetTexture(const std::string& name)
{
	if (const auto known = m_Textures.find(name); known != m_Textures.end())
		return known->second;
	if (m_Loaded)
		ENGINE_ERROR("{}: it has no texture '{}'. If its material was renamed, add the model again.", m_Path.string(),
		             name);
	const Ref<Texture2D> magenta = Texture2D::Create(1, 1);
	magenta->SetData("\xFF\x00\xFF\xFF", 4);
	return AddNamed(m_Textures, magenta, m_Path, name);
}

ModelLoad::ModelLoad(const std::filesystem::path& path)
    : m_Path(Files::FindAsset(path)), m_Progress(CreateScope<Import::Progress>()),
      m_Data(std::async(std::launch::async, RunImport, m_Path, std::ref(*m_Progress)))
{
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
	if (!m_Builder)
		m_Builder = CreateScope<Model::Builder>(m_Data.get());
	Ref<Model> model = m_Builder->Run(seconds);
	if (model)
		m_Progress->Fraction = 1.0f;
	return model;
}

Ref<Model> ModelLoad::Poll()
{
	constexpr double secondsOfAFrame = 0.008;
	return m_Data.wait_for(std::chrono::seconds(0)) == std::future_status::ready ? Build(secondsOfAFrame) : nullptr;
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
