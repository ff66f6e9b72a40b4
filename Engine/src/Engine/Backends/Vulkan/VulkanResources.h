#pragma once

#include "Engine/Backends/Vulkan/VulkanEnums.h"
#include "Engine/Backends/Vulkan/VulkanMemory.h"

#include <unordered_map>

namespace Engine::Vulkan {

/// Changes an image's layout after the work that can have used the old one, and before any that can use the new one.
void Transition(const Context& context, VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range,
                VkImageLayout from, VkImageLayout to);

// Each destroys what it holds, so a constructor that fails half-way leaks nothing.

class Buffer : Pinned
{
public:
	Buffer(const Context& context, Memory& memory, VkDeviceSize bytes, MemoryUse use);
	~Buffer();

	VkBuffer Handle = VK_NULL_HANDLE;
	Allocation Storage;

private:
	Buffer(const Context& context, Memory& memory) : m_Device(context.Device), m_Memory(memory) {}

	VkDevice m_Device;
	Memory& m_Memory;
};

class Texture : Pinned
{
public:
	Texture(const Context& context, Memory& memory, const Gpu::TextureDesc& desc);
	~Texture();

	VkImageLayout GetLayout() const { return GetRestingLayout(Desc.Storage); }
	bool IsVolume() const { return Desc.Shape == Gpu::TextureShape::Volume; }

	/// Every level. A volume's slices are no layers to Vulkan, so it is always taken whole.
	VkImageSubresourceRange GetLayers(uint32_t first, uint32_t count) const
	{
		return {GetAspects(Desc.Format), 0, Desc.MipLevels, IsVolume() ? 0 : first, IsVolume() ? 1 : count};
	}
	VkImageSubresourceRange GetAll() const { return GetLayers(0, Desc.Layers); }
	VkExtent3D GetExtent(uint32_t level) const
	{
		return {Desc.GetArea(level).Width, Desc.GetArea(level).Height, IsVolume() ? Desc.CountLayers(level) : 1};
	}

	VkImageView GetView(const Gpu::TextureView& view, bool asAttachment);
	/// With a stencil there are two: all of the depth, and then all of the stencil.
	std::vector<VkBufferImageCopy> GetCopyRegions(VkDeviceSize bufferOffset, const Gpu::TextureView& view,
	                                              const Rect& area) const;
	void Transition(VkCommandBuffer commands, const VkImageSubresourceRange& range, VkImageLayout from,
	                VkImageLayout to) const
	{
		Vulkan::Transition(m_Context, commands, Image, range, from, to);
	}

	Gpu::TextureDesc Desc;
	VkImage Image = VK_NULL_HANDLE;
	std::unordered_map<uint64_t, VkImageView> Views;
	/// Linear filtering of 32-bit floats and depth is optional in Vulkan.
	bool Filterable = false;

private:
	Texture(const Context& context, Memory& memory) : m_Context(context), m_Memory(memory) {}

	const Context& m_Context;
	Memory& m_Memory;
	Allocation m_Storage;
};

// Vulkan copies depth and stencil apart. These turn Gpu::DepthStencilPixels into that form in place, and back.
void SplitStencil(std::span<std::byte> pixels);
void JoinStencil(std::span<std::byte> pixels);

}
