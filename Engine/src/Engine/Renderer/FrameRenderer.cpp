#include "Engine/Renderer/FrameRenderer.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

FrameRenderer::FrameRenderer(Scope<Gpu::Device> device, const FramebufferSpecification& window, bool merging)
    : m_Context(CreateScope<RenderContext>(std::move(device), window, merging))
{
}

FrameRenderer::~FrameRenderer() = default;

void FrameRenderer::SwitchDevice(Scope<Gpu::Device> device)
{
	m_Context->SwitchDevice(std::move(device));
}

void FrameRenderer::Begin(uint32_t width, uint32_t height)
{
	m_Context->BeginFrame(width, height);
}

RenderStats FrameRenderer::TakeStats()
{
	return m_Context->Batches.TakeStats();
}

void FrameRenderer::BeginUI()
{
	m_Context->IsBuildingUI = true;
}

void FrameRenderer::ReturnToWindow()
{
	m_Context->SetTarget(nullptr);
}

void FrameRenderer::Submit(bool measureGpuTime)
{
	if (m_Context->Scene.Open)
		throw Error("The frame ended with a scene open. Follow each Renderer::BeginScene with EndScene.");
	m_Context->SubmitFrame(measureGpuTime);
}

void FrameRenderer::Present(bool vsync, const RenderStats& stats)
{
	m_Context->Present(vsync, stats);
}

void FrameRenderer::Abandon()
{
	m_Context->AbandonFrame();
}

}
