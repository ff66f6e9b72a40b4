// The least that shows one cleared frame in a GLFW window: the yardstick for launch time.
#include <glad/gl.h>
#include <volk.h>

#include <GLFW/glfw3.h>

#include <array>
#include <string_view>

static int ShowWithOpenGL()
{
	glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
	glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
	glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
	GLFWwindow* window = glfwCreateWindow(1280, 720, "Empty", nullptr, nullptr);
	if (!window)
		return 1;
	glfwMakeContextCurrent(window);
	gladLoadGL(glfwGetProcAddress);
	glClear(GL_COLOR_BUFFER_BIT);
	glfwSwapBuffers(window);
	glFinish();
	return 0;
}

static VkResult PresentClearedImage(VkDevice device, VkSwapchainKHR swapchain)
{
	std::array<VkImage, 16> images{};
	auto count = uint32_t(images.size());
	vkGetSwapchainImagesKHR(device, swapchain, &count, images.data());
	const VkFenceCreateInfo fenceInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
	VkFence fence = VK_NULL_HANDLE;
	uint32_t index = 0;
	vkCreateFence(device, &fenceInfo, nullptr, &fence);
	vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, VK_NULL_HANDLE, fence, &index);
	vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX);

	const VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
	VkCommandBufferAllocateInfo commandsInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
	                                         .commandBufferCount = 1};
	const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
	VkCommandBuffer commands = VK_NULL_HANDLE;
	vkCreateCommandPool(device, &poolInfo, nullptr, &commandsInfo.commandPool);
	vkAllocateCommandBuffers(device, &commandsInfo, &commands);
	vkBeginCommandBuffer(commands, &begin);
	VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
	                             .image = images[index],
	                             .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
	const auto changeLayout = [&](VkImageLayout layout) {
		barrier.oldLayout = barrier.newLayout;
		barrier.newLayout = layout;
		vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
		                     nullptr, 1, &barrier);
	};
	const VkClearColorValue black{};
	changeLayout(VK_IMAGE_LAYOUT_GENERAL);
	vkCmdClearColorImage(commands, barrier.image, barrier.newLayout, &black, 1, &barrier.subresourceRange);
	changeLayout(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
	vkEndCommandBuffer(commands);

	VkQueue queue = VK_NULL_HANDLE;
	vkGetDeviceQueue(device, 0, 0, &queue);
	const VkSubmitInfo submit{
	    .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
	vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE);
	vkQueueWaitIdle(queue);
	const VkPresentInfoKHR present{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
	                               .swapchainCount = 1,
	                               .pSwapchains = &swapchain,
	                               .pImageIndices = &index};
	return vkQueuePresentKHR(queue, &present);
}

static int ShowWithVulkan()
{
	glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
	GLFWwindow* window = glfwCreateWindow(1280, 720, "Empty", nullptr, nullptr);
	VkInstanceCreateInfo instanceInfo{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
	instanceInfo.ppEnabledExtensionNames = glfwGetRequiredInstanceExtensions(&instanceInfo.enabledExtensionCount);
	VkInstance instance = VK_NULL_HANDLE;
	if (!window || volkInitialize() < 0 || vkCreateInstance(&instanceInfo, nullptr, &instance) < 0)
		return 1;
	volkLoadInstance(instance);

	VkPhysicalDevice physical = VK_NULL_HANDLE;
	uint32_t one = 1;
	vkEnumeratePhysicalDevices(instance, &one, &physical);
	const float priority = 1.0f;
	const char* extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
	const VkDeviceQueueCreateInfo queue{
	    .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
	const VkDeviceCreateInfo deviceInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
	                                    .queueCreateInfoCount = 1,
	                                    .pQueueCreateInfos = &queue,
	                                    .enabledExtensionCount = 1,
	                                    .ppEnabledExtensionNames = &extension};
	VkSwapchainCreateInfoKHR swapchainInfo{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
	                                       .minImageCount = 3,
	                                       .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
	                                       .imageExtent = {1280, 720},
	                                       .imageArrayLayers = 1,
	                                       .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
	                                       .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
	                                       .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
	                                       .presentMode = VK_PRESENT_MODE_FIFO_KHR};
	VkDevice device = VK_NULL_HANDLE;
	VkSwapchainKHR swapchain = VK_NULL_HANDLE;
	if (!physical || vkCreateDevice(physical, &deviceInfo, nullptr, &device) < 0 ||
	    glfwCreateWindowSurface(instance, window, nullptr, &swapchainInfo.surface) < 0 ||
	    vkCreateSwapchainKHR(device, &swapchainInfo, nullptr, &swapchain) < 0 ||
	    PresentClearedImage(device, swapchain) < 0)
		return 1;
	vkDestroySwapchainKHR(device, swapchain, nullptr);
	return 0;
}

int main(int argc, char** argv)
{
	if (argc != 2 || !glfwInit())
		return 1;
	const int status = std::string_view(argv[1]) == "vulkan" ? ShowWithVulkan() : ShowWithOpenGL();
	glfwTerminate();
	return status;
}
