#pragma once

#include "Engine/Core/Base.h"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace Engine {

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
	void Track(const std::filesystem::path& path);

	/// Reloads whatever has changed. A file must look the same in two calls running, so none is read half-written.
	static void PollAll();
	static void ForEachError(const std::function<void(const std::string&)>& visit);

private:
	/// Looked up by path, so that an editor may save by renaming.
	using Stamp = std::pair<std::filesystem::file_time_type, uintmax_t>;

	struct File
	{
		std::filesystem::path Path;
		Stamp Loaded, LastSeen;
	};

	static Stamp ReadStamp(const std::filesystem::path& path);
	void Load();
	void Fail(std::string error);
	bool HasSettledChange();

	Loader m_Loader;
	std::vector<File> m_Files;
	std::string m_Error;
};

}
