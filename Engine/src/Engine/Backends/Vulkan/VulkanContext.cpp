#include "Engine/Backends/Vulkan/VulkanContext.h"

#include <vulkan/vulkan_beta.h>

namespace Engine::Vulkan {

Context::Context(const Instance& instance, Adapter adapter) : Physical(std::move(adapter))
{
	std::vector<const char*> extensions;
	if (instance.Surface)
		extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);

	VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
	VkPhysicalDeviceProvokingVertexFeaturesEXT provoking{
	    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT};
	VkPhysicalDeviceLineRasterizationFeaturesEXT lines{
	    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT};
	VkPhysicalDeviceCustomBorderColorFeaturesEXT borders{
	    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT};
	// The headers name this type only where all that is provisional is switched on.
	VkPhysicalDevicePortabilitySubsetFeaturesKHR portability{.sType = VkStructureType(1000163000)};
	const auto enableIfPresent = [&](const char* name, auto& extensionFeatures) {
		if (!HasExtension(Physical.Extensions, name))
			return;
		extensions.push_back(name);
		extensionFeatures.pNext = std::exchange(features.pNext, &extensionFeatures);
	};
	enableIfPresent(VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME, provoking);
	enableIfPresent(VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME, lines);
	enableIfPresent(VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME, borders);
	enableIfPresent(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, portability); // A device that has it must be told so.
	// Users' shaders may need any core feature, so all that the GPU has stay on. Robust access only costs time.
	vkGetPhysicalDeviceFeatures2(Physical.Handle, &features);
	features.features.robustBufferAccess = VK_FALSE;
	HasLastProvokingVertex = provoking.provokingVertexLast;
	HasBresenhamLines = lines.bresenhamLines;
	HasBorderColors = borders.customBorderColors && borders.customBorderColorWithoutFormat;
	if (Physical.Features.geometryShader)
		DrawStages |= VK_PIPELINE_STAGE_GEOMETRY_SHADER_BIT;
	if (Physical.Features.tessellationShader)
		DrawStages |=
		    VK_PIPELINE_STAGE_TESSELLATION_CONTROL_SHADER_BIT | VK_PIPELINE_STAGE_TESSELLATION_EVALUATION_SHADER_BIT;
	ShaderStages = DrawStages | (Physical.HasCompute ? VkPipelineStageFlags(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT) : 0);

	const float priority = 1.0f;
	const auto queueIn = [&](uint32_t family) {
		return VkDeviceQueueCreateInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
		                               .queueFamilyIndex = family,
		                               .queueCount = 1,
		                               .pQueuePriorities = &priority};
	};
	const std::array queues = {queueIn(Physical.GraphicsFamily), queueIn(Physical.PresentFamily)};
	const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
	                              .pNext = &features,
	                              .queueCreateInfoCount = Physical.GraphicsFamily == Physical.PresentFamily ? 1u : 2u,
	                              .pQueueCreateInfos = queues.data(),
	                              .enabledExtensionCount = uint32_t(extensions.size()),
	                              .ppEnabledExtensionNames = extensions.data()};
	Check(vkCreateDevice(Physical.Handle, &info, nullptr, &Device), "opening the device");
	volkLoadDevice(Device);
	vkGetDeviceQueue(Device, Physical.GraphicsFamily, 0, &GraphicsQueue);
	vkGetDeviceQueue(Device, Physical.PresentFamily, 0, &PresentQueue);
}

Context::~Context()
{
	Drain();
	vkDestroyDevice(Device, nullptr);
}

void Context::Retire(std::function<void()> destroy, uint32_t extraFrames)
{
	m_Retired.emplace_back(FrameNumber + Gpu::FramesInFlight + extraFrames, std::move(destroy));
}

void Context::AdvanceFrame()
{
	FrameNumber++;
	for (; !m_Retired.empty() && m_Retired.front().first <= FrameNumber; m_Retired.pop_front())
		m_Retired.front().second();
}

void Context::Drain()
{
	vkDeviceWaitIdle(Device);
	for (const auto& [frame, destroy] : std::exchange(m_Retired, {}))
		destroy();
}

}
