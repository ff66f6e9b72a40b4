// Native Wayland, under a headless Weston. scripts/test-drivers.sh runs these with a GLFW that has it.
#include "support/Support.h"

#include <thread>

class Wayland : public BackendTest
{
public:
	void SetUp() override
	{
		if (!std::getenv("ENGINE_TEST_WAYLAND"))
			GTEST_SKIP() << "scripts/test-drivers.sh wayland runs it";
		for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"})
			m_Environment.emplace_back(name, std::getenv(name) ? std::getenv(name) : "");
		unsetenv("DISPLAY");
		setenv("WAYLAND_DISPLAY", "weston", 1);
		setenv("XDG_RUNTIME_DIR", (Folder / "").c_str(), 1);
		Weston.emplace(std::vector<std::string>{"weston", "--backend=headless-backend.so", "--use-pixman",
		                                        "--no-config", "--socket=weston", "--width=800", "--height=600",
		                                        "--idle-time=0"});
		for (const Timer timer; !std::filesystem::exists(Folder / "weston");
		     std::this_thread::sleep_for(std::chrono::milliseconds(20)))
			ASSERT_LT(timer.Elapsed(), 20.0f) << "Weston did not start";
	}

	void TearDown() override
	{
		Stop();
		for (const auto& [name, value] : m_Environment)
			value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
	}

	std::optional<Process> Weston;

private:
	std::vector<std::pair<const char*, std::string>> m_Environment;
};

ON_BOTH_BACKENDS(Wayland);

TEST_P(Wayland, GoesInAndOutOfFullscreenAndSwitches)
{
	for (const auto& [vsync, size] : {std::pair{true, glm::uvec2(320, 200)}, {false, {1000, 700}}})
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), size.x, size.y);
		specification.Headless = false;
		specification.Window.VSync = vsync;
		Window& window = Start(specification).GetWindow();
		bool fullscreen = false;
		App().PushLayer<ScriptedLayer>().Update = [&](Timestep) {
			window.SetFullscreen(fullscreen); // In mid-frame, as a key press does it.
			RenderCommand::SetClearColor(ToColor(Green));
			RenderCommand::Clear();
		};
		for (int round = 0; round < 9; round++)
		{
			fullscreen = !fullscreen;
			if (round == 4 || round == 7)
				App().SetBackend(GetOther(Renderer::GetAPI()));
			const glm::uvec2 expected = fullscreen ? glm::uvec2(800, 600) : size;
			App().Step(6);
			ASSERT_TRUE(StepUntil([&] { return glm::uvec2(window.GetWidth(), window.GetHeight()) == expected; }))
			    << round;
			App().Step(2);
			ASSERT_TRUE(App().IsRunning()) << round;
			EXPECT_EQ(CountPixels(TestApp::Capture(), Green), expected.x * expected.y);
		}
		for (int frame = 0; frame < 6; frame++, fullscreen = !fullscreen)
			App().Step();
		Stop();
	}
}

TEST_P(Wayland, ALostDisplayIsAnError)
{
	const std::string backend(GetFlagName(GetParam()));
	Process paced(
	    {"timeout", "30", GetProgram("Sandbox"), "--scene", "grid", "--size", "320x200", "--backend", backend});
	Process unpaced({"timeout", "30", GetProgram("Sandbox"), "--scene", "grid", "--size", "320x200", "--backend",
	                 backend, "--no-vsync"});
	for (Process* sandbox : {&paced, &unpaced})
		for (const Timer timer; sandbox->PeekOutput().find(" on ") == std::string::npos;
		     std::this_thread::sleep_for(std::chrono::milliseconds(20)))
			ASSERT_LT(timer.Elapsed(), 20.0f) << sandbox->PeekOutput();
	std::this_thread::sleep_for(std::chrono::milliseconds(500));
	Weston.reset();
	for (Process* sandbox : {&paced, &unpaced})
	{
		const Process::Result result = sandbox->Wait();
		EXPECT_EQ(result.Status, 1);
		EXPECT_THAT(result.Output, HasSubstr("was lost"));
	}
}
