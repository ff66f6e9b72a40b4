#include "Engine/Core/MainThread.h"

#include "Engine/Core/Error.h"

#include <mutex>
#include <vector>

namespace Engine {

static std::mutex s_DroppedMutex;
static constinit std::vector<Ref<void>> s_Dropped;

MainThread::MainThread()
{
	if (s_Exists.exchange(true))
		throw Error("There is already an Application. Use Application::Get, or destroy the first one.");
	s_IsThisOne = true;
}

MainThread::~MainThread()
{
	s_Exists = s_IsThisOne = false;
	CollectDropped();
}

void MainThread::ThrowWrongThread(const char* call)
{
	throw Error("{} must happen on the main thread. Hand it over with Application::SubmitToMainThread.", call);
}

void MainThread::HandOver(Ref<void> object)
{
	const std::lock_guard lock(s_DroppedMutex);
	if (s_Exists)
		s_Dropped.push_back(std::move(object));
}

void MainThread::CollectDropped()
{
	std::vector<Ref<void>> dropped; // Declared first, so that they die after the lock is given back.
	const std::lock_guard lock(s_DroppedMutex);
	dropped.swap(s_Dropped);
}

}
