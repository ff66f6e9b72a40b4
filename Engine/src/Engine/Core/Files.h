#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace Engine::Files {

std::filesystem::path GetExecutableDirectory();

/// The executable's folder, and `../share/PROGRAM` from there.
std::array<std::filesystem::path, 2> GetProgramFolders();

/// Where a relative path leads. The first to have the file wins: the working directory, then the program's folders.
std::filesystem::path FindAsset(const std::filesystem::path& path);

/// When a file was last written, and its size. A missing file has a stamp of its own.
using Stamp = std::pair<std::filesystem::file_time_type, uintmax_t>;
Stamp ReadStamp(const std::filesystem::path& path);

/// The whole file. Throws Error, naming the file and the cause, if it is unreadable or longer than `maxBytes`.
std::string Read(const std::filesystem::path& path, size_t maxBytes);

/// Replaces the file in one step, so a failure, a kill or a loss of power leaves the old one or the new. Throws Error,
/// naming the file and the cause. Without `sync` it does not wait for the disk, and a loss of power may damage the
/// file.
void Write(const std::filesystem::path& path, std::string_view bytes, bool sync = true);

/// The engine's folder among the user's: in `variable`, or else in `underHome`. Empty if the user has no home.
std::filesystem::path GetUserFolder(const char* variable, const char* underHome);

}
