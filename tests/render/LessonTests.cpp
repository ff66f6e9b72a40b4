#include "support/RayCast.h"
#include "support/SandboxTest.h"

class Lessons : public SandboxTest
{
public:
	/// The pixel that shows a point of the grid scene's screen, in world units from its middle.
	static Pixel AtGridPoint(glm::vec2 point)
	{
		const Image image = TestApp::Capture();
		const glm::vec2 pixel =
		    glm::vec2(image.Width, image.Height) / 2.0f + point * glm::vec2(1, -1) * float(image.Height) / 1.8f;
		return image.At(uint32_t(pixel.x), uint32_t(pixel.y));
	}

	/// Expects the last tile of the grid scene's bottom row at a point, with nothing beyond it.
	static void ExpectRowEnd(glm::vec2 point, glm::vec2 along)
	{
		EXPECT_THAT(AtGridPoint(point + along * 0.04f), IsNear(Pixel(51, 77, 204, 255), 1));
		for (const glm::vec2 beyond : {along * 0.06f, along * 0.11f, glm::vec2(along.y, -along.x) * 0.11f})
			EXPECT_THAT(AtGridPoint(point + beyond), IsNear(Pixel(26, 26, 26, 255), 1));
	}

	/// The part of one of the viewspace scene's halves that no panel covers.
	static Image CaptureHalf(uint32_t half) { return Crop(TestApp::Capture(), 360 + 1000 * half, 0, 460, 560); }
	static size_t CountHalfDifferences() { return CountDisagreements(CaptureHalf(0), CaptureHalf(1)); }
};

ON_BOTH_BACKENDS(Lessons);

TEST_P(Lessons, MatchTheirReferences)
{
	for (const std::string scene : {"grid", "fov", "fov-distorted", "orbit", "fly", "viewspace"})
	{
		Open(scene.c_str(), false, 0.5);
		App().Step(3);
		EXPECT_TRUE(Matches(scene == "fly" ? Outline(TestApp::Capture()) : TestApp::Capture(), LoadReference(scene)))
		    << scene;
	}
}

TEST_P(Lessons, GridTakesTwoDrawsAndItsKeysMoveAndTurnTheCamera)
{
	Open("grid", false, 0.05, 300, 500);
	EXPECT_EQ(Renderer::GetStats().Submits, 401u);
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 2u);
	App().TapKey(Key::Right, 9);
	App().TapKey(Key::Up, 2);
	ExpectRowEnd({2.09f - 2.25f, -0.5f}, {1, 0});
	App().TapKey(Key::Left, 1);
	App().TapKey(Key::Down, 2);
	ExpectRowEnd({0.09f, 0}, {1, 0});
	App().TapKey(Key::A, 10);
	App().TapKey(Key::Right, 1);
	ExpectRowEnd({-0.25f, -0.09f}, {0, -1});
	App().TapKey(Key::D, 10);
	ExpectRowEnd({0.09f, -0.25f}, {1, 0});
}

TEST_P(Lessons, FovTurnsWithADragAndTogglesWithAClick)
{
	Open("fov", false, 0.0, 400, 300);
	App().Drag({100, 100}, {150, 120});
	EXPECT_TRUE(ShowsFov(false, 45.0f));
	App().Drag({100, 100}, {101, 101});
	App().Resize(640, 200);
	App().Step();
	EXPECT_TRUE(ShowsFov(true, 45.0f));
}

TEST_P(Lessons, FovsPanelPicksTheViewAndCapsTheRate)
{
	Open("fov-distorted", true);
	ClickWidget("Sandbox/Natural");
	EXPECT_TRUE(ShowsFov(false, 0.0f, 360));
	ClickWidget("Sandbox/Cap at 60 fps");
	EXPECT_EQ(App().GetSpecification().MaxFps, 60.0);
	PickScene("grid");
	EXPECT_EQ(App().GetSpecification().MaxFps, 0.0);
}

TEST_P(Lessons, OrbitIsRightAtOtherTimesAndItsPanelSwapsTheFactors)
{
	const auto expect = [&](bool swapped) {
		const auto theta = float(App().GetTime()) * 0.5f;
		const glm::mat4 turn = RotateY(-theta), move = Translate({0, 0, -4});
		EXPECT_TRUE(ShowsCubes(MakeCamera(72.0f, {0, 3, 8}),
		                       {(swapped ? move * turn : turn * move) * Scale(2.0f), RotateY(theta) * Scale(2.6f)},
		                       360));
	};
	Open("orbit", true, 0.7, 1000, 800);
	App().Step(4);
	expect(false);
	ClickWidget("Sandbox/Cubes/Outer cube/Swap the factors");
	expect(true);
	ClickWidget("Sandbox/Cubes/Inner cube");
	ClickWidget("Sandbox/Cubes/Inner cube/Swap the factors");
	expect(true);
}

TEST_P(Lessons, FlyFollowsItsKeysTheMouseAndTheWheel)
{
	Open("fly", false, 0.1, 320, 240);
	App().PressKey(Key::D);
	App().TapKey(Key::S, 9);
	App().ReleaseKey(Key::D);
	App().Step();
	EXPECT_TRUE(ShowsFly({1.5f, 0, 3.43f}));
	App().TapKey(Key::A, 2);
	App().Drag({100, 100}, {150, 175});
	App().TapKey(Key::W, 4);
	const glm::vec3 direction = -(RotateY(glm::radians(-10.0f)) * RotateX(glm::radians(-15.0f)))[2];
	const glm::vec3 eye = glm::vec3(1.2f, 0, 3.43f) + direction * 0.6f;
	EXPECT_TRUE(ShowsFly(eye, direction));
	App().Scroll(5.0f);
	App().Step();
	EXPECT_TRUE(ShowsFly(eye, direction, 45.0f));

	App().TapKey(Key::R);
	EXPECT_TRUE(ShowsFly({0, 0, 2.08f}));
	App().TapKey(Key::E, 20);
	App().TapKey(Key::W, 15);
	App().Drag({100, 0}, {100, 2000});
	EXPECT_TRUE(ShowsFly({0, 3, -0.17f}, -RotateX(glm::radians(-89.0f))[2]));
}

TEST_P(Lessons, ViewSpaceHalvesMatchForAnyValuesUntilTheOrderChanges)
{
	Open("viewspace", true, 0.0, 2000, 700);
	for (const auto& [field, text] : {std::pair{"Position/Y", U"0.3"},
	                                  {"Rotation/Z", U"90"},
	                                  {"Scale/X", U"-1.2"},
	                                  {"Target/X", U"2"},
	                                  {"Target/X", U"0"},
	                                  {"Eye/X", U"0"},
	                                  {"Eye/Z", U"0"}})
	{
		const Image before = CaptureHalf(0);
		App().EnterText(fmt::format("Vectors/{}/##Value", field), text);
		EXPECT_GT(CountDifferences(CaptureHalf(0), before), 1000u) << field;
		EXPECT_LT(CountHalfDifferences(), 20u) << field;
	}
	EXPECT_THAT(TestApp::Capture().At(1600, 350), testing::Not(IsNear(Pixel(26, 26, 26, 255), 2)))
	    << "straight down, the cube is still there";
	ClickWidget("Vectors/On the right: translate, scale, then rotate");
	EXPECT_GT(CountHalfDifferences(), 1000u);
}
