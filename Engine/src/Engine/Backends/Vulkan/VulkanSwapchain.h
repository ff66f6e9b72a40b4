#pragma once

#include "Engine/Backends/Vulkan/VulkanFrame.h"
#include "Engine/Backends/Vulkan/VulkanResources.h"

namespace Engine::Vulkan {

/// The window's images. It rebuilds itself when the size or vsync changes, without waiting for the GPU.
class Swapchain : Pinned
{
public:
	/// What the images are built for.
	struct Request
	{
		uint32_t Width, Height;
		bool VSync;

		bool operator==(const Request&) const = default;
	};

	/// It makes its images at once, so that a GPU that cannot fails while another can still be chosen.
	Swapchain(Context& context, VkSurfaceKHR surface, const Request& request);
	~Swapchain();

	/// Submits the frame with a copy of `picture` to the window. If the window has no area, it only submits.
	void Present(Frame& frame, const Texture& picture, bool vsync);
	/// Waits until the window has let go of the image that the next frame will be copied to.
	void AcquireAhead();

private:
	struct Image
	{
		VkImage Handle;
		/// One for each image, since nothing else tells when a present has finished waiting on it.
		VkSemaphore Presentable;
	};

	Swapchain(Context& context, VkSurfaceKHR surface);

	std::optional<uint32_t> Acquire(VkSemaphore semaphore, VkFence fence, const Request& request);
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
	std::optional<uint32_t> m_AcquiredAhead;
	VkFence m_AheadFence = VK_NULL_HANDLE;
};

}
