#pragma once

#include "Engine/Renderer/Framebuffer.h"
#include "Engine/Renderer/Renderer.h"

namespace Engine {

class RenderContext;

namespace Gpu {
class Device;
}

/// The renderer as the Application drives it. Drawing is possible while one lives.
class FrameRenderer : Pinned
{
public:
	FrameRenderer(Scope<Gpu::Device> device, const FramebufferSpecification& window, bool merging);
	~FrameRenderer();

	/// Moves every resource to another device, and destroys the present one.
	void SwitchDevice(Scope<Gpu::Device> device);

	// A frame's steps, in order.
	void Begin(uint32_t width, uint32_t height);
	/// The counts since the last call.
	RenderStats TakeStats();
	void BeginUI();
	void ReturnToWindow();
	/// Throws Error if a scene was left open.
	void Submit(bool measureGpuTime);
	void Present(bool vsync, const RenderStats& stats);
	/// In place of the remaining steps, after an error.
	void Abandon();

private:
	Scope<RenderContext> m_Context;
};

}
