#include "Engine/Backends/Vulkan/VulkanInstance.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/System/System.h"

#include <algorithm>

namespace Engine::Vulkan {

void Check(VkResult result, const char* action)
{
	switch (result)
	{
	case VK_ERROR_OUT_OF_HOST_MEMORY:
	case VK_ERROR_OUT_OF_DEVICE_MEMORY: throw Gpu::OutOfMemory(action);
	case VK_ERROR_DEVICE_LOST: throw Gpu::DeviceLost(action);
	case VK_ERROR_SURFACE_LOST_KHR: throw Error("The window's surface was lost while {}. Start the app again.", action);
	case VK_ERROR_INCOMPATIBLE_DRIVER: throw Error("no Vulkan driver was found");
	default:
		if (result < 0)
			throw Error("Vulkan failed with error {} while {}. Try --backend opengl, or a newer driver.", int(result),
			            action);
	}
}

bool HasExtension(const std::vector<VkExtensionProperties>& extensions, std::string_view name)
{
	return std::any_of(extensions.begin(), extensions.end(),
	                   [&](const auto& extension) { return name == std::data(extension.extensionName); });
}

static VKAPI_ATTR VkBool32 VKAPI_CALL LogMessage(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                 VkDebugUtilsMessageTypeFlagsEXT,
                                                 const VkDebugUtilsMessengerCallbackDataEXT* data, void*)
{
	const std::string_view id = data->pMessageIdName ? data->pMessageIdName : "";
	// A shader may write outputs that the target has no attachment for. And the user can resize the window between
	// our reading its size and the layer's, which the specification answers with an out-of-date swapchain.
	if (!id.ends_with("OutputNotConsumed") && id != "VUID-VkSwapchainCreateInfoKHR-imageExtent-01274" &&
	    id != "VUID-VkSwapchainCreateInfoKHR-pNext-07781")
		ENGINE_ERROR("Vulkan validation: {}", data->pMessage);
	return VK_FALSE;
}

// Delegating makes the destructor run if this body throws.
Instance::Instance(const Gpu::DeviceDesc& desc) : Instance()
{
	static const VkResult loaded = volkInitialize();
	if (loaded != VK_SUCCESS)
		throw Error("the Vulkan loader (libvulkan1) is not installed");

	std::vector<const char*> extensions;
	if (desc.Surface)
		extensions = desc.Surface->GetVulkanExtensions();
	const VkApplicationInfo application{
	    .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Engine", .apiVersion = VK_API_VERSION_1_2};
	VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};

	// Drivers that lack a little of the specification, such as those over Metal or Direct3D, are hidden otherwise.
	if (HasExtension(Enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
	                 VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME))
	{
		extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
		info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
	}

	const char* const layer = "VK_LAYER_KHRONOS_validation";
	const VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
	const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
	                                       .enabledValidationFeatureCount = 1,
	                                       .pEnabledValidationFeatures = &synchronization};
	if (desc.Validate)
	{
		extensions.insert(extensions.end(),
		                  {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
		info.pNext = &features;
		info.enabledLayerCount = 1;
		info.ppEnabledLayerNames = &layer;
		// Older layers look for hazards between submits only when asked, and only this way.
		System::SetEnvironmentDefault("VK_LAYER_ENABLES",
		                              "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
		                              "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");
	}
	info.enabledExtensionCount = uint32_t(extensions.size());
	info.ppEnabledExtensionNames = extensions.data();
	VkInstance created = VK_NULL_HANDLE;
	const VkResult result = vkCreateInstance(&info, nullptr, &created);
	if (result == VK_ERROR_LAYER_NOT_PRESENT)
		throw Error("--validate needs the validation layer (vulkan-validationlayers), which is not installed");
	Check(result, "starting");
	Handle = created;
	volkLoadInstanceOnly(Handle);

	if (desc.Validate)
	{
		const VkDebugUtilsMessengerCreateInfoEXT messenger{
		    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
		    .messageSeverity =
		        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
		    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
		    .pfnUserCallback = LogMessage};
		m_Messenger = Create(vkCreateDebugUtilsMessengerEXT, Handle, messenger, "starting validation");
	}
	if (desc.Surface)
	{
		VkSurfaceKHR surface = VK_NULL_HANDLE;
		desc.Surface->CreateVulkanSurface(Handle, &surface);
		Surface = surface;
	}
}

Instance::~Instance()
{
	if (Surface)
		vkDestroySurfaceKHR(Handle, Surface, nullptr);
	if (m_Messenger)
		vkDestroyDebugUtilsMessengerEXT(Handle, m_Messenger, nullptr);
	if (Handle)
		vkDestroyInstance(Handle, nullptr);
}

}
