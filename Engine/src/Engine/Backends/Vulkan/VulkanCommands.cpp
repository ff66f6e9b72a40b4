#include "Engine/Backends/Vulkan/VulkanCommands.h"

#include <algorithm>
#include <bit>

namespace Engine::Vulkan {

void GlobalBarrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkAccessFlags writes, VkPipelineStageFlags to,
                   VkAccessFlags accesses)
{
	const VkMemoryBarrier barrier{
	    .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = writes, .dstAccessMask = accesses};
	vkCmdPipelineBarrier(commands, from, to, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void Translator::Record(const Gpu::CommandList& list, Frame& frame)
{
	m_List = &list;
	m_Frame = &frame;
	m_Commands = frame.GetCommands();
	m_UniformSets.assign(list.Buffers.size(), VK_NULL_HANDLE);
	m_TextureSets.assign(list.Textures.size(), VK_NULL_HANDLE);
	m_RecordSet = {};
	m_Uploading = false;
	if (list.MeasureTime)
		frame.StartTimer();
	for (const auto& command : list.Commands)
		std::visit([this](const auto& typed) { Record(typed); }, command);
	EndUploads();
}

constexpr VkPipelineStageFlags Transfer = VK_PIPELINE_STAGE_TRANSFER_BIT,
                               VertexInput = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT;
constexpr VkAccessFlags TransferAccess = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                        ShaderAccess = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;

void Translator::Record(const Gpu::UploadBuffer& upload)
{
	if (!std::exchange(m_Uploading, true) || !upload.IsIndependent)
		GlobalBarrier(m_Commands, m_Context.ShaderStages | VertexInput | Transfer, VK_ACCESS_TRANSFER_WRITE_BIT,
		              Transfer, TransferAccess);
	const VkBufferCopy region{upload.Source.Offset, upload.TargetOffset, upload.Source.Size};
	vkCmdCopyBuffer(m_Commands, m_Objects.Buffers[upload.Source.Buffer]->Handle,
	                m_Objects.Buffers[upload.Target]->Handle, 1, &region);
}

void Translator::EndUploads()
{
	if (std::exchange(m_Uploading, false))
		GlobalBarrier(m_Commands, Transfer, VK_ACCESS_TRANSFER_WRITE_BIT,
		              m_Context.ShaderStages | VertexInput | Transfer,
		              ShaderAccess | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT |
		                  VK_ACCESS_TRANSFER_READ_BIT);
}

void Translator::PublishWrites(VkPipelineStageFlags stages)
{
	GlobalBarrier(m_Commands, stages, VK_ACCESS_SHADER_WRITE_BIT, m_Context.ShaderStages | Transfer,
	              ShaderAccess | TransferAccess);
}

void Translator::Record(const Gpu::UploadTexture& upload)
{
	const Texture& texture = *m_Objects.Textures[upload.Target];
	const Buffer& source = *m_Objects.Buffers[upload.Source.Buffer];
	if (texture.Desc.Format == ImageFormat::DepthStencil)
		SplitStencil({source.Storage.Mapped + upload.Source.Offset, upload.Source.Size});
	const auto regions = texture.GetCopyRegions(
	    upload.Source.Offset, {.Level = uint8_t(upload.Level), .Layer = uint16_t(upload.Layer), .Layers = 1},
	    upload.Area);
	const VkImageSubresourceRange range = texture.GetLayers(upload.Layer, 1);
	texture.Transition(m_Commands, range, texture.GetLayout(), AsTarget);
	vkCmdCopyBufferToImage(m_Commands, source.Handle, texture.Image, AsTarget, uint32_t(regions.size()),
	                       regions.data());
	texture.Transition(m_Commands, range, AsTarget, texture.GetLayout());
}

void Translator::Record(const Gpu::GenerateMips& mips)
{
	const Texture& texture = *m_Objects.Textures[mips.Target];
	const VkImageSubresourceRange all = mips.Layer ? texture.GetLayers(*mips.Layer, 1) : texture.GetAll();
	const auto part = [&](uint32_t level) {
		return VkImageSubresourceLayers{all.aspectMask, level, all.baseArrayLayer, all.layerCount};
	};
	const auto corner = [&](uint32_t level) { return std::bit_cast<VkOffset3D>(texture.GetExtent(level)); };
	texture.Transition(m_Commands, all, texture.GetLayout(), AsTarget);
	for (uint32_t level = 0; level < texture.Desc.MipLevels; level++)
	{
		if (level > 0)
		{
			const VkImageBlit blit{part(level - 1), {{}, corner(level - 1)}, part(level), {{}, corner(level)}};
			vkCmdBlitImage(m_Commands, texture.Image, AsSource, texture.Image, AsTarget, 1, &blit,
			               texture.Filterable ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
		}
		texture.Transition(m_Commands, {all.aspectMask, level, 1, all.baseArrayLayer, all.layerCount}, AsTarget,
		                   AsSource);
	}
	texture.Transition(m_Commands, all, AsSource, texture.GetLayout());
}

void Translator::Record(const Gpu::CopyLayers& copy)
{
	const Texture &source = *m_Objects.Textures[copy.Source], &target = *m_Objects.Textures[copy.Target];
	const VkImageSubresourceRange from = source.GetLayers(copy.SourceLayer, copy.Count),
	                              to = target.GetLayers(copy.TargetLayer, copy.Count);
	source.Transition(m_Commands, from, source.GetLayout(), AsSource);
	target.Transition(m_Commands, to, target.GetLayout(), AsTarget);
	for (uint32_t level = 0; level < source.Desc.MipLevels; level++)
	{
		const VkImageCopy region{.srcSubresource = {from.aspectMask, level, from.baseArrayLayer, from.layerCount},
		                         .dstSubresource = {to.aspectMask, level, to.baseArrayLayer, to.layerCount},
		                         .extent = source.GetExtent(level)};
		vkCmdCopyImage(m_Commands, source.Image, AsSource, target.Image, AsTarget, 1, &region);
	}
	source.Transition(m_Commands, from, AsSource, source.GetLayout());
	target.Transition(m_Commands, to, AsTarget, target.GetLayout());
}

void Translator::Record(const Gpu::Dispatch& dispatch)
{
	EndUploads();
	// Earlier work may still be reading what this will write.
	GlobalBarrier(m_Commands, m_Context.ShaderStages | Transfer, 0, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0);
	BindPipeline(dispatch.Pipeline);
	BindSets(dispatch, {}, {});
	vkCmdDispatch(m_Commands, dispatch.Groups[0], dispatch.Groups[1], dispatch.Groups[2]);
	PublishWrites(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
}

void Translator::BeginPass(const Gpu::Pass& pass)
{
	const auto attachments = pass.GetAttachments();
	RenderPasses::Views views{};
	RenderPasses::Usage usage{.ClearsStencil = pass.ClearStencil.has_value(),
	                          .DiscardsDepth = pass.DiscardsDepth || pass.IgnoresDepth,
	                          .IgnoresDepth = pass.IgnoresDepth};
	const auto attach = [&](size_t index, const Gpu::TextureView& view) {
		Texture& texture = *m_Objects.Textures[view.Texture];
		views[index] = texture.GetView(view, true);
		usage.Storage |= uint32_t(texture.Desc.Storage) << index;
	};
	std::array<VkClearValue, Gpu::MaxColorAttachments + 1> clearValues{};
	for (size_t i = 0; i < attachments.size(); i++)
	{
		attach(i, attachments[i].View);
		if (attachments[i].Resolve)
			attach(attachments.size() + i, {attachments[i].Resolve});
		Gpu::ClearValue value = attachments[i].Clear.value_or(Gpu::ClearValue());
		if (i == pass.Formats.ColorCount)
			value[1] = pass.ClearStencil.value_or(0);
		clearValues[i] = std::bit_cast<VkClearValue>(value);
		usage.Cleared |= uint32_t(attachments[i].Clear.has_value()) << i;
	}
	const Gpu::TextureView& first = attachments[0].View;
	const Rect size = m_Objects.Textures[first.Texture]->Desc.GetArea(first.Level);
	const VkRenderPassBeginInfo info{
	    .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
	    .renderPass = m_Objects.Passes.Get(pass.Formats, usage),
	    .framebuffer = m_Objects.Passes.GetFramebuffer(pass.Formats, views, {size.Width, size.Height, first.Layers}),
	    .renderArea = ToVk(pass.Area),
	    .clearValueCount = usage.Cleared != 0 || usage.ClearsStencil ? uint32_t(attachments.size()) : 0,
	    .pClearValues = clearValues.data()};
	vkCmdBeginRenderPass(m_Commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void Translator::Record(const Gpu::Pass& pass)
{
	EndUploads();
	if (pass.WritesStorage) // The pass itself waits for the shaders before it, but not for a read-back.
		GlobalBarrier(m_Commands, Transfer, 0, m_Context.DrawStages, 0);
	BeginPass(pass);
	m_Program = nullptr;
	const Gpu::Draw nothing;
	const Gpu::Draw* previous = &nothing;
	for (const Gpu::Draw& draw : pass.Draws.In(m_List->Draws))
	{
		Bind(draw, *previous);
		const auto& [count, instances, first, baseVertex, firstInstance] = draw.Command;
		if (draw.Commands.Buffer)
			vkCmdDrawIndexedIndirect(m_Commands, m_Objects.Buffers[draw.Commands.Buffer]->Handle, draw.Commands.Offset,
			                         draw.Commands.Size / sizeof(Gpu::DrawCommand), sizeof(Gpu::DrawCommand));
		else if (draw.Indices.Count > 0)
			vkCmdDrawIndexed(m_Commands, count, instances, first, int32_t(baseVertex), firstInstance);
		else
			vkCmdDraw(m_Commands, count, instances, first, firstInstance);
		previous = &draw;
	}
	vkCmdEndRenderPass(m_Commands);
	if (pass.WritesStorage)
		PublishWrites(m_Context.DrawStages);
}

template<typename T>
static bool HaveSameItems(const std::vector<T>& items, Gpu::Range a, Gpu::Range b)
{
	return a == b || (a.Count == b.Count && std::equal(a.In(items).begin(), a.In(items).end(), b.In(items).begin()));
}

void Translator::BindPipeline(Gpu::PipelineHandle handle)
{
	const Pipeline& pipeline = *m_Objects.Pipelines[handle];
	m_Program = pipeline.Code.get();
	vkCmdBindPipeline(m_Commands, m_Program->BindPoint, pipeline.Handle);
}

void Translator::SetOutputValues(const Gpu::OutputState& output)
{
	for (const auto& [face, stencil] :
	     {std::pair{VK_STENCIL_FACE_FRONT_BIT, output.Stencil[0]}, {VK_STENCIL_FACE_BACK_BIT, output.Stencil[1]}})
	{
		vkCmdSetStencilReference(m_Commands, face, stencil.Reference);
		vkCmdSetStencilCompareMask(m_Commands, face, stencil.ReadMask);
		vkCmdSetStencilWriteMask(m_Commands, face, stencil.WriteMask);
	}
	vkCmdSetBlendConstants(m_Commands, output.BlendColor.data());
	vkCmdSetDepthBias(m_Commands, output.DepthBias, 0.0f, output.DepthSlopeBias);
}

void Translator::Bind(const Gpu::Draw& draw, const Gpu::Draw& previous)
{
	if (!m_Program || draw.Pipeline != previous.Pipeline)
		BindPipeline(draw.Pipeline);
	if (draw.Output != previous.Output && draw.Output > 0)
		SetOutputValues(m_List->Outputs[draw.Output - 1]);
	if (draw.Viewport != previous.Viewport)
	{
		const VkViewport viewport{float(draw.Viewport.X),
		                          float(draw.Viewport.Y),
		                          float(draw.Viewport.Width),
		                          float(draw.Viewport.Height),
		                          0.0f,
		                          1.0f};
		vkCmdSetViewport(m_Commands, 0, 1, &viewport);
	}
	if (draw.Scissor != previous.Scissor)
	{
		const VkRect2D scissor = ToVk(draw.Scissor);
		vkCmdSetScissor(m_Commands, 0, 1, &scissor);
	}
	const bool sameVertices = HaveSameItems(m_List->Buffers, draw.VertexBuffers, previous.VertexBuffers);
	for (uint32_t i = 0; i < draw.VertexBuffers.Count && !sameVertices; i++)
	{
		const Gpu::BufferSlice& slice = m_List->Buffers[draw.VertexBuffers.First + i];
		const VkDeviceSize offset = slice.Offset;
		vkCmdBindVertexBuffers(m_Commands, i, 1, &m_Objects.Buffers[slice.Buffer]->Handle, &offset);
	}
	if (draw.Indices.Count > 0 && !HaveSameItems(m_List->Buffers, draw.Indices, previous.Indices))
		vkCmdBindIndexBuffer(m_Commands, m_Objects.Buffers[m_List->Buffers[draw.Indices.First].Buffer]->Handle, 0,
		                     draw.IndexBytes == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
	BindSets(draw, draw.Records, previous);
}

void Translator::BindSets(const Gpu::Bindings& now, Gpu::BufferHandle records, const Gpu::Draw& previous)
{
	// Programs with the same counts have compatible layouts, so sets stay bound from one to the next.
	const bool newLayout =
	    now.UniformBuffers.Count != previous.UniformBuffers.Count || now.Textures.Count != previous.Textures.Count ||
	    now.StorageBuffers.Count != previous.StorageBuffers.Count || now.Images.Count != previous.Images.Count;
	const auto bind = [&](uint32_t number, VkDescriptorSet set) {
		vkCmdBindDescriptorSets(m_Commands, m_Program->BindPoint, m_Program->Layout, number, 1, &set, 0, nullptr);
	};
	const auto isDue = [&](const auto& items, Gpu::Range Gpu::Bindings::*range) {
		return (now.*range).Count > 0 && (newLayout || !HaveSameItems(items, now.*range, previous.*range));
	};
	if (isDue(m_List->Buffers, &Gpu::Bindings::UniformBuffers))
	{
		VkDescriptorSet& set = m_UniformSets[now.UniformBuffers.First];
		if (!set)
			set = WriteBufferSet(Gpu::UniformSet, now.UniformBuffers, {});
		bind(Gpu::UniformSet, set);
	}
	if (isDue(m_List->Textures, &Gpu::Bindings::Textures))
		bind(Gpu::TextureSet, WriteTextureSet(Gpu::TextureSet, now.Textures));
	if (isDue(m_List->Textures, &Gpu::Bindings::Images))
		bind(Gpu::ImageSet, WriteTextureSet(Gpu::ImageSet, now.Images));

	const bool newRecords = records && (newLayout || records != previous.Records);
	if (now.StorageBuffers.Count > 0)
	{
		if (newRecords || isDue(m_List->Buffers, &Gpu::Bindings::StorageBuffers))
			bind(Gpu::StorageSet, WriteBufferSet(Gpu::StorageSet, now.StorageBuffers, records));
	}
	else if (newRecords)
	{
		if (m_RecordSet.first != records)
			m_RecordSet = {records, WriteBufferSet(Gpu::StorageSet, {}, records)};
		bind(Gpu::StorageSet, m_RecordSet.second);
	}
}

VkDescriptorSet Translator::WriteBufferSet(uint32_t set, Gpu::Range buffers, Gpu::BufferHandle records)
{
	std::array<VkDescriptorBufferInfo, std::max(Gpu::MaxUniformBlocks, Gpu::MaxStorageBlocks + 1)> infos{};
	uint32_t count = 0;
	if (records)
		infos[count++] = {m_Objects.Buffers[records]->Handle, 0, VK_WHOLE_SIZE};
	for (const Gpu::BufferSlice& slice : buffers.In(m_List->Buffers))
		infos[count++] = {m_Objects.Buffers[slice.Buffer]->Handle, slice.Offset, slice.Size};
	const bool isStorage = set == Gpu::StorageSet;
	return WriteSet(
	    set, {.dstBinding = isStorage && !records ? 1u : 0u,
	          .descriptorCount = count,
	          .descriptorType = isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
	          .pBufferInfo = infos.data()});
}

VkDescriptorSet Translator::WriteTextureSet(uint32_t set, Gpu::Range textures)
{
	VkDescriptorSet& known = m_TextureSets[textures.First];
	if (known)
		return known;
	const bool asImages = set == Gpu::ImageSet;
	std::array<VkDescriptorImageInfo, Gpu::MaxTextureSlots> infos{};
	std::ranges::transform(textures.In(m_List->Textures), infos.begin(),
	                       [&](const Gpu::TextureBinding& binding) { return m_Objects.Describe(binding, asImages); });
	return known = WriteSet(set, {.descriptorCount = textures.Count,
	                              .descriptorType = asImages ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
	                                                         : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
	                              .pImageInfo = infos.data()});
}

/// One write fills the whole set: it runs on from each binding into the next.
VkDescriptorSet Translator::WriteSet(uint32_t set, VkWriteDescriptorSet write)
{
	write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
	write.dstSet = m_Frame->AllocateSet(m_Program->SetLayouts[set]);
	vkUpdateDescriptorSets(m_Context.Device, 1, &write, 0, nullptr);
	return write.dstSet;
}

}
