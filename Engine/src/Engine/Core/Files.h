#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace Engine::Files {

std::filesystem::path GetExecutableDirectory();

/// Where a relative path leads. The first to have the file wins: the working directory, the executable's folder, and
/// `../share/PROGRAM` from there.
std::filesystem::path FindAsset(const std::filesystem::path& path);

/// The whole file. Throws Error, naming the file and the cause, if it is unreadable or longer than `maxBytes`.
std::string Read(const std::filesystem::path& path, size_t maxBytes);

/// Replaces the file in one step, so a failure leaves the old one. Throws Error, naming the file and the cause.
void Write(const std::filesystem::path& path, std::string_view bytes);

}
