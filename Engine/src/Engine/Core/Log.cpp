#include "Engine/Core/Log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>
#include <atomic>

namespace Engine::Log {

static std::atomic<uint64_t> s_ErrorCount;

spdlog::logger& GetLogger()
{
	// Never destroyed: resources that users keep in statics may log after main returns.
	static spdlog::logger* const logger = [] {
		auto* created = new spdlog::logger("Engine", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
		created->set_pattern("[%T] %^%l%$: %v");
		created->set_level(spdlog::level::trace);
		return created;
	}();
	return *logger;
}

uint64_t GetErrorCount()
{
	return s_ErrorCount;
}

void WriteFormatted(Level level, fmt::string_view format, fmt::format_args args)
{
	constexpr std::array levels = {spdlog::level::trace, spdlog::level::info, spdlog::level::warn, spdlog::level::err,
	                               spdlog::level::critical};
	if (level >= Level::Error)
		s_ErrorCount++;
	const std::string message = fmt::vformat(format, args);
	GetLogger().log(levels.at(size_t(level)), spdlog::string_view_t(message));
}

}
