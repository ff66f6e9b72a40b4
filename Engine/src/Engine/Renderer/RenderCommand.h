#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Shader.h"

namespace Engine {

class Framebuffer;

/// What RenderCommand::Blit copies.
struct BlitOptions
{
	bool Color = true, Depth = false, Stencil = false;
	/// Without one, all of it. Different sizes stretch.
	std::optional<Rect> From, To;
	/// Of colour.
	uint32_t FromAttachment = 0, ToAttachment = 0;
	/// For stretching colours. Integers, depth and stencil take the nearest.
	TextureFilter Filter = TextureFilter::Linear;
};

/// Clears, state and draws that need no scene. State lasts until it is changed, from frame to frame too.
/// Rectangles are in pixels from the lower left.
class RenderCommand
{
public:
	static void SetClearColor(const glm::vec4& color);
	/// Fills colour attachments with the clear colour, integer ones with 0, depth with 1 and the stencil with 0.
	/// Clears stay inside the scissor, and ignore all masks.
	static void Clear();
	static void ClearDepth(float depth = 1.0f);
	static void ClearStencil(uint8_t stencil = 0);

	/// The window's viewport goes back to covering it when it is resized.
	static void SetViewport(int x, int y, uint32_t width, uint32_t height);
	static void ResetViewport();
	static Rect GetViewport();
	static void SetScissor(int x, int y, uint32_t width, uint32_t height);
	static void DisableScissor();

	static void SetBlendMode(BlendMode mode) { Change(&RenderState::Blend, mode); }

	static void SetDepthTest(DepthTest test) { Change(&RenderState::Depth, test); }

	static void SetDepthWrite(bool enabled) { Change(&RenderState::DepthWrite, enabled); }

	static void SetCullMode(CullMode mode) { Change(&RenderState::Cull, mode); }

	static void SetWireframe(bool enabled) { Change(&RenderState::Wireframe, enabled); }

	/// Each sets the mode to BlendMode::Custom. Without a function of its own, alpha blends as the colour does.
	static void SetBlendFunction(const BlendFunction& color, const std::optional<BlendFunction>& alpha = {});
	static void SetAttachmentBlendFunction(uint32_t attachment, const BlendFunction& color,
	                                       const std::optional<BlendFunction>& alpha = {});
	static void SetBlendColor(const glm::vec4& color);

	/// Which channels draws may change.
	static void SetColorMask(bool red, bool green, bool blue, bool alpha);
	static void SetAttachmentColorMask(uint32_t attachment, bool red, bool green, bool blue, bool alpha);

	/// Pushes triangles away by `steps` of the depth's precision, plus `slope` times their change of depth over a
	/// pixel.
	static void SetDepthBias(float steps, float slope = 0.0f);

	/// The window has a stencil, and a Framebuffer with ImageFormat::DepthStencil.
	static void SetStencil(const StencilState& stencil) { SetStencil(stencil, stencil); }
	static void SetStencil(const StencilState& frontFaces, const StencilState& backFaces);
	static void DisableStencil() { SetStencil({}); }

	static void SetState(const RenderState& state);
	static RenderState GetState();
	/// Restores the default of all that the setters above change.
	static void Reset();

	/// Draws with the bound shader and its uniforms as they are. A count of 0 means the whole mesh.
	static void DrawIndexed(const Ref<VertexArray>& mesh, uint32_t count = 0) { DrawIndexedInstanced(mesh, 1, count); }

	static void DrawIndexedInstanced(const Ref<VertexArray>& mesh, uint32_t instances, uint32_t count = 0);
	/// Draws with a shader's uniforms as they are, without binding it.
	static void Draw(const Ref<Shader>& shader, const Ref<VertexArray>& mesh, const DrawRange& range = {});

	/// Runs a compute shader over so many work groups. Later calls see what it wrote.
	static void Dispatch(const Ref<Shader>& shader, uint32_t x, uint32_t y = 1, uint32_t z = 1);
	/// Copies between two Framebuffers, whatever is bound or set. Null is the window.
	static void Blit(const Ref<Framebuffer>& source, const Ref<Framebuffer>& target, const BlitOptions& options = {});

private:
	template<typename T>
	static void Change(T RenderState::*field, T value)
	{
		RenderState state = GetState();
		state.*field = value;
		SetState(state);
	}
};

/// All that RenderCommand's setters change.
struct RenderSettings
{
	RenderState State;
	glm::vec4 ClearColor{0.0f, 0.0f, 0.0f, 1.0f};
	std::optional<Rect> WindowViewport, Scissor;
	Gpu::OutputState Output;
	/// The part of that which a pipeline holds. It is null for the default, and equal ones are one object.
	const Gpu::OutputState* PipelineOutput = nullptr;
};

/// Gives a block of code the default settings, and puts the old ones back after it.
class ScopedRenderState : Pinned
{
public:
	ScopedRenderState();
	~ScopedRenderState();

private:
	RenderSettings m_Saved;
};

}
