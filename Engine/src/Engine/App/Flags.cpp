#include "Engine/App/Flags.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Image.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>
#include <iostream>

namespace Engine {

Flags& Flags::Get()
{
	static Flags flags;
	return flags;
}

template<typename T>
static std::optional<T> ParseNumber(std::string_view text, T lowest, T highest)
{
	T value{};
	const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
	return error == std::errc() && end == text.data() + text.size() && value >= lowest && value <= highest
	           ? std::optional(value)
	           : std::nullopt;
}

static std::optional<glm::uvec2> ParseSize(std::string_view text)
{
	const size_t cross = text.find_first_of("xX");
	if (cross == std::string_view::npos)
		return std::nullopt;
	const auto width = ParseNumber(text.substr(0, cross), 1u, MaxImageSide),
	           height = ParseNumber(text.substr(cross + 1), 1u, MaxImageSide);
	return width && height ? std::optional(glm::uvec2(*width, *height)) : std::nullopt;
}

void Flags::Parse(int argc, char** argv)
{
	CLI::App parser("Flags of every app built on Engine.", std::filesystem::path(argv[0]).filename().string());
	parser.allow_extras();
	parser.set_help_flag();
	parser.option_defaults()->take_last();
	// `read` stores the value and returns whether it was good.
	const auto add = [&](const std::string& name, const char* placeholder, const char* help,
	                     const std::string& expected, const std::function<bool(const std::string&)>& read) {
		parser
		    .add_option_function<std::string>(
		        name,
		        [=](const std::string& text) {
			        if (!read(text))
				        throw Error("{} takes {}, not '{}'. --help lists the flags.", name, expected, text);
		        },
		        help)
		    ->type_name(placeholder);
	};
	const auto addCount = [&](const char* name, std::optional<uint64_t>& count, const char* help) {
		add(name, "N", help, "a whole number from 1 up", [&count](const std::string& text) {
			return (count = ParseNumber<uint64_t>(text, 1, UINT64_MAX)).has_value();
		});
	};
	const auto addFile = [&](const char* name, const std::string& extension, std::filesystem::path& path,
	                         const char* help) {
		add(name, ("FILE" + extension).c_str(), help, "a file in a folder that exists",
		    [&path](const std::string& text) {
			    std::error_code ignored;
			    path = std::filesystem::absolute(text, ignored);
			    return !text.starts_with("--") && std::filesystem::is_directory(path.parent_path(), ignored) &&
			           !std::filesystem::is_directory(path, ignored);
		    });
	};

	parser.add_flag("-h,--help", Help, "Print this help");
	add("--backend", "opengl|vulkan", "The graphics API; by default the best that works", "opengl or vulkan",
	    [&](const std::string& text) {
		    for (const Backend backend : {Backend::OpenGL, Backend::Vulkan})
			    if (CLI::detail::to_lower(text) == GetFlagName(backend))
				    Api = backend;
		    return Api.has_value();
	    });
	add("--gpu", "NAME", "Any part of a GPU's name; by default the fastest", "part of a GPU's name",
	    [&](const std::string& text) { return !(Gpu = text).empty() && !text.starts_with("--"); });
	parser.add_flag("--headless", Headless, "Use no window and no display server");
	add("--size", "WxH", "The window's size",
	    fmt::format("a size such as 1280x720, with each side from 1 to {}", MaxImageSide),
	    [&](const std::string& text) { return (Size = ParseSize(text)).has_value(); });
	parser.add_flag("--no-vsync", NoVSync, "Do not wait for the screen");
	add("--max-fps", "N", "Cap the frame rate", "a number from 1 to 100000",
	    [&](const std::string& text) { return (MaxFps = ParseNumber(text, 1.0, 1e5)).has_value(); });
	parser.add_flag("--no-ui", NoUI, "Draw no panels or overlays");
	parser.add_flag("--show-stats", ShowStats, "Show frame times and draw counts");
	addCount("--frames", Frames, "Stop after N frames, and exit 1 if an error was logged");
	add("--fixed-dt", "SECONDS", "Make every frame take this long", "seconds from 0 to 3600",
	    [&](const std::string& text) { return (FrameStep = ParseNumber(text, 0.0, 3600.0)).has_value(); });
	addFile("--screenshot", ".png", Screenshot, "Save the last frame");
	addFile("--stats", ".json", Stats, "Save the last frame's counts");
	addFile("--trace", ".json", Trace, "Save the profile scopes, for Perfetto");
	parser.add_flag("--validate", Validate, "Count the driver's and the validation layer's complaints as errors");
	parser.add_flag("--no-merge", NoMerge, "Make each Submit a draw, and cull nothing");
	addCount("--switch-backend-every", SwitchEvery, "Swap backends every N frames");

	try
	{
		parser.parse(argc, argv);
	}
	catch (const CLI::ParseError& error)
	{
		throw Error("{}. --help lists the flags.", error.what());
	}
	Rest = parser.remaining();
	Rest.insert(Rest.begin(), argv[0]);
	if (Help)
	{
		parser.get_formatter()->column_width(30);
		std::cout << parser.help();
		Rest.emplace_back("--help");
	}
}

void Flags::ApplyTo(ApplicationSpecification& specification) const
{
	if (Help)
		throw HelpShown();
	if (Api)
		specification.Api = Api;
	if (!Gpu.empty())
		specification.Gpu = Gpu;
	if (FrameStep)
		specification.FrameStep = FrameStep;
	if (Size)
	{
		specification.Window.Width = Size->x;
		specification.Window.Height = Size->y;
		specification.Window.Fullscreen = false;
	}
	specification.MaxFps = MaxFps.value_or(specification.MaxFps);
	specification.Headless |= Headless;
	// Nobody watches such a run, and its last frame should not depend on how fast the machine is.
	if (specification.Headless && Frames && !specification.FrameStep)
		specification.FrameStep = 1.0 / 60.0;
	specification.Validate |= Validate;
	specification.ShowStats |= ShowStats;
	specification.Window.VSync &= !NoVSync;
	specification.UI &= !NoUI;
	specification.Merge &= !NoMerge;
}

}
