#pragma once

#include "Engine/App/Application.h"

#include <filesystem>

namespace Engine {

/// The command-line flags that every app takes.
struct Flags
{
	/// Thrown in place of starting an app under --help, once the app has had its chance to print its own flags.
	struct HelpShown
	{
	};

	/// This process's. They are all unset unless RunMain has parsed them.
	static Flags& Get();

	/// Throws Error for a bad value. Prints the help if it is asked for.
	void Parse(int argc, char** argv);
	void ApplyTo(ApplicationSpecification& specification) const;

	std::optional<Backend> Api;
	std::string Gpu;
	std::optional<glm::uvec2> Size;
	std::optional<double> MaxFps, FrameStep;
	std::optional<uint64_t> Frames, SwitchEvery;
	bool Help = false, Headless = false, NoVSync = false, NoUI = false, Validate = false, NoMerge = false,
	     ShowStats = false;
	/// Absolute, since the app may change its working directory.
	std::filesystem::path Screenshot, Stats, Trace;
	/// The program's name and what is left for the app.
	std::vector<std::string> Rest;
};

}
