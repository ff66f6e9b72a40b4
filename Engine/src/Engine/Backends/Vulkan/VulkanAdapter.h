#pragma once

#include "Engine/Backends/Vulkan/VulkanInstance.h"

namespace Engine::Vulkan {

/// A GPU that can run the engine.
struct Adapter
{
	VkPhysicalDevice Handle = VK_NULL_HANDLE;
	VkPhysicalDeviceProperties Properties{};
	VkPhysicalDeviceFeatures Features{};
	std::vector<VkExtensionProperties> Extensions;
	uint32_t GraphicsFamily = 0, PresentFamily = 0;
	bool HasTimestamps = false, HasCompute = false;

	bool Supports(VkFormat format, VkFormatFeatureFlags features) const;
	Gpu::DeviceInfo Describe() const;
};

/// Those whose names have `part` in them, the best first: discrete, then integrated, then software.
/// Throws Error if none will do.
std::vector<Adapter> ListAdapters(const Instance& instance, std::string_view part);

}
