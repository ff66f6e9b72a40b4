#include "Engine/Backends/Vulkan/Worker.h"

namespace Engine::Vulkan {

Worker::~Worker()
{
	{
		const std::lock_guard lock(m_Mutex);
		m_Stopping = true;
	}
	m_Changed.notify_all();
	m_Thread.join();
}

void Worker::Start()
{
	{
		const std::lock_guard lock(m_Mutex);
		m_Running = true;
	}
	m_Changed.notify_all();
}

void Worker::Wait()
{
	std::unique_lock lock(m_Mutex);
	m_Changed.wait(lock, [this] { return !m_Running; });
	if (m_Failure)
		std::rethrow_exception(std::exchange(m_Failure, nullptr));
}

void Worker::Serve()
{
	std::unique_lock lock(m_Mutex);
	while (true)
	{
		m_Changed.wait(lock, [this] { return m_Running || m_Stopping; });
		if (!m_Running)
			return;
		try
		{
			m_Job();
		}
		catch (...)
		{
			m_Failure = std::current_exception();
		}
		m_Running = false;
		m_Changed.notify_all();
	}
}

}
