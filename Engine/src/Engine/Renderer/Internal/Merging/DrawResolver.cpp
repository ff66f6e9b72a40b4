#include "Engine/Renderer/Internal/Merging/DrawResolver.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

void DrawResolver::UseTextures(UniformStore& uniforms, std::vector<uint64_t>& keys) const
{
	for (UniformStore::TextureUnit& unit : uniforms.Units)
	{
		const Texture* texture = FindTexture(unit);
		if (texture)
			texture->Use(m_Context.GetRecorder());
		if (const float layer = texture ? float(texture->m_Seat.Layer) : 0.0f; unit.Layer && *unit.Layer != layer)
			uniforms.SetLayer(unit, layer);
		keys.push_back(GetKey(unit, texture));
	}
}

uint64_t DrawResolver::HashUniformBuffers(const UniformStore& uniforms) const
{
	uint64_t hash = 0;
	for (const uint32_t binding : uniforms.BlockBindings)
	{
		const UniformBuffer* buffer =
		    binding < UniformBuffer::BindingCount ? m_Context.Bound.UniformBuffers[binding] : nullptr;
		hash = MixHash(hash + 1, buffer ? buffer->GetVersion() : 0);
	}
	return hash;
}

void DrawResolver::CheckViewport(const Rect& viewport) const
{
	const uint32_t limit = m_Context.GetDeviceInfo().MaxTextureSize;
	CheckLimit(std::max(viewport.Width, viewport.Height), "pixels of viewport", limit);
	// Vulkan's range of viewports is twice that size each way, less one at the top.
	CheckLimit(size_t(std::max({-viewport.X, -viewport.Y, viewport.X + 1, viewport.Y + 1})),
	           "pixels of viewport offset", limit);
}

Gpu::Draw DrawResolver::Resolve(Shader& shader, const MeshPlacement& mesh, const ShaderProgram::Feed& feed, bool merged)
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	shader.MarkUsed(recorder.GetPassNumber());
	Gpu::Draw draw{.Viewport = m_Context.GetViewport()};
	// Without the viewport in the scissor, drivers differ over points and lines at its edge.
	draw.Scissor = Intersect(m_Context.GetScissoredArea(), draw.Viewport);
	shader.m_Program->Check(m_Context.GetDeviceInfo(), m_Context.GetTargetFormats());
	CheckViewport(draw.Viewport);

	AddUniformBuffers(draw, shader, merged);
	AddTextures(draw, shader, merged);
	mesh.Bind(draw, recorder.List, shader.m_Program->GetInterface().ReadsVertexIndex);
	if (feed.ReadsDefaults)
	{
		recorder.List.Buffers.push_back(m_Context.GetGeometry().GetDefaultInputs());
		draw.VertexBuffers.Count++;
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
			throw Error("block '{0}' takes {1} bytes at binding {2}, where there {3}. Keep a "
			            "UniformBuffer::Create({1}, {2}) alive.",
			            blocks[i].Name, blocks[i].Size, binding,
			            buffer ? fmt::format("are only {}", buffer->GetBytes().size()) : "is no buffer");
		recorder.List.Buffers.push_back(buffer->Use(recorder, AlignUp(blocks[i].Size, 16u)));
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
	blank->LeaveFamily(); // An empty unit reads layer 0.
	blank->Use(m_Context.GetRecorder());
	return *blank;
}

const Texture& DrawResolver::ChooseTexture(const Shader& shader, const UniformStore::TextureUnit& unit)
{
	const Glsl::Sampler& sampler = *unit.Declared;
	// An array usually has elements that a draw never reads, whatever their slots hold.
	const bool inArray = sampler.Name.ends_with(']');
	const Texture* texture = FindTexture(unit);
	if (!texture)
	{
		if (!inArray && !std::exchange(unit.State->WarnedEmpty, true))
			ENGINE_WARN("Shader '{}': sampler '{}' reads slot {}, which is empty, so it sees black. Bind a texture "
			            "there, and keep its Ref.",
			            shader.GetName(), sampler.Name, unit.State->Slot);
		return GetBlank(sampler);
	}

	const ImageFormat format = texture->GetSpecification().Format;
	const bool isTarget = texture->m_Owner == &m_Context.GetTarget();
	const bool fits = texture->m_Shape == sampler.Shape && Gpu::GetInfo(format).Kind == sampler.Kind &&
	                  (!sampler.Shadow || format == ImageFormat::Depth);
	if (fits && !isTarget)
		return *texture;
	if (inArray)
		return GetBlank(sampler);
	if (isTarget)
		throw Error(
		    "'{}' reads a texture of the Framebuffer being drawn to. Unbind the Framebuffer, or bind another texture.",
		    sampler.Name);
	throw Error("the type of sampler '{}' does not fit its {} {}", sampler.Name, Gpu::GetInfo(format).Name,
	            std::array{"texture", "cube map", "array"}.at(size_t(texture->m_Shape)));
}

static void ShowWholeArray(Gpu::TextureBinding& binding)
{
	binding.Shape = Gpu::TextureShape::Array;
	binding.Layer = 0;
}

void DrawResolver::AddTextures(Gpu::Draw& draw, const Shader& shader, bool merged)
{
	std::vector<Gpu::TextureBinding>& bindings = m_Context.GetRecorder().List.Textures;
	draw.Textures = {uint32_t(bindings.size()), uint32_t(shader.m_Uniforms->Units.size())};
	for (const UniformStore::TextureUnit& unit : shader.m_Uniforms->Units)
	{
		const Glsl::Sampler& sampler = *unit.Declared;
		const Texture& texture = ChooseTexture(shader, unit);
		const TextureSpecification& specification = texture.GetSpecification();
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
		bindings.push_back({texture.m_Seat.Handle, desc, sampler.Shape, uint16_t(texture.m_Seat.Layer)});
		if (merged && unit.IsPerObject)
			ShowWholeArray(bindings.back());
	}
}

void DrawResolver::BindArrays(Gpu::Draw& draw, const UniformStore& uniforms) const
{
	// Draws that are recorded already keep the old bindings.
	std::vector<Gpu::TextureBinding>& bindings = m_Context.GetRecorder().List.Textures;
	uint32_t old = std::exchange(draw.Textures.First, uint32_t(bindings.size()));
	for (const UniformStore::TextureUnit& unit : uniforms.Units)
	{
		Gpu::TextureBinding binding = bindings[old++];
		if (unit.IsPerObject)
			ShowWholeArray(binding);
		bindings.push_back(binding);
	}
}

}
