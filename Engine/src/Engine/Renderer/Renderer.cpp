#include "Engine/Renderer/Renderer.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

void Renderer::BeginScene(const glm::mat4& viewProjection, DrawOrder order)
{
	RenderContext& context = RenderContext::Get("Renderer::BeginScene");
	if (context.Scene.Open)
		throw Error("Renderer::BeginScene: a scene is already open. Call EndScene first.");
	context.Batches.Flush();
	context.Scene = {true, viewProjection, CheckEnum("Renderer::BeginScene: the order", order, DrawOrder::Any)};
}

void Renderer::EndScene()
{
	RenderContext& context = RenderContext::Get("Renderer::EndScene");
	if (!context.Scene.Open)
		throw Error("Renderer::EndScene: no scene is open. Call BeginScene first.");
	context.Batches.Flush();
	context.Scene = {};
}

void Renderer::Submit(const Ref<Shader>& shader, const Ref<VertexArray>& mesh, const glm::mat4& transform,
                      const DrawRange& range)
{
	RenderContext& context = RenderContext::Get("Renderer::Submit");
	if (!context.Scene.Open)
		throw Error(
		    "Renderer::Submit: no scene is open. Draw between BeginScene and EndScene, of Renderer or Renderer2D.");
	if (!shader)
		throw Error("Renderer::Submit: the shader is null. Make it with Shader::Create first.");
	if (!mesh)
		throw Error("Renderer::Submit: the vertex array is null. Make it with VertexArray::Create first.");
	context.Bound.Program = shader.get();
	context.Batches.Add(*shader, *mesh, &transform, range);
}

Backend Renderer::GetAPI()
{
	return RenderContext::Get("Renderer::GetAPI").GetDeviceInfo().Api;
}

const std::string& Renderer::GetDeviceName()
{
	return RenderContext::Get("Renderer::GetDeviceName").GetDeviceInfo().Name;
}

bool Renderer::Supports(GpuFeature feature)
{
	CheckEnum("Renderer::Supports: the feature", feature, GpuFeature(size_t(GpuFeature::Count) - 1));
	return RenderContext::Get("Renderer::Supports").GetDeviceInfo().Features[size_t(feature)];
}

const RenderStats& Renderer::GetStats()
{
	return RenderContext::Get("Renderer::GetStats").Stats;
}

void Renderer::SetMerging(bool enabled)
{
	RenderContext& context = RenderContext::Get("Renderer::SetMerging");
	context.Batches.Flush();
	context.Merging = enabled;
}

bool Renderer::IsMerging()
{
	return RenderContext::Get("Renderer::IsMerging").Merging;
}

Image Renderer::CaptureWindow()
{
	return RenderContext::Get("Renderer::CaptureWindow").CaptureWindow();
}

void Renderer::WaitIdle()
{
	RenderContext::Get("Renderer::WaitIdle").WaitIdle();
}

}
