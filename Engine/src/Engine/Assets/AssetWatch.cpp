#include "Engine/Assets/AssetWatch.h"

#include "Engine/Assets/AssetPaths.h"
#include "Engine/Assets/AssetWatcher.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"

#include <set>

namespace Engine {

static std::set<AssetWatch*>& GetFailedWatches()
{
	static auto* const failed = new std::set<AssetWatch*>; // Never destroyed: users keep assets in statics.
	return *failed;
}

AssetWatch::AssetWatch() = default;

AssetWatch::~AssetWatch()
{
	ForgetFiles();
	GetFailedWatches().erase(this);
}

void AssetWatch::ForgetFiles()
{
	for (const Ref<WatchedFile>& file : m_Files)
	{
		file->Owner = nullptr;
		AssetWatcher::Remove(file);
	}
	m_Files.clear();
}

void AssetWatch::Start(Loader loader)
{
	m_Loader = std::move(loader);
	Reload();
}

void AssetWatch::StartOrThrow(Loader loader)
{
	m_Loader = std::move(loader);
	Load();
}

std::filesystem::path AssetWatch::Track(const std::filesystem::path& path)
{
	std::filesystem::path& fullPath = m_FullPaths[path];
	if (fullPath.empty())
		fullPath = Assets::Locate(path);
	m_Files.push_back(CreateRef<WatchedFile>(WatchedFile{fullPath, Files::ReadStamp(fullPath), this}));
	AssetWatcher::Add(m_Files.back());
	// Reading a missing file by its relative path gives the message that lists where it was looked for.
	std::error_code ignored;
	return std::filesystem::exists(fullPath, ignored) ? fullPath : path;
}

std::filesystem::path AssetWatch::GetFullPath(const std::filesystem::path& path) const
{
	const auto found = m_FullPaths.find(path);
	return found == m_FullPaths.end() ? std::filesystem::path() : found->second;
}

void AssetWatch::Load()
{
	ForgetFiles();
	m_Loader(*this);
	GetFailedWatches().erase(this);
}

void AssetWatch::Reload()
{
	try
	{
		Load();
	}
	catch (const Error& error)
	{
		Fail(error.what());
	}
	catch (const std::bad_alloc&)
	{
		Fail(fmt::format("{}: there is not enough memory to load it",
		                 m_Files.empty() ? "An asset" : m_Files.front()->Path.string()));
	}
}

void AssetWatch::ReloadIfChanged()
{
	if (std::ranges::any_of(m_Files, [](const auto& file) { return Files::ReadStamp(file->Path) != file->Loaded; }))
		Reload();
}

void AssetWatch::Fail(std::string error)
{
	m_Error = std::move(error);
	GetFailedWatches().insert(this);
	ENGINE_ERROR(m_Error);
}

void AssetWatch::ForEachError(const std::function<void(const std::string&)>& visit)
{
	for (const AssetWatch* watch : GetFailedWatches())
		visit(watch->m_Error);
}

}
