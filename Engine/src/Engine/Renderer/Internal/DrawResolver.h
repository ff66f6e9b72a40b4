#pragma once

#include "Engine/Renderer/Internal/MeshPlacement.h"
#include "Engine/Renderer/Internal/ShaderProgram.h"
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
	bool TryChangeLayers(UniformStore& uniforms, const uint64_t* keys) const;
	/// Equal for as long as the shader's uniform blocks would read the same.
	uint64_t HashUniformBuffers(const UniformStore& uniforms) const;

	/// All of a draw but its pipeline, records and commands. Its textures must be in use already.
	Gpu::Draw Resolve(Shader& shader, const MeshPlacement& mesh, const ShaderProgram::Feed& feed, bool merged);
	/// Binds the whole array for each unit whose layer is now per-object.
	void BindArrays(Gpu::Draw& draw, const UniformStore& uniforms) const;

private:
	const Texture* FindTexture(const UniformStore::TextureUnit& unit) const;
	static uint64_t GetKey(const UniformStore::TextureUnit& unit, const Texture* texture);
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
