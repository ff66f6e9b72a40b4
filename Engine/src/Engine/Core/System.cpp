#include "Engine/Core/System.h"

#include <cstdlib>

#ifdef _WIN32
// Declared here, since the macros of <windows.h> would rename functions of the files that a unity build joins to this.
struct HINSTANCE__;
extern "C" __declspec(dllimport) unsigned long __stdcall GetModuleFileNameW(HINSTANCE__*, wchar_t*, unsigned long);
#endif

namespace Engine::System {

#ifdef _WIN32

std::filesystem::path GetExecutablePath()
{
	constexpr unsigned long longestPath = 32768;
	std::wstring path(longestPath, L'\0');
	path.resize(GetModuleFileNameW(nullptr, path.data(), longestPath));
	return path;
}

void SetEnvironmentDefault(const char* name, const char* value)
{
	if (!std::getenv(name))
		_putenv_s(name, value);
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

#endif

}
