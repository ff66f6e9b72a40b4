#include "Engine/Core/Files.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/System.h"
#include "Engine/Core/UUID.h"

#include <cerrno>
#include <fstream>

namespace Engine::Files {

namespace fs = std::filesystem;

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

fs::path FindAsset(const fs::path& path)
{
	std::error_code ignored;
	if (fs::exists(path, ignored))
		return path;
	for (const fs::path& folder : {GetExecutableDirectory(), GetInstalledDirectory()})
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

void Write(const fs::path& path, std::string_view bytes)
{
	std::error_code error;
	const fs::file_status old = fs::status(path, error);
	// A link keeps pointing where it did, and a device or a pipe cannot be replaced by renaming.
	const fs::path target = fs::is_regular_file(old) ? fs::canonical(path, error) : path;
	const bool inPlace = fs::is_other(old);
	fs::path written = target;
	if (!inPlace)
		written += fmt::format(".{:x}.tmp", uint64_t(UUID()));

	std::ofstream file(written, std::ios::binary);
	file.write(bytes.data(), std::streamsize(bytes.size()));
	file.close();
	error = file ? std::error_code() : LastSystemError();
	if (!inPlace)
	{
		std::error_code ignored;
		if (fs::is_regular_file(old))
			fs::permissions(written, old.permissions(), ignored);
		if (!error)
			fs::rename(written, target, error);
		fs::remove(written, ignored);
	}
	if (error)
		throw Error("{}: cannot be written: {}", path.string(), error.message());
}

}
