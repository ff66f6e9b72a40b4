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

void RenderCommand::ClearDepth(float depth)
{
	if (!(depth >= 0.0f && depth <= 1.0f))
		throw Error("RenderCommand::ClearDepth: the depth is {}, but must be 0 to 1", depth);
	RenderContext::Get("RenderCommand::ClearDepth").ClearDepth(depth);
}

void RenderCommand::ClearStencil(uint8_t stencil)
{
	RenderContext::Get("RenderCommand::ClearStencil").ClearStencil(stencil);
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
	CheckEnum("RenderCommand: the blend mode", state.Blend, BlendMode::Custom);
	CheckEnum("RenderCommand: the depth test", state.Depth, DepthTest::Off);
	CheckEnum("RenderCommand: the cull mode", state.Cull, CullMode::Front);
	context.Batches.CloseRun();
	context.Settings.State = state;
}

RenderState RenderCommand::GetState()
{
	return RenderContext::Get("Reading the render state").Settings.State;
}

template<typename Change>
static void ChangeOutput(const char* call, const Change& change)
{
	RenderContext& context = RenderContext::Get(call);
	Gpu::OutputState output = context.Settings.Output;
	change(output);
	context.SetOutput(output);
}

static uint32_t CheckAttachment(uint32_t attachment)
{
	if (attachment >= Gpu::MaxColorAttachments)
		throw Error("RenderCommand: the attachment is {}, but must be 0 to {}", attachment,
		            Gpu::MaxColorAttachments - 1);
	return attachment;
}

static Gpu::Blending CheckBlending(const BlendFunction& color, const std::optional<BlendFunction>& alpha)
{
	const Gpu::Blending blending{color, alpha.value_or(color)};
	for (const BlendFunction& function : {blending.Color, blending.Alpha})
	{
		CheckEnum("RenderCommand: a blend factor", std::max(function.Source, function.Destination),
		          BlendFactor::OneMinusSecondSourceAlpha);
		CheckEnum("RenderCommand: a blend equation", function.Equation, BlendEquation::Max);
	}
	return blending;
}

void RenderCommand::SetBlendFunction(const BlendFunction& color, const std::optional<BlendFunction>& alpha)
{
	ChangeOutput("RenderCommand::SetBlendFunction",
	             [&](Gpu::OutputState& output) { output.Blendings.fill(CheckBlending(color, alpha)); });
	SetBlendMode(BlendMode::Custom);
}

void RenderCommand::SetAttachmentBlendFunction(uint32_t attachment, const BlendFunction& color,
                                               const std::optional<BlendFunction>& alpha)
{
	ChangeOutput("RenderCommand::SetAttachmentBlendFunction", [&](Gpu::OutputState& output) {
		if (const BlendMode mode = GetState().Blend; mode != BlendMode::Custom) // The others go on as they were.
			output.Blendings.fill(output.GetBlending(mode, 0));
		output.Blendings[CheckAttachment(attachment)] = CheckBlending(color, alpha);
	});
	SetBlendMode(BlendMode::Custom);
}

void RenderCommand::SetBlendColor(const glm::vec4& color)
{
	if (!std::isfinite(color.r + color.g + color.b + color.a))
		throw Error("RenderCommand::SetBlendColor: the colour must be finite");
	ChangeOutput("RenderCommand::SetBlendColor", [&](Gpu::OutputState& output) {
		output.BlendColor = {color.r, color.g, color.b, color.a};
	});
}

static uint8_t GetKeptChannels(bool red, bool green, bool blue, bool alpha)
{
	return uint8_t((red ? 0 : 1) | (green ? 0 : 2) | (blue ? 0 : 4) | (alpha ? 0 : 8));
}

void RenderCommand::SetColorMask(bool red, bool green, bool blue, bool alpha)
{
	ChangeOutput("RenderCommand::SetColorMask",
	             [&](Gpu::OutputState& output) { output.KeptChannels.fill(GetKeptChannels(red, green, blue, alpha)); });
}

void RenderCommand::SetAttachmentColorMask(uint32_t attachment, bool red, bool green, bool blue, bool alpha)
{
	ChangeOutput("RenderCommand::SetAttachmentColorMask", [&](Gpu::OutputState& output) {
		output.KeptChannels[CheckAttachment(attachment)] = GetKeptChannels(red, green, blue, alpha);
	});
}

void RenderCommand::SetDepthBias(float steps, float slope)
{
	if (!std::isfinite(steps + slope))
		throw Error("RenderCommand::SetDepthBias: both numbers must be finite");
	ChangeOutput("RenderCommand::SetDepthBias", [&](Gpu::OutputState& output) {
		output.DepthBias = steps;
		output.DepthSlopeBias = slope;
	});
}

void RenderCommand::SetStencil(const StencilState& frontFaces, const StencilState& backFaces)
{
	const char* const call = "RenderCommand::SetStencil";
	for (const StencilState& stencil : {frontFaces, backFaces})
	{
		CheckEnum("RenderCommand: the stencil test", stencil.Test, StencilTest::Always);
		CheckEnum("RenderCommand: a stencil action", std::max({stencil.OnPass, stencil.OnFail, stencil.OnDepthFail}),
		          StencilAction::DecrementAndWrap);
		RenderContext::Get(call).GetWindow(stencil != StencilState());
	}
	ChangeOutput(call, [&](Gpu::OutputState& output) { output.Stencil = {frontFaces, backFaces}; });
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

void RenderCommand::Dispatch(const Ref<Shader>& shader, uint32_t x, uint32_t y, uint32_t z)
{
	RenderContext& context = RenderContext::Get("RenderCommand::Dispatch");
	if (!shader)
		throw Error("RenderCommand::Dispatch: the shader is null. Make it with Shader::Create first.");
	if (!shader->IsLoaded()) // That has been logged, and there is no placeholder to run.
		return;
	try
	{
		context.Batches.Dispatch(*shader, {x, y, z});
	}
	catch (const Error& error)
	{
		throw Error("Dispatching shader '{}': {}", shader->GetName(), error.what());
	}
}

void RenderCommand::Blit(const Ref<Framebuffer>& source, const Ref<Framebuffer>& target, const BlitOptions& options)
{
	RenderContext& context = RenderContext::Get("RenderCommand::Blit");
	Framebuffer& window = context.GetWindow(options.Stencil && !(source && target));
	context.Blits.Blit(source ? *source : window, target ? *target : window, options);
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
