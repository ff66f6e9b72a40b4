#pragma once

#include <spdlog/fmt/fmt.h>

#include <stdexcept>
#include <string>

namespace Engine {

/// Thrown for misuse of the API and for failures that end the app. The message names the call and the remedy.
class Error : public std::runtime_error
{
public:
	explicit Error(const std::string& message) : std::runtime_error(message) {}

	template<typename First, typename... Rest>
	Error(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
	    : std::runtime_error(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...))
	{
	}
};

/// Returns `value`, or throws Error, starting with `what`, if it is past the last of its enumeration.
template<typename Enum>
constexpr Enum CheckEnum(const char* what, Enum value, Enum last)
{
	if (value > last) [[unlikely]]
		throw Error("{} is {}, which is none of its named values", what, int(value));
	return value;
}

}

/// Throws Engine::Error unless the condition holds, in every build type. A formatted message may follow it.
#define ENGINE_ASSERT(condition, ...)                                                                                  \
	do                                                                                                                 \
	{                                                                                                                  \
		if (!(condition))                                                                                              \
			throw ::Engine::Error("{}:{}: assertion '{}' failed" __VA_OPT__(": {}"), __FILE__, __LINE__,               \
			                      #condition __VA_OPT__(, ::Engine::Error(__VA_ARGS__).what()));                       \
	} while (false)
