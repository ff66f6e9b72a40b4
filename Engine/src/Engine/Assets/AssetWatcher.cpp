#include "Engine/Assets/AssetWatcher.h"

#include "Engine/Core/Log.h"
#include "Engine/Core/Time/Timer.h"

#include <unordered_set>

namespace Engine {

namespace {

struct WatchList
{
	static WatchList& Get()
	{
		static auto* const list = new WatchList; // Never destroyed: users keep assets in statics.
		return *list;
	}

	std::mutex Mutex;
	std::unordered_set<Ref<WatchedFile>> Files;
};

}

AssetWatcher::~AssetWatcher()
{
	{
		const std::lock_guard lock(m_Mutex);
		m_Stopping = true;
	}
	m_Wake.notify_one();
	m_Thread.join();
	for (const Ref<WatchedFile>& file : m_Changed)
		file->Reported = false; // For the next Application.
}

void AssetWatcher::Add(const Ref<WatchedFile>& file)
{
	WatchList& list = WatchList::Get();
	const std::lock_guard lock(list.Mutex);
	list.Files.insert(file);
}

void AssetWatcher::Remove(const Ref<WatchedFile>& file)
{
	WatchList& list = WatchList::Get();
	const std::lock_guard lock(list.Mutex);
	list.Files.erase(file);
}

bool AssetWatcher::Sleep(double seconds)
{
	std::unique_lock lock(m_Mutex);
	return !m_Wake.wait_for(lock, std::chrono::duration<double>(seconds), [this] { return m_Stopping; });
}

void AssetWatcher::Run()
{
	// With very many files the rounds grow further apart, so that they take a twentieth of one core at most.
	constexpr double leastPause = 0.1, timesItsCost = 20.0, settlingTime = 0.1;
	WatchList& list = WatchList::Get();
	std::vector<Ref<WatchedFile>> files;
	for (double cost = 0.0; Sleep(std::max(leastPause, cost * timesItsCost));)
	{
		const double start = Timer::Now();
		{
			const std::lock_guard lock(list.Mutex);
			files.assign(list.Files.begin(), list.Files.end());
		}
		std::vector<std::pair<Ref<WatchedFile>, Files::Stamp>> differing;
		for (const Ref<WatchedFile>& file : files)
			if (!file->Reported)
				if (const Files::Stamp stamp = Files::ReadStamp(file->Path); stamp != file->Loaded)
					differing.emplace_back(file, stamp);
		files.clear();
		cost = Timer::Now() - start;

		// A file must stay the same for a moment, so that none is read half-written.
		if (!differing.empty() && !Sleep(settlingTime))
			return;
		std::erase_if(differing, [](const auto& seen) { return Files::ReadStamp(seen.first->Path) != seen.second; });
		const std::lock_guard lock(m_Mutex);
		for (const auto& [file, stamp] : differing)
			m_Changed.emplace_back(file)->Reported = true;
	}
}

void AssetWatcher::ReloadChanged()
{
	std::unique_lock lock(m_Mutex);
	const std::vector<Ref<WatchedFile>> changed = std::exchange(m_Changed, {});
	lock.unlock();
	for (const Ref<WatchedFile>& file : changed)
		if (file->Owner)
		{
			ENGINE_INFO("Reloading {}", file->Path.string());
			file->Owner->Reload();
		}
}

}
