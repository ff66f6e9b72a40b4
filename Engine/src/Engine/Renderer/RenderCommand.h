#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Shader.h"

namespace Engine {

/// Clears, state and draws that need no scene. State lasts until it is changed, from frame to frame too.
/// Rectangles are in pixels from the lower left.
class RenderCommand
{
public:
	static void SetClearColor(const glm::vec4& color);
	/// Fills colour attachments with the clear colour, integer ones with 0 and depth with 1, inside the scissor.
	static void Clear();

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

	static void SetState(const RenderState& state);
	static RenderState GetState();
	/// Restores the default state, clear colour, viewport and scissor.
	static void Reset();

	/// Draws with the bound shader and its uniforms as they are. A count of 0 means the whole mesh.
	static void DrawIndexed(const Ref<VertexArray>& mesh, uint32_t count = 0) { DrawIndexedInstanced(mesh, 1, count); }

	static void DrawIndexedInstanced(const Ref<VertexArray>& mesh, uint32_t instances, uint32_t count = 0);
	/// Draws with a shader's uniforms as they are, without binding it.
	static void Draw(const Ref<Shader>& shader, const Ref<VertexArray>& mesh, const DrawRange& range = {});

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
