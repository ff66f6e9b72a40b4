#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace Engine {

/// `hash` is 0, a constant or an earlier result. Two small numbers could cancel each other.
constexpr uint64_t MixHash(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9E3779B97F4A7C15;
	return hash ^ (hash >> 32);
}

/// Hashes strings and string_views alike.
struct StringHash : std::hash<std::string_view>
{
	using is_transparent = void;
};

/// A map that finds a string_view without making a string of it.
template<typename T>
using StringMap = std::unordered_map<std::string, T, StringHash, std::equal_to<>>;

}
