#pragma once

#include "Engine/Core/Base.h"

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace Engine::Vulkan {

/// A thread that runs one job each time it is started.
class Worker : Pinned
{
public:
	explicit Worker(std::function<void()> job) : m_Job(std::move(job)), m_Thread(&Worker::Serve, this) {}
	/// Lets a running job end.
	~Worker();

	/// The last run must have been waited for.
	void Start();
	/// Returns when the job is not running. Throws what it threw, once.
	void Wait();

private:
	void Serve();

	std::function<void()> m_Job;
	std::mutex m_Mutex;
	std::condition_variable m_Changed;
	std::exception_ptr m_Failure;
	bool m_Running = false, m_Stopping = false;
	std::thread m_Thread;
};

}
