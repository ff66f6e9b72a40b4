#include "Engine/Renderer/Internal/Merging/DrawResolver.h"

#include "Engine/Core/Error.h"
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
	Gpu::Draw draw = m_EmptyDraw;
	draw.Viewport = m_Context.GetViewport();
	// Without the viewport in the scissor, drivers differ over points and lines at its edge.
	draw.Scissor = Intersect(m_Context.GetScissoredArea(), draw.Viewport);
	shader.m_Program->Check(m_Context.GetDeviceInfo(), m_Context.GetTargetFormats());
	CheckViewport(draw.Viewport);
	if (m_Context.Settings.PipelineOutput)
		draw.Output = AddOutputState(shader.m_Program->GetInterface());
	ResolveBindings(draw, shader, merged);
	mesh.Bind(draw, recorder.List, shader.m_Program->GetInterface().ReadsVertexIndex);
	if (feed.ReadsDefaults)
	{
		recorder.List.Buffers.push_back(m_Context.GetGeometry().GetDefaultInputs());
		draw.VertexBuffers.Count++;
	}
	return draw;
}

void DrawResolver::ResolveBindings(Gpu::Bindings& bindings, Shader& shader, bool merged)
{
	const Glsl::ShaderInterface& interface = shader.m_Program->GetInterface();
	shader.MarkUsed(m_Context.GetRecorder().GetPassNumber());
	bindings.UniformBuffers = AddUniformBuffers(shader, merged);
	if (interface.TextureUnits > 0)
		bindings.Textures = AddTextures(shader, merged);
	if (!interface.StorageBlocks.empty())
		bindings.StorageBuffers = AddStorageBuffers(interface);
	if (interface.ImageUnits > 0)
		bindings.Images = AddImages(shader);
}

uint32_t DrawResolver::AddOutputState(const Glsl::ShaderInterface& interface) const
{
	const Gpu::OutputState& output = m_Context.Settings.Output;
	const Gpu::TargetFormats& formats = m_Context.GetTargetFormats();
	if (m_Context.Settings.PipelineOutput->UsesStencil() && !formats.HasStencil)
		throw Error("the stencil is in use, but the Framebuffer has none. Give it ImageFormat::DepthStencil, or call "
		            "RenderCommand::DisableStencil.");
	for (size_t i = 0; i < formats.ColorCount; i++)
	{
		const auto [color, alpha] = output.GetBlending(m_Context.Settings.State.Blend, i);
		if (std::max({color.Source, color.Destination, alpha.Source, alpha.Destination}) >=
		        BlendFactor::SecondSourceColor &&
		    (!interface.HasSecondSource || formats.ColorCount > 1))
			throw Error("the blend function has a second source. That needs an output with layout(location = 0, index "
			            "= 1), and a target with one colour attachment.");
	}
	std::vector<Gpu::OutputState>& outputs = m_Context.GetRecorder().List.Outputs;
	if (outputs.empty() || outputs.back() != output)
		outputs.push_back(output);
	return uint32_t(outputs.size());
}

Gpu::Range DrawResolver::AddStorageBuffers(const Glsl::ShaderInterface& interface) const
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	const Gpu::Range range{uint32_t(recorder.List.Buffers.size()), uint32_t(interface.StorageBlocks.size())};
	for (const Glsl::StorageBlock& block : interface.StorageBlocks)
	{
		StorageBuffer* buffer =
		    block.Binding < StorageBuffer::BindingCount ? m_Context.Bound.StorageBuffers[block.Binding] : nullptr;
		if (!buffer || buffer->GetSize() < block.Size)
			throw Error("storage block '{0}' takes at least {1} bytes at binding {2}, where there {3}. Keep a "
			            "StorageBuffer::Create(data, bytes, {2}) alive.",
			            block.Name, block.Size, block.Binding,
			            buffer ? fmt::format("are only {}", buffer->GetSize()) : "is no buffer");
		// One buffer may feed two blocks, and both must then find it in the same place.
		const bool isWritten = std::ranges::any_of(interface.StorageBlocks, [&](const Glsl::StorageBlock& other) {
			return other.IsWritten && other.Binding < StorageBuffer::BindingCount &&
			       m_Context.Bound.StorageBuffers[other.Binding] == buffer;
		});
		recorder.List.Buffers.push_back(buffer->Use(recorder, isWritten));
	}
	return range;
}

Gpu::Range DrawResolver::AddUniformBuffers(Shader& shader, bool merged)
{
	CommandRecorder& recorder = m_Context.GetRecorder();
	const std::vector<Glsl::UniformBlock>& blocks = shader.m_Program->GetInterface().Blocks;
	const Gpu::Range range{uint32_t(recorder.List.Buffers.size()), uint32_t(blocks.size()) + 1};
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
	return range;
}

}
