#pragma once

#include <glm/fwd.hpp>
#include <spdlog/fmt/fmt.h>

#include <cstdint>
#include <string_view>

namespace spdlog {
class logger;
}

namespace Engine::Log {

/// Error and Critical fail a run that has `--frames`.
enum class Level : uint8_t
{
	Trace,
	Info,
	Warn,
	Error,
	Critical
};

/// The spdlog logger behind the macros, for adding sinks or setting the level. Include <spdlog/logger.h> to use it.
spdlog::logger& GetLogger();
/// How many errors this process has logged.
uint64_t GetErrorCount();

void WriteFormatted(Level level, fmt::string_view format, fmt::format_args args);

/// A lone argument is a value, never a format string.
template<typename T>
void Write(Level level, const T& value)
{
	WriteFormatted(level, "{}", fmt::make_format_args(value));
}

template<typename First, typename... Rest>
void Write(Level level, fmt::format_string<const First&, const Rest&...> format, const First& first,
           const Rest&... rest)
{
	WriteFormatted(level, format, fmt::make_format_args(first, rest...));
}

/// Formats `count` items as "(a, b, c)", passing the format specification on to each.
template<typename Item>
struct TupleFormatter : fmt::formatter<Item>
{
	template<typename Items, typename Context>
	auto FormatItems(const Items& items, int count, Context& context) const
	{
		for (int i = 0; i < count; i++)
		{
			context.advance_to(fmt::format_to(context.out(), "{}", i == 0 ? "(" : ", "));
			context.advance_to(fmt::formatter<Item>::format(items[i], context));
		}
		return fmt::format_to(context.out(), ")");
	}
};

}

/// @cond
template<glm::length_t L, typename T, glm::qualifier Q>
struct fmt::formatter<glm::vec<L, T, Q>> : Engine::Log::TupleFormatter<T>
{
	auto format(const glm::vec<L, T, Q>& value, auto& context) const { return this->FormatItems(value, L, context); }
};

template<glm::length_t C, glm::length_t R, typename T, glm::qualifier Q>
struct fmt::formatter<glm::mat<C, R, T, Q>> : Engine::Log::TupleFormatter<glm::vec<R, T, Q>>
{
	auto format(const glm::mat<C, R, T, Q>& value, auto& context) const { return this->FormatItems(value, C, context); }
};

template<typename T, glm::qualifier Q>
struct fmt::formatter<glm::qua<T, Q>> : Engine::Log::TupleFormatter<T>
{
	auto format(const glm::qua<T, Q>& value, auto& context) const { return this->FormatItems(value, 4, context); }
};

/// @endcond

/// These take one value, or a format and its arguments: `ENGINE_INFO("At {}", position)`. Any thread may log.
#define ENGINE_TRACE(...) ::Engine::Log::Write(::Engine::Log::Level::Trace, __VA_ARGS__)
#define ENGINE_INFO(...) ::Engine::Log::Write(::Engine::Log::Level::Info, __VA_ARGS__)
#define ENGINE_WARN(...) ::Engine::Log::Write(::Engine::Log::Level::Warn, __VA_ARGS__)
#define ENGINE_ERROR(...) ::Engine::Log::Write(::Engine::Log::Level::Error, __VA_ARGS__)
#define ENGINE_CRITICAL(...) ::Engine::Log::Write(::Engine::Log::Level::Critical, __VA_ARGS__)
