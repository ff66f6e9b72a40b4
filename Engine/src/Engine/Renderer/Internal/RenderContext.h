#pragma once

#include "Engine/Renderer/Framebuffer.h"
#include "Engine/Renderer/Internal/Batcher.h"
#include "Engine/Renderer/RenderCommand.h"

#include <exception>
#include <functional>

namespace Engine {

/// The state behind Renderer and RenderCommand. The Application owns the only one, and it lasts across backends.
class RenderContext : Pinned
{
public:
	RenderContext(Scope<Gpu::Device> device, const FramebufferSpecification& window, bool merging);
	~RenderContext();

	/// Null before the Application exists, after it is gone, and on other threads.
	static RenderContext* Find() { return s_OnThisThread; }

	/// Throws Error, naming `call`, where Find gives null.
	static RenderContext& Get(const char* call)
	{
		if (!s_OnThisThread) [[unlikely]]
			ThrowUnavailable(call);
		return *s_OnThisThread;
	}

	/// For where nothing may throw. A device's final failure is logged only if this is where it first shows.
	static void LogFailure(const std::function<void()>& work);

	template<typename Tag>
	static void Discard(Gpu::Handle<Tag>& handle)
	{
		if (s_OnThisThread)
			s_OnThisThread->GetRecorder().Discard(handle);
		handle = {};
	}

	/// Moves every resource to another device, and destroys the present one.
	void SwitchDevice(Scope<Gpu::Device> device);

	CommandRecorder& GetRecorder() const { return *m_Recorder; }

	GeometryStore& GetGeometry() const { return *m_Geometry; }

	const Gpu::DeviceInfo& GetDeviceInfo() const { return m_Recorder->GetDevice().GetInfo(); }

	/// The window starts each frame black.
	void BeginFrame(uint32_t width, uint32_t height);
	/// Hands the frame's commands to the device.
	void SubmitFrame(bool measureGpuTime);
	void Present(bool vsync, const RenderStats& stats);
	/// After an error: draws what it still can, and leaves no scene open.
	void AbandonFrame();
	Image CaptureWindow();
	void WaitIdle();

	/// Null is the window.
	void SetTarget(Framebuffer* target);

	Framebuffer& GetTarget() const { return *m_Target; }

	bool IsDrawingToWindow() const { return m_Target == m_Window.get(); }
	const Gpu::TargetFormats& GetTargetFormats() const { return m_TargetFormats; }

	Rect GetViewport() const
	{
		return (m_Target == m_Window.get() ? Settings.WindowViewport : m_TargetViewport).value_or(m_Target->GetArea());
	}

	void SetViewport(const std::optional<Rect>& viewport);

	/// The part of the target that the scissor leaves.
	Rect GetScissoredArea() const
	{
		return Intersect(Settings.Scissor.value_or(m_Target->GetArea()), m_Target->GetArea());
	}

	void ClearTarget() { Clear(*m_Target, m_Target->GetClears(Settings.ClearColor), GetScissoredArea()); }

	void Clear(Framebuffer& framebuffer, const Framebuffer::Clears& clears, const Rect& area);
	void EndPass();
	/// Waits for the GPU if a frame has staged so much that it should give the memory back.
	void LimitStagedMemory();
	void BindTexture(const Texture& texture, uint32_t slot)
	{
		if (std::exchange(Detail::g_TextureSlots[slot][size_t(texture.m_Shape)], &texture) != &texture)
			Batches.OnTextureChanged();
	}
	/// Takes a resource out of wherever it is bound.
	void Unbind(const GpuResource* resource);

	// Whoever changes these tells Batches first.
	RenderSettings Settings;

	struct
	{
		Shader* Program = nullptr;
		std::array<UniformBuffer*, UniformBuffer::BindingCount> UniformBuffers{};
	} Bound;

	struct
	{
		bool Open = false;
		glm::mat4 ViewProjection{1.0f};
		DrawOrder Order = DrawOrder::AsSubmitted;
		bool Is2D = false;
	} Scene;

	bool Merging;
	/// Of the last finished frame.
	RenderStats Stats;

private:
	friend class DrawScope;

	[[noreturn]] static void ThrowUnavailable(const char* call);
	void StartDevice(Scope<Gpu::Device> device);
	void EvictResources();
	/// Gives back the memory of meshes and textures that have gone.
	void TrimPools();
	void AbandonScene();
	/// Does nothing if that Framebuffer is gone.
	void ReturnToTarget(const GpuResource* target, const std::optional<Rect>& viewport);
	void EnterTarget(Framebuffer& target, const Gpu::TargetFormats& formats);
	/// Adds a pass for a target's waiting clears and, if it is the open pass's, its draws.
	void AddPass(Framebuffer& framebuffer, bool withDepthClear);

	static inline constinit thread_local RenderContext* s_OnThisThread = nullptr;
	Scope<CommandRecorder> m_Recorder;
	Scope<GeometryStore> m_Geometry;
	Ref<Framebuffer> m_Window;
	Framebuffer* m_Target = nullptr;
	Gpu::TargetFormats m_TargetFormats;
	std::optional<Rect> m_TargetViewport;

public:
	Batcher Batches;
};

/// For drawing of the engine's that takes several calls. It puts the render state back at its end. If it ends by an
/// error it also goes back to its target, and closes a scene that was opened meanwhile.
class DrawScope : Pinned
{
public:
	explicit DrawScope(const char* call) : m_Context(RenderContext::Get(call)) {}
	~DrawScope();

private:
	RenderContext& m_Context;
	RenderState m_State = m_Context.Settings.State;
	const GpuResource* m_Target = m_Context.m_Target;
	std::optional<Rect> m_Viewport = m_Context.m_TargetViewport;
	bool m_InScene = m_Context.Scene.Open;
	int m_Exceptions = std::uncaught_exceptions();
};

}
