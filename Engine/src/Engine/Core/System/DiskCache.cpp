#include "Engine/Core/System/DiskCache.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/Hash.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace Engine::DiskCache {

namespace fs = std::filesystem;

constexpr size_t MaxEntryBytes = size_t(64) << 20;
constexpr size_t MaxEntries = 2000;

static std::optional<fs::path> GetEntryPath(std::string_view key)
{
	const fs::path folder = Files::GetUserFolder("XDG_CACHE_HOME", ".cache");
	return folder.empty() ? std::nullopt : std::optional(folder / fmt::format("{:016x}.cache", StringHash()(key)));
}

// An entry is a checksum, the key and the value. Keeping the key rules out a collision of file names.
static std::string Checksum(std::string_view bytes)
{
	return fmt::format("{:016x}", StringHash()(bytes));
}

static void DropOldestEntries(const fs::path& folder)
{
	std::vector<std::pair<fs::file_time_type, fs::path>> entries;
	for (const fs::directory_entry& entry : fs::directory_iterator(folder))
		if (entry.path().extension() == ".cache")
			entries.emplace_back(entry.last_write_time(), entry.path());
	if (entries.size() <= MaxEntries)
		return;
	std::sort(entries.begin(), entries.end());
	for (size_t i = 0; i < entries.size() - MaxEntries / 2; i++)
		fs::remove(entries[i].second);
}

std::optional<std::string> Load(std::string_view key)
{
	const auto path = GetEntryPath(key);
	std::error_code ignored;
	if (!path || !fs::exists(*path, ignored))
		return std::nullopt;
	try
	{
		const std::string entry = Files::Read(*path, MaxEntryBytes);
		const std::string_view body = std::string_view(entry).substr(std::min(entry.size(), Checksum("").size()));
		if (entry.starts_with(Checksum(body)) && body.starts_with(key))
			return std::string(body.substr(key.size()));
		return std::nullopt;
	}
	catch (const Error&)
	{
		return std::nullopt;
	}
}

void Store(std::string_view key, std::string_view value)
{
	const auto path = GetEntryPath(key);
	if (!path)
		return;
	try
	{
		fs::create_directories(path->parent_path());
		const std::string body = std::string(key).append(value);
		Files::Write(*path, Checksum(body) + body, false); // The checksum tells what a loss of power has damaged.
		static bool trimmed = false;
		if (!std::exchange(trimmed, true))
			DropOldestEntries(path->parent_path());
	}
	catch (const std::runtime_error&)
	{
		return;
	}
}

}
