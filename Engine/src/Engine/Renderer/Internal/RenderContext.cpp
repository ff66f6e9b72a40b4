#include "Engine/Renderer/Internal/RenderContext.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Renderer/Internal/Storage/TextureFamily.h"

#include <algorithm>

namespace Engine {

RenderContext::RenderContext(Scope<Gpu::Device> device, const FramebufferSpecification& window, bool merging)
    : Merging(merging), m_Window(Framebuffer::Create(window)), m_Target(m_Window.get()), Batches(*this)
{
	m_Window->m_Formats.ForWindow = true;
	for (const Ref<Texture2D>& attachment : m_Window->m_Attachments)
		attachment->m_ForWindow = true;
	s_OnThisThread = this;
	StartDevice(std::move(device));
}

RenderContext::~RenderContext()
{
	LogFailure([&] {
		SetTarget(nullptr);
		m_Window->m_PendingClears = {};
		WaitIdle();
	});
	EvictResources();
	Detail::g_TextureSlots = {};
	s_OnThisThread = nullptr;
}

void RenderContext::LogFailure(const std::function<void()>& work)
{
	const bool toldAlready = Find() && Find()->GetRecorder().GetDevice().HasFailed();
	try
	{
		work();
	}
	catch (const std::exception& error)
	{
		if (!toldAlready)
			ENGINE_ERROR(error.what());
	}
}

void RenderContext::StartDevice(Scope<Gpu::Device> device)
{
	m_Geometry.reset();
	m_Recorder = CreateScope<CommandRecorder>(std::move(device));
	m_Geometry = CreateScope<GeometryStore>(*m_Recorder);
	m_TargetFormats = m_Target->GetFormats(GetDeviceInfo());
	for (GpuResource* resource = GpuResource::s_First; resource; resource = resource->m_Next)
		LogFailure([&] { resource->Restore(); });
}

void RenderContext::EvictResources()
{
	// Even if the device is lost, no resource may keep one of its handles.
	LogFailure([&] {
		std::optional<std::string> failure;
		for (GpuResource* resource = GpuResource::s_First; resource; resource = resource->m_Next)
			try
			{
				resource->Evict(*m_Recorder);
			}
			catch (const std::exception& error)
			{
				failure = error.what();
			}
		if (failure)
			throw Error("Some textures lost their contents: {}", *failure);
	});
}

void RenderContext::SwitchDevice(Scope<Gpu::Device> device)
{
	SetTarget(nullptr);
	WaitIdle();
	EvictResources();
	StartDevice(std::move(device));
}

void RenderContext::BeginFrame(uint32_t width, uint32_t height)
{
	SetTarget(nullptr);
	if (m_Window->GetArea() != Rect{0, 0, width, height})
	{
		m_Window->Resize(width, height);
		Settings.WindowViewport.reset();
	}
	Clear(*m_Window, m_Window->GetClears({0.0f, 0.0f, 0.0f, 1.0f}), m_Window->GetArea());
	TrimPools();
}

void RenderContext::TrimPools()
{
	EndPass();
	TextureFamily::TrimAll(*m_Recorder);
	if (!m_Geometry->HasShrunk())
		return;
	for (GpuResource* resource = GpuResource::s_First; resource; resource = resource->m_Next)
		resource->LeaveSharedPools();
	m_Geometry = CreateScope<GeometryStore>(*m_Recorder);
}

void RenderContext::SubmitFrame(bool measureGpuTime)
{
	m_Recorder->List.MeasureTime = measureGpuTime;
	SetTarget(nullptr);
	EndPass();
	AddPass(*m_Window, false);
	m_Recorder->Execute();
}

void RenderContext::Present(bool vsync, const RenderStats& stats)
{
	Stats = stats;
	m_Recorder->Present(m_Window->m_Attachments[0]->m_Seat.Handle, vsync);
	Stats.GpuMilliseconds = GetDeviceInfo().GpuMilliseconds;
}

void RenderContext::AbandonScene()
{
	LogFailure([&] { Batches.Flush(); });
	Scene = {};
}

void RenderContext::ReturnToTarget(const GpuResource* target, const std::optional<Rect>& viewport)
{
	for (GpuResource* resource = GpuResource::s_First; resource; resource = resource->m_Next)
		if (auto* framebuffer = resource == target ? dynamic_cast<Framebuffer*>(resource) : nullptr)
		{
			SetTarget(framebuffer);
			m_TargetViewport = viewport;
		}
}

void RenderContext::AbandonFrame()
{
	AbandonScene();
	// Or an app whose every frame throws would pile up commands.
	LogFailure([&] {
		SetTarget(nullptr);
		WaitIdle();
	});
	Batches.TakeStats();
}

Image RenderContext::CaptureWindow()
{
	EndPass();
	AddPass(*m_Window, false);
	Image image = m_Window->ReadImage();
	for (Image::Pixel& pixel : image.Pixels)
		pixel.a = 255;
	return image;
}

void RenderContext::WaitIdle()
{
	EndPass();
	m_Recorder->WaitIdle();
}

void RenderContext::LimitStagedMemory()
{
	constexpr size_t limit = size_t(256) << 20;
	if (m_Recorder->GetStagedBytes() > limit)
		WaitIdle();
}

void RenderContext::SetTarget(Framebuffer* target)
{
	if (!target)
		target = m_Window.get();
	const Gpu::TargetFormats formats = target->GetFormats(GetDeviceInfo());
	try
	{
		if (target != m_Target)
			EndPass();
		else if (m_TargetViewport)
			Batches.Flush();
	}
	catch (...)
	{
		// The old target may be on its way out, so it is left all the same.
		m_Recorder->DropPass();
		EnterTarget(*m_Window, m_Window->GetFormats(GetDeviceInfo()));
		throw;
	}
	EnterTarget(*target, formats);
}

void RenderContext::EnterTarget(Framebuffer& target, const Gpu::TargetFormats& formats)
{
	m_Target = &target;
	m_TargetFormats = formats;
	m_TargetViewport.reset();
}

void RenderContext::SetViewport(const std::optional<Rect>& viewport)
{
	if (viewport.value_or(m_Target->GetArea()) != GetViewport())
		Batches.Flush();
	(m_Target == m_Window.get() ? Settings.WindowViewport : m_TargetViewport) = viewport;
}

void RenderContext::AddPass(Framebuffer& framebuffer, bool withDepthClear)
{
	Framebuffer::Clears clears = std::exchange(framebuffer.m_PendingClears, {});
	const size_t depth = framebuffer.m_Formats.ColorCount;
	if (!withDepthClear)
		std::swap(clears[depth], framebuffer.m_PendingClears[depth]);
	const bool hasClears =
	    std::any_of(clears.begin(), clears.end(), [](const auto& clear) { return clear.has_value(); });
	try
	{
		if (hasClears || m_Recorder->HasDraws())
			m_Recorder->EndPass(framebuffer.MakePass(*m_Recorder, clears));
		else
			m_Recorder->DropPass();
	}
	catch (...)
	{
		m_Recorder->DropPass(); // Draws that have no target must not reach the next one.
		throw;
	}
}

void RenderContext::EndPass()
{
	Batches.Flush();
	// Nothing can sample the window, so its clears wait until a draw needs them. Its depth clear may never run.
	if (m_Target != m_Window.get())
		AddPass(*m_Target, true);
	else if (m_Recorder->HasDraws())
		AddPass(*m_Target, m_Recorder->DrawsTestDepth());
	else
		m_Recorder->DropPass();
}

void RenderContext::Clear(Framebuffer& framebuffer, const Framebuffer::Clears& clears, const Rect& area)
{
	if (area.Width == 0 || area.Height == 0)
		return;
	Batches.Flush();
	if (m_Recorder->HasDraws())
		EndPass();
	if (area != framebuffer.GetArea())
	{
		AddPass(framebuffer, true);
		Gpu::Pass pass = framebuffer.MakePass(*m_Recorder, clears);
		pass.Area = area;
		m_Recorder->EndPass(pass);
		return;
	}
	for (size_t i = 0; i < clears.size(); i++)
		if (clears[i])
			framebuffer.m_PendingClears[i] = clears[i];
	if (&framebuffer != m_Target)
		AddPass(framebuffer, true);
}

void RenderContext::Unbind(const GpuResource* resource)
{
	Batches.CloseRun();
	const auto clear = [&](auto*& bound) {
		if (bound == resource)
			bound = nullptr;
	};
	clear(Bound.Program);
	for (auto& slots : Detail::g_TextureSlots)
		std::for_each(slots.begin(), slots.end(), clear);
	std::for_each(Bound.UniformBuffers.begin(), Bound.UniformBuffers.end(), clear);
	if (resource == m_Target)
		SetTarget(nullptr);
}

}
