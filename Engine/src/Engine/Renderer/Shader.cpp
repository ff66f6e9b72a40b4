#include "Engine/Renderer/Shader.h"

#include "Engine/Assets/AssetPaths.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/Spelling.h"
#include "Engine/Renderer/BuiltInGlsl.h"
#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/Internal/ShaderProgram.h"
#include "Engine/Renderer/Internal/UniformStore.h"

namespace Engine {

namespace fs = std::filesystem;

static Glsl::FileReader MakeReader(AssetWatch& watch)
{
	return [&watch](const fs::path& path) { return Files::Read(watch.Track(path), Glsl::MaxSourceBytes); };
}

Shader::Shader(std::string name) : m_Name(std::move(name)) {}

Shader::~Shader()
{
	BeforeDestruction();
}

Ref<Shader> Shader::Create(const fs::path& path)
{
	auto shader = MainThread::Own(new Shader(path.stem().string()));
	shader->m_Paths = {path};
	shader->Load([path](AssetWatch& watch) {
		const Glsl::FileReader read = MakeReader(watch);
		return Glsl::ParseSections(path, read(path), read);
	});
	return shader;
}

static Glsl::ShaderSource ParseFiles(const std::map<Glsl::Stage, fs::path>& files, AssetWatch& watch)
{
	const Glsl::FileReader read = MakeReader(watch);
	Glsl::ShaderSource source;
	for (const auto& [stage, path] : files)
	{
		source.Name += (source.Name.empty() ? "" : " with ") + path.string();
		source.Stages[stage] = Glsl::ParseStage(path, read(path), read);
	}
	return source;
}

Ref<Shader> Shader::Create(const fs::path& vertexPath, const fs::path& fragmentPath)
{
	auto shader = MainThread::Own(new Shader(vertexPath.stem().string()));
	shader->m_Paths = {vertexPath, fragmentPath};
	shader->Load([vertexPath, fragmentPath](AssetWatch& watch) {
		return ParseFiles({{Glsl::Stage::Vertex, vertexPath}, {Glsl::Stage::Fragment, fragmentPath}}, watch);
	});
	return shader;
}

Ref<Shader> Shader::CreateFromFiles(const std::vector<fs::path>& paths)
{
	std::map<Glsl::Stage, fs::path> files;
	for (const fs::path& path : paths)
	{
		const std::optional<Glsl::Stage> stage = Glsl::GuessStage(path);
		if (!stage)
			throw Error("Shader::CreateFromFiles: the name of {} does not tell its stage. End it in .vert, .tesc, "
			            ".tese, .geom, .frag or .comp.",
			            path.string());
		if (!files.emplace(*stage, path).second)
			throw Error("Shader::CreateFromFiles: {} and {} are both {} stages", files[*stage].string(), path.string(),
			            Glsl::GetName(*stage));
	}
	if (files.empty())
		throw Error("Shader::CreateFromFiles: there are no files");
	auto shader = MainThread::Own(new Shader(files.begin()->second.stem().string()));
	for (const auto& [stage, path] : files)
		shader->m_Paths.push_back(path);
	shader->Load([files](AssetWatch& watch) { return ParseFiles(files, watch); });
	return shader;
}

Ref<Shader> Shader::CreateFromSource(const std::string& name, std::string_view source)
{
	auto shader = MainThread::Own(new Shader(name));
	shader->Load([name, text = std::string(source)](AssetWatch& watch) {
		return Glsl::ParseSections(name, text, MakeReader(watch));
	});
	return shader;
}

Ref<Shader> Shader::Create(const std::string& name, std::string_view vertexSource, std::string_view fragmentSource)
{
	auto shader = MainThread::Own(new Shader(name));
	shader->Load([name, vertex = std::string(vertexSource), fragment = std::string(fragmentSource)](AssetWatch& watch) {
		const Glsl::FileReader read = MakeReader(watch);
		return Glsl::ShaderSource{name,
		                          {{Glsl::Stage::Vertex, Glsl::ParseStage(name + " (vertex)", vertex, read)},
		                           {Glsl::Stage::Fragment, Glsl::ParseStage(name + " (fragment)", fragment, read)}}};
	});
	return shader;
}

void Shader::Load(std::function<Glsl::ShaderSource(AssetWatch&)> parse)
{
	m_Watch.Start([this, getSource = std::move(parse)](AssetWatch& watch) { Install(getSource(watch), false); });
	if (!m_Loaded)
		Install(Glsl::ParseSections("placeholder", GetBuiltInGlsl("Placeholder"), {}), true);
}

std::vector<fs::path> Shader::GetFullPaths() const
{
	std::vector<fs::path> paths = m_Paths;
	for (fs::path& path : paths)
		if (fs::path tracked = m_Watch.GetFullPath(path); !tracked.empty())
			path = std::move(tracked);
		else
			path = Assets::Locate(path); // The load failed before it came to this file.
	return paths;
}

void Shader::Install(const Glsl::ShaderSource& source, bool isPlaceholder)
{
	auto program = CreateScope<ShaderProgram>(m_Name, Glsl::Compile(source), isPlaceholder);
	BeforeChange();
	auto uniforms = CreateScope<UniformStore>(*this, program->GetInterface(), m_Cache, isPlaceholder);
	if (m_Uniforms)
		uniforms->TakeValuesFrom(*m_Uniforms);
	m_Uniforms = std::move(uniforms);
	m_Program = std::move(program);
	m_Loaded = !isPlaceholder;
}

void Shader::Evict(CommandRecorder&)
{
	if (m_Program)
		m_Program->DiscardDeviceObjects();
}

bool Shader::HasUniform(std::string_view name) const
{
	MainThread::Check("Shader::HasUniform");
	return m_Uniforms->Has(name);
}

glm::uvec3 Shader::GetGroupSize() const
{
	const auto [x, y, z] = m_Program->GetInterface().GroupSize;
	return glm::max(glm::uvec3(x, y, z), 1u);
}

void Shader::BindAnew()
{
	RenderContext& context = RenderContext::Get("Shader::Bind");
	context.Batches.CloseRun();
	context.Bound.Program = this;
}

void Shader::Unbind()
{
	RenderContext::Get("Shader::Unbind").Unbind(this);
}

void Shader::SetValues(std::string_view name, Detail::SetterType type, const void* values, size_t count)
{
	MainThread::Check("Setting a uniform");
	constexpr size_t longestArray = Gpu::MaxUniformBlockBytes / 16;
	if (!values && count > 0)
		throw Error("Shader '{}': the values for '{}' are null", m_Name, name);
	m_Uniforms->Set(name, type, static_cast<const std::byte*>(values), std::min(count, longestArray));
}

void Shader::SetTexture(std::string_view name, const Ref<const Texture>& texture, const TexturePart& part)
{
	MainThread::Check("Shader::SetTexture");
	m_Uniforms->SetTexture(name, texture, part);
}

void Shader::OverrideSampling(const SamplingOverride& sampling)
{
	CheckEnum("Shader::OverrideSampling: the wrap", sampling.Wrap.value_or(TextureWrap()), TextureWrap::ClampToBorder);
	BeforeChange();
	m_Sampling = sampling;
	for (UniformStore::TextureUnit& unit : m_Uniforms->Units)
		unit.LastCause.reset();
}

void Shader::SetUniformBlockBinding(std::string_view blockName, uint32_t binding)
{
	BeforeChange();
	m_Uniforms->SetBlockBinding(blockName, binding);
}

void ShaderLibrary::Add(const Ref<Shader>& shader)
{
	Add(shader ? shader->GetName() : "", shader);
}

void ShaderLibrary::Add(const std::string& name, const Ref<Shader>& shader)
{
	if (!shader)
		throw Error("ShaderLibrary::Add: the shader is null");
	if (!m_Shaders.emplace(name, shader).second)
		throw Error("ShaderLibrary::Add: there is already a shader named '{}'. Give this one another name.", name);
}

Ref<Shader> ShaderLibrary::Load(const fs::path& path)
{
	return Load(path.stem().string(), path);
}

Ref<Shader> ShaderLibrary::Load(const std::string& name, const fs::path& path)
{
	Ref<Shader> shader = Shader::Create(path);
	Add(name, shader);
	return shader;
}

const Ref<Shader>& ShaderLibrary::Get(std::string_view name) const
{
	if (const auto found = m_Shaders.find(name); found != m_Shaders.end())
		return found->second;
	std::vector<std::string> names;
	for (const auto& [known, shader] : m_Shaders)
		names.push_back(known);
	throw Error("ShaderLibrary::Get: there is no shader named '{}'. {}", name,
	            names.empty() ? "Load or Add it first."
	                          : fmt::format("Did you mean '{}'?", FindNearestName(name, names)));
}

}
