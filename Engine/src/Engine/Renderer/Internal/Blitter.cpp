#include "Engine/Renderer/Internal/Blitter.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/BuiltInGlsl.h"
#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

void Blitter::Blit(Framebuffer& source, Framebuffer& target, const BlitOptions& options)
{
	if (&source == &target)
		throw Error("RenderCommand::Blit: the source and the target are the same. Go by way of another Framebuffer.");
	CheckEnum("RenderCommand::Blit: the filter", options.Filter, TextureFilter::Nearest);
	if (&source == &m_Context.GetTarget() || &source == &m_Context.GetWindow(false))
	{
		m_Context.EndPass();
		m_Context.AddPass(source, true); // The window's clears may still be waiting.
	}
	for (Framebuffer* framebuffer : {&source, &target})
	{
		if (framebuffer != &m_Context.GetTarget())
			framebuffer->FollowTargets();
		if (framebuffer->m_Formats.Layered ||
		    (framebuffer == &source && source.m_Targets[0].Image->m_Shape == Gpu::TextureShape::Volume))
			throw Error("RenderCommand::Blit: a Framebuffer has several layers, or the source is a Texture3D. Blit one "
			            "layer at a time, or draw.");
		if (options.Depth || options.Stencil)
			framebuffer->GetDepthTarget(options.Stencil);
	}
	if (const Rect from = options.From.value_or(source.GetArea());
	    Intersect(from, source.GetArea()) != from || from.Width == 0 || from.Height == 0)
		throw Error("RenderCommand::Blit: the area {}x{} at ({}, {}) is empty or reaches outside the {}x{} source",
		            from.Width, from.Height, from.X, from.Y, source.GetArea().Width, source.GetArea().Height);

	if (options.Color)
		CopyColor(source.GetColorTarget(options.FromAttachment), target, options);
	if (options.Depth)
		CopyDepth(source.GetDepthTarget(), target, options);
	if (options.Stencil)
		CopyStencil(source.GetDepthTarget(), target, options);
}

void Blitter::CopyColor(const FramebufferTarget& source, Framebuffer& target, const BlitOptions& options)
{
	const Gpu::FormatInfo &from = Gpu::GetInfo(source.Image->GetSpecification().Format),
	                      &to = Gpu::GetInfo(target.GetColorFormat(options.ToAttachment));
	if (from.Kind != to.Kind)
		throw Error("RenderCommand::Blit: {} cannot be copied to {}. Convert it with a shader.", from.Name, to.Name);
	Copy(source, from.Kind, target, options, fmt::format("TO_COLOR {}", options.ToAttachment),
	     [this](const Ref<Shader>& shader) { DrawTriangle(shader); });
}

void Blitter::CopyDepth(const FramebufferTarget& source, Framebuffer& target, const BlitOptions& options)
{
	Copy(source, NumberKind::Float, target, options, "TO_DEPTH", [this](const Ref<Shader>& shader) {
		RenderCommand::SetDepthTest(DepthTest::Always);
		DrawTriangle(shader);
	});
}

void Blitter::CopyStencil(const FramebufferTarget& source, Framebuffer& target, const BlitOptions& options)
{
	// A shader cannot write the stencil, but it can choose the pixels in which one bit is set.
	Copy(source, NumberKind::UInt, target, options, "TO_STENCIL", [&](const Ref<Shader>& shader) {
		m_Context.Clear(target, {.Stencil = 0}, m_Context.GetScissoredArea());
		Gpu::OutputState output;
		for (int bit = 1; bit <= UINT8_MAX; bit *= 2)
		{
			output.Stencil.fill({.Reference = UINT8_MAX, .OnPass = StencilAction::Replace, .WriteMask = uint8_t(bit)});
			m_Context.SetOutput(output);
			shader->SetInt("u_Bit", bit);
			DrawTriangle(shader);
		}
	});
}

void Blitter::DrawTriangle(const Ref<Shader>& shader)
{
	if (!m_NoVertices)
		m_NoVertices = VertexArray::Create();
	RenderCommand::Draw(shader, m_NoVertices, {.Count = 3});
}

void Blitter::Copy(const FramebufferTarget& source, NumberKind kind, Framebuffer& target, const BlitOptions& options,
                   std::string_view destination, const std::function<void(const Ref<Shader>&)>& draw)
{
	const Texture& texture = *source.Image;
	const uint32_t level = source.Part.Level.value_or(0);
	if (target.DrawsTo(texture, {source.Part.Layer, level}))
		throw Error("RenderCommand::Blit: the target shares the texture that is to be copied. Leave that part out.");
	const Rect from = options.From.value_or(texture.Describe().GetArea(level)),
	           to = options.To.value_or(target.GetArea());
	const bool scales = from.Width != to.Width || from.Height != to.Height;
	const bool isDepth = IsDepth(texture.GetSpecification().Format);

	// Samples are copied one by one where they can be. The window's depth is never resolved, so its first one stands
	// in.
	const Gpu::DeviceInfo& device = m_Context.GetDeviceInfo();
	const uint32_t samples = texture.m_Owner ? texture.m_Owner->GetFormats(device).Samples : 1;
	const bool bySample = samples > 1 && samples == target.GetFormats(device).Samples && !scales &&
	                      device.Features[size_t(GpuFeature::SampleShading)];
	const bool readsSamples = bySample || (samples > 1 && isDepth);
	const bool smooth = scales && kind == NumberKind::Float && options.Filter == TextureFilter::Linear;
	const char* const prefix = std::array{"", "i", "u"}.at(size_t(kind));
	const std::string definitions =
	    fmt::format("#version 450\n#define SAMPLER {}sampler2D{}\n#define VALUE {}vec4\n#define SAMPLE {}\n#define "
	                "SMOOTH {:d}\n#define {}\n",
	                prefix, readsSamples ? "MS" : "", prefix, bySample ? "gl_SampleID" : "0", smooth, destination);
	Ref<Shader>& shader = m_Shaders[definitions];
	if (!shader)
		shader = Shader::CreateFromSource("blit", definitions + GetBuiltInGlsl("Blit"));
	shader->SetInt4("u_From", {from.X, from.Y, from.Width, from.Height});
	shader->SetInt4("u_To", {to.X, to.Y, to.Width, to.Height});

	Framebuffer& before = m_Context.GetTarget();
	const std::optional<Rect> viewport = m_Context.m_TargetViewport;
	const DrawScope returnsOnError("RenderCommand::Blit");
	{
		const ScopedRenderState defaults;
		m_Context.SetTarget(&target);
		RenderCommand::SetState({.Blend = BlendMode::None, .Depth = DepthTest::Off});
		RenderCommand::SetScissor(to.X, to.Y, to.Width, to.Height);
		// The shader must not keep the texture alive, even after an error.
		const Ref<void> release(
		    nullptr, [&](void*) { RenderContext::LogFailure([&] { shader->SetTexture("u_Source", nullptr); }); });
		shader->SetTexture("u_Source", source.Image, {source.Part.Layer, level});
		draw(shader);
	}
	if (&before != &target)
		m_Context.EndPass();
	m_Context.EnterTarget(before, before.GetFormats(device));
	m_Context.m_TargetViewport = viewport;
}

}
