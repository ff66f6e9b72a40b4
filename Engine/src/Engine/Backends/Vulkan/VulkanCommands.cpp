#include "Engine/Backends/Vulkan/VulkanCommands.h"

#include <algorithm>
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
	if (list.MeasureTime)
		frame.StartTimer();
	for (const auto& command : list.Commands)
		std::visit([this](const auto& typed) { Record(typed); }, command);
}

void Translator::Record(const Gpu::UploadBuffer& upload)
{
	constexpr VkPipelineStageFlags readers = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
	                                         VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
	constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
	const VkBufferCopy region{upload.Source.Offset, upload.TargetOffset, upload.Source.Size};
	GlobalBarrier(m_Commands, readers | transfer, VK_ACCESS_TRANSFER_WRITE_BIT, transfer, VK_ACCESS_TRANSFER_WRITE_BIT);
	vkCmdCopyBuffer(m_Commands, m_Objects.Buffers[upload.Source.Buffer]->Handle,
	                m_Objects.Buffers[upload.Target]->Handle, 1, &region);
	GlobalBarrier(m_Commands, transfer, VK_ACCESS_TRANSFER_WRITE_BIT, readers, VK_ACCESS_MEMORY_READ_BIT);
}

void Translator::Record(const Gpu::UploadTexture& upload)
{
	const Texture& texture = *m_Objects.Textures[upload.Target];
	const VkBufferImageCopy region = texture.GetCopyRegion(upload.Source.Offset, upload.Face, upload.Area);
	Transition(m_Commands, texture.Image, texture.GetLevels(), texture.GetLayout(),
	           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
	vkCmdCopyBufferToImage(m_Commands, m_Objects.Buffers[upload.Source.Buffer]->Handle, texture.Image,
	                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
	if (upload.GenerateMips)
		GenerateMips(texture);
	Transition(m_Commands, texture.Image, texture.GetLevels(),
	           upload.GenerateMips ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
	           texture.GetLayout());
}

/// Takes every level from being a transfer's destination to being its source.
void Translator::GenerateMips(const Texture& texture)
{
	constexpr VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
	                        destination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
	const auto layers = [&](uint32_t level) {
		return VkImageSubresourceLayers{VK_IMAGE_ASPECT_COLOR_BIT, level, 0, texture.GetLayerCount()};
	};
	const auto corner = [&](uint32_t level) {
		return VkOffset3D{std::max(int32_t(texture.Desc.Width >> level), 1),
		                  std::max(int32_t(texture.Desc.Height >> level), 1), 1};
	};
	for (uint32_t level = 0; level < texture.Desc.MipLevels; level++)
	{
		if (level > 0)
		{
			const VkImageBlit blit{layers(level - 1), {{}, corner(level - 1)}, layers(level), {{}, corner(level)}};
			vkCmdBlitImage(m_Commands, texture.Image, source, texture.Image, destination, 1, &blit,
			               texture.Filterable ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
		}
		Transition(m_Commands, texture.Image, texture.GetLevels(level, 1), destination, source);
	}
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
	BeginPass(pass);
	m_Program = nullptr;
	const Gpu::Draw nothing;
	const Gpu::Draw* previous = &nothing;
	for (const Gpu::Draw& draw : pass.Draws.In(m_List->Draws))
	{
		Bind(draw, *previous);
		if (draw.Indices.Buffer)
			vkCmdDrawIndexed(m_Commands, draw.Count, draw.Instances, draw.First, 0, 0);
		else
			vkCmdDraw(m_Commands, draw.Count, draw.Instances, draw.First, 0);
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
	if (draw.Indices.Buffer && (draw.Indices != previous.Indices || draw.IndexBytes != previous.IndexBytes))
		vkCmdBindIndexBuffer(m_Commands, m_Objects.Buffers[draw.Indices.Buffer]->Handle, draw.Indices.Offset,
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
	vkCmdPushConstants(m_Commands, m_Program->Layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof draw.Constants,
	                   draw.Constants.data());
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
