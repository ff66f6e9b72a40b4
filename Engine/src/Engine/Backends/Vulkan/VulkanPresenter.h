#pragma once

#include "Engine/Core/Base.h"

#include <volk.h>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace Engine::Vulkan {

/// Presents on a thread of its own. Some drivers draw the whole frame inside that call, and the app could be
/// recording the next one meanwhile.
class Presenter : Pinned
{
public:
	struct Request
	{
		VkQueue Queue;
		VkSwapchainKHR Swapchain;
		VkSemaphore Ready;
		uint32_t Image;
	};

	~Presenter();

	void Start(const Request& request);
	/// Queues and swapchains take one thread at a time, so call this before using either.
	void Wait();
	/// Waits, and gives the last present's result once.
	VkResult TakeResult();

private:
	void Serve();

	std::mutex m_Mutex;
	std::condition_variable m_Changed;
	std::optional<Request> m_Request;
	VkResult m_Result = VK_SUCCESS;
	bool m_Stopping = false;
	std::thread m_Thread;
};

}
