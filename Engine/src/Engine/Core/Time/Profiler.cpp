#include "Engine/Core/Time/Profiler.h"

#include "Engine/Core/Files.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/Time/Timer.h"

#include <nlohmann/json.hpp>

#include <mutex>
#include <set>
#include <vector>

namespace Engine {

namespace {

constexpr size_t MaxTraceSpans = 2'000'000;

struct TraceSpan
{
	const std::string* Name;
	double Start, End;
	int Thread;
};

struct Trace
{
	std::mutex Mutex;
	std::set<std::string, std::less<>> Names;
	std::vector<TraceSpan> Spans;
	double Start = 0.0;
	int Threads = 0;
} s_Trace;

}

void ProfileScope::Begin(std::string_view name)
{
	const std::lock_guard lock(s_Trace.Mutex);
	const auto known = s_Trace.Names.find(name);
	m_Name = &*(known != s_Trace.Names.end() ? known : s_Trace.Names.emplace(name).first);
	m_Start = Timer::Now();
}

void ProfileScope::End() const
{
	const double end = Timer::Now();
	const std::lock_guard lock(s_Trace.Mutex);
	thread_local const int thread = ++s_Trace.Threads;
	s_Trace.Spans.push_back({m_Name, m_Start, end, thread});
	if (s_Trace.Spans.size() == MaxTraceSpans)
	{
		s_Tracing = false;
		ENGINE_WARN("The trace stops here, at its limit of {} scopes", MaxTraceSpans);
	}
}

void ProfileScope::StartTrace()
{
	s_Trace.Start = Timer::Now();
	s_Tracing = true;
}

void ProfileScope::WriteTrace(const std::filesystem::path& path)
{
	s_Tracing = false;
	const std::lock_guard lock(s_Trace.Mutex);
	std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
	for (const TraceSpan& span : s_Trace.Spans)
	{
		const nlohmann::json event = {{"name", *span.Name},
		                              {"ph", "X"},
		                              {"pid", 1},
		                              {"tid", span.Thread},
		                              {"ts", (span.Start - s_Trace.Start) * 1e6},
		                              {"dur", (span.End - span.Start) * 1e6}};
		text += &span == s_Trace.Spans.data() ? "\n" : ",\n";
		text += event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
	}
	s_Trace.Spans.clear();
	Files::Write(path, text + "\n]}\n");
}

}
