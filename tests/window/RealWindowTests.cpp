// A real X window under a window manager, with input from xdotool and pictures from the X server.
#include "support/RayCast.h"
#include "support/SandboxTest.h"

#include <volk.h>

#include <thread>

class RealWindow : public SandboxTest
{
public:
	void SetUp() override
	{
		ASSERT_TRUE(std::getenv("DISPLAY")) << "Run the window tests through scripts/test.sh";
		m_Manager.emplace(std::vector<std::string>{"openbox", "--replace"});
		ASSERT_TRUE(WaitFor([] { return RunProcess({"wmctrl", "-m"}).Output.starts_with("Name: Openbox"); }));
		// It has its name before it answers requests. GLFW waits for ever for a window that it showed in between.
		const std::string desktops = Xdotool({"get_num_desktops"}) == "1" ? "2" : "1";
		ASSERT_TRUE(WaitFor([&] { return Xdotool({"set_num_desktops", desktops, "get_num_desktops"}) == desktops; }));
		Xdotool({"mousemove", "1590", "990"});
	}

	void TearDown() override
	{
		Stop();
		// A manager that is killed leaves its announcement on the display, and GLFW aborts on finding one.
		RunProcess({"xprop", "-root", "-remove", "_NET_SUPPORTING_WM_CHECK"});
	}

	static bool WaitFor(const std::function<bool()>& condition)
	{
		for (const Timer timer; timer.Elapsed() < 30.0f; std::this_thread::sleep_for(std::chrono::milliseconds(30)))
			if (condition())
				return true;
		return false;
	}

	static std::string Xdotool(std::vector<std::string> arguments)
	{
		arguments.insert(arguments.begin(), "xdotool");
		const std::string output = RunProcess(arguments).Output;
		return output.substr(0, output.find_last_not_of('\n') + 1);
	}

	static std::string FindWindow() { return Xdotool({"search", "--onlyvisible", "--name", "^Sandbox: "}); }

	static void MoveTo(glm::ivec2 place)
	{
		Xdotool({"mousemove", "--window", FindWindow(), std::to_string(place.x), std::to_string(place.y)});
	}

	static void DragMouse(glm::ivec2 from, glm::ivec2 to)
	{
		MoveTo(from);
		Xdotool({"sleep", "0.2", "mousedown", "1"});
		MoveTo((from + to) / 2);
		MoveTo(to);
		Xdotool({"sleep", "0.1", "mouseup", "1"});
	}

	/// What the X server shows. Empty while there is no window.
	static Image Grab()
	{
		const auto [status, dump, peak] = RunProcess({"xwd", "-silent", "-nobdrs", "-id", FindWindow()});
		if (status != 0)
			return {};
		const auto* bytes = reinterpret_cast<const uint8_t*>(dump.data());
		const auto field = [&](size_t index) {
			return uint32_t(bytes[index * 4 + 1] << 16 | bytes[index * 4 + 2] << 8 | bytes[index * 4 + 3]);
		};
		Image image{field(4), field(5), {}};
		const size_t pixelBytes = field(11) / 8, rowBytes = field(12), start = dump.size() - rowBytes * image.Height;
		for (size_t i = 0; i < size_t(image.Width) * image.Height; i++)
		{
			const uint8_t* bgr = bytes + start + i / image.Width * rowBytes + i % image.Width * pixelBytes;
			image.Pixels.emplace_back(bgr[2], bgr[1], bgr[0], 255);
		}
		return image;
	}

	/// Runs a scene in this process, in a real window.
	void OpenWindow(const char* scene, double step = 0.0)
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 480, 320);
		specification.Headless = specification.UI = false;
		specification.FrameStep = step;
		Start(specification).PushLayer<Sandbox::SandboxLayer>(Sandbox::FindScene(scene));
		ASSERT_TRUE(ShowsWhatWasDrawn());
	}

	bool ShowsWhatWasDrawn()
	{
		return StepUntil([] { return CountDifferences(Grab(), TestApp::Capture()) == 0; });
	}

	bool ReachesSize(glm::vec2 size)
	{
		return StepUntil([&] { return App().GetWindow().GetSize() == size; }) && ShowsWhatWasDrawn();
	}

private:
	std::optional<Process> m_Manager;
};

ON_BOTH_BACKENDS(RealWindow);

TEST_P(RealWindow, TheSandboxIsDraggedResizedAndClosed)
{
	Open("showcase", true);
	const glm::ivec2 control = App().FindWidget("Properties/Position/Y/##Value");
	const Image untouched = CaptureScene();
	Process sandbox({GetProgram("Sandbox"), "--validate", "--fixed-dt", "0", "--frames", "1000000", "--backend",
	                 std::string(GetFlagName(GetParam()))});
	const auto countChanged = [&] {
		const Image image = Grab();
		return image.Width == 1280 ? CountDifferences(CropScene(image), untouched) : SIZE_MAX;
	};
	ASSERT_TRUE(WaitFor([&] { return countChanged() == 0; }));

	DragMouse(control, control - glm::ivec2(90, 0));
	EXPECT_TRUE(WaitFor([&] { return countChanged() > 50'000; }));

	Xdotool({"key", "ctrl+z"});
	EXPECT_TRUE(WaitFor([&] { return countChanged() == 0; }));

	Xdotool({"windowsize", FindWindow(), "1400", "800"});
	EXPECT_TRUE(WaitFor([] {
		const Image image = Grab();
		return image.Width == 1400 && image.At(1390, 790) != Black;
	}));

	RunProcess({"wmctrl", "-i", "-c", FindWindow()});
	const Process::Result result = sandbox.Wait();
	EXPECT_EQ(result.Status, 0) << result.Output;
}

TEST_P(RealWindow, ACubeIsEditedWithGizmosSavedAndOpenedAgain)
{
	ApplicationSpecification specification = TestApp::MakeSpecification(GetParam());
	specification.Headless = false;
	specification.FrameStep = 0.0;
	Editor = Start(specification).PushLayer<Sandbox::SandboxLayer>(Sandbox::FindScene("showcase")).FindEditor();
	ASSERT_TRUE(ShowsWhatWasDrawn());
	const auto send = [&](const std::vector<std::string>& command) {
		Xdotool(command);
		App().Step(6);
	};
	const auto drag = [&](glm::vec2 from, glm::vec2 to) {
		for (const char* action : {"mousedown", "mouseup"})
		{
			MoveTo(std::exchange(from, to));
			App().Step(3);
			send({action, "1"});
		}
	};
	const Entity cube = Editor->Selected.GetScene().FindEntityByName("Plain cube");
	drag(ToScreen(cube.GetTransform().Translation), ToScreen(cube.GetTransform().Translation));
	ASSERT_EQ(Editor->Selected, cube);

	const Transform start = cube.GetTransform();
	drag(OnGizmo({0, 0.8f, 0}), OnGizmo({0, 1.6f, 0}));
	send({"key", "e"});
	drag(OnGizmo({0.6f, 0, 0.8f}), OnGizmo({1, 0, 0}));
	send({"key", "r"});
	drag(OnGizmo({0, 0.8f, 0}), OnGizmo({0, 1.2f, 0}));
	const Transform edited = cube.GetTransform();
	EXPECT_TRUE(edited.Translation.y > start.Translation.y + 1 && edited.Rotation.y > start.Rotation.y + 0.3f &&
	            edited.Scale.y > 1.4f);
	for (int i = 0; i < 3; i++)
		send({"key", "ctrl+z"});
	EXPECT_EQ(cube.GetTransform(), start);
	for (int i = 0; i < 3; i++)
		send({"key", "ctrl+y"});
	EXPECT_EQ(cube.GetTransform(), edited);

	send({"key", "ctrl+s"});
	send({"key", "ctrl+a"});
	send({"type", "--delay", "1", Folder / "saved.json"});
	send({"key", "Return"});
	ASSERT_TRUE(StepUntil([&] { return !Editor->History.HasUnsavedEdits(); }));
	Editor->Selected = {};
	App().Step(3);
	const Image expected = CaptureScene();
	Stop();

	const Process sandbox({GetProgram("Sandbox"), "--fixed-dt", "0", "--backend", std::string(GetFlagName(GetParam())),
	                       "--open", Folder / "saved.json"});
	EXPECT_TRUE(WaitFor([&] {
		const Image image = Grab();
		return image.Width == 1280 && CountDifferences(CropScene(image), expected) == 0;
	}));
}

TEST_P(RealWindow, SurvivesAResizeOnEachOf200Frames)
{
	OpenWindow("grid");
	for (uint32_t frame = 0; frame < 200; frame++)
	{
		App().GetWindow().SetSize(200 + frame * 37 % 300, 150 + frame * 53 % 200);
		App().Step();
	}
	App().GetWindow().SetSize(333, 222);
	EXPECT_TRUE(ReachesSize({333, 222}));
	EXPECT_THAT(Grab().At(0, 221), IsNear(Pixel(26, 26, 26, 255), 1)) << "no sRGB encoding";
}

TEST_P(RealWindow, GoesFullscreenAndIdlesWhileMinimised)
{
	OpenWindow("grid");
	Xdotool({"key", "F11"});
	EXPECT_TRUE(ReachesSize({1600, 1000}));
	Xdotool({"key", "F11"});
	EXPECT_TRUE(ReachesSize({480, 320}));

	const std::string window = FindWindow();
	Xdotool({"windowminimize", window});
	EXPECT_TRUE(StepUntil([&] { return App().GetWindow().IsMinimized(); }));
	const uint64_t frames = App().GetFrameCount();
	int turns = 0;
	for (const Timer timer; timer.Elapsed() < 0.5f; turns++)
		App().Step();
	EXPECT_LT(turns, 40);
	EXPECT_EQ(App().GetFrameCount(), frames);
	Xdotool({"windowactivate", window});
	EXPECT_TRUE(ShowsWhatWasDrawn());
}

TEST_P(RealWindow, KeepsItsPlaceAcrossSwitches)
{
	OpenWindow("orbit");
	Xdotool({"windowmove", "--sync", FindWindow(), "211", "133", "windowsize", FindWindow(), "500", "300"});
	ASSERT_TRUE(ReachesSize({500, 300}));
	const auto getPlace = [] {
		const std::string geometry = Xdotool({"getwindowgeometry", FindWindow()});
		return geometry.substr(geometry.find('\n') + 1);
	};
	const std::string place = getPlace();
	const Image before = Grab();
	for (int i = 0; i < 4; i++)
	{
		App().SetBackend(GetOther(Renderer::GetAPI()));
		App().Step();
		EXPECT_TRUE(ShowsWhatWasDrawn());
		EXPECT_EQ(getPlace(), place);
		EXPECT_EQ(CountDisagreements(Grab(), before), 0u);
	}
}

TEST_P(RealWindow, FovTakesAClickAndADrag)
{
	OpenWindow("fov");
	DragMouse({100, 100}, {100, 100});
	EXPECT_TRUE(StepUntil([] { return bool(ShowsFov(true, 0.0f)); }));
	DragMouse({100, 100}, {160, 100});
	EXPECT_TRUE(StepUntil([] { return bool(ShowsFov(true, 54.0f)); }));
	EXPECT_TRUE(ShowsWhatWasDrawn());
}

TEST_P(RealWindow, FlyTakesKeysTheWheelAndALockedCursor)
{
	OpenWindow("fly", 0.01);
	const glm::vec3 start(0, 0, 2.08f);
	const auto reaches = [&](glm::vec3 direction, float fov) {
		return StepUntil([&] { return bool(ShowsFly(start, direction, fov)); });
	};
	Xdotool({"keydown", "s", "keydown", "d", "sleep", "0.1"});
	EXPECT_TRUE(StepUntil([] { return Input::IsKeyPressed(Key::S) && Input::IsKeyPressed(Key::D); }));
	App().Step(39);
	EXPECT_TRUE(ShowsFly(start + glm::vec3(0.6f, 0, 0.6f)));
	Xdotool({"keyup", "s", "keyup", "d", "key", "r"});
	EXPECT_TRUE(reaches({0, 0, -1}, 60.0f));

	DragMouse({100, 100}, {200, 100});
	Xdotool({"click", "--repeat", "5", "--delay", "1", "4"});
	EXPECT_TRUE(reaches(-RotateY(glm::radians(-20.0f))[2], 45.0f));
	EXPECT_TRUE(ShowsWhatWasDrawn());

	Input::SetCursorLocked(true);
	const float before = Input::GetMouseX();
	EXPECT_TRUE(StepUntil([&] {
		Xdotool({"mousemove_relative", "100", "0"});
		return Input::GetMouseX() > before + 2000.0f; // Further than the screen is wide.
	}));
}

TEST_P(RealWindow, HasAHandleAndAClipboard)
{
	OpenWindow("grid", 0.0);
	EXPECT_NE(App().GetWindow().GetNativeWindow(), nullptr);
	App().GetWindow().SetClipboardText("Größe");
	EXPECT_EQ(App().GetWindow().GetClipboardText(), "Größe");
}

// Drivers' rarer answers are given by wrapping the loader's function pointers.
TEST_P(RealWindow, VulkanFollowsASurfaceWithNoExtentAndRebuildsWhenTold)
{
	OpenWindow("grid");
	App().SetBackend(Backend::Vulkan);
	App().Step();
	static VkResult presentAnswer;
	static int swapchains;
	static auto getCapabilities = vkGetPhysicalDeviceSurfaceCapabilitiesKHR;
	static auto acquire = vkAcquireNextImageKHR;
	static auto present = vkQueuePresentKHR;
	static auto create = vkCreateSwapchainKHR;
	getCapabilities =
	    std::exchange(vkGetPhysicalDeviceSurfaceCapabilitiesKHR,
	                  [](VkPhysicalDevice device, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR* capabilities) {
		                  const VkResult result = getCapabilities(device, surface, capabilities);
		                  capabilities->currentExtent = {UINT32_MAX, UINT32_MAX};
		                  capabilities->minImageExtent = {1, 1};
		                  capabilities->maxImageExtent = {4096, 4096};
		                  return result;
	                  });
	acquire = std::exchange(vkAcquireNextImageKHR,
	                        [](auto... arguments) { return std::min(acquire(arguments...), VK_SUCCESS); });
	present = std::exchange(vkQueuePresentKHR, [](auto... arguments) {
		return present(arguments...), std::exchange(presentAnswer, VK_SUCCESS);
	});
	create = std::exchange(vkCreateSwapchainKHR, [](auto... arguments) { return swapchains++, create(arguments...); });

	App().GetWindow().SetSize(640, 200);
	EXPECT_TRUE(ReachesSize({640, 200}));
	for (const VkResult answer : {VK_SUBOPTIMAL_KHR, VK_ERROR_OUT_OF_DATE_KHR})
	{
		swapchains = 0;
		presentAnswer = answer;
		App().Step(5);
		EXPECT_EQ(swapchains, 1);
		EXPECT_TRUE(ShowsWhatWasDrawn());
	}
}
