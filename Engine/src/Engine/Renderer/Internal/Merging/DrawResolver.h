#pragma once

#include "Engine/Renderer/Internal/ShaderProgram.h"
#include "Engine/Renderer/Internal/Storage/MeshPlacement.h"
#include "Engine/Renderer/Internal/UniformStore.h"
#include "Engine/Renderer/Shader.h"
#include "Engine/Renderer/Texture.h"

namespace Engine {

class Framebuffer;
class RenderContext;

/// Checks a draw against everything that is bound, and turns it into the device's terms. Whatever would be undefined
/// for a driver ends here as an Error, which the caller adds the shader's name to.
class DrawResolver : Pinned
{
public:
	explicit DrawResolver(RenderContext& context) : m_Context(context) {}

	/// Puts the textures that a shader would read now on the device, and gives it their layers. It adds a key for each
	/// unit, which is equal for textures that one draw can read there.
	void UseTextures(UniformStore& uniforms, std::vector<uint64_t>& keys) const;
	/// The same, if the keys are as before and nothing but per-object values has to change.
	static bool TryChangeLayers(UniformStore& uniforms, const uint64_t* keys, uint64_t pass)
	{
		for (const UniformStore::TextureUnit& unit : uniforms.Units)
		{
			const Texture* texture = FindTexture(unit);
			if (GetKey(unit, texture) != *keys++)
				return false;
			if (!texture || !unit.Layer)
				continue;
			if (unit.IsPerObject)
				*unit.Layer = float(texture->m_Seat.Layer);
			else if (*unit.Layer != float(texture->m_Seat.Layer))
				return false;
			texture->MarkUsed(pass);
		}
		return true;
	}
	/// Equal for as long as the shader's uniform blocks would read the same.
	uint64_t HashUniformBuffers(const UniformStore& uniforms) const;

	/// All of a draw but its pipeline, records and commands. Its textures must be in use already.
	Gpu::Draw Resolve(Shader& shader, const MeshPlacement& mesh, const ShaderProgram::Feed& feed, bool merged);
	/// The part of that which a dispatch has too.
	void ResolveBindings(Gpu::Bindings& bindings, Shader& shader, bool merged);
	/// Binds the whole array for each unit whose layer is now per-object.
	void BindArrays(Gpu::Draw& draw, const UniformStore& uniforms) const;

private:
	static const Texture* FindTexture(const UniformStore::TextureUnit& unit)
	{
		const UniformStore::SamplerState& state = *unit.State;
		return state.Direct ? state.Direct.get() : Detail::g_TextureSlots[size_t(state.Slot)][size_t(unit.Shape)];
	}

	static uint64_t GetKey(const UniformStore::TextureUnit& unit, const Texture* texture)
	{
		if (!texture)
			return UINT64_MAX;
		return (texture->m_Seat.Home << 16 | (unit.Layer ? 0 : texture->m_Seat.Layer)) + texture->m_SamplingHash;
	}

	void CheckViewport(const Rect& viewport) const;
	/// Returns its number in the list.
	uint32_t AddOutputState(const Glsl::ShaderInterface& interface) const;
	Gpu::Range AddUniformBuffers(Shader& shader, bool merged);
	Gpu::Range AddStorageBuffers(const Glsl::ShaderInterface& interface) const;
	Gpu::Range AddTextures(const Shader& shader, bool merged);
	Gpu::TextureBinding DescribeBinding(const Shader& shader, const UniformStore::TextureUnit& unit, bool merged);
	Gpu::Range AddImages(const Shader& shader) const;
	/// Why a sampler or an image cannot use that part of a texture. It is empty if it can.
	std::string FindMisfit(const Shader& shader, const Glsl::Sampler& sampler, const Texture& texture,
	                       const TexturePart& part) const;
	/// The unit's texture, or else a blank one. Throws Error if it has one that it cannot read.
	std::pair<const Texture*, TexturePart> ChooseTexture(const Shader& shader, const UniformStore::TextureUnit& unit);
	Gpu::SamplerDesc DescribeSampler(const Shader& shader, const Glsl::Sampler& sampler, const Texture& texture,
	                                 const TexturePart& part) const;
	/// What an empty slot reads as: opaque black, as in OpenGL.
	const Texture& GetBlank(const Glsl::Sampler& sampler);

	RenderContext& m_Context;
	/// Copying this is several times quicker than the instruction with which a compiler zeroes so large a struct.
	Gpu::Draw m_EmptyDraw;
	std::map<std::pair<ImageFormat, Gpu::TextureShape>, Ref<Texture>> m_Blanks;
	std::map<ImageFormat, Ref<Framebuffer>> m_BlankSamples;
};

}
