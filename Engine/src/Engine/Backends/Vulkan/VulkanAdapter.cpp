#include "Engine/Backends/Vulkan/VulkanAdapter.h"

#include <algorithm>

namespace Engine::Vulkan {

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
	info.MaxTextureLayers = std::min(limits.maxImageArrayLayers, limits.maxFramebufferLayers);
	info.MaxVolumeSize = std::min(limits.maxImageDimension3D, limits.maxFramebufferLayers);
	info.MaxAnisotropy = Features.samplerAnisotropy ? uint32_t(limits.maxSamplerAnisotropy) : 1;
	info.StorageBlocks = limits.maxPerStageDescriptorStorageBuffers - 1; // One is the records'.
	info.ImageUnits = limits.maxPerStageDescriptorStorageImages;
	info.MaxGroups = std::to_array(limits.maxComputeWorkGroupCount);
	info.MaxGroupSize = std::to_array(limits.maxComputeWorkGroupSize);
	info.MaxGroupInvocations = limits.maxComputeWorkGroupInvocations;
	info.SharedBytes = limits.maxComputeSharedMemorySize;
	info.GeometryVertices = limits.maxGeometryOutputVertices;
	info.GeometryComponents = limits.maxGeometryTotalOutputComponents;
	if (Features.multiDrawIndirect && Features.drawIndirectFirstInstance)
		info.MaxDrawCommands = limits.maxDrawIndirectCount;
	info.TextureSlots = std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages);
	info.ColorAttachments = std::min(limits.maxColorAttachments, limits.maxFragmentOutputAttachments);
	info.UniformBlockBytes = limits.maxUniformBufferRange;
	// The built-in outputs may take two locations, and the object one.
	info.VaryingLocations = std::min(limits.maxVertexOutputComponents, limits.maxFragmentInputComponents) / 4 - 3;

	using enum GpuFeature;
	for (const auto& [feature, present] : std::to_array<std::pair<GpuFeature, bool>>(
	         {{Compute, HasCompute},
	          {GeometryShaders, Features.geometryShader},
	          {Tessellation, Features.tessellationShader},
	          {Stencil, Supports(VK_FORMAT_D32_SFLOAT_S8_UINT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)},
	          {CubeArrays, Features.imageCubeArray},
	          {Anisotropy, Features.samplerAnisotropy},
	          {DualSourceBlending, Features.dualSrcBlend},
	          {VertexStageWrites, Features.vertexPipelineStoresAndAtomics},
	          {FragmentStageWrites, Features.fragmentStoresAndAtomics},
	          {MoreImageFormats,
	           Features.shaderStorageImageExtendedFormats && Features.shaderStorageImageWriteWithoutFormat},
	          {GeneratedPoints, Features.shaderTessellationAndGeometryPointSize},
	          {Doubles, Features.shaderFloat64},
	          {LongIntegers, Features.shaderInt64},
	          {ClipDistances, Features.shaderClipDistance},
	          {CullDistances, Features.shaderCullDistance},
	          {SampleShading, Features.sampleRateShading},
	          {GatherOffsets, Features.shaderImageGatherExtended}}))
		info.Features[size_t(feature)] = present;

	info.SampleCounts = info.IntegerSampleCounts =
	    limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts &
	    limits.sampledImageColorSampleCounts & limits.sampledImageDepthSampleCounts;
	for (const VkFormat format : {VK_FORMAT_R32_SINT, VK_FORMAT_R32_UINT})
	{
		VkImageFormatProperties support;
		Check(vkGetPhysicalDeviceImageFormatProperties(Handle, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
		                                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
		                                               0, &support),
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
	adapter.Extensions = Enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
	if (surface && !HasExtension(adapter.Extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME))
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
	adapter.HasCompute = families[*graphics].queueFlags & VK_QUEUE_COMPUTE_BIT;
	return adapter;
}

std::vector<Adapter> ListAdapters(const Instance& instance, std::string_view part)
{
	// Some loaders answer with an error when no driver has a device.
	uint32_t count = 0;
	if (vkEnumeratePhysicalDevices(instance.Handle, &count, nullptr) == VK_ERROR_INITIALIZATION_FAILED || count == 0)
		throw Error("no Vulkan device was found");
	std::vector<Adapter> adapters;
	std::vector<std::string> names;
	for (VkPhysicalDevice device : Enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.Handle))
		if (std::optional<Adapter> adapter = Examine(device, instance.Surface))
			if (Gpu::MatchesName(names.emplace_back(std::data(adapter->Properties.deviceName)), part))
				adapters.push_back(std::move(*adapter));
	if (names.empty())
		throw Error("no device has Vulkan 1.2 with independent blending, wireframes, 32-bit indices and 32-bit depth{}",
		            instance.Surface ? " and can draw to this window" : "");
	if (adapters.empty())
		throw Gpu::NoSuchGpu(part, names);

	std::ranges::stable_sort(adapters, {}, [](const Adapter& adapter) {
		constexpr std::array order = {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
		                              VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER};
		return std::ranges::find(order, adapter.Properties.deviceType) - order.begin();
	});
	return adapters;
}

}
