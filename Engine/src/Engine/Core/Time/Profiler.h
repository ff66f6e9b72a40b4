#pragma once

#include "Engine/Core/Base.h"

#include <atomic>
#include <filesystem>
#include <string>
#include <string_view>

namespace Engine {

/// Records how long it lives while a trace is running, and costs one load otherwise.
class ProfileScope : Pinned
{
public:
	explicit ProfileScope(std::string_view name)
	{
		if (s_Tracing.load(std::memory_order_relaxed))
			Begin(name);
	}

	~ProfileScope()
	{
		if (m_Start != 0.0)
			End();
	}

	static void StartTrace();
	/// Stops the trace and writes it in the Chrome trace format, which Perfetto opens.
	static void WriteTrace(const std::filesystem::path& path);

private:
	void Begin(std::string_view name);
	void End() const;

	static inline std::atomic<bool> s_Tracing;
	const std::string* m_Name = nullptr;
	double m_Start = 0.0;
};

}

/// Times the rest of the block, for `--trace`.
#define ENGINE_PROFILE_SCOPE(name) const ::Engine::ProfileScope ENGINE_CONCAT(engineProfileScope, __LINE__)(name)
#ifdef _MSC_VER
#define ENGINE_PROFILE_FUNCTION() ENGINE_PROFILE_SCOPE(__FUNCTION__)
#else
#define ENGINE_PROFILE_FUNCTION() ENGINE_PROFILE_SCOPE(static_cast<const char*>(__PRETTY_FUNCTION__))
#endif
