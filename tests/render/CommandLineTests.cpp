#include "support/Support.h"

#include <nlohmann/json.hpp>

class CommandLine : public BackendTest
{
public:
	/// Runs from another folder, with no display.
	Process::Result Launch(const char* program, const std::vector<std::string>& flags,
	                       const std::vector<std::string>& environment = {}) const
	{
		std::vector<std::string> command = {"env", "--chdir", Folder / "", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"};
		command.insert(command.end(), environment.begin(), environment.end());
		command.push_back(GetProgram(program));
		command.insert(command.end(), flags.begin(), flags.end());
		return RunProcess(command);
	}

	Process::Result RunHeadless(const char* program, std::vector<std::string> flags, Backend backend = GetParam()) const
	{
		flags.insert(flags.begin(),
		             {"--headless", "--validate", "--frames", "60", "--backend", std::string(GetFlagName(backend))});
		return Launch(program, flags);
	}

	Image Screenshot(std::vector<std::string> flags, Backend backend = GetParam()) const
	{
		flags.insert(flags.end(), {"--screenshot", "shot.png", "--stats", "stats.json"});
		const Process::Result result = RunHeadless("Sandbox", flags, backend);
		EXPECT_EQ(result.Status, 0) << result.Output;
		return Image::Load(Folder / "shot.png");
	}

	nlohmann::json ReadJson(const char* name) const
	{
		return nlohmann::json::parse(Files::Read(Folder / name, 1 << 24));
	}

	static void ExpectRefusal(const Process::Result& result, const char* text)
	{
		EXPECT_EQ(result.Status, 1);
		EXPECT_THAT(result.Output, HasSubstr(text));
		EXPECT_EQ(std::count(result.Output.begin(), result.Output.end(), '\n'), 1) << result.Output;
	}

	const std::string NoOpenGL = "__EGL_VENDOR_LIBRARY_FILENAMES=/none", NoVulkan = "VK_ICD_FILENAMES=/none";
};

ON_BOTH_BACKENDS(CommandLine);

using OpenGLCommandLine = CommandLine;
INSTANTIATE_TEST_SUITE_P(On, OpenGLCommandLine, testing::Values(Backend::OpenGL));

TEST_P(OpenGLCommandLine, WithoutDrawParametersThePictureIsTheSame)
{
	const auto run = [&](const std::string& extensions) {
		const Process::Result result =
		    Launch("Sandbox",
		           {"--headless", "--validate", "--frames", "3", "--backend", "opengl", "--no-ui", "--scene",
		            "lighting", "--screenshot", "shot.png", "--stats", "stats.json"},
		           {"MESA_EXTENSION_OVERRIDE=" + extensions});
		EXPECT_EQ(result.Status, 0) << result.Output;
		return std::pair(Image::Load(Folder / "shot.png"), ReadJson("stats.json"));
	};
	const auto [usual, usualStats] = run("");
	if (!usualStats["device"].get<std::string>().starts_with("llvmpipe"))
		GTEST_SKIP() << "Only Mesa can hide an extension";
	const auto [without, statsWithout] = run("-GL_ARB_shader_draw_parameters");
	EXPECT_GT(statsWithout["draw_calls"], usualStats["draw_calls"]);
	EXPECT_EQ(CountDifferences(without, usual), 0u);
}

TEST_P(CommandLine, TheShowcaseIsTheSameMergedUnmergedAndSwitching)
{
	const Image merged = Screenshot({"--no-ui"});
	nlohmann::json stats = ReadJson("stats.json");
	EXPECT_EQ(stats["backend"], GetFlagName(GetParam()));
	EXPECT_THAT(stats["device"].get<std::string>(), testing::Not(IsEmpty()));
	EXPECT_GT(stats["submits"], 400);
	EXPECT_EQ(stats["culled"], 0) << "the whole grid is in view";
	EXPECT_EQ(stats["draw_calls"], 5) << "the backdrop, the shadows, the plain cubes, the textured one and the grid";
	EXPECT_EQ(CountPixels(merged, Magenta), 0u) << "every asset was found";

	EXPECT_EQ(CountDifferences(Screenshot({"--no-ui", "--no-merge"}), merged), 0u);
	stats = ReadJson("stats.json");
	EXPECT_EQ(stats["draw_calls"], stats["submits"]);

	EXPECT_EQ(CountDisagreements(Screenshot({"--no-ui", "--switch-backend-every", "16"}), merged), 0u);
	EXPECT_EQ(ReadJson("stats.json")["backend"], GetFlagName(GetOther(GetParam())));
}

TEST_P(CommandLine, WithTheUIOnlyTheBackendRowDiffers)
{
	const Image here = Screenshot({}), there = Screenshot({}, GetOther(GetParam()));
	const size_t inRow = CountDifferences(Crop(here, 0, 68, 360, 26), Crop(there, 0, 68, 360, 26), 2);
	EXPECT_GT(inRow, 0u);
	// Mesa 25's two drivers differ in a few pixels of the ground's lines.
	EXPECT_LE(CountDisagreements(here, there), inRow + 40);
}

TEST_P(CommandLine, ResourcesInStaticsOutliveTheAppQuietly)
{
	const Process::Result result = RunHeadless("StaticResourceApp", {"--size", "32x32"});
	EXPECT_EQ(result.Status, 0) << result.Output;
	EXPECT_THAT(result.Output, HasSubstr("detached"));
}

TEST_P(CommandLine, MisuseAndLoggedErrorsExitOne)
{
	for (const auto& [mistake, text] :
	     {std::pair{"misuse", "Renderer::Submit: no scene is open"}, {"log", "a logged {} mistake"}})
	{
		const Process::Result result = RunHeadless("StaticResourceApp", {"--size", "32x32", mistake});
		EXPECT_EQ(result.Status, 1);
		EXPECT_THAT(result.Output, AllOf(HasSubstr(text), HasSubstr("detached")));
	}
}

TEST_P(CommandLine, ABadFlagGetsOneMessage)
{
	ExpectRefusal(RunHeadless("Sandbox", {"--wat"}), "--wat");
	ExpectRefusal(RunHeadless("Sandbox", {"--backend", "metal"}), "opengl or vulkan, not 'metal'");
	ExpectRefusal(RunHeadless("Sandbox", {"--size", "0x100"}), "such as 1280x720");
	ExpectRefusal(RunHeadless("Sandbox", {"--frames", "-3"}), "--frames takes a whole number");
	ExpectRefusal(RunHeadless("Sandbox", {"--fixed-dt", "nan"}), "--fixed-dt takes seconds");
	ExpectRefusal(RunHeadless("Sandbox", {"--screenshot", "no/such.png"}), "a folder that exists");
	ExpectRefusal(RunHeadless("Sandbox", {"--max-fps"}), "--max-fps");
	ExpectRefusal(RunHeadless("Sandbox", {"--scene", "gird"}),
	              "no scene 'gird'. The scenes are: showcase, grid, fov, fov-distorted, orbit, fly, viewspace");
}

TEST_P(CommandLine, AMissingDriverOrDisplayGetsOneMessage)
{
	const std::string name(GetFlagName(GetParam())), missing = GetParam() == Backend::OpenGL ? NoOpenGL : NoVulkan;
	ExpectRefusal(Launch("Sandbox", {"--headless", "--frames", "1", "--backend", name}, {missing}), "cannot start");
	ExpectRefusal(Launch("Sandbox", {"--headless", "--frames", "1"}, {NoOpenGL, NoVulkan}),
	              "Install your GPU's driver");
	ExpectRefusal(Launch("Sandbox", {"--frames", "1", "--backend", name}), "--headless");

	EXPECT_EQ(Launch("Sandbox", {"--headless", "--frames", "1", "--stats", "stats.json"}, {missing}).Status, 0);
	EXPECT_EQ(ReadJson("stats.json")["backend"], GetFlagName(GetOther(GetParam())));
}

TEST_P(CommandLine, IfTheOtherBackendCannotStartThisOneGoesOn)
{
	const Process::Result result = Launch("Sandbox",
	                                      {"--headless", "--frames", "3", "--switch-backend-every", "2", "--backend",
	                                       std::string(GetFlagName(GetParam())), "--stats", "stats.json"},
	                                      {GetParam() == Backend::OpenGL ? NoVulkan : NoOpenGL});
	EXPECT_THAT(result.Output, HasSubstr(fmt::format("Staying on {}", GetName(GetParam()))));
	EXPECT_EQ(ReadJson("stats.json")["frames"], 3);
	EXPECT_EQ(ReadJson("stats.json")["draw_calls"], 5);
}

TEST_P(CommandLine, OpenShowsASavedSceneOrExitsOne)
{
	const std::string sample = ENGINE_SOURCE_DIR "/tests/samples/version1.json";
	Screenshot({"--no-ui", "--size", "64x64", "--open", sample});
	EXPECT_EQ(ReadJson("stats.json")["submits"], 5) << "the backdrop, the file's two meshes and their shadows";
	const Process::Result result =
	    RunHeadless("Sandbox", {"--size", "64x64", "--open", Folder.Write("cut.json", "{\"format\": ")});
	EXPECT_EQ(result.Status, 1);
	EXPECT_THAT(result.Output, HasSubstr("cut.json: parse error at line 1"));
}

TEST_P(CommandLine, HelpListsAndTraces)
{
	const Process::Result help = Launch("Sandbox", {"--help"});
	EXPECT_EQ(help.Status, 0);
	EXPECT_THAT(help.Output, AllOf(HasSubstr("--no-merge"), HasSubstr("--scene")));
	EXPECT_EQ(Launch("StaticResourceApp", {"--help"}).Status, 0);
	EXPECT_THAT(Launch("Sandbox", {"--list-scenes"}).Output,
	            AllOf(testing::StartsWith("showcase"), HasSubstr("\nviewspace")));

	EXPECT_EQ(RunHeadless("Sandbox", {"--scene", "grid", "--size", "64x64", "--trace", "trace.json"}).Status, 0);
	const nlohmann::json events = ReadJson("trace.json")["traceEvents"];
	EXPECT_EQ(std::count_if(events.begin(), events.end(),
	                        [](const auto& event) {
		                        return event["name"] == "Grid" && event["ph"] == "X" && event["dur"] > 0 &&
		                               event["ts"] > 0;
	                        }),
	          60);
}
