#pragma once

#include "Engine/Backends/Vulkan/VulkanEnums.h"
#include "Engine/Backends/Vulkan/VulkanMemory.h"

namespace Engine::Vulkan {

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

	VkImageLayout GetLayout() const { return GetRestingLayout(Desc.Format, Desc.Samples); }

	uint32_t GetLayerCount() const { return Desc.Layers; }

	/// All of it.
	VkImageSubresourceRange GetLevels() const { return GetLayers(0, GetLayerCount()); }
	VkImageSubresourceRange GetLayers(uint32_t first, uint32_t count = 1) const
	{
		return {GetAspect(Desc.Format), 0, Desc.MipLevels, first, count};
	}
	VkExtent3D GetExtent(uint32_t level) const
	{
		return {std::max(Desc.Width >> level, 1u), std::max(Desc.Height >> level, 1u), 1};
	}

	/// See Gpu::TextureBinding.
	VkImageView GetView(Gpu::TextureShape shape, uint32_t layer);
	VkBufferImageCopy GetCopyRegion(VkDeviceSize bufferOffset, uint32_t face, const Rect& area) const;

	Gpu::TextureDesc Desc;
	VkImage Image = VK_NULL_HANDLE;
	VkImageView View = VK_NULL_HANDLE;
	/// Linear filtering of 32-bit floats and depth is optional in Vulkan.
	bool Filterable = false;

private:
	Texture(const Context& context, Memory& memory) : m_Device(context.Device), m_Memory(memory) {}

	VkImageView CreateView(Gpu::TextureShape shape, const VkImageSubresourceRange& range) const;

	VkDevice m_Device;
	Memory& m_Memory;
	Allocation m_Storage;
	/// By layer, those in another shape than its own.
	std::vector<VkImageView> m_OtherViews;
};

/// Changes an image's layout after all earlier work and before all later work.
void Transition(VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range, VkImageLayout from,
                VkImageLayout to);

}
