#include "fuzz/Targets.h"

#include <Engine/Core/Log.h>

#include <spdlog/logger.h>

#include <cstdlib>

extern "C" int LLVMFuzzerInitialize(int*, char***)
{
	Engine::Log::GetLogger().set_level(spdlog::level::off);
	// With nowhere to keep a cache, each shader is compiled and none is stored.
	unsetenv("XDG_CACHE_HOME");
	unsetenv("HOME");
	return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
	Fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
	return 0;
}
