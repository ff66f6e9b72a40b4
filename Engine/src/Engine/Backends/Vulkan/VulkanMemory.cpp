#include "Engine/Backends/Vulkan/VulkanMemory.h"

#include <algorithm>

namespace Engine::Vulkan {

constexpr VkDeviceSize SmallestBlock = VkDeviceSize(1) << 20, LargestBlock = VkDeviceSize(32) << 20;

static bool IsMapped(MemoryUse use)
{
	return use == MemoryUse::Upload || use == MemoryUse::Readback;
}

std::vector<uint32_t> RankMemoryTypes(const VkPhysicalDeviceMemoryProperties& properties, uint32_t allowedTypes,
                                      MemoryUse use)
{
	// The specification promises a coherent type for every buffer, so mapped memory never needs flushing.
	constexpr VkMemoryPropertyFlags coherent =
	    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	constexpr VkMemoryPropertyFlags ordinary =
	    coherent | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
	const VkMemoryPropertyFlags required = IsMapped(use) ? coherent : 0;
	const VkMemoryPropertyFlags preferred =
	    use == MemoryUse::Readback ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;

	std::vector<uint32_t> types;
	for (uint32_t type = 0; type < properties.memoryTypeCount; type++)
	{
		const VkMemoryPropertyFlags flags = properties.memoryTypes[type].propertyFlags;
		if ((allowedTypes >> type & 1) && (flags & required) == required && !(flags & ~ordinary))
			types.push_back(type);
	}
	std::stable_partition(types.begin(), types.end(), [&](uint32_t type) {
		// Without resizable BAR, the video memory that the CPU can write is a window too small to compete for.
		constexpr VkDeviceSize smallWindow = VkDeviceSize(256) << 20;
		const VkMemoryType& info = properties.memoryTypes[type];
		return (info.propertyFlags & preferred) &&
		       !(use == MemoryUse::Upload && properties.memoryHeaps[info.heapIndex].size <= smallWindow);
	});
	return types;
}

Memory::Memory(const Context& context) : m_Device(context.Device)
{
	vkGetPhysicalDeviceMemoryProperties(context.Physical.Handle, &m_Properties);
}

Memory::~Memory()
{
	for (const Block& block : m_Blocks)
		vkFreeMemory(m_Device, block.Handle, nullptr);
}

bool Memory::AddBlock(uint32_t type, VkDeviceSize size, MemoryUse use)
{
	const VkMemoryAllocateInfo info{
	    .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size, .memoryTypeIndex = type};
	VkDeviceMemory handle = VK_NULL_HANDLE;
	if (size > m_Properties.memoryHeaps[m_Properties.memoryTypes[type].heapIndex].size ||
	    vkAllocateMemory(m_Device, &info, nullptr, &handle) != VK_SUCCESS)
		return false;
	void* mapped = nullptr;
	if (IsMapped(use) && vkMapMemory(m_Device, handle, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
	{
		vkFreeMemory(m_Device, handle, nullptr);
		return false;
	}
	m_Blocks.push_back({handle, static_cast<std::byte*>(mapped), type, use, Gpu::RangeAllocator(size)});
	return true;
}

Allocation Memory::Allocate(const VkMemoryRequirements& requirements, MemoryUse use)
{
	// Or one small thing that lasts would keep a large block from being freed.
	const VkDeviceSize largest =
	    std::clamp(requirements.size * 8, SmallestBlock, std::max(LargestBlock, requirements.size));
	// Blocks grow with what is in use, so that little lies idle and yet a large app needs few.
	const auto chooseBlockSize = [&] {
		VkDeviceSize total = 0;
		for (const Block& block : m_Blocks)
			total += block.Use == use ? block.Ranges.GetSize() : 0;
		const VkDeviceSize size = std::clamp(total / 8, SmallestBlock, largest);
		return size - size % AlignUp(requirements.size, requirements.alignment); // Others of its size tend to follow.
	};
	for (const uint32_t type : RankMemoryTypes(m_Properties, requirements.memoryTypeBits, use))
		do
		{
			for (Block& block : m_Blocks)
			{
				if (block.Type != type || block.Use != use || block.Ranges.GetSize() > largest)
					continue;
				if (const auto offset = block.Ranges.Allocate(requirements.size, requirements.alignment))
					return {block.Handle, *offset, requirements.size, block.Mapped ? block.Mapped + *offset : nullptr};
			}
		} while (AddBlock(type, std::max(chooseBlockSize(), requirements.size), use) ||
		         AddBlock(type, requirements.size, use));
	throw Gpu::OutOfMemory(use == MemoryUse::Image ? "making a texture" : "making a buffer");
}

void Memory::Free(const Allocation& allocation)
{
	const auto block = std::find_if(m_Blocks.begin(), m_Blocks.end(),
	                                [&](const Block& candidate) { return candidate.Handle == allocation.Memory; });
	if (block == m_Blocks.end())
		return; // The resource never got its memory.
	block->Ranges.Free(allocation.Offset, allocation.Size);
	// Allocating is slow on a GPU, and picking reads a pixel back in each frame.
	if (block->Ranges.IsUnused() && (block->Use != MemoryUse::Readback || block->Ranges.GetSize() > SmallestBlock))
	{
		vkFreeMemory(m_Device, block->Handle, nullptr);
		m_Blocks.erase(block);
	}
}

}
