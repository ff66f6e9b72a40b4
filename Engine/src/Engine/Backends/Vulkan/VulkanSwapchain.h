#pragma once

#include "Engine/Backends/Vulkan/VulkanFrame.h"
#include "Engine/Backends/Vulkan/VulkanResources.h"

namespace Engine::Vulkan {

/// The window's images. It rebuilds itself when the size or vsync changes, without waiting for the GPU.
class Swapchain : Pinned
{
public:
	Swapchain(Context& context, VkSurfaceKHR surface);
	~Swapchain();

	/// Submits the frame with a copy of `picture` to the window. If the window has no area, it only submits.
	void Present(Frame& frame, const Texture& picture, bool vsync);

private:
	struct Image
	{
		VkImage Handle;
		/// One for each image, since nothing else tells when a present has finished waiting on it.
		VkSemaphore Presentable;
	};

	/// What the images were built for.
	struct Request
	{
		uint32_t Width, Height;
		bool VSync;

		bool operator==(const Request&) const = default;
	};

	std::optional<uint32_t> Acquire(VkSemaphore acquired, const Request& request);
	/// Throws for a failure, and plans a rebuild if the driver asks for one.
	void Note(VkResult result, const char* action);
	bool Rebuild(const Request& request);
	void RetireImages();
	void RecordCopy(VkCommandBuffer commands, const Texture& picture, VkImage target);

	Context& m_Context;
	VkSurfaceKHR m_Surface;
	VkSurfaceFormatKHR m_Format{};
	VkSwapchainKHR m_Handle = VK_NULL_HANDLE;
	VkExtent2D m_Extent{};
	std::vector<Image> m_Images;
	std::vector<VkImageCopy> m_Rows;
	/// Empty when the images no longer suit the window.
	std::optional<Request> m_Built;
};

}
