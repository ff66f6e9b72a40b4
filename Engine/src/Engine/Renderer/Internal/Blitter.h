#pragma once

#include "Engine/Renderer/Framebuffer.h"
#include "Engine/Renderer/RenderCommand.h"

namespace Engine {

class RenderContext;

/// Copies between textures by drawing. The APIs' own blits each refuse some mixes of sizes, formats and samples, and
/// filter in their own ways. It leaves the target and all settings as they were.
class Blitter : Pinned
{
public:
	explicit Blitter(RenderContext& context) : m_Context(context) {}

	/// See RenderCommand::Blit.
	void Blit(Framebuffer& source, Framebuffer& target, const BlitOptions& options);

	// These take the options' rectangles, filter and target attachment.
	void CopyColor(const FramebufferTarget& source, Framebuffer& target, const BlitOptions& options);
	void CopyDepth(const FramebufferTarget& source, Framebuffer& target, const BlitOptions& options);
	void CopyStencil(const FramebufferTarget& source, Framebuffer& target, const BlitOptions& options);

private:
	/// Sets up a shader that reads the source as `kind`, and runs `draw` with the target bound and scissored.
	void Copy(const FramebufferTarget& source, NumberKind kind, Framebuffer& target, const BlitOptions& options,
	          std::string_view destination, const std::function<void(const Ref<Shader>&)>& draw);
	void DrawTriangle(const Ref<Shader>& shader);

	RenderContext& m_Context;
	/// By their definitions.
	StringMap<Ref<Shader>> m_Shaders;
	Ref<VertexArray> m_NoVertices;
};

}
