#include "Engine/Renderer/RenderCommand.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

static void ApplyScissor(const char* call, const std::optional<Rect>& scissor)
{
	RenderContext& context = RenderContext::Get(call);
	if (context.Settings.Scissor != scissor)
		context.Batches.Flush();
	context.Settings.Scissor = scissor;
}

static RenderSettings ExchangeSettings(const char* call, const RenderSettings& settings)
{
	RenderContext& context = RenderContext::Get(call);
	context.Batches.Flush();
	return std::exchange(context.Settings, settings);
}

static void DrawChecked(const char* call, Shader* shader, VertexArray* mesh, const DrawRange& range)
{
	if (!shader)
		throw Error("{}: there is no shader. Make one with Shader::Create, and Bind it for DrawIndexed.", call);
	if (!mesh)
		throw Error("{}: the vertex array is null. Make it with VertexArray::Create first.", call);
	RenderContext::Get(call).Batches.Add(*shader, *mesh, nullptr, range);
}

void RenderCommand::SetClearColor(const glm::vec4& color)
{
	RenderContext::Get("RenderCommand::SetClearColor").Settings.ClearColor = color;
}

void RenderCommand::Clear()
{
	RenderContext::Get("RenderCommand::Clear").ClearTarget();
}

void RenderCommand::SetViewport(int x, int y, uint32_t width, uint32_t height)
{
	constexpr int limit = int(MaxImageSide);
	if (width > MaxImageSide || height > MaxImageSide || x < -limit || x >= limit || y < -limit || y >= limit)
		throw Error("RenderCommand::SetViewport: {}x{} at ({}, {}) is out of range. No value may exceed {}.", width,
		            height, x, y, limit);
	RenderContext::Get("RenderCommand::SetViewport").SetViewport(Rect{x, y, width, height});
}

void RenderCommand::ResetViewport()
{
	RenderContext::Get("RenderCommand::ResetViewport").SetViewport(std::nullopt);
}

Rect RenderCommand::GetViewport()
{
	return RenderContext::Get("RenderCommand::GetViewport").GetViewport();
}

void RenderCommand::SetScissor(int x, int y, uint32_t width, uint32_t height)
{
	ApplyScissor("RenderCommand::SetScissor", Rect{x, y, width, height});
}

void RenderCommand::DisableScissor()
{
	ApplyScissor("RenderCommand::DisableScissor", std::nullopt);
}

void RenderCommand::SetState(const RenderState& state)
{
	RenderContext& context = RenderContext::Get("Changing the render state");
	if (context.Settings.State == state)
		return;
	CheckEnum("RenderCommand: the blend mode", state.Blend, BlendMode::Multiply);
	CheckEnum("RenderCommand: the depth test", state.Depth, DepthTest::Off);
	CheckEnum("RenderCommand: the cull mode", state.Cull, CullMode::Front);
	context.Batches.CloseRun();
	context.Settings.State = state;
}

RenderState RenderCommand::GetState()
{
	return RenderContext::Get("Reading the render state").Settings.State;
}

void RenderCommand::Reset()
{
	ExchangeSettings("RenderCommand::Reset", {});
}

void RenderCommand::DrawIndexedInstanced(const Ref<VertexArray>& mesh, uint32_t instances, uint32_t count)
{
	const char* const call = "RenderCommand::DrawIndexed";
	DrawChecked(call, RenderContext::Get(call).Bound.Program, mesh.get(),
	            {0, count == 0 ? DrawRange::All : count, instances});
}

void RenderCommand::Draw(const Ref<Shader>& shader, const Ref<VertexArray>& mesh, const DrawRange& range)
{
	DrawChecked("RenderCommand::Draw", shader.get(), mesh.get(), range);
}

ScopedRenderState::ScopedRenderState() : m_Saved(ExchangeSettings("ScopedRenderState", {})) {}

ScopedRenderState::~ScopedRenderState()
{
	RenderContext* context = RenderContext::Find();
	if (!context)
		return;
	RenderContext::LogFailure([&] { context->Batches.Flush(); });
	context->Settings = m_Saved;
}

}
