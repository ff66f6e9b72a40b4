#include "Engine/Renderer/Internal/DrawResolver.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/Internal/UniformStore.h"

#include <bit>

namespace Engine {

void DrawResolver::GatherTextures(const Shader& shader, TextureList& textures) const
{
	const std::vector<Glsl::Sampler>& samplers = shader.m_Program->GetInterface().Samplers;
	for (size_t i = 0; i < samplers.size(); i++)
	{
		const UniformStore::SamplerState& state = shader.m_Uniforms->Samplers[i];
		if (const auto unit = samplers[i].Unit)
			textures[*unit] =
			    state.Direct
			        ? state.Direct.get()
			        : m_Context.Bound.Textures[size_t(samplers[i].Shape)][size_t(state.Slot) % Gpu::MaxTextureSlots];
	}
}

void DrawResolver::ResolveRange(Gpu::Draw& draw, const Shader& shader, const VertexArray& mesh, const DrawRange& range)
{
	const auto fail = [&](const std::string& problem) {
		return Error("Drawing with shader '{}': {}", shader.GetName(), problem);
	};
	uint32_t vertices = UINT32_MAX, lastSet = UINT32_MAX;
	for (const Ref<VertexBuffer>& buffer : mesh.GetVertexBuffers())
	{
		if (buffer->GetLayout().GetStepRate() == StepRate::PerVertex)
		{
			vertices = std::min(vertices, buffer->GetVertexCount());
			lastSet = std::min(lastSet, buffer->GetDrawCount());
		}
		else if (range.Instances > buffer->GetVertexCount())
			throw fail(fmt::format("{} instances were asked for, but a per-instance buffer has data for {}",
			                       range.Instances, buffer->GetVertexCount()));
	}
	const IndexBuffer* indices = mesh.GetIndexBuffer().get();
	const uint32_t available = indices ? indices->GetCount() : range.Count == DrawRange::All ? lastSet : vertices;
	if (available == UINT32_MAX && range.Count == DrawRange::All)
		throw fail("the mesh has no vertices. Call AddVertexBuffer, or give the draw a count.");
	if (range.First > available || (range.Count != DrawRange::All && range.Count > available - range.First))
		throw fail(fmt::format("it asks for {} {} from {} on, but the mesh has {}", range.Count,
		                       indices ? "indices" : "vertices", range.First, available));

	draw.First = range.First;
	draw.Count = range.Instances == 0 ? 0 : std::min(range.Count, available - range.First);
	draw.Instances = range.Instances;
	if (std::max(draw.First + draw.Count, draw.Instances) > uint32_t(INT32_MAX))
		throw fail("a count or start is negative or far too large");
	if (indices && draw.Count > 0 && indices->GetHighest(draw.First, draw.Count) >= vertices)
		throw fail(fmt::format("the mesh uses index {}, but has only {} vertices. Check the indices, the layout, and "
		                       "that sizes are in bytes for vertices and a count for indices.",
		                       indices->GetHighest(draw.First, draw.Count), vertices));
}

void DrawResolver::CheckDeviceLimits(const Shader& shader, const Rect& viewport) const
{
	const Gpu::DeviceInfo& device = m_Context.GetDeviceInfo();
	const Glsl::ShaderInterface& interface = shader.m_Program->GetInterface();
	const auto check = [&](size_t count, const char* what, uint32_t limit) {
		if (count > limit)
			throw Error("Drawing with shader '{}': it needs {} {}, and this GPU allows {}", shader.GetName(), count,
			            what, limit);
	};
	check(interface.TextureUnits, "samplers", device.TextureSlots);
	check(interface.VaryingLocations, "varying locations", device.VaryingLocations);
	for (size_t output = 0; output < interface.Outputs.size(); output++)
		check(interface.Outputs[output] ? output + 1 : 0, "colour outputs", device.ColorAttachments);
	check(interface.InitialValues.size(), "bytes of uniforms", device.UniformBlockBytes);
	for (const Glsl::UniformBlock& block : interface.Blocks)
		check(block.Size, "bytes in a uniform block", device.UniformBlockBytes);
	check(std::max(viewport.Width, viewport.Height), "pixels of viewport", device.MaxTextureSize);
	// Vulkan's range of viewports is twice that size each way, less one at the top.
	check(size_t(std::max({-viewport.X, -viewport.Y, viewport.X + 1, viewport.Y + 1})), "pixels of viewport offset",
	      device.MaxTextureSize);
	const Gpu::ShaderFeatures missing = interface.Features & ~device.Features;
	if (missing.any())
		throw Error("Drawing with shader '{}': it uses {}, which this GPU lacks", shader.GetName(),
		            Gpu::ShaderFeatureNames.at(size_t(std::countr_zero(missing.to_ulong()))));
}

Gpu::Draw DrawResolver::Resolve(Shader& shader, VertexArray& mesh, const ShaderProgram::Feed& feed,
                                const DrawRange& range, const TextureList& textures, bool merged)
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	shader.MarkUsed(recorder);
	mesh.MarkUsed(recorder);
	Gpu::Draw draw{.Viewport = m_Context.GetViewport()};
	// Without the viewport in the scissor, drivers differ over points and lines at its edge.
	draw.Scissor = Intersect(m_Context.GetScissoredArea(), draw.Viewport);
	if (feed.Usable)
		ResolveRange(draw, shader, mesh, range);
	if (draw.Scissor.Width == 0 || draw.Scissor.Height == 0)
		draw.Count = 0;

	CheckDeviceLimits(shader, draw.Viewport);
	shader.m_Program->CheckOutputs(m_Context.GetTargetFormats());
	AddUniformBuffers(draw, shader, merged);
	AddTextures(draw, shader, textures);
	draw.VertexBuffers = {uint32_t(recorder.List.Buffers.size()), uint32_t(mesh.GetVertexBuffers().size())};
	for (const Ref<VertexBuffer>& buffer : mesh.GetVertexBuffers())
		recorder.List.Buffers.push_back(buffer->Use(recorder));
	if (const Ref<IndexBuffer>& indices = mesh.GetIndexBuffer())
	{
		draw.Indices = indices->Use(recorder);
		draw.IndexBytes = indices->GetIndexBytes();
	}
	return draw;
}

void DrawResolver::AddUniformBuffers(Gpu::Draw& draw, Shader& shader, bool merged)
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	const std::vector<Glsl::UniformBlock>& blocks = shader.m_Program->GetInterface().Blocks;
	draw.UniformBuffers = {uint32_t(recorder.List.Buffers.size()), uint32_t(blocks.size()) + 1};
	recorder.List.Buffers.push_back(shader.m_Uniforms->StageBlock(recorder, !merged));
	for (size_t i = 0; i < blocks.size(); i++)
	{
		const uint32_t binding = shader.m_Uniforms->BlockBindings[i];
		UniformBuffer* buffer =
		    binding < UniformBuffer::BindingCount ? m_Context.Bound.UniformBuffers[binding] : nullptr;
		if (!buffer || buffer->GetBytes().size() < blocks[i].Size)
			throw Error("Drawing with shader '{0}': block '{1}' takes {2} bytes at binding {3}, where there {4}. Keep "
			            "a UniformBuffer::Create({2}, {3}) alive.",
			            shader.GetName(), blocks[i].Name, blocks[i].Size, binding,
			            buffer ? fmt::format("are only {}", buffer->GetBytes().size()) : "is no buffer");
		Gpu::BufferSlice& slice = recorder.List.Buffers.emplace_back(buffer->Use(recorder));
		slice.Size = std::min(slice.Size, m_Context.GetDeviceInfo().UniformBlockBytes);
	}
}

const Texture& DrawResolver::GetBlank(const Glsl::Sampler& sampler)
{
	const ImageFormat format =
	    sampler.Shadow ? ImageFormat::Depth
	                   : std::array{ImageFormat::R8, ImageFormat::R32I, ImageFormat::R32UI}.at(size_t(sampler.Kind));
	Ref<Texture>& blank = m_Blanks[{format, sampler.Shape}];
	if (!blank && sampler.Shape == Gpu::TextureShape::Cube)
		blank = TextureCube::Create({.Format = format});
	if (!blank && sampler.Shape == Gpu::TextureShape::Array)
		blank = TextureArray::Create({.Format = format}, 1);
	if (!blank)
		blank = Texture2D::Create({.Format = format});
	return *blank;
}

void DrawResolver::AddTextures(Gpu::Draw& draw, const Shader& shader, const TextureList& textures)
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	const Glsl::ShaderInterface& interface = shader.m_Program->GetInterface();
	draw.Textures = {uint32_t(recorder.List.Textures.size()), interface.TextureUnits};
	recorder.List.Textures.resize(recorder.List.Textures.size() + interface.TextureUnits);

	for (size_t i = 0; i < interface.Samplers.size(); i++)
	{
		const Glsl::Sampler& sampler = interface.Samplers[i];
		if (!sampler.Unit)
			continue;
		const Texture* texture = textures[*sampler.Unit];
		// An array usually has elements that a draw never reads, whatever their slots hold.
		const bool inArray = sampler.Name.ends_with(']');
		if (texture)
		{
			const ImageFormat format = texture->GetSpecification().Format;
			const bool isTarget = texture->m_Owner == &m_Context.GetTarget();
			const bool fits = texture->m_Shape == sampler.Shape && Gpu::GetInfo(format).Kind == sampler.Kind &&
			                  (!sampler.Shadow || format == ImageFormat::Depth);
			if (isTarget && !inArray)
				throw Error("Drawing with shader '{}': '{}' reads a texture of the Framebuffer being drawn to. Unbind "
				            "the Framebuffer, or bind another texture.",
				            shader.GetName(), sampler.Name);
			if (!fits && !inArray)
				throw Error("Drawing with shader '{}': the type of sampler '{}' does not fit its {} {}",
				            shader.GetName(), sampler.Name, Gpu::GetInfo(format).Name,
				            std::array{"texture", "cube map", "array"}.at(size_t(texture->m_Shape)));
			texture->MarkUsed(recorder);
			if (isTarget || !fits)
				texture = nullptr;
		}
		else if (!inArray && !std::exchange(shader.m_Uniforms->Samplers[i].WarnedEmpty, true))
			ENGINE_WARN("Shader '{}': sampler '{}' reads slot {}, which is empty, so it sees black. Bind a texture "
			            "there, and keep its Ref.",
			            shader.GetName(), sampler.Name, shader.m_Uniforms->Samplers[i].Slot);
		if (!texture)
			texture = &GetBlank(sampler);

		const TextureSpecification& specification = texture->GetSpecification();
		Gpu::SamplerDesc desc{specification.MinFilter, specification.MagFilter,
		                      sampler.Shape == Gpu::TextureShape::Cube
		                          ? TextureWrap::ClampToEdge
		                          : shader.m_Sampling.Wrap.value_or(specification.Wrap),
		                      sampler.Shadow, specification.GenerateMips && !shader.m_Sampling.SkipsMipmaps};
		// Not every Vulkan driver can filter depth, so neither backend does.
		if (specification.Format == ImageFormat::Depth && !sampler.Shadow)
			desc.MinFilter = desc.MagFilter = TextureFilter::Nearest;
		if (sampler.Kind != NumberKind::Float)
			desc = {TextureFilter::Nearest, TextureFilter::Nearest, std::min(desc.Wrap, TextureWrap::ClampToEdge),
			        false};
		recorder.List.Textures[draw.Textures.First + *sampler.Unit] = {texture->Use(recorder), desc};
	}
}

}
