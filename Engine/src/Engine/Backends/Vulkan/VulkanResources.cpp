#include "Engine/Backends/Vulkan/VulkanResources.h"

#include "Engine/Core/Error.h"

namespace Engine::Vulkan {

Buffer::Buffer(const Context& context, Memory& memory, VkDeviceSize bytes, MemoryUse use) : Buffer(context, memory)
{
	const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
	                              .size = bytes,
	                              .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
	                                       VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
	                                       VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
	                                       VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
	Handle = Create(vkCreateBuffer, m_Device, info, "making a buffer");
	VkMemoryRequirements requirements;
	vkGetBufferMemoryRequirements(m_Device, Handle, &requirements);
	Storage = memory.Allocate(requirements, use);
	Check(vkBindBufferMemory(m_Device, Handle, Storage.Memory, Storage.Offset), "making a buffer");
}

Buffer::~Buffer()
{
	vkDestroyBuffer(m_Device, Handle, nullptr);
	m_Memory.Free(Storage);
}

Texture::Texture(const Context& context, Memory& memory, const Gpu::TextureDesc& desc) : Texture(context, memory)
{
	Desc = desc;
	const VkFormat format = ToVk(desc.Format, desc.ForWindow);
	Filterable = context.Physical.Supports(format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
	VkImageCreateInfo info{
	    .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
	    .flags = desc.Shape == Gpu::TextureShape::Cube ? VkImageCreateFlags(VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) : 0,
	    .imageType = VK_IMAGE_TYPE_2D,
	    .format = format,
	    .extent = {desc.Width, desc.Height, 1},
	    .mipLevels = desc.MipLevels,
	    .arrayLayers = GetLayerCount(),
	    .samples = VkSampleCountFlagBits(desc.Samples)};
	if (desc.Samples == 1)
		info.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
	if (desc.RenderTarget)
		info.usage |= desc.Format == ImageFormat::Depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
		                                                : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

	VkImageFormatProperties support;
	if (vkGetPhysicalDeviceImageFormatProperties(context.Physical.Handle, format, info.imageType, info.tiling,
	                                             info.usage, info.flags, &support) != VK_SUCCESS ||
	    !(support.sampleCounts & desc.Samples) || desc.Width > support.maxExtent.width ||
	    desc.Height > support.maxExtent.height)
		throw Error(
		    "This GPU cannot make a {}x{} {} texture with {} samples. Try another format, size or sample count.",
		    desc.Width, desc.Height, Gpu::GetInfo(desc.Format).Name, desc.Samples);

	Image = Create(vkCreateImage, m_Device, info, "making a texture");
	VkMemoryRequirements requirements;
	vkGetImageMemoryRequirements(m_Device, Image, &requirements);
	m_Storage = memory.Allocate(requirements, MemoryUse::Image);
	Check(vkBindImageMemory(m_Device, Image, m_Storage.Memory, m_Storage.Offset), "making a texture");
	View = CreateView(desc.Shape, GetLevels());
}

VkImageView Texture::CreateView(Gpu::TextureShape shape, const VkImageSubresourceRange& range) const
{
	const VkImageViewCreateInfo view{
	    .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
	    .image = Image,
	    .viewType =
	        std::array{VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_2D_ARRAY}.at(size_t(shape)),
	    .format = ToVk(Desc.Format, Desc.ForWindow),
	    .subresourceRange = range};
	return Create(vkCreateImageView, m_Device, view, "making a texture");
}

VkImageView Texture::GetView(Gpu::TextureShape shape, uint32_t layer)
{
	if (shape == Desc.Shape)
		return View;
	m_OtherViews.resize(Desc.Layers);
	if (!m_OtherViews[layer])
		m_OtherViews[layer] = CreateView(shape, GetLayers(layer));
	return m_OtherViews[layer];
}

Texture::~Texture()
{
	for (VkImageView view : m_OtherViews)
		vkDestroyImageView(m_Device, view, nullptr);
	vkDestroyImageView(m_Device, View, nullptr);
	vkDestroyImage(m_Device, Image, nullptr);
	m_Memory.Free(m_Storage);
}

VkBufferImageCopy Texture::GetCopyRegion(VkDeviceSize bufferOffset, uint32_t face, const Rect& area) const
{
	return {.bufferOffset = bufferOffset,
	        .imageSubresource = {GetAspect(Desc.Format), 0, face, 1},
	        .imageOffset = {area.X, area.Y, 0},
	        .imageExtent = {area.Width, area.Height, 1}};
}

void Transition(VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range, VkImageLayout from,
                VkImageLayout to)
{
	const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
	                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
	                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
	                                   .oldLayout = from,
	                                   .newLayout = to,
	                                   .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
	                                   .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
	                                   .image = image,
	                                   .subresourceRange = range};
	vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
	                     nullptr, 0, nullptr, 1, &barrier);
}

}
