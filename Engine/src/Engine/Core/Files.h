#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace Engine::Files {

std::filesystem::path GetExecutableDirectory();

/// Where a relative path leads: into the working directory if the file is there, otherwise beside the executable.
std::filesystem::path FindAsset(const std::filesystem::path& path);

/// The whole file. Throws Error, naming the file and the cause, if it is unreadable or longer than `maxBytes`.
std::string Read(const std::filesystem::path& path, size_t maxBytes);

/// Replaces the file in one step, so a failure leaves the old one. Throws Error, naming the file and the cause.
void Write(const std::filesystem::path& path, std::string_view bytes);

}
