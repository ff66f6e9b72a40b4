#pragma once

#include "Engine/Backends/Vulkan/VulkanContext.h"

namespace Engine::Vulkan {

/// What one frame in flight owns: its command buffer, its descriptor sets and the fence that frees them.
class Frame : Pinned
{
public:
	explicit Frame(const Context& context);
	~Frame();

	/// The command buffer, begun if it was not. Beginning frees what the last, finished work used.
	VkCommandBuffer GetCommands();
	VkDescriptorSet AllocateSet(VkDescriptorSetLayout layout);
	/// Times the GPU from here to the next Submit.
	void StartTimer();

	/// With `presentable`, the work waits for ImageAcquired before it transfers, and signals that semaphore.
	void Submit(VkSemaphore presentable = VK_NULL_HANDLE);
	/// Waits for the submitted work.
	void Finish();

	VkSemaphore ImageAcquired = VK_NULL_HANDLE;
	float GpuMilliseconds = 0.0f;

private:
	Frame(const Context& context, VkDevice device) : m_Context(context), m_Device(device) {}

	const Context& m_Context;
	VkDevice m_Device;
	VkCommandPool m_CommandPool = VK_NULL_HANDLE;
	VkCommandBuffer m_Commands = VK_NULL_HANDLE;
	VkFence m_Fence = VK_NULL_HANDLE;
	VkQueryPool m_Timestamps = VK_NULL_HANDLE;
	std::vector<VkDescriptorPool> m_DescriptorPools;
	uint32_t m_SetCount = 0;
	bool m_Recording = false, m_Submitted = false, m_Timed = false;
};

}
