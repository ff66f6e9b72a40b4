#pragma once

#include "Engine/Renderer/Internal/ShaderProgram.h"
#include "Engine/Renderer/Internal/Storage/MeshPlacement.h"
#include "Engine/Renderer/Internal/UniformStore.h"
#include "Engine/Renderer/Shader.h"
#include "Engine/Renderer/Texture.h"

namespace Engine {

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
		const TextureSpecification& settings = texture->GetSpecification();
		const uint32_t sampling =
		    uint32_t(settings.Wrap) * 4 + uint32_t(settings.MinFilter) * 2 + uint32_t(settings.MagFilter);
		return texture->m_Seat.Home << 20 | (unit.Layer ? 0 : texture->m_Seat.Layer << 4) | sampling;
	}

	void CheckViewport(const Rect& viewport) const;
	void AddUniformBuffers(Gpu::Draw& draw, Shader& shader, bool merged);
	void AddTextures(Gpu::Draw& draw, const Shader& shader, bool merged);
	/// The unit's texture, or else a blank one. Throws Error if it has one that it cannot read.
	const Texture& ChooseTexture(const Shader& shader, const UniformStore::TextureUnit& unit);
	/// What an empty slot reads as: opaque black, as in OpenGL.
	const Texture& GetBlank(const Glsl::Sampler& sampler);

	RenderContext& m_Context;
	std::map<std::pair<ImageFormat, Gpu::TextureShape>, Ref<Texture>> m_Blanks;
};

}
