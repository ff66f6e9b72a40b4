#pragma once

#include "Engine/Assets/AssetWatch.h"
#include "Engine/Core/Hash.h"
#include "Engine/Gpu/Types.h"
#include "Engine/Renderer/GpuResource.h"
#include "Engine/Renderer/OpenRun.h"
#include "Engine/Renderer/UniformCache.h"

#include <glm/glm.hpp>

#include <optional>

namespace Engine {

class ShaderProgram;
class Texture;
class UniformStore;

namespace Glsl {
struct ShaderSource;
}

/// How a shader departs from its textures' own settings.
struct SamplingOverride
{
	std::optional<TextureWrap> Wrap;
	bool SkipsMipmaps = false;
};

/// Stages in GLSL that draw together, or one that computes, with the values of their uniforms.
///
/// Source that does not compile is logged with its file and line, and magenta is drawn in its place. Files and their
/// includes are loaded again when saved; uniforms keep their values, and a broken edit leaves the last good version.
/// A setter needs no Bind, and affects only later draws. A wrong name or type is logged once.
class Shader final : public GpuResource
{
public:
	~Shader() override;

	/// One file, with each stage under a line such as `#type vertex`. A .comp file needs none.
	static Ref<Shader> Create(const std::filesystem::path& path);
	/// A file for each of the two.
	static Ref<Shader> Create(const std::filesystem::path& vertexPath, const std::filesystem::path& fragmentPath);
	/// From text. `name` is for messages.
	static Ref<Shader> Create(const std::string& name, std::string_view vertexSource, std::string_view fragmentSource);
	/// A file for each stage, told by its extension: .vert, .tesc, .tese, .geom, .frag, or .vs, .tcs, .tes, .gs, .fs.
	static Ref<Shader> CreateFromFiles(const std::vector<std::filesystem::path>& paths);
	/// From text that has `#type` lines.
	static Ref<Shader> CreateFromSource(const std::string& name, std::string_view source);

	/// The name it was given, or its file's name without the extension.
	const std::string& GetName() const { return m_Name; }

	/// The files that it came from, if any.
	const std::vector<std::filesystem::path>& GetPaths() const { return m_Paths; }
	/// Where those paths led when it was loaded.
	std::vector<std::filesystem::path> GetFullPaths() const;
	/// Loads its files again now, if one has been saved. This also happens by itself, a moment later.
	void ReloadIfChanged() { m_Watch.ReloadIfChanged(); }
	/// False while the placeholder is drawn.
	bool IsLoaded() const { return m_Loaded; }

	bool HasUniform(std::string_view name) const;
	/// A compute shader's `local_size`. It is 1, 1, 1 for any other, and while it is not loaded.
	glm::uvec3 GetGroupSize() const;

	/// Makes it the shader of RenderCommand::DrawIndexed, as Submit also does.
	void Bind()
	{
		if (Detail::g_OpenRun.Program != this)
			BindAnew();
	}

	void Unbind();

	/// For an int, uint or bool, or to give a sampler its slot.
	[[gnu::always_inline]] void SetInt(std::string_view name, int value) { Set(name, Detail::SetterType::Int, value); }

	[[gnu::always_inline]] void SetBool(std::string_view name, bool value) { SetInt(name, value ? 1 : 0); }

	[[gnu::always_inline]] void SetInt2(std::string_view name, const glm::ivec2& value)
	{
		Set(name, Detail::SetterType::Int2, value);
	}

	[[gnu::always_inline]] void SetInt3(std::string_view name, const glm::ivec3& value)
	{
		Set(name, Detail::SetterType::Int3, value);
	}

	[[gnu::always_inline]] void SetInt4(std::string_view name, const glm::ivec4& value)
	{
		Set(name, Detail::SetterType::Int4, value);
	}

	[[gnu::always_inline]] void SetFloat(std::string_view name, float value)
	{
		Set(name, Detail::SetterType::Float, value);
	}

	[[gnu::always_inline]] void SetFloat2(std::string_view name, const glm::vec2& value)
	{
		Set(name, Detail::SetterType::Float2, value);
	}

	[[gnu::always_inline]] void SetFloat3(std::string_view name, const glm::vec3& value)
	{
		Set(name, Detail::SetterType::Float3, value);
	}

	[[gnu::always_inline]] void SetFloat4(std::string_view name, const glm::vec4& value)
	{
		Set(name, Detail::SetterType::Float4, value);
	}

	[[gnu::always_inline]] void SetMat2(std::string_view name, const glm::mat2& value)
	{
		Set(name, Detail::SetterType::Mat2, std::array{glm::vec4(value[0], 0, 0), glm::vec4(value[1], 0, 0)});
	}

	[[gnu::always_inline]] void SetMat3(std::string_view name, const glm::mat3& value)
	{
		Set(name, Detail::SetterType::Mat3,
		    std::array{glm::vec4(value[0], 0), glm::vec4(value[1], 0), glm::vec4(value[2], 0)});
	}

	[[gnu::always_inline]] void SetMat4(std::string_view name, const glm::mat4& value)
	{
		Set(name, Detail::SetterType::Mat4, value);
	}

	// Each fills an array from its start, or from the element named. Values past its end are ignored.
	void SetIntArray(std::string_view name, const int* values, size_t count)
	{
		SetValues(name, Detail::SetterType::Int, values, count);
	}

	void SetFloatArray(std::string_view name, const float* values, size_t count)
	{
		SetValues(name, Detail::SetterType::Float, values, count);
	}

	void SetFloat2Array(std::string_view name, const glm::vec2* values, size_t count)
	{
		SetValues(name, Detail::SetterType::Float2, values, count);
	}

	void SetFloat3Array(std::string_view name, const glm::vec3* values, size_t count)
	{
		SetValues(name, Detail::SetterType::Float3, values, count);
	}

	void SetFloat4Array(std::string_view name, const glm::vec4* values, size_t count)
	{
		SetValues(name, Detail::SetterType::Float4, values, count);
	}

	void SetMat4Array(std::string_view name, const glm::mat4* values, size_t count)
	{
		SetValues(name, Detail::SetterType::Mat4, values, count);
	}

	/// Gives a sampler or an image its texture directly, using no slot. Null sends it back to its slot.
	/// It sees the part's level as level 0, and the part's layer as a 2D texture.
	void SetTexture(std::string_view name, const Ref<const Texture>& texture, const TexturePart& part = {});
	/// For all the textures that it reads. `{}` goes back to their own settings.
	void OverrideSampling(const SamplingOverride& sampling);
	/// For a uniform block that has no `binding` in the source, and so reads binding 0.
	void SetUniformBlockBinding(std::string_view blockName, uint32_t binding);

private:
	friend class Batcher;
	friend class DrawResolver;
	friend class RenderCommand;
	friend class DrawState;

	explicit Shader(std::string name);

	template<typename T>
	[[gnu::always_inline]] void Set(std::string_view name, Detail::SetterType type, const T& value)
	{
		const Detail::UniformKey key(name, type);
		const Detail::UniformCache::Entry& entry = m_Cache.Entries[Detail::UniformCache::GetSlot(key)];
		if (MainThread::IsThisOne() && entry.Matches(key, name)) [[likely]]
		{
			if (entry.PerObject) [[likely]]
			{
				std::memcpy(entry.Value, &value, sizeof value);
				return;
			}
			if (std::memcmp(entry.Value, reinterpret_cast<const std::byte*>(&value), sizeof value) == 0)
				return;
		}
		const T copy = value; // Taking the address of the caller's value would keep it out of registers.
		SetValues(name, type, &copy, 1);
	}

	void SetValues(std::string_view name, Detail::SetterType type, const void* values, size_t count);
	void BindAnew();
	/// Compiles what `parse` gives, now and after each change to a file that it reads.
	void Load(std::function<Glsl::ShaderSource(AssetWatch&)> parse);
	void Install(const Glsl::ShaderSource& source, bool isPlaceholder);
	void Evict(CommandRecorder& recorder) override;

	Detail::UniformCache m_Cache;
	std::string m_Name;
	std::vector<std::filesystem::path> m_Paths;
	bool m_Loaded = false;
	SamplingOverride m_Sampling;
	Scope<ShaderProgram> m_Program;
	Scope<UniformStore> m_Uniforms;
	AssetWatch m_Watch;
};

/// Shaders by name.
class ShaderLibrary
{
public:
	void Add(const Ref<Shader>& shader);
	void Add(const std::string& name, const Ref<Shader>& shader);
	Ref<Shader> Load(const std::filesystem::path& path);
	Ref<Shader> Load(const std::string& name, const std::filesystem::path& path);
	const Ref<Shader>& Get(std::string_view name) const;

	bool Exists(std::string_view name) const { return m_Shaders.contains(name); }

private:
	StringMap<Ref<Shader>> m_Shaders;
};

}
