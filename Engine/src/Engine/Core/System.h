#pragma once

#include <filesystem>

/// What the standard library cannot ask of the operating system.
namespace Engine::System {

/// The running program's file. Empty if the system does not tell.
std::filesystem::path GetExecutablePath();

/// Sets an environment variable, unless the user has.
void SetEnvironmentDefault(const char* name, const char* value);

}
