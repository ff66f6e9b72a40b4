#include "support/SandboxTest.h"

class Lessons : public SandboxTest {
public:
	

	/// The scene's numbers worked through GLM, apart from the engine's cameras.
	static glm::mat4 MakeCamera(float fovDegrees, glm::vec3 eye, glm::vec3 target = glm::vec3(0.0f)) {
		return glm::perspective(glm::radians(fovDegrees), Application::Get().GetWindow().GetAspectRatio(), 0.2f, 1000.0f) * glm::lookAt(eye, target, {0, 1, 0});
	}

	/// Expects the last frame to have the outline of these unit cubes, right of `fromX`.
	static void ExpectCubes(const glm::mat4& camera, const std::vector<glm::mat4>& cubes, uint32_t fromX = 0) {
		const Image image = TestApp::Capture();
		std::vector<glm::mat4> toCubes(cubes.size());
		std::transform(cubes.begin(), cubes.end(), toCubes.begin(), [&](const glm::mat4& cube) { return glm::mat4(glm::inverse(glm::dmat4(camera * cube))); });
		size_t covered = 0, wrong = 0;
		const uint32_t stride = image.Width / 80;
		for (uint32_t y = 0; y < image.Height; y += stride)
			for (uint32_t x = fromX; x < image.Width; x += stride) {
				const glm::vec2 clip = ((glm::vec2(x, y) + 0.5f) / glm::vec2(image.Width, image.Height) * 2.0f - 1.0f) * glm::vec2(1, -1);
				const bool hit = std::any_of(toCubes.begin(), toCubes.end(), [&](const glm::mat4& toCube) {
					const glm::vec4 start = toCube * glm::vec4(clip, -1, 1), end = toCube * glm::vec4(clip, 0.99f, 1);
					const glm::vec3 origin = start / start.w, direction = glm::vec3(end / end.w) - origin;
					const glm::vec3 a = (-0.5f - origin) / direction, b = (0.5f - origin) / direction, in = glm::min(a, b), out = glm::max(a, b);
					return std::max({in.x, in.y, in.z, 0.0f}) <= std::min({out.x, out.y, out.z});
				});
				covered += hit;
				wrong += hit != (image.At(x, y) != Black);
			}
		EXPECT_GT(covered, 40u);
		EXPECT_LE(wrong, 2u);
	}

	static void ExpectFov(bool distorted, float yawDegrees, uint32_t fromX = 0) {
		const auto cube = [&](float side) { return RotateY(glm::radians(yawDegrees)) * Translate({80 * side, 0, 0}) * RotateY(glm::radians(30 * side)) * Scale(60.0f); };
		ExpectCubes(MakeCamera(glm::degrees(2 * std::atan(distorted ? 1.4f : 1 / 1.5f)), {0, 50, distorted ? 100 : 200}), {cube(-1), cube(1)}, fromX);
	}

	static void ExpectFly(glm::vec3 eye, glm::vec3 direction = {0, 0, -1}, float fov = 60.0f) {
		std::vector<glm::mat4> cubes;
		for (const glm::vec3 place : {glm::vec3(0, 0, -0.5), {0.5, 0, -2.5}, {2, 0, -2.5}, {2, -2, -2.5}, {2, -2, -0.5}, {0, -2, -2.5}, {2, 0, -0.5}, {3.5, 0, -0.5}}) {
			const auto n = float(cubes.size()), a = 0.8f * n + (0.1f + 0.025f * n) * float(Application::Get().GetTime());
			cubes.push_back(Translate(place) * RotateX(a) * RotateY(0.3f * a) * RotateZ(0.05f * a));
		}
		ExpectCubes(MakeCamera(fov, eye, eye + direction), cubes);
	}

	/// The pixel that shows a point of the grid scene's screen, in world units from its middle.
	static Pixel AtGridPoint(glm::vec2 point) {
		const Image image = TestApp::Capture();
		const glm::vec2 pixel = glm::vec2(image.Width, image.Height) / 2.0f + point * glm::vec2(1, -1) * float(image.Height) / 1.8f;
		return image.At(uint32_t(pixel.x), uint32_t(pixel.y));
	}

	/// Expects the last tile of the grid scene's bottom row at a point, with nothing beyond it.
	static void ExpectRowEnd(glm::vec2 point, glm::vec2 along) {
		EXPECT_THAT(AtGridPoint(point + along * 0.04f), IsNear(Pixel(51, 77, 204, 255), 1));
		for (const glm::vec2 beyond : {along * 0.06f, along * 0.11f, glm::vec2(along.y, -along.x) * 0.11f}) EXPECT_THAT(AtGridPoint(point + beyond), IsNear(Pixel(26, 26, 26, 255), 1));
	}

	/// Compares the parts of the viewspace scene's halves that no panel covers.
	static size_t CountHalfDifferences() { return CountDifferences(Crop(TestApp::Capture(), 360, 0, 640, 560), Crop(TestApp::Capture(), 1360, 0, 640, 560), 2); }
};

ON_BOTH_BACKENDS(Lessons);

TEST_P(Lessons, MatchTheirReferences) {
	for (const std::string scene : {"grid", "fov", "fov-distorted", "orbit", "fly", "viewspace"}) {
		Open(scene.c_str(), false, 0.5);
		App().Step(3);
		EXPECT_TRUE(Matches(scene == "fly" ? Outline(TestApp::Capture()) : TestApp::Capture(), LoadReference(scene))) << scene;
	}
}

TEST_P(Lessons, GridTakesTwoDrawsAndItsKeysMoveAndTurnTheCamera) {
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

TEST_P(Lessons, FovTurnsWithADragAndTogglesWithAClick) {
	Open("fov", false, 0.0, 400, 300);
	App().Drag({100, 100}, {150, 120});
	ExpectFov(false, 45.0f);
	App().Drag({100, 100}, {101, 101});
	App().Resize(640, 200);
	App().Step();
	ExpectFov(true, 45.0f);
}

TEST_P(Lessons, FovsPanelPicksTheViewAndCapsTheRate) {
	Open("fov-distorted", true);
	ClickWidget("Sandbox/Natural");
	ExpectFov(false, 0.0f, 360);
	ClickWidget("Sandbox/Cap at 60 fps");
	EXPECT_EQ(App().GetSpecification().MaxFps, 60.0);
	PickScene("grid");
	EXPECT_EQ(App().GetSpecification().MaxFps, 0.0);
}

TEST_P(Lessons, OrbitIsRightAtOtherTimesAndItsPanelSwapsTheFactors) {
	const auto expect = [&](bool swapped) {
		const auto theta = float(App().GetTime()) * 0.5f;
		const glm::mat4 turn = RotateY(-theta), move = Translate({0, 0, -4});
		ExpectCubes(MakeCamera(72.0f, {0, 3, 8}), {(swapped ? move * turn : turn * move) * Scale(2.0f), RotateY(theta) * Scale(2.6f)}, 360);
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

TEST_P(Lessons, FlyFollowsItsKeysTheMouseAndTheWheel) {
	Open("fly", false, 0.1, 320, 240);
	App().PressKey(Key::D);
	App().TapKey(Key::S, 9);
	App().ReleaseKey(Key::D);
	App().Step();
	ExpectFly({1.5f, 0, 3.43f});
	App().TapKey(Key::A, 2);
	App().Drag({100, 100}, {150, 175});
	App().TapKey(Key::W, 4);
	const glm::vec3 direction = -(RotateY(glm::radians(-10.0f)) * RotateX(glm::radians(-15.0f)))[2];
	const glm::vec3 eye = glm::vec3(1.2f, 0, 3.43f) + direction * 0.6f;
	ExpectFly(eye, direction);
	App().Scroll(5.0f);
	App().Step();
	ExpectFly(eye, direction, 45.0f);

	App().TapKey(Key::R);
	ExpectFly({0, 0, 2.08f});
	App().TapKey(Key::E, 20);
	App().TapKey(Key::W, 15);
	App().Drag({100, 0}, {100, 2000});
	ExpectFly({0, 3, -0.17f}, -RotateX(glm::radians(-89.0f))[2]);
}

TEST_P(Lessons, ViewSpaceHalvesMatchForAnyValuesUntilTheOrderChanges) {
	Open("viewspace", true, 0.0, 2000, 700);
	for (const auto& [field, text] : {std::pair{"Position/Y", U"0.3"}, {"Rotation/Z", U"90"}, {"Scale/X", U"-1.2"}, {"Target/X", U"2"}, {"Target/X", U"0"}, {"Eye/X", U"0"}, {"Eye/Z", U"0"}}) {
		const Image before = Crop(TestApp::Capture(), 360, 0, 640, 560);
		App().EnterText(fmt::format("Sandbox/{}/##Value", field), text);
		EXPECT_GT(CountDifferences(Crop(TestApp::Capture(), 360, 0, 640, 560), before), 1000u) << field;
		EXPECT_LT(CountHalfDifferences(), 20u) << field;
	}
	EXPECT_THAT(TestApp::Capture().At(1600, 350), testing::Not(IsNear(Pixel(26, 26, 26, 255), 2))) << "straight down, the cube is still there";
	ClickWidget("Sandbox/On the right: translate, scale, then rotate");
	EXPECT_GT(CountHalfDifferences(), 1000u);
}
