#pragma once

#include <filesystem>
#include <memory>

/// What the standard library cannot ask of the operating system.
namespace Engine::System {

/// The running program's file. Empty if the system does not tell.
std::filesystem::path GetExecutablePath();

/// Sets an environment variable, unless the user has.
void SetEnvironmentDefault(const char* name, const char* value);

/// Whether OpenGL may have to be pointed at the faster of two. On Windows, the drivers see to that.
bool MayHaveSecondGpu();

/// Returns once a file's bytes, or a folder's names, would survive a loss of power.
std::error_code SyncToDisk(const std::filesystem::path& path);

/// Makes the file if need be, and locks it until the result or the process ends. Null if someone else has it.
std::shared_ptr<void> TryLock(const std::filesystem::path& path);

}
