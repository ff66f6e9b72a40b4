#include "Engine/Backends/Vulkan/VulkanPresenter.h"

namespace Engine::Vulkan {

Presenter::~Presenter()
{
	if (!m_Thread.joinable())
		return;
	{
		const std::lock_guard lock(m_Mutex);
		m_Stopping = true;
	}
	m_Changed.notify_all();
	m_Thread.join();
}

void Presenter::Start(const Request& request)
{
	if (!m_Thread.joinable())
		m_Thread = std::thread(&Presenter::Serve, this);
	{
		const std::lock_guard lock(m_Mutex);
		m_Request = request;
	}
	m_Changed.notify_all();
}

void Presenter::Wait()
{
	std::unique_lock lock(m_Mutex);
	m_Changed.wait(lock, [this] { return !m_Request; });
}

VkResult Presenter::TakeResult()
{
	Wait();
	return std::exchange(m_Result, VK_SUCCESS);
}

void Presenter::Serve()
{
	std::unique_lock lock(m_Mutex);
	while (true)
	{
		m_Changed.wait(lock, [this] { return m_Request || m_Stopping; });
		if (!m_Request)
			return;
		const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
		                            .waitSemaphoreCount = 1,
		                            .pWaitSemaphores = &m_Request->Ready,
		                            .swapchainCount = 1,
		                            .pSwapchains = &m_Request->Swapchain,
		                            .pImageIndices = &m_Request->Image};
		m_Result = vkQueuePresentKHR(m_Request->Queue, &info);
		m_Request.reset();
		m_Changed.notify_all();
	}
}

}
