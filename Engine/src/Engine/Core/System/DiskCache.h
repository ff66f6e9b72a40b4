#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Results that are slow to compute, kept between runs in the user's cache folder. It is only ever a shortcut: a
/// missing, damaged or read-only cache costs time and nothing else.
namespace Engine::DiskCache {

/// `key` is all the input that the value depends on.
std::optional<std::string> Load(std::string_view key);
void Store(std::string_view key, std::string_view value);

}
