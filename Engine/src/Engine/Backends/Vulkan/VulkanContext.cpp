#include "Engine/Backends/Vulkan/VulkanContext.h"

#include "Engine/Core/Error.h"

#include <algorithm>

namespace Engine::Vulkan {

static std::vector<VkExtensionProperties> GetExtensions(VkPhysicalDevice device)
{
	return Enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
}

bool Adapter::Supports(VkFormat format, VkFormatFeatureFlags features) const
{
	VkFormatProperties properties;
	vkGetPhysicalDeviceFormatProperties(Handle, format, &properties);
	return (properties.optimalTilingFeatures & features) == features;
}

Gpu::DeviceInfo Adapter::Describe() const
{
	const VkPhysicalDeviceLimits& limits = Properties.limits;
	Gpu::DeviceInfo info{.Api = Backend::Vulkan, .Name = std::data(Properties.deviceName)};
	info.Software = Properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
	info.MaxTextureSize =
	    std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
	info.MaxTextureLayers = limits.maxImageArrayLayers;
	if (Features.multiDrawIndirect && Features.drawIndirectFirstInstance)
		info.MaxDrawCommands = limits.maxDrawIndirectCount;
	info.TextureSlots = std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages);
	info.ColorAttachments = std::min(limits.maxColorAttachments, limits.maxFragmentOutputAttachments);
	info.UniformBlockBytes = limits.maxUniformBufferRange;
	// The built-in outputs may take two locations, and the object one.
	info.VaryingLocations = std::min(limits.maxVertexOutputComponents, limits.maxFragmentInputComponents) / 4 - 3;

	const std::array<VkBool32, Gpu::ShaderFeatureNames.size()> features = {
	    Features.shaderFloat64,      Features.shaderInt64,       Features.shaderClipDistance,
	    Features.shaderCullDistance, Features.sampleRateShading, Features.shaderImageGatherExtended,
	    Features.geometryShader};
	for (size_t i = 0; i < features.size(); i++)
		info.Features[i] = features[i];

	info.SampleCounts = info.IntegerSampleCounts =
	    limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts;
	for (const VkFormat format : {VK_FORMAT_R32_SINT, VK_FORMAT_R32_UINT})
	{
		VkImageFormatProperties support;
		Check(vkGetPhysicalDeviceImageFormatProperties(Handle, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
		                                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 0, &support),
		      "starting");
		info.IntegerSampleCounts &= support.sampleCounts;
	}
	return info;
}

static std::optional<Adapter> Examine(VkPhysicalDevice device, VkSurfaceKHR surface)
{
	Adapter adapter{device};
	vkGetPhysicalDeviceProperties(device, &adapter.Properties);
	vkGetPhysicalDeviceFeatures(device, &adapter.Features);
	if (adapter.Properties.apiVersion < VK_API_VERSION_1_2 || !adapter.Features.independentBlend ||
	    !adapter.Features.fillModeNonSolid || !adapter.Features.fullDrawIndexUint32 ||
	    !adapter.Supports(VK_FORMAT_D32_SFLOAT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
		return std::nullopt;
	if (surface && !HasExtension(GetExtensions(device), VK_KHR_SWAPCHAIN_EXTENSION_NAME))
		return std::nullopt;

	const auto families = Enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
	std::optional<uint32_t> graphics, present;
	for (uint32_t i = 0; i < families.size() && !(graphics && graphics == present); i++)
	{
		VkBool32 presents = VK_TRUE;
		if (surface)
			Check(vkGetPhysicalDeviceSurfaceSupportKHR(device, i, surface, &presents), "starting");
		if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
			graphics = i;
		if (presents)
			present = i;
	}
	if (!graphics || !present)
		return std::nullopt;
	adapter.GraphicsFamily = *graphics;
	adapter.PresentFamily = *present;
	adapter.HasTimestamps = families[*graphics].timestampValidBits > 0;
	return adapter;
}

Adapter ChooseAdapter(const Instance& instance)
{
	const auto rank = [](const Adapter& adapter) {
		constexpr std::array order = {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
		                              VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER};
		return std::find(order.begin(), order.end(), adapter.Properties.deviceType) - order.begin();
	};
	// Some loaders answer with an error when no driver has a device.
	uint32_t count = 0;
	if (vkEnumeratePhysicalDevices(instance.Handle, &count, nullptr) == VK_ERROR_INITIALIZATION_FAILED || count == 0)
		throw Error("no Vulkan device was found");
	const auto devices = Enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.Handle);
	std::optional<Adapter> best;
	for (VkPhysicalDevice device : devices)
		if (const auto adapter = Examine(device, instance.Surface); adapter && (!best || rank(*adapter) < rank(*best)))
			best = adapter;
	if (!best)
		throw Error("no device has Vulkan 1.2 with independent blending, wireframes, 32-bit indices and 32-bit depth{}",
		            instance.Surface ? " and can draw to this window" : "");
	return *best;
}

Context::Context(const Instance& instance) : Physical(ChooseAdapter(instance))
{
	std::vector<const char*> extensions;
	if (instance.Surface)
		extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);

	VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
	VkPhysicalDeviceProvokingVertexFeaturesEXT provoking{
	    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT};
	VkPhysicalDeviceLineRasterizationFeaturesEXT lines{
	    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT};
	const auto available = GetExtensions(Physical.Handle);
	const auto enableIfPresent = [&](const char* name, auto& extensionFeatures) {
		if (!HasExtension(available, name))
			return;
		extensions.push_back(name);
		extensionFeatures.pNext = std::exchange(features.pNext, &extensionFeatures);
	};
	enableIfPresent(VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME, provoking);
	enableIfPresent(VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME, lines);
	// Users' shaders may need any core feature, so all that the GPU has stay on. Robust access only costs time.
	vkGetPhysicalDeviceFeatures2(Physical.Handle, &features);
	features.features.robustBufferAccess = VK_FALSE;
	HasLastProvokingVertex = provoking.provokingVertexLast;
	HasBresenhamLines = lines.bresenhamLines;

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
