#include "Engine/Backends/Vulkan/VulkanSwapchain.h"

#include "Engine/Core/Error.h"

#include <algorithm>

namespace Engine::Vulkan {

Swapchain::Swapchain(Context& context, VkSurfaceKHR surface) : m_Context(context), m_Surface(surface)
{
	// An sRGB format would brighten the picture, which is already as the user wants it shown.
	const auto formats =
	    Enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, context.Physical.Handle, surface);
	for (const VkFormat wanted : {WindowFormat, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A8B8G8R8_UNORM_PACK32,
	                              VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_A2R10G10B10_UNORM_PACK32})
		for (const VkSurfaceFormatKHR& format : formats)
			if (format.format == wanted && format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
			    context.Physical.Supports(wanted, VK_FORMAT_FEATURE_BLIT_DST_BIT))
			{
				m_Format = format;
				return;
			}
	throw Error("the window offers no plain 8- or 10-bit colour format");
}

Swapchain::Swapchain(Context& context, VkSurfaceKHR surface, const Request& request) : Swapchain(context, surface)
{
	const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
	m_AheadFence = Create(vkCreateFence, context.Device, fence, "preparing the window");
	Rebuild(request);
}

Swapchain::~Swapchain()
{
	vkDestroyFence(m_Context.Device, m_AheadFence, nullptr);
	RetireImages();
}

void Swapchain::RetireImages()
{
	// No fence covers a present, so the old images get a few more frames than the GPU needs.
	m_Context.Retire(
	    [device = m_Context.Device, handle = std::exchange(m_Handle, VK_NULL_HANDLE),
	     images = std::exchange(m_Images, {})] {
		    vkDestroySwapchainKHR(device, handle, nullptr);
		    for (const Image& image : images)
			    vkDestroySemaphore(device, image.Presentable, nullptr);
	    },
	    Gpu::FramesInFlight);
}

static VkPresentModeKHR ChoosePresentMode(VkPhysicalDevice device, VkSurfaceKHR surface, bool vsync)
{
	const auto modes = Enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, device, surface);
	for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR})
		if (!vsync && std::count(modes.begin(), modes.end(), mode) > 0)
			return mode;
	return VK_PRESENT_MODE_FIFO_KHR;
}

bool Swapchain::Rebuild(const Request& request)
{
	const char* const action = "preparing the window";
	const Adapter& adapter = m_Context.Physical;
	VkSurfaceCapabilitiesKHR surface;
	Check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(adapter.Handle, m_Surface, &surface), action);
	if (!(surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
		throw Error("Vulkan cannot copy to this window. Try --backend opengl.");
	m_Extent = surface.currentExtent;
	if (m_Extent.width == UINT32_MAX) // Wayland: the window takes its size from the swapchain.
		m_Extent = {std::clamp(request.Width, surface.minImageExtent.width, surface.maxImageExtent.width),
		            std::clamp(request.Height, surface.minImageExtent.height, surface.maxImageExtent.height)};
	if (m_Extent.width == 0 || m_Extent.height == 0)
		return false;

	const std::array families = {adapter.GraphicsFamily, adapter.PresentFamily};
	const VkCompositeAlphaFlagsKHR firstAlphaMode =
	    surface.supportedCompositeAlpha & (0 - surface.supportedCompositeAlpha); // Opaque comes first.
	const VkSwapchainCreateInfoKHR info{
	    .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
	    .surface = m_Surface,
	    .minImageCount =
	        std::clamp(3u, surface.minImageCount, surface.maxImageCount > 0 ? surface.maxImageCount : UINT32_MAX),
	    .imageFormat = m_Format.format,
	    .imageColorSpace = m_Format.colorSpace,
	    .imageExtent = m_Extent,
	    .imageArrayLayers = 1,
	    .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
	    .imageSharingMode = families[0] == families[1] ? VK_SHARING_MODE_EXCLUSIVE : VK_SHARING_MODE_CONCURRENT,
	    .queueFamilyIndexCount = families[0] == families[1] ? 0 : uint32_t(families.size()),
	    .pQueueFamilyIndices = families.data(),
	    .preTransform = surface.supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
	                        ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
	                        : surface.currentTransform,
	    .compositeAlpha = VkCompositeAlphaFlagBitsKHR(firstAlphaMode),
	    .presentMode = ChoosePresentMode(adapter.Handle, m_Surface, request.VSync),
	    .clipped = VK_TRUE,
	    .oldSwapchain = m_Handle};
	RetireImages();
	m_Handle = Create(vkCreateSwapchainKHR, m_Context.Device, info, action);

	for (VkImage image : Enumerate<VkImage>(vkGetSwapchainImagesKHR, m_Context.Device, m_Handle))
	{
		const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
		m_Images.push_back({image, Create(vkCreateSemaphore, m_Context.Device, semaphore, action)});
	}
	m_Built = request;
	return true;
}

void Swapchain::Note(VkResult result, const char* action)
{
	if (result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR)
		m_Built.reset();
	else
		Check(result, action);
}

std::optional<uint32_t> Swapchain::Acquire(VkSemaphore semaphore, VkFence fence, const Request& request)
{
	// A window that keeps changing under us, or gives no image in time, costs this frame rather than a hang.
	constexpr uint64_t second = 1'000'000'000;
	for (int attempt = 0; attempt < 2; attempt++)
	{
		if (m_Built != request && !Rebuild(request))
			break;
		uint32_t index = 0;
		const VkResult result = vkAcquireNextImageKHR(m_Context.Device, m_Handle, second, semaphore, fence, &index);
		Note(result, "waiting for the window");
		if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR)
			return index;
	}
	return std::nullopt;
}

void Swapchain::RecordCopy(VkCommandBuffer commands, const Texture& picture, VkImage target)
{
	constexpr VkImageSubresourceLayers layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
	const VkImageSubresourceRange range = picture.GetAll();
	picture.Transition(commands, range, picture.GetLayout(), AsSource);
	Transition(m_Context, commands, target, range, VK_IMAGE_LAYOUT_UNDEFINED, AsTarget);
	// The picture's row 0 is its bottom, and the window's is its top.
	const uint32_t width = picture.Desc.Width, height = picture.Desc.Height;
	if (m_Context.Physical.Properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && m_Format.format == WindowFormat &&
	    m_Extent.width == width && m_Extent.height == height)
	{
		// A software driver blits by shading each pixel, which takes longer than all else in a small frame.
		m_Rows.resize(height);
		for (uint32_t y = 0; y < height; y++)
			m_Rows[y] = {layer, {0, int32_t(y), 0}, layer, {0, int32_t(height - 1 - y), 0}, {width, 1, 1}};
		vkCmdCopyImage(commands, picture.Image, AsSource, target, AsTarget, height, m_Rows.data());
	}
	else
	{
		const VkImageBlit blit{layer,
		                       {{0, int32_t(height), 0}, {int32_t(width), 0, 1}},
		                       layer,
		                       {{}, {int32_t(m_Extent.width), int32_t(m_Extent.height), 1}}};
		vkCmdBlitImage(commands, picture.Image, AsSource, target, AsTarget, 1, &blit, VK_FILTER_NEAREST);
	}
	Transition(m_Context, commands, target, range, AsTarget, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
	picture.Transition(commands, range, AsSource, picture.GetLayout());
}

void Swapchain::AcquireAhead()
{
	if (!m_Built || m_AcquiredAhead)
		return;
	m_AcquiredAhead = Acquire(VK_NULL_HANDLE, m_AheadFence, Request(*m_Built));
	if (!m_AcquiredAhead)
		return;
	// Some drivers name the image at once, and leave the waiting to the fence.
	Check(vkWaitForFences(m_Context.Device, 1, &m_AheadFence, VK_TRUE, UINT64_MAX), "waiting for the window");
	Check(vkResetFences(m_Context.Device, 1, &m_AheadFence), "waiting for the window");
}

void Swapchain::Present(Frame& frame, const Texture& picture, bool vsync)
{
	frame.SubmitFirstPart();
	const Request request{picture.Desc.Width, picture.Desc.Height, vsync};
	std::optional<uint32_t> index = std::exchange(m_AcquiredAhead, std::nullopt);
	const bool mustAcquire = !index || m_Built != request; // An image that no longer suits goes with its swapchain.
	if (mustAcquire)
		index = Acquire(frame.ImageAcquired, VK_NULL_HANDLE, request);
	if (!index)
	{
		frame.Submit();
		return;
	}
	const Image& image = m_Images[*index];
	RecordCopy(frame.GetCommands(), picture, image.Handle);
	frame.Submit(image.Presentable, mustAcquire);

	const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
	                            .waitSemaphoreCount = 1,
	                            .pWaitSemaphores = &image.Presentable,
	                            .swapchainCount = 1,
	                            .pSwapchains = &m_Handle,
	                            .pImageIndices = &*index};
	Note(vkQueuePresentKHR(m_Context.PresentQueue, &info), "showing a frame");
}

}
