#pragma once

#include "Engine/Renderer/Internal/ShaderProgram.h"
#include "Engine/Renderer/Shader.h"
#include "Engine/Renderer/Texture.h"

namespace Engine {

class RenderContext;

/// Checks a draw against everything that is bound, and turns it into the device's terms. Whatever would be undefined
/// for a driver ends here as an Error.
class DrawResolver : Pinned
{
public:
	using TextureList = std::array<const Texture*, Gpu::MaxTextureSlots>;

	explicit DrawResolver(RenderContext& context) : m_Context(context) {}

	/// The texture that each of the shader's units would read now. Null where there is none.
	void GatherTextures(const Shader& shader, TextureList& textures) const;

	/// All of a draw but its pipeline and records. Its Count is 0 if it would draw nothing.
	Gpu::Draw Resolve(Shader& shader, VertexArray& mesh, const ShaderProgram::Feed& feed, const DrawRange& range,
	                  const TextureList& textures, bool merged);

private:
	static void ResolveRange(Gpu::Draw& draw, const Shader& shader, const VertexArray& mesh, const DrawRange& range);
	void CheckDeviceLimits(const Shader& shader, const Rect& viewport) const;
	void AddUniformBuffers(Gpu::Draw& draw, Shader& shader, bool merged);
	void AddTextures(Gpu::Draw& draw, const Shader& shader, const TextureList& textures);
	/// What an empty slot reads as: opaque black, as in OpenGL.
	const Texture& GetBlank(const Glsl::Sampler& sampler);

	RenderContext& m_Context;
	std::map<std::pair<ImageFormat, Gpu::TextureShape>, Ref<Texture>> m_Blanks;
};

}
