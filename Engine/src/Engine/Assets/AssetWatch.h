#pragma once

#include "Engine/Core/Base.h"

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace Engine {

struct WatchedFile;

/// Loads an asset, loads it again when one of its files is saved, and keeps its last error for the UI to show.
class AssetWatch : Pinned
{
public:
	/// Loads the asset or throws Error. It calls Track before it reads each file.
	using Loader = std::function<void(AssetWatch&)>;

	AssetWatch();
	~AssetWatch();

	/// Runs the loader, now and after each change. An Error from it is logged, once for each version of the files.
	void Start(Loader loader);
	/// The same, but an Error from this first run is the caller's.
	void StartOrThrow(Loader loader);
	/// Watches a file, and returns the path to read it by. Where a relative path leads is settled the first time.
	std::filesystem::path Track(const std::filesystem::path& path);
	/// Where a path that was tracked leads. Empty for any other.
	std::filesystem::path GetFullPath(const std::filesystem::path& path) const;

	bool HasStarted() const { return m_Loader != nullptr; }
	void Reload();
	/// Looks at the files now, without waiting for the AssetWatcher.
	void ReloadIfChanged();
	/// Logs an error, and lists it in the window until a load succeeds.
	void Fail(std::string error);

	static void ForEachError(const std::function<void(const std::string&)>& visit);

private:
	void Load();
	void ForgetFiles();

	Loader m_Loader;
	std::vector<Ref<WatchedFile>> m_Files;
	std::map<std::filesystem::path, std::filesystem::path> m_FullPaths;
	std::string m_Error;
};

}
