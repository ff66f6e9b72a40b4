#include "Engine/App/Flags.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/Renderer/Renderer.h"

#include <nlohmann/json.hpp>

#include <csignal>

namespace Engine {

static volatile std::sig_atomic_t s_Interrupted = 0;

/// Ctrl+C ends the app in good order, with its screenshot and trace. A second one ends it at once.
static void OnInterrupt(int signal)
{
	s_Interrupted = 1;
	(void)std::signal(signal, SIG_DFL);
}

static void WriteStats(const Application& app, const std::filesystem::path& path)
{
	const RenderStats& stats = Renderer::GetStats();
	const nlohmann::ordered_json json = {{"backend", GetFlagName(Renderer::GetAPI())},
	                                     {"device", Renderer::GetDeviceName()},
	                                     {"frames", app.GetFrameCount()},
	                                     {"submits", stats.Submits},
	                                     {"culled", stats.Culled},
	                                     {"draw_calls", stats.DrawCalls},
	                                     {"cpu_ms", stats.CpuMilliseconds},
	                                     {"frame_ms", app.GetFrameMilliseconds()}};
	Files::Write(path, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

static void Run(Application& app, const Flags& flags)
{
	ENGINE_INFO("{} on {}", GetName(Renderer::GetAPI()), Renderer::GetDeviceName());
	if (app.GetWindow().IsHeadless() && !flags.Frames)
		ENGINE_INFO("There is no window to close: press Ctrl+C to stop, or give --frames");
	for (const int signal : {SIGINT, SIGTERM})
		(void)std::signal(signal, OnInterrupt);

	while (app.IsRunning() && !s_Interrupted && app.GetFrameCount() != flags.Frames)
	{
		const uint64_t before = app.GetFrameCount();
		app.RunFrame();
		if (flags.SwitchEvery && app.GetFrameCount() != before && app.GetFrameCount() % *flags.SwitchEvery == 0)
			app.SetBackend(GetOther(Renderer::GetAPI()));
	}
	if (!flags.Screenshot.empty())
	{
		SavePng(Renderer::CaptureWindow(), flags.Screenshot);
		ENGINE_INFO("Saved the last frame to {}", flags.Screenshot.string());
	}
	if (!flags.Stats.empty())
		WriteStats(app, flags.Stats);
	app.DetachLayers();
}

int RunMain(int argc, char** argv, Application* (*create)(ApplicationCommandLineArgs))
{
	Flags& flags = Flags::Get();
	try
	{
		flags.Parse(argc, argv);
		std::vector<char*> rest;
		for (std::string& argument : flags.Rest)
			rest.push_back(argument.data());
		rest.push_back(nullptr);

		if (!flags.Trace.empty())
			ProfileScope::StartTrace();
		if (const Scope<Application> app{create({int(flags.Rest.size()), rest.data()})})
			Run(*app, flags);
		if (!flags.Trace.empty())
			ProfileScope::WriteTrace(flags.Trace);
	}
	catch (const Flags::HelpShown&)
	{
		return 0;
	}
	catch (const std::bad_alloc&)
	{
		ENGINE_ERROR("The app ran out of memory. Close other programs, or load fewer or smaller assets.");
		return 1;
	}
	catch (const std::exception& error)
	{
		ENGINE_ERROR(error.what());
		return 1;
	}
	catch (...)
	{
		ENGINE_ERROR("Something was thrown that is not a std::exception. Throw Engine::Error to get its message here.");
		return 1;
	}
	return flags.Frames && Log::GetErrorCount() > 0 ? 1 : 0;
}

}
