#pragma once

#include "Engine/Renderer/Framebuffer.h"
#include "Engine/Renderer/Internal/Batcher.h"
#include "Engine/Renderer/RenderCommand.h"

#include <atomic>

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

	/// Throws Error, naming `call`, if another thread runs the Application.
	static void CheckThread(const char* call)
	{
		if (!s_OnThisThread && s_Exists) [[unlikely]]
			ThrowUnavailable(call);
	}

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

	const Gpu::DeviceInfo& GetDeviceInfo() const { return m_Recorder->GetDevice().GetInfo(); }

	/// The window starts each frame black.
	void BeginFrame(uint32_t width, uint32_t height);
	/// Hands the frame's commands to the device.
	void SubmitFrame(bool measureGpuTime);
	void Present(bool vsync, const RenderStats& stats);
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
	/// Takes a resource out of wherever it is bound.
	void Unbind(const GpuResource* resource);

	// Whoever changes these tells Batches first.
	RenderSettings Settings;

	struct
	{
		Shader* Program = nullptr;
		/// Each shape of texture has its own slots.
		std::array<DrawResolver::TextureList, size_t(Gpu::TextureShape::Count)> Textures{};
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
	[[noreturn]] static void ThrowUnavailable(const char* call);
	void StartDevice(Scope<Gpu::Device> device);
	void EvictResources();
	/// Adds a pass for a target's waiting clears and, if it is the open pass's, its draws.
	void AddPass(Framebuffer& framebuffer, bool withDepthClear);

	static inline constinit thread_local RenderContext* s_OnThisThread = nullptr;
	static inline std::atomic<bool> s_Exists;

	Scope<CommandRecorder> m_Recorder;
	Scope<Framebuffer> m_Window;
	Framebuffer* m_Target = nullptr;
	Gpu::TargetFormats m_TargetFormats;
	std::optional<Rect> m_TargetViewport;

public:
	Batcher Batches;
};

}
