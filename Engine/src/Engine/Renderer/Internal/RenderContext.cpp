#include "Engine/Renderer/Internal/RenderContext.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Renderer/Internal/Storage/TextureFamily.h"

#include <algorithm>
#include <deque>

namespace Engine {

Ref<Framebuffer> RenderContext::MakeWindow(const FramebufferSpecification& specification)
{
	Ref<Framebuffer> window = Framebuffer::Create(specification);
	window->m_Formats.ForWindow = true;
	for (const Ref<Texture2D>& attachment : window->m_Attachments)
		attachment->m_ForWindow = true;
	return window;
}

RenderContext::RenderContext(Scope<Gpu::Device> device, const FramebufferSpecification& window, bool merging)
    : Merging(merging), m_Window(MakeWindow(window)), m_Target(m_Window.get()), Batches(*this)
{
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
			throw Error("Some textures or buffers lost their contents: {}", *failure);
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
	IsBuildingUI = false;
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
	IsBuildingUI = false;
	m_Recorder->List.MeasureTime = measureGpuTime;
	SetTarget(nullptr);
	EndPass();
	AddPass(*m_Window, false);
	// Nothing will read the window's depth again, so the GPU need not write it to memory.
	auto& commands = m_Recorder->List.Commands;
	if (auto* last = commands.empty() ? nullptr : std::get_if<Gpu::Pass>(&commands.back());
	    last && last->Formats == m_TargetFormats)
	{
		last->DiscardsDepth = true;
		m_Window->m_PendingClears = m_Window->GetClears({});
		m_Window->m_PendingClears.Values[0].reset();
	}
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
	if (target == m_Target && !target->OwnsTargets())
		EndPass();
	target->FollowTargets();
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

Framebuffer& RenderContext::GetWindow(bool withStencil)
{
	if (!withStencil || m_Window->m_Formats.HasStencil)
		return *m_Window;
	FramebufferSpecification specification = m_Window->GetSpecification();
	specification.Attachments = {ImageFormat::RGBA8, ImageFormat::DepthStencil};
	Ref<Framebuffer> window = MakeWindow(specification);
	Blits.Blit(*m_Window, *window, {.Depth = true});
	if (IsDrawingToWindow())
		EnterTarget(*window, window->GetFormats(GetDeviceInfo()));
	std::swap(m_Window, window);
	return *m_Window;
}

/// Equal states give the same pointer, whatever their numbers are. The default one gives null.
static const Gpu::OutputState* FindPipelineOutput(Gpu::OutputState output)
{
	static auto* const known = new std::deque<Gpu::OutputState>; // Never destroyed: shaders in statics point here.
	for (StencilState& stencil : output.Stencil)
		stencil = {.Test = stencil.Test,
		           .OnPass = stencil.OnPass,
		           .OnFail = stencil.OnFail,
		           .OnDepthFail = stencil.OnDepthFail};
	output.BlendColor = {};
	output.DepthBias = output.UsesDepthBias() ? 1.0f : 0.0f;
	output.DepthSlopeBias = 0.0f;
	if (output == Gpu::OutputState())
		return nullptr;
	const auto found = std::ranges::find(*known, output);
	return found == known->end() ? &known->emplace_back(output) : &*found;
}

void RenderContext::SetOutput(const Gpu::OutputState& output)
{
	if (output == Settings.Output)
		return;
	Batches.Flush();
	Settings.Output = output;
	Settings.PipelineOutput = FindPipelineOutput(output);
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
	{
		std::swap(clears.Values[depth], framebuffer.m_PendingClears.Values[depth]);
		std::swap(clears.Stencil, framebuffer.m_PendingClears.Stencil);
	}
	const bool hasClears =
	    clears.Stencil || std::ranges::any_of(clears.Values, [](const auto& clear) { return clear.has_value(); });
	try
	{
		if (hasClears || m_Recorder->HasDraws())
		{
			Gpu::Pass pass = framebuffer.MakePass(*m_Recorder, clears);
			const Framebuffer::Clears& waiting = framebuffer.m_PendingClears;
			pass.IgnoresDepth = waiting.Values[depth] && (waiting.Stencil || !pass.Formats.HasStencil);
			m_Recorder->EndPass(pass);
		}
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

void RenderContext::ClearDepth(float depth)
{
	m_Target->GetDepthTarget();
	Framebuffer::Clears clears;
	clears.Values[m_Target->m_Formats.ColorCount] = {std::bit_cast<uint32_t>(depth)};
	Clear(*m_Target, clears, GetScissoredArea());
}

void RenderContext::ClearStencil(uint8_t stencil)
{
	GetWindow(IsDrawingToWindow());
	m_Target->GetDepthTarget(true);
	Clear(*m_Target, {.Stencil = stencil}, GetScissoredArea());
}

void RenderContext::Clear(Framebuffer& framebuffer, const Framebuffer::Clears& clears, const Rect& area)
{
	if (area.Width == 0 || area.Height == 0)
		return;
	Batches.Flush();
	if (m_Recorder->HasDraws() || &framebuffer != m_Target) // The two may share a texture.
		EndPass();
	if (area != framebuffer.GetArea())
	{
		AddPass(framebuffer, true);
		Gpu::Pass pass = framebuffer.MakePass(*m_Recorder, clears);
		pass.Area = area;
		m_Recorder->EndPass(pass);
		return;
	}
	for (size_t i = 0; i < clears.Values.size(); i++)
		if (clears.Values[i])
			framebuffer.m_PendingClears.Values[i] = clears.Values[i];
	if (clears.Stencil)
		framebuffer.m_PendingClears.Stencil = clears.Stencil;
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
	std::ranges::for_each(Bound.StorageBuffers, clear);
	for (auto& [texture, part] : Bound.Images)
		clear(texture);
	if (resource == m_Target)
		SetTarget(nullptr);
}

}
