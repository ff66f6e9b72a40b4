#pragma once

#include "Engine/Backends/Vulkan/VulkanContext.h"
#include "Engine/Gpu/RangeAllocator.h"

#include <list>

namespace Engine::Vulkan {

enum class MemoryUse : uint8_t
{
	Image,
	DeviceBuffer,
	Upload,
	Readback
};

struct Allocation
{
	VkDeviceMemory Memory = VK_NULL_HANDLE;
	VkDeviceSize Offset = 0, Size = 0;
	std::byte* Mapped = nullptr;
};

/// The memory types that can serve a use, best first.
std::vector<uint32_t> RankMemoryTypes(const VkPhysicalDeviceMemoryProperties& properties, uint32_t allowedTypes,
                                      MemoryUse use);

/// Carves resources out of large blocks, since a driver may allow as few as 4096 allocations.
class Memory : Pinned
{
public:
	explicit Memory(const Context& context);
	~Memory();

	Allocation Allocate(const VkMemoryRequirements& requirements, MemoryUse use);
	void Free(const Allocation& allocation);

private:
	/// A block serves one use, so buffers and images never share a page (bufferImageGranularity).
	struct Block
	{
		VkDeviceMemory Handle;
		std::byte* Mapped;
		uint32_t Type;
		MemoryUse Use;
		Gpu::RangeAllocator Ranges;
	};

	bool AddBlock(uint32_t type, VkDeviceSize size, MemoryUse use);

	VkDevice m_Device;
	VkPhysicalDeviceMemoryProperties m_Properties{};
	std::list<Block> m_Blocks;
};

}
