#include "Engine/Backends/Vulkan/VulkanCommands.h"

#include <algorithm>
#include <bit>
#include <cstring>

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
                               BufferReaders = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT |
                                               VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
                                               VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
constexpr VkImageLayout AsSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                        AsTarget = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

void Translator::Record(const Gpu::UploadBuffer& upload)
{
	if (!std::exchange(m_Uploading, true) || !upload.IsIndependent)
		GlobalBarrier(m_Commands, BufferReaders | Transfer, VK_ACCESS_TRANSFER_WRITE_BIT, Transfer,
		              VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
	const VkBufferCopy region{upload.Source.Offset, upload.TargetOffset, upload.Source.Size};
	vkCmdCopyBuffer(m_Commands, m_Objects.Buffers[upload.Source.Buffer]->Handle,
	                m_Objects.Buffers[upload.Target]->Handle, 1, &region);
}

void Translator::EndUploads()
{
	if (std::exchange(m_Uploading, false))
		GlobalBarrier(m_Commands, Transfer, VK_ACCESS_TRANSFER_WRITE_BIT, BufferReaders, VK_ACCESS_MEMORY_READ_BIT);
}

void Translator::Record(const Gpu::UploadTexture& upload)
{
	const Texture& texture = *m_Objects.Textures[upload.Target];
	const VkBufferImageCopy region = texture.GetCopyRegion(upload.Source.Offset, upload.Face, upload.Area);
	Transition(m_Commands, texture.Image, texture.GetLayers(upload.Face), texture.GetLayout(), AsTarget);
	vkCmdCopyBufferToImage(m_Commands, m_Objects.Buffers[upload.Source.Buffer]->Handle, texture.Image, AsTarget, 1,
	                       &region);
	if (upload.GenerateMips)
		GenerateMips(texture, upload.Face);
	Transition(m_Commands, texture.Image, texture.GetLayers(upload.Face), upload.GenerateMips ? AsSource : AsTarget,
	           texture.GetLayout());
}

/// Takes every level from being a transfer's destination to being its source.
void Translator::GenerateMips(const Texture& texture, uint32_t layer)
{
	const auto part = [&](uint32_t level) {
		return VkImageSubresourceLayers{VK_IMAGE_ASPECT_COLOR_BIT, level, layer, 1};
	};
	const auto corner = [&](uint32_t level) { return std::bit_cast<VkOffset3D>(texture.GetExtent(level)); };
	for (uint32_t level = 0; level < texture.Desc.MipLevels; level++)
	{
		if (level > 0)
		{
			const VkImageBlit blit{part(level - 1), {{}, corner(level - 1)}, part(level), {{}, corner(level)}};
			vkCmdBlitImage(m_Commands, texture.Image, AsSource, texture.Image, AsTarget, 1, &blit,
			               texture.Filterable ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
		}
		Transition(m_Commands, texture.Image, {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, layer, 1}, AsTarget, AsSource);
	}
}

void Translator::Record(const Gpu::CopyLayers& copy)
{
	const Texture &source = *m_Objects.Textures[copy.Source], &target = *m_Objects.Textures[copy.Target];
	const VkImageSubresourceRange from = source.GetLayers(copy.SourceLayer, copy.Count),
	                              to = target.GetLayers(copy.TargetLayer, copy.Count);
	Transition(m_Commands, source.Image, from, source.GetLayout(), AsSource);
	Transition(m_Commands, target.Image, to, target.GetLayout(), AsTarget);
	for (uint32_t level = 0; level < source.Desc.MipLevels; level++)
	{
		const VkImageCopy region{.srcSubresource = {from.aspectMask, level, copy.SourceLayer, copy.Count},
		                         .dstSubresource = {to.aspectMask, level, copy.TargetLayer, copy.Count},
		                         .extent = source.GetExtent(level)};
		vkCmdCopyImage(m_Commands, source.Image, AsSource, target.Image, AsTarget, 1, &region);
	}
	Transition(m_Commands, source.Image, from, AsSource, source.GetLayout());
	Transition(m_Commands, target.Image, to, AsTarget, target.GetLayout());
}

void Translator::BeginPass(const Gpu::Pass& pass)
{
	const auto attachments = pass.GetAttachments();
	RenderPasses::Views views{};
	std::array<VkClearValue, Gpu::MaxColorAttachments + 1> clearValues{};
	uint32_t cleared = 0;
	for (size_t i = 0; i < attachments.size(); i++)
	{
		views[i] = m_Objects.Textures[attachments[i].Texture]->View;
		if (attachments[i].Resolve)
			views[attachments.size() + i] = m_Objects.Textures[attachments[i].Resolve]->View;
		if (const auto& value = attachments[i].Clear)
		{
			std::memcpy(&clearValues[i], value->data(), sizeof clearValues[i]);
			cleared |= 1u << i;
		}
	}
	const Gpu::TextureDesc& first = m_Objects.Textures[attachments[0].Texture]->Desc;
	const VkRenderPassBeginInfo info{
	    .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
	    .renderPass = m_Objects.Passes.Get(pass.Formats, cleared),
	    .framebuffer = m_Objects.Passes.GetFramebuffer(pass.Formats, views, {first.Width, first.Height}),
	    .renderArea = ToVk(pass.Area),
	    .clearValueCount = uint32_t(attachments.size()),
	    .pClearValues = clearValues.data()};
	vkCmdBeginRenderPass(m_Commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void Translator::Record(const Gpu::Pass& pass)
{
	EndUploads();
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
}

template<typename T>
static bool HaveSameItems(const std::vector<T>& items, Gpu::Range a, Gpu::Range b)
{
	return a == b || (a.Count == b.Count && std::equal(a.In(items).begin(), a.In(items).end(), b.In(items).begin()));
}

void Translator::Bind(const Gpu::Draw& draw, const Gpu::Draw& previous)
{
	if (!m_Program || draw.Pipeline != previous.Pipeline)
	{
		const Pipeline& pipeline = *m_Objects.Pipelines[draw.Pipeline];
		vkCmdBindPipeline(m_Commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.Handle);
		m_Program = pipeline.Code.get();
	}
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
	BindSets(draw, previous);
}

void Translator::BindSets(const Gpu::Draw& draw, const Gpu::Draw& previous)
{
	// Programs with the same counts have compatible layouts, so sets stay bound from one to the next.
	const bool newLayout =
	    draw.UniformBuffers.Count != previous.UniformBuffers.Count || draw.Textures.Count != previous.Textures.Count;
	const auto bind = [&](uint32_t number, VkDescriptorSet set) {
		vkCmdBindDescriptorSets(m_Commands, VK_PIPELINE_BIND_POINT_GRAPHICS, m_Program->Layout, number, 1, &set, 0,
		                        nullptr);
	};
	if (draw.UniformBuffers.Count > 0 &&
	    (newLayout || !HaveSameItems(m_List->Buffers, draw.UniformBuffers, previous.UniformBuffers)))
		bind(Gpu::UniformSet, WriteUniformSet(draw.UniformBuffers));
	if (draw.Textures.Count > 0 && (newLayout || !HaveSameItems(m_List->Textures, draw.Textures, previous.Textures)))
		bind(Gpu::TextureSet, WriteTextureSet(draw.Textures));
	if (!draw.Records)
		return;

	if (m_RecordSet.first != draw.Records)
	{
		const VkDescriptorBufferInfo info{m_Objects.Buffers[draw.Records]->Handle, 0, VK_WHOLE_SIZE};
		m_RecordSet = {draw.Records, WriteSet(Gpu::RecordSet, {.descriptorCount = 1,
		                                                       .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
		                                                       .pBufferInfo = &info})};
	}
	if (newLayout || draw.Records != previous.Records)
		bind(Gpu::RecordSet, m_RecordSet.second);
}

VkDescriptorSet Translator::WriteUniformSet(Gpu::Range buffers)
{
	VkDescriptorSet& set = m_UniformSets[buffers.First];
	if (set)
		return set;
	std::array<VkDescriptorBufferInfo, Gpu::MaxUniformBlocks> infos{};
	std::transform(buffers.In(m_List->Buffers).begin(), buffers.In(m_List->Buffers).end(), infos.begin(),
	               [&](const Gpu::BufferSlice& slice) {
		               return VkDescriptorBufferInfo{m_Objects.Buffers[slice.Buffer]->Handle, slice.Offset, slice.Size};
	               });
	return set = WriteSet(Gpu::UniformSet, {.descriptorCount = buffers.Count,
	                                        .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
	                                        .pBufferInfo = infos.data()});
}

VkDescriptorSet Translator::WriteTextureSet(Gpu::Range textures)
{
	VkDescriptorSet& set = m_TextureSets[textures.First];
	if (set)
		return set;
	std::array<VkDescriptorImageInfo, Gpu::MaxTextureSlots> infos{};
	std::transform(textures.In(m_List->Textures).begin(), textures.In(m_List->Textures).end(), infos.begin(),
	               [&](const Gpu::TextureBinding& binding) { return m_Objects.Describe(binding); });
	return set = WriteSet(Gpu::TextureSet, {.descriptorCount = textures.Count,
	                                        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
	                                        .pImageInfo = infos.data()});
}

/// One write fills the whole set: it runs on from each binding into the next.
VkDescriptorSet Translator::WriteSet(uint32_t set, VkWriteDescriptorSet write)
{
	write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
	write.dstSet = m_Frame->AllocateSet(m_Program->SetLayouts[set]);
	vkUpdateDescriptorSets(m_Device, 1, &write, 0, nullptr);
	return write.dstSet;
}

}
