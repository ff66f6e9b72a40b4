#include "Engine/Core/System/System.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#include <windows.h>

// NVIDIA's and AMD's drivers give a laptop's fast GPU to a program that exports these.
extern "C"
{
	__declspec(dllexport) DWORD NvOptimusEnablement = 1;
	__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;
}
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace Engine::System {

static std::shared_ptr<FILE> OwnFile(FILE* file)
{
	return file ? std::shared_ptr<FILE>(file, [](FILE* opened) { (void)std::fclose(opened); }) : nullptr;
}

#ifdef _WIN32

std::filesystem::path GetExecutablePath()
{
	constexpr DWORD longestPath = 32768;
	std::wstring path(longestPath, L'\0');
	path.resize(GetModuleFileNameW(nullptr, path.data(), longestPath));
	return path;
}

void SetEnvironmentDefault(const char* name, const char* value)
{
	if (!std::getenv(name))
		_putenv_s(name, value);
}

bool MayHaveSecondGpu()
{
	return false;
}

std::error_code SyncToDisk(const std::filesystem::path& path)
{
	const auto file = OwnFile(_wfsopen(path.c_str(), L"r+bN", _SH_DENYNO));
	return {file && _commit(_fileno(file.get())) == 0 ? 0 : errno, std::generic_category()};
}

std::shared_ptr<void> TryLock(const std::filesystem::path& path)
{
	return OwnFile(_wfsopen(path.c_str(), L"aN", _SH_DENYRW));
}

#else

std::filesystem::path GetExecutablePath()
{
	std::error_code ignored;
	return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

void SetEnvironmentDefault(const char* name, const char* value)
{
	setenv(name, value, 0);
}

bool MayHaveSecondGpu()
{
	return access("/dev/dri/renderD129", F_OK) == 0; // They are numbered from 128.
}

std::error_code SyncToDisk(const std::filesystem::path& path)
{
	// EINVAL: the file system has no such thing as syncing.
	const auto file = OwnFile(std::fopen(path.c_str(), "re"));
	return {file && (fsync(fileno(file.get())) == 0 || errno == EINVAL) ? 0 : errno, std::generic_category()};
}

std::shared_ptr<void> TryLock(const std::filesystem::path& path)
{
	// Only a lock that is held counts. A file system without locks must not cost the caller its file.
	const auto file = OwnFile(std::fopen(path.c_str(), "ae"));
	return file && (flock(fileno(file.get()), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) ? file : nullptr;
}

#endif

}
