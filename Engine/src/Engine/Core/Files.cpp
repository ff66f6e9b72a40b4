#include "Engine/Core/Files.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/System/System.h"
#include "Engine/Core/UUID.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>

namespace Engine::Files {

namespace fs = std::filesystem;

static constexpr const char* DraftExtension = ".draft";

static std::error_code LastSystemError()
{
	return {errno, std::generic_category()};
}

fs::path GetExecutableDirectory()
{
	return System::GetExecutablePath().parent_path();
}

/// Where `engine_add_assets` installs this program's assets.
static fs::path GetInstalledDirectory()
{
	const fs::path program = System::GetExecutablePath();
	return program.parent_path().parent_path() / "share" /
	       (program.extension() == ".exe" ? program.stem() : program.filename());
}

std::array<fs::path, 2> GetProgramFolders()
{
	return {GetExecutableDirectory(), GetInstalledDirectory()};
}

Stamp ReadStamp(const fs::path& path)
{
	std::error_code ignored;
	return {fs::last_write_time(path, ignored), fs::file_size(path, ignored)};
}

fs::path FindAsset(const fs::path& path)
{
	std::error_code ignored;
	if (fs::exists(path, ignored))
		return path;
	for (const fs::path& folder : GetProgramFolders())
		if (fs::exists(folder / path, ignored))
			return folder / path;
	return path;
}

std::string Read(const fs::path& path, size_t maxBytes)
{
	std::error_code error;
	const uintmax_t size = fs::file_size(path, error);
	if (error == std::errc::no_such_file_or_directory && path.is_relative())
		throw Error("{}: no such file in {}, beside the executable in {}, or in {}", path.string(),
		            fs::current_path(error).string(), GetExecutableDirectory().string(),
		            GetInstalledDirectory().string());
	if (error)
		throw Error("{}: cannot be read: {}", path.string(), error.message());
	if (size > maxBytes)
		throw Error("{}: the file has {} bytes, over the limit of {} MiB", path.string(), size, maxBytes >> 20);

	std::string bytes(size, '\0');
	if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(size)))
		throw Error("{}: cannot be read: {}", path.string(), LastSystemError().message());
	return bytes;
}

static std::error_code WriteInPlace(const fs::path& path, std::string_view bytes)
{
	std::ofstream file(path, std::ios::binary);
	file.write(bytes.data(), std::streamsize(bytes.size()));
	file.close();
	return file ? std::error_code() : LastSystemError();
}

/// A process that is killed while it writes leaves its draft. One that nobody has written to lately is such a one.
static void RemoveAbandonedDrafts(const fs::path& folder, const fs::path& target)
{
	const auto longAgo = fs::file_time_type::clock::now() - std::chrono::seconds(10);
	std::error_code error, ignored;
	for (auto entry = fs::directory_iterator(folder, error); !error && entry != fs::directory_iterator();
	     entry.increment(error))
		if (entry->path().extension() == DraftExtension && entry->path().stem().stem() == target.filename() &&
		    entry->last_write_time(ignored) < longAgo)
			fs::remove(entry->path(), ignored);
}

static std::error_code Replace(const fs::path& target, fs::file_status old, std::string_view bytes, bool sync)
{
	if (fs::is_regular_file(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none)
		return std::make_error_code(std::errc::permission_denied); // Renaming would not ask.
	const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
	RemoveAbandonedDrafts(folder, target);

	fs::path draft = target;
	draft += fmt::format(".{:x}{}", uint64_t(UUID()), DraftExtension);
	std::error_code error = WriteInPlace(draft, bytes), ignored;
	if (!error && sync)
		error = System::SyncToDisk(draft);
	if (fs::is_regular_file(old))
		fs::permissions(draft, old.permissions(), ignored);
	if (!error)
		fs::rename(draft, target, error);
	if (error)
		fs::remove(draft, ignored);
	else if (sync)
		ignored = System::SyncToDisk(folder); // Not every system can, and the file is whole either way.
	return error;
}

void Write(const fs::path& path, std::string_view bytes, bool sync)
{
	// A link keeps pointing where it did, and a device or a pipe cannot be replaced by renaming.
	std::error_code error;
	const fs::file_status old = fs::status(path, error);
	error = fs::is_other(old) ? WriteInPlace(path, bytes)
	                          : Replace(fs::is_regular_file(old) ? fs::canonical(path, error) : path, old, bytes, sync);
	if (error)
		throw Error("{}: cannot be written: {}", path.string(), error.message());
}

fs::path GetUserFolder(const char* variable, const char* underHome)
{
	for (const auto& [name, below] : {std::pair{variable, ""}, {"LOCALAPPDATA", ""}, {"HOME", underHome}})
		if (const char* root = std::getenv(name); root && *root)
			return fs::path(root) / below / "Engine";
	return {};
}

}
