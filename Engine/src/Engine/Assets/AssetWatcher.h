#pragma once

#include "Engine/Assets/AssetWatch.h"
#include "Engine/Core/Files.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace Engine {

/// A file as it was when an asset read it.
struct WatchedFile
{
	/// It is looked up by path, so that an editor may save by renaming.
	std::filesystem::path Path;
	Files::Stamp Loaded;
	/// The main thread's. Null once that asset has gone or has loaded again.
	AssetWatch* Owner;
	/// The watching thread's.
	bool Reported = false;
};

/// While one lives, a thread of its own looks for saved files, so frames pay nothing for however many there are.
class AssetWatcher : Pinned
{
public:
	~AssetWatcher();

	static void Add(const Ref<WatchedFile>& file);
	static void Remove(const Ref<WatchedFile>& file);
	/// Call once a frame.
	void ReloadChanged();

private:
	void Run();
	/// Returns false if it is time to stop.
	bool Sleep(double seconds);

	std::mutex m_Mutex;
	std::condition_variable m_Wake;
	bool m_Stopping = false;
	std::vector<Ref<WatchedFile>> m_Changed;
	std::thread m_Thread{[this] { Run(); }};
};

}
