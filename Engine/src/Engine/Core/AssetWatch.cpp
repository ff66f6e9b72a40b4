#include "Engine/Core/AssetWatch.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"

#include <set>

namespace Engine {

namespace {

struct Watches
{
	std::set<AssetWatch*> WithFiles, Failed;
};

// Never destroyed: users keep assets in statics.
Watches& GetWatches()
{
	static auto* const watches = new Watches;
	return *watches;
}

}

AssetWatch::AssetWatch() = default;

AssetWatch::~AssetWatch()
{
	GetWatches().WithFiles.erase(this);
	GetWatches().Failed.erase(this);
}

AssetWatch::Stamp AssetWatch::ReadStamp(const std::filesystem::path& path)
{
	std::error_code ignored; // A missing file has a stamp of its own.
	return {std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored)};
}

void AssetWatch::Start(Loader loader)
{
	m_Loader = std::move(loader);
	Load();
}

void AssetWatch::Track(const std::filesystem::path& path)
{
	std::error_code ignored;
	const Stamp stamp = ReadStamp(path);
	m_Files.push_back({std::filesystem::absolute(path, ignored), stamp, stamp});
	GetWatches().WithFiles.insert(this);
}

void AssetWatch::Load()
{
	m_Files.clear();
	try
	{
		m_Loader(*this);
		GetWatches().Failed.erase(this);
	}
	catch (const Error& error)
	{
		Fail(error.what());
	}
	catch (const std::bad_alloc&)
	{
		Fail(fmt::format("{}: there is not enough memory to load it",
		                 m_Files.empty() ? "An asset" : m_Files.front().Path.string()));
	}
}

void AssetWatch::Fail(std::string error)
{
	m_Error = std::move(error);
	GetWatches().Failed.insert(this);
	ENGINE_ERROR(m_Error);
}

bool AssetWatch::HasSettledChange()
{
	bool changed = false, settled = true;
	for (File& file : m_Files)
	{
		const Stamp stamp = ReadStamp(file.Path);
		changed |= stamp != file.Loaded;
		settled &= stamp == std::exchange(file.LastSeen, stamp);
	}
	return changed && settled;
}

void AssetWatch::PollAll()
{
	for (AssetWatch* watch : GetWatches().WithFiles)
		if (watch->HasSettledChange())
		{
			ENGINE_INFO("Reloading {}", watch->m_Files.front().Path.string());
			watch->Load();
		}
}

void AssetWatch::ForEachError(const std::function<void(const std::string&)>& visit)
{
	for (const AssetWatch* watch : GetWatches().Failed)
		visit(watch->m_Error);
}

}
