#include "Engine/Backends/Vulkan/VulkanFrame.h"

namespace Engine::Vulkan {

constexpr uint32_t SetsPerPool = 256;

Frame::Frame(const Context& context) : Frame(context, context.Device)
{
	const char* const action = "preparing a frame";
	const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
	                                   .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
	                                   .queueFamilyIndex = context.Physical.GraphicsFamily};
	m_CommandPool = Create(vkCreateCommandPool, m_Device, pool, action);
	const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
	                                         .commandPool = m_CommandPool,
	                                         .commandBufferCount = uint32_t(m_Parts.size())};
	Check(vkAllocateCommandBuffers(m_Device, &buffer, m_Parts.data()), action);
	const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
	m_Fence = Create(vkCreateFence, m_Device, fence, action);
	const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
	ImageAcquired = Create(vkCreateSemaphore, m_Device, semaphore, action);
	const VkQueryPoolCreateInfo queries{
	    .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
	m_Timestamps = Create(vkCreateQueryPool, m_Device, queries, action);
}

Frame::~Frame()
{
	for (VkDescriptorPool pool : m_DescriptorPools)
		vkDestroyDescriptorPool(m_Device, pool, nullptr);
	vkDestroyQueryPool(m_Device, m_Timestamps, nullptr);
	vkDestroySemaphore(m_Device, ImageAcquired, nullptr);
	vkDestroyFence(m_Device, m_Fence, nullptr);
	vkDestroyCommandPool(m_Device, m_CommandPool, nullptr);
}

void Frame::Begin(VkCommandBuffer part)
{
	const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
	                                    .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
	Check(vkBeginCommandBuffer(part, &info), "starting a frame");
	m_Commands = part;
}

VkCommandBuffer Frame::GetCommands()
{
	if (!m_Commands)
	{
		Check(vkResetCommandPool(m_Device, m_CommandPool, 0), "starting a frame");
		for (size_t i = 0; i * SetsPerPool < m_SetCount; i++)
			vkResetDescriptorPool(m_Device, m_DescriptorPools[i], 0);
		m_SetCount = 0;
		Begin(m_Parts[0]);
	}
	return m_Commands;
}

VkDescriptorSet Frame::AllocateSet(VkDescriptorSetLayout layout)
{
	// Each pool has room for its sets at their largest, so counting sets is enough.
	const size_t index = m_SetCount / SetsPerPool;
	if (index == m_DescriptorPools.size())
	{
		constexpr auto sizes = std::to_array<VkDescriptorPoolSize>(
		    {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SetsPerPool * Gpu::MaxUniformBlocks},
		     {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, SetsPerPool * Gpu::MaxTextureSlots},
		     {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SetsPerPool * (Gpu::MaxStorageBlocks + 1)},
		     {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SetsPerPool * Gpu::MaxImageUnits}});
		const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
		                                      .maxSets = SetsPerPool,
		                                      .poolSizeCount = uint32_t(sizes.size()),
		                                      .pPoolSizes = sizes.data()};
		m_DescriptorPools.push_back(Create(vkCreateDescriptorPool, m_Device, info, "binding resources"));
	}
	const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
	                                       .descriptorPool = m_DescriptorPools[index],
	                                       .descriptorSetCount = 1,
	                                       .pSetLayouts = &layout};
	VkDescriptorSet set = VK_NULL_HANDLE;
	Check(vkAllocateDescriptorSets(m_Device, &info, &set), "binding resources");
	m_SetCount++;
	return set;
}

void Frame::StartTimer()
{
	if (!m_Context.Physical.HasTimestamps || std::exchange(m_Timed, true))
		return;
	vkCmdResetQueryPool(GetCommands(), m_Timestamps, 0, 2);
	vkCmdWriteTimestamp(m_Commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, m_Timestamps, 0);
}

void Frame::Send(VkSemaphore presentable, bool waitsForImage, VkFence fence)
{
	VkCommandBuffer commands = std::exchange(m_Commands, VK_NULL_HANDLE);
	if (m_Timed && commands == m_Parts[0])
		vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, m_Timestamps, 1);
	Check(vkEndCommandBuffer(commands), "ending a frame");
	const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
	const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
	                        .waitSemaphoreCount = waitsForImage ? 1u : 0u,
	                        .pWaitSemaphores = waitsForImage ? &ImageAcquired : nullptr,
	                        .pWaitDstStageMask = &stage,
	                        .commandBufferCount = 1,
	                        .pCommandBuffers = &commands,
	                        .signalSemaphoreCount = presentable ? 1u : 0u,
	                        .pSignalSemaphores = presentable ? &presentable : nullptr};
	Check(vkQueueSubmit(m_Context.GraphicsQueue, 1, &info, fence), "submitting a frame");
}

void Frame::SubmitFirstPart()
{
	if (!m_Commands)
		return;
	Send(VK_NULL_HANDLE, false, VK_NULL_HANDLE); // A fence covers all that was submitted before it.
	Begin(m_Parts[1]);
}

void Frame::Submit(VkSemaphore presentable, bool waitsForImage)
{
	if (!m_Commands)
		return;
	Send(presentable, waitsForImage, m_Fence);
	m_Submitted = true;
}

void Frame::Finish()
{
	if (!std::exchange(m_Submitted, false))
		return;
	const char* const action = "waiting for a frame";
	Check(vkWaitForFences(m_Device, 1, &m_Fence, VK_TRUE, UINT64_MAX), action);
	Check(vkResetFences(m_Device, 1, &m_Fence), action);
	std::array<uint64_t, 2> ticks{};
	if (std::exchange(m_Timed, false) &&
	    vkGetQueryPoolResults(m_Device, m_Timestamps, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
	                          VK_QUERY_RESULT_64_BIT) == VK_SUCCESS &&
	    ticks[1] >= ticks[0])
		GpuMilliseconds = float(ticks[1] - ticks[0]) * m_Context.Physical.Properties.limits.timestampPeriod * 1e-6f;
}

}
