#pragma once

#include "Engine/Backends/Vulkan/VulkanContext.h"

namespace Engine::Vulkan {

/// What one frame in flight owns: its command buffers, its descriptor sets and the fence that frees them.
class Frame : Pinned
{
public:
	explicit Frame(const Context& context);
	~Frame();

	/// The command buffer, begun if it was not. Beginning frees what the last, finished work used.
	VkCommandBuffer GetCommands();
	VkDescriptorSet AllocateSet(VkDescriptorSetLayout layout);
	/// Times the GPU from here to the end of the command buffer.
	void StartTimer();

	/// Sends what is recorded ahead, so that it need not wait for the window as the rest will. Submit must follow.
	void SubmitFirstPart();
	/// The work signals `presentable`, if there is one, and may wait for ImageAcquired before it transfers.
	void Submit(VkSemaphore presentable = VK_NULL_HANDLE, bool waitsForImage = false);
	/// Waits for the submitted work.
	void Finish();

	VkSemaphore ImageAcquired = VK_NULL_HANDLE;
	float GpuMilliseconds = 0.0f;

private:
	Frame(const Context& context, VkDevice device) : m_Context(context), m_Device(device) {}

	void Begin(VkCommandBuffer part);
	void Send(VkSemaphore presentable, bool waitsForImage, VkFence fence);

	const Context& m_Context;
	VkDevice m_Device;
	VkCommandPool m_CommandPool = VK_NULL_HANDLE;
	std::array<VkCommandBuffer, 2> m_Parts{};
	/// The part being recorded, if any.
	VkCommandBuffer m_Commands = VK_NULL_HANDLE;
	VkFence m_Fence = VK_NULL_HANDLE;
	VkQueryPool m_Timestamps = VK_NULL_HANDLE;
	std::vector<VkDescriptorPool> m_DescriptorPools;
	uint32_t m_SetCount = 0;
	bool m_Submitted = false, m_Timed = false;
};

}
