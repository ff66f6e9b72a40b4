#pragma once

#include <cstdint>
#include <functional>

namespace Engine {

/// A 64-bit identifier: random and never 0 unless given a value.
class UUID
{
public:
	UUID();

	constexpr UUID(uint64_t value) : m_Value(value) {}

	constexpr operator uint64_t() const { return m_Value; }

private:
	uint64_t m_Value;
};

}

/// @cond
template<>
struct std::hash<Engine::UUID> : std::hash<uint64_t>
{
};

/// @endcond
