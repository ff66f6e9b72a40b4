#include "support/Support.h"

/// A fly camera under a panel with a text field and a slider.
class InputTest : public BackendTest
{
public:
	void SetUp() override
	{
		auto& layer = Start(400, 300).PushLayer<ScriptedLayer>();
		Camera.emplace();
		layer.Update = [this](Timestep step) {
			Camera->OnUpdate(step);
			if (Poll)
				Poll();
		};
		layer.Handle = [this](Event& event) {
			Camera->OnEvent(event);
			if (!event.As<MouseMovedEvent>())
				Seen.push_back(event.ToString());
		};
		layer.ImGuiRender = [this] {
			ImGui::SetNextWindowPos({0, 0});
			ImGui::SetNextWindowSize({200, 100});
			ImGui::Begin("Panel");
			ImGui::InputText("Name", Text.data(), Text.size());
			ImGui::SliderFloat("Amount", &Amount, 0.0f, 1.0f);
			ImGui::End();
		};
		Field = App().FindWidget("Panel/Name");
	}

	glm::mat4 GetView() const { return Camera->GetCamera().GetViewProjectionMatrix(); }

	const glm::vec2 OnScene{300, 200};
	glm::vec2 Field{};
	std::optional<FlyCameraController> Camera;
	std::function<void()> Poll;
	std::vector<std::string> Seen;
	std::array<char, 32> Text{};
	float Amount = 0.0f;
};

ON_BOTH_BACKENDS(InputTest);

TEST_P(InputTest, WhatThePanelTakesNeverReachesTheCamera)
{
	const glm::mat4 before = GetView();
	App().Click(Field);
	App().Type(U"wasdé");
	App().Scroll(3.0f);
	App().Drag(App().FindWidget("Panel/Amount"), OnScene);
	EXPECT_STREQ(Text.data(), "wasdé");
	EXPECT_EQ(Amount, 1.0f);
	EXPECT_THAT(Seen, IsEmpty());
	EXPECT_EQ(GetView(), before);

	App().TapKey(Key::W);
	EXPECT_NE(GetView(), before);
}

TEST_P(InputTest, AClickAndTypingWithinOneSlowFrameStillGoToTheField)
{
	App().MoveMouse(Field);
	App().PressMouse();
	App().ReleaseMouse();
	for (const char letter : std::string("wa\b\bsd"))
	{
		const KeyCode key = letter == '\b' ? KeyCode(Key::Backspace) : KeyCode(std::toupper(letter));
		App().PressKey(key);
		if (letter != '\b')
			App().GetWindow().Post<KeyTypedEvent>(char32_t(letter));
		App().ReleaseKey(key);
	}
	App().Step(10);
	EXPECT_STREQ(Text.data(), "sd");
	EXPECT_THAT(Seen, IsEmpty());
}

TEST_P(InputTest, AReleaseArrivesEvenOnceTheUIHasTheKeyboard)
{
	App().PressKey(Key::W);
	App().Click(Field);
	EXPECT_TRUE(Input::IsKeyPressed(Key::W));
	App().ReleaseKey(Key::W);
	App().Step();
	EXPECT_FALSE(Input::IsKeyPressed(Key::W));
	EXPECT_THAT(Seen, ElementsAre("KeyPressed: 87", "KeyReleased: 87"));
}

TEST_P(InputTest, LosingFocusReleasesEverythingOnce)
{
	App().MoveMouse(OnScene);
	App().PressKey(Key::W);
	App().PressMouse();
	App().GetWindow().Post<WindowLostFocusEvent>();
	App().ReleaseKey(Key::W);
	App().Step();
	EXPECT_THAT(Seen, ElementsAre("KeyPressed: 87", "MouseButtonPressed: 0", "WindowLostFocus", "KeyReleased: 87",
	                              "MouseButtonReleased: 0"));
}

TEST_P(InputTest, APressAndReleaseBetweenFramesIsSeenOnce)
{
	std::vector<std::array<bool, 3>> polled;
	Poll = [&] {
		polled.push_back({Input::WasKeyPressedThisFrame(Key::X), Input::WasKeyReleasedThisFrame(Key::X),
		                  Input::IsKeyPressed(Key::X)});
	};
	App().PressKey(Key::X);
	App().ReleaseKey(Key::X);
	App().Step(2);
	EXPECT_THAT(Seen, ElementsAre("KeyPressed: 88", "KeyReleased: 88"));
	EXPECT_THAT(polled, ElementsAre(ElementsAre(true, true, false), ElementsAre(false, false, false)));
}

TEST_P(InputTest, AClickIsNotADragAndADragMayCrossThePanel)
{
	int clicks = 0;
	glm::vec2 dragged(0.0f);
	Poll = [&] {
		clicks += Input::WasMouseButtonClicked(Mouse::ButtonLeft);
		dragged += Input::GetMouseDragDelta(Mouse::ButtonLeft);
	};
	App().Drag(OnScene, OnScene + 2.0f);
	EXPECT_EQ(dragged, glm::vec2(0.0f));
	App().Drag(OnScene, Field);
	EXPECT_EQ(clicks, 1);
	EXPECT_EQ(dragged, Field - OnScene);
	EXPECT_FALSE(Input::IsMouseButtonPressed(Mouse::ButtonLeft));
}

TEST_P(InputTest, ALockedCursorTurnsTheCameraAndMissesTheUI)
{
	App().MoveMouse(Field - glm::vec2(50, 0));
	App().Step();
	Input::SetCursorLocked(true);
	App().Click(Field);
	EXPECT_FLOAT_EQ(Camera->Yaw, -10.0f);
	EXPECT_THAT(Seen, testing::Contains("MouseClicked: 0"));
}

TEST_P(InputTest, TheWheelAndReleasesArePolledForOneFrame)
{
	glm::vec2 scrolled(0.0f);
	int releases = 0, dragging = 0;
	Poll = [&] {
		scrolled += Input::GetScrollDelta();
		releases += int(Input::WasMouseButtonReleasedThisFrame(Mouse::ButtonLeft)) +
		            int(Input::WasGamepadButtonReleasedThisFrame(GamepadButton::A));
		dragging += Input::IsMouseDragging(Mouse::ButtonLeft);
	};
	App().GetGamepad() = {.Connected = true, .Buttons = 1};
	App().Click(OnScene);
	EXPECT_EQ(dragging, 0);
	App().Drag(OnScene, OnScene + 30.0f);
	App().GetGamepad().Buttons = 0;
	App().Scroll(2.0f);
	App().Step(3);
	EXPECT_GT(dragging, 0);
	EXPECT_EQ(releases, 3);
	EXPECT_EQ(scrolled, glm::vec2(0, 2));
	EXPECT_EQ(Input::GetMouseY(), OnScene.y + 30.0f);
}

TEST_P(InputTest, GamepadsHaveEdgesAndADeadZone)
{
	int presses = 0;
	Poll = [&] { presses += Input::WasGamepadButtonPressedThisFrame(GamepadButton::A); };
	GamepadState& pad = App().GetGamepad();
	pad = {.Connected = true, .Buttons = 1, .Axes = {0.1f, 1.0f}};
	App().Step(20);
	EXPECT_EQ(presses, 1);
	EXPECT_THAT(Camera->GetCamera().GetPosition(), IsNear(glm::vec3(0, 0, -1), 1e-4));
	pad.Connected = false;
	App().Step();
	EXPECT_FALSE(Input::IsGamepadButtonPressed(GamepadButton::A));
	EXPECT_EQ(Input::GetGamepadAxis(GamepadAxis::LeftY), 0.0f);
	EXPECT_ERROR(Input::IsGamepadConnected(9), "no gamepad 9");
}

TEST_P(InputTest, OnAHiDpiScreenTheSceneFillsItTheUIScalesAndTheMouseLinesUp)
{
	App().PushLayer<ScriptedLayer>().Update = [shader = MakeFlatShader(), this](Timestep) {
		shader->SetFloat4("u_Color", ToColor(Red));
		shader->SetMat4("u_Transform", Everywhere);
		RenderCommand::Draw(shader, Quad);
	};
	App().Resize(400, 300, 2.0f);
	App().Step(2);
	const Image image = TestApp::Capture();
	ASSERT_EQ(image.Width, 800u);
	EXPECT_NEAR(double(image.Pixels.size() - CountPixels(image, Red)), 400 * 200, 1500);
	EXPECT_EQ(ImGui::GetIO().Fonts->Fonts[0]->FontSize, 32.0f);

	App().MoveMouseOnDesktop(Field);
	App().PressMouse();
	App().ReleaseMouse();
	App().Step(3);
	App().Type(U"hi");
	EXPECT_STREQ(Text.data(), "hi");
	EXPECT_EQ(Input::GetMousePosition(), Field * 2.0f);
}

class Controllers : public BackendTest
{
public:
	void Drive(CameraController& controller)
	{
		auto& layer = App().PushLayer<ScriptedLayer>();
		layer.Update = [&](Timestep step) { controller.OnUpdate(step); };
		layer.Handle = [&](Event& event) { controller.OnEvent(event); };
	}
};

ON_BOTH_BACKENDS(Controllers);

TEST_P(Controllers, ATurned2DCameraMovesToTheScreensRightAtAnyFrameRate)
{
	for (const int framesPerSecond : {10, 120})
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 16, 16);
		specification.FrameStep = 1.0 / framesPerSecond;
		Start(specification);
		OrthographicCameraController controller(1.0f, true);
		Drive(controller);
		App().TapKey(Key::Q, framesPerSecond / 2);
		App().TapKey(Key::D, framesPerSecond);
		EXPECT_NEAR(controller.GetCamera().GetRotation(), 90.0f, 0.01f);
		EXPECT_THAT(controller.GetCamera().GetPosition(), IsNear(glm::vec3(0, 1, 0), 1e-3));
	}
}

TEST_P(Controllers, PanAndZoomKeepThePointUnderTheMouseAfterAResize)
{
	App();
	OrthographicCameraController controller(1.0f);
	Drive(controller);
	App().Resize(200, 100);
	App().Step();
	const auto pointAt = [&](glm::vec2 pixel) {
		return controller.GetCamera().ScreenPointToRay(pixel, {200, 100}).Origin;
	};
	EXPECT_THAT(pointAt({200, 0}), IsNear(glm::vec3(2, 1, 1), 1e-4));
	const glm::vec3 grabbed = pointAt({20, 30});
	App().Drag({20, 30}, {150, 80}, Mouse::ButtonRight);
	App().Scroll(4.0f);
	App().Step();
	EXPECT_LT(controller.GetZoomLevel(), 0.7f);
	EXPECT_THAT(pointAt({150, 80}), IsNear(grabbed, 1e-4));

	controller.OnResize(300, 100);
	controller.OnResize(0, 100);
	App().Step();
	const glm::vec3 diagonal = pointAt({200, 0}) - pointAt({0, 100});
	EXPECT_NEAR(diagonal.x / diagonal.y, 3.0f, 1e-4) << "it no longer follows the window";
}

TEST_P(Controllers, OrbitCirclesPansAndZooms)
{
	Start(400, 200);
	OrbitCameraController controller({0, 0, 5});
	Drive(controller);
	App().Drag({350, 100}, {50, 100});
	EXPECT_THAT(controller.GetCamera().GetPosition(), IsNear(glm::vec3(5, 0, 0), 1e-3));
	App().Drag({200, 100}, {250, 120}, Mouse::ButtonMiddle);
	EXPECT_THAT(controller.GetCamera().WorldToScreenPoint({0, 0, 0}, {400, 200}).value(),
	            IsNear(glm::vec2(250, 120), 0.01));
	App().Scroll(1.0f);
	App().Drag({200, 0}, {200, 1000});
	EXPECT_EQ(controller.Pitch, -89.0f);
	EXPECT_NEAR(glm::distance(controller.GetCamera().GetPosition(), controller.Target), 4.4f, 1e-3f);
}
