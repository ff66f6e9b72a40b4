#pragma once

#include "Engine/Renderer/DrawState.h"
#include "Engine/Renderer/Internal/Blitter.h"
#include "Engine/Renderer/Internal/Merging/Batcher.h"
#include "Engine/Renderer/StorageBuffer.h"

#include <functional>

namespace Engine {

/// The state behind Renderer and RenderCommand. The Application owns the only one, and it lasts across backends.
class RenderContext : public DrawState
{
public:
	RenderContext(Scope<Gpu::Device> device, const FramebufferSpecification& window, bool merging);
	~RenderContext();

	/// Null before the Application exists, after it is gone, and on other threads.
	static RenderContext* Find() { return static_cast<RenderContext*>(s_OnThisThread); }

	/// Throws Error, naming `call`, where Find gives null.
	static RenderContext& Get(const char* call) { return static_cast<RenderContext&>(DrawState::Get(call)); }

	/// For where nothing may throw. A device's final failure is logged only if this is where it first shows.
	static void LogFailure(const std::function<void()>& work);

	template<typename Tag>
	static void Discard(Gpu::Handle<Tag>& handle)
	{
		if (RenderContext* const context = Find())
			context->GetRecorder().Discard(handle);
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

	/// The window has no stencil until one is wanted, since it makes the depth larger and slower.
	Framebuffer& GetWindow(bool withStencil);

	bool IsDrawingToWindow() const { return m_Target == m_Window.get(); }

	Rect GetViewport() const
	{
		return (m_Target == m_Window.get() ? Settings.WindowViewport : m_TargetViewport).value_or(m_Target->GetArea());
	}

	void SetViewport(const std::optional<Rect>& viewport);

	void SetOutput(const Gpu::OutputState& output);

	/// The part of the target that the scissor leaves.
	Rect GetScissoredArea() const
	{
		return Intersect(Settings.Scissor.value_or(m_Target->GetArea()), m_Target->GetArea());
	}

	void ClearTarget() { Clear(*m_Target, m_Target->GetClears(Settings.ClearColor), GetScissoredArea()); }

	void ClearDepth(float depth);
	void ClearStencil(uint8_t stencil);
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

	/// Whoever changes these tells Batches first.
	struct
	{
		Shader* Program = nullptr;
		std::array<UniformBuffer*, UniformBuffer::BindingCount> UniformBuffers{};
		std::array<StorageBuffer*, StorageBuffer::BindingCount> StorageBuffers{};
		std::array<std::pair<const Texture*, TexturePart>, Gpu::MaxTextureSlots> Images{};
	} Bound;

	const uint64_t SerialNumber = NextSerialNumber();
	bool Merging;
	/// From the first OnImGuiRender of a frame to its end.
	bool IsBuildingUI = false;
	/// Of the last finished frame.
	RenderStats Stats;

private:
	friend class Blitter;
	friend class DrawScope;

	static Ref<Framebuffer> MakeWindow(const FramebufferSpecification& specification);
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

	Scope<CommandRecorder> m_Recorder;
	Scope<GeometryStore> m_Geometry;
	Ref<Framebuffer> m_Window;
	Framebuffer* m_Target = nullptr;
	std::optional<Rect> m_TargetViewport;

public:
	Batcher Batches;
	Blitter Blits{*this};
};

}
