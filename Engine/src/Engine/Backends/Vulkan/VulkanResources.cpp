#include "Engine/Backends/Vulkan/VulkanResources.h"

#include "Engine/Core/Error.h"

#include <cstring>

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
	VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
	                       .imageType = IsVolume() ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
	                       .format = format,
	                       .extent = GetExtent(0),
	                       .mipLevels = desc.MipLevels,
	                       .arrayLayers = GetAll().layerCount,
	                       .samples = VkSampleCountFlagBits(desc.Samples),
	                       .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
	if (desc.Shape == Gpu::TextureShape::Cube || desc.Shape == Gpu::TextureShape::CubeArray)
		info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
	if (IsVolume() && desc.RenderTarget)
		info.flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
	if (desc.Samples == 1)
		info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
	if (desc.RenderTarget)
		info.usage |=
		    IsDepth(desc.Format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
	if (desc.Storage)
		info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;

	VkImageFormatProperties support;
	if (vkGetPhysicalDeviceImageFormatProperties(context.Physical.Handle, format, info.imageType, info.tiling,
	                                             info.usage, info.flags, &support) != VK_SUCCESS ||
	    !(support.sampleCounts & desc.Samples) || desc.Width > support.maxExtent.width ||
	    desc.Height > support.maxExtent.height)
		throw Error(
		    "This GPU cannot make a {}x{} {} texture with {} samples. Try another format, size or sample count.",
		    desc.Width, desc.Height, Gpu::GetInfo(desc.Format).Name, desc.Samples);

	Image = Create(vkCreateImage, context.Device, info, "making a texture");
	VkMemoryRequirements requirements;
	vkGetImageMemoryRequirements(context.Device, Image, &requirements);
	m_Storage = memory.Allocate(requirements, MemoryUse::Image);
	Check(vkBindImageMemory(context.Device, Image, m_Storage.Memory, m_Storage.Offset), "making a texture");
}

Texture::~Texture()
{
	for (const auto& [key, view] : Views)
		vkDestroyImageView(m_Context.Device, view, nullptr);
	vkDestroyImage(m_Context.Device, Image, nullptr);
	m_Memory.Free(m_Storage);
}

VkImageView Texture::GetView(const Gpu::TextureView& view, bool asAttachment)
{
	VkImageView& known = Views[view.GetKey() | uint64_t(asAttachment) << 63];
	if (known)
		return known;
	VkImageAspectFlags aspects = GetAspects(Desc.Format);
	if (!asAttachment && Desc.Format == ImageFormat::DepthStencil)
		aspects = view.Stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
	const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
	                                 .image = Image,
	                                 .viewType = ToVk(view.Shape),
	                                 .format = ToVk(Desc.Format, Desc.ForWindow),
	                                 .subresourceRange = {aspects, view.Level,
	                                                      view.Levels > 0 ? view.Levels : Desc.MipLevels, view.Layer,
	                                                      view.Layers > 0 ? view.Layers : GetAll().layerCount}};
	return known = Create(vkCreateImageView, m_Context.Device, info, "making a texture");
}

std::vector<VkBufferImageCopy> Texture::GetCopyRegions(VkDeviceSize bufferOffset, const Gpu::TextureView& view,
                                                       const Rect& area) const
{
	const VkImageSubresourceRange layers = GetLayers(view.Layer, view.Layers);
	std::vector<VkBufferImageCopy> regions = {
	    {.bufferOffset = bufferOffset,
	     .imageSubresource = {layers.aspectMask, view.Level, layers.baseArrayLayer, layers.layerCount},
	     .imageOffset = {area.X, area.Y, IsVolume() ? view.Layer : 0},
	     .imageExtent = {area.Width, area.Height, IsVolume() ? view.Layers : 1u}}};
	if (Desc.Format == ImageFormat::DepthStencil)
	{
		regions.push_back(regions[0]);
		regions[0].imageSubresource.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
		regions[1].imageSubresource.aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
		regions[1].bufferOffset += sizeof(float) * area.Width * area.Height * view.Layers;
	}
	return regions;
}

void SplitStencil(std::span<std::byte> pixels)
{
	std::vector<Gpu::DepthStencilPixel> joined(pixels.size() / sizeof(Gpu::DepthStencilPixel));
	std::memcpy(joined.data(), pixels.data(), pixels.size());
	for (size_t i = 0; i < joined.size(); i++)
	{
		std::memcpy(&pixels[i * sizeof(float)], &joined[i].Depth, sizeof(float));
		pixels[joined.size() * sizeof(float) + i] = std::byte(joined[i].Stencil);
	}
}

void JoinStencil(std::span<std::byte> pixels)
{
	std::vector<Gpu::DepthStencilPixel> joined(pixels.size() / sizeof(Gpu::DepthStencilPixel));
	for (size_t i = 0; i < joined.size(); i++)
	{
		std::memcpy(&joined[i].Depth, &pixels[i * sizeof(float)], sizeof(float));
		joined[i].Stencil = uint8_t(pixels[joined.size() * sizeof(float) + i]);
	}
	std::memcpy(pixels.data(), joined.data(), pixels.size());
}

/// Who uses an image while it is in a layout, and how. A pass hands its attachments back to the shaders by itself.
static std::pair<VkPipelineStageFlags, VkAccessFlags> GetUsers(const Context& context, VkImageLayout layout)
{
	switch (layout)
	{
	case VK_IMAGE_LAYOUT_UNDEFINED: return {VK_PIPELINE_STAGE_TRANSFER_BIT, 0}; // Where a window's image is waited for.
	case AsSource: return {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
	case AsTarget: return {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
	case VK_IMAGE_LAYOUT_PRESENT_SRC_KHR: return {VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0};
	case VK_IMAGE_LAYOUT_GENERAL: return {context.ShaderStages, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
	default: return {context.ShaderStages, VK_ACCESS_SHADER_READ_BIT};
	}
}

void Transition(const Context& context, VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range,
                VkImageLayout from, VkImageLayout to)
{
	const auto [stagesBefore, accessBefore] = GetUsers(context, from);
	const auto [stagesAfter, accessAfter] = GetUsers(context, to);
	const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
	                                   .srcAccessMask = accessBefore,
	                                   .dstAccessMask = accessAfter,
	                                   .oldLayout = from,
	                                   .newLayout = to,
	                                   .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
	                                   .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
	                                   .image = image,
	                                   .subresourceRange = range};
	vkCmdPipelineBarrier(commands, stagesBefore, stagesAfter, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

}
