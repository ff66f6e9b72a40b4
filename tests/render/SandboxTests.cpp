#include "support/SandboxTest.h"

using SandboxPanel = SandboxTest;
ON_BOTH_BACKENDS(SandboxPanel);

TEST_P(SandboxPanel, EachShowcaseControlChangesThePicture)
{
	Open("showcase", true);
	for (const char* control :
	     {"Properties/Position/Y/##Value", "Properties/Rotation/X/##Value", "Properties/Scale/Z/##Value",
	      "Properties/Tiles/##Tiles a side", "Properties/Tiles/##Tile scale", "Properties/Tiles/##Spacing",
	      "Sandbox/Target/Y/##Value", "Sandbox/##Distance", "Sandbox/##Yaw", "Sandbox/##Pitch"})
	{
		const glm::vec2 place = App().FindWidget(control);
		const Image before = CaptureScene();
		App().Drag(place, place - glm::vec2(20, 0));
		EXPECT_GT(CountDifferences(CaptureScene(), before), 300u) << control;
	}
}

TEST_P(SandboxPanel, TheBackendSwitchesInPlace)
{
	Open("showcase", true);
	Editor->ShowGround = false; // Mesa 25's two drivers differ by a pixel on lines that leave the view.
	App().EnterText("Properties/Rotation/Y/##Value", U"30");
	const Image before = CaptureScene();
	ClickWidget(fmt::format("Sandbox/{}", GetName(GetOther(GetParam()))));
	EXPECT_EQ(Renderer::GetAPI(), GetOther(GetParam()));
	EXPECT_EQ(CountDisagreements(CaptureScene(), before), 0u);
}

TEST_P(SandboxPanel, NoSceneLeavesStateOrResourcesBehind)
{
	const auto countTextures = [] {
		const uint32_t newest = Texture2D::Create(1, 1)->GetRendererID();
		size_t count = 0;
		for (uint32_t id = 0; id < newest; id++)
			count += Texture::FromRendererID(id) != nullptr;
		return count;
	};
	Open("orbit", true, 0.0, 640, 480);
	App().Step(2);
	const Image before = CaptureScene();
	Font::GetDefault()->Place("Its page of glyphs belongs to the engine.", {});
	const size_t textures = countTextures();
	for (const Sandbox::SceneInfo& scene : Sandbox::GetScenes())
	{
		PickScene(scene.Name);
		EXPECT_EQ(App().GetWindow().GetTitle(), "Sandbox: " + scene.Name);
		PickScene("orbit");
		EXPECT_EQ(RenderCommand::GetState(), RenderState()) << scene.Name;
		EXPECT_EQ(CountDifferences(CaptureScene(), before), 0u) << scene.Name;
		EXPECT_EQ(countTextures(), textures) << scene.Name;
	}
}

TEST_P(SandboxPanel, TheGpuLessonsGoOnAcrossASwitch)
{
	for (const std::string scene : {"particles", "planet"})
	{
		Open(scene.c_str(), false, 0.0, 320, 180);
		App().Step();
		const Image before = TestApp::Capture();
		App().SetBackend(GetOther(GetParam()));
		const bool couldDraw = scene == "particles" || Renderer::Supports(GpuFeature::Tessellation);
		App().Step();
		if (!couldDraw || (scene == "planet" && !Renderer::Supports(GpuFeature::Tessellation)))
			continue;
		EXPECT_GT(before.At(190, 85).g, 100) << scene;
		EXPECT_GT(TestApp::Capture().At(190, 85).g, 100) << scene;
		if (IsReferenceDriver()) // Unlike drivers put a point into different pixels.
		{
			EXPECT_LE(CountDifferences(TestApp::Capture(), before, 2), before.Pixels.size() / 1000) << scene;
		}
	}
}

TEST_P(SandboxPanel, StressShowsWhatMergingSaves)
{
	Open("stress", true, 0.0, 900, 400);
	const glm::vec2 slider = App().FindWidget("Sandbox/##Objects");
	App().Click(slider);
	const RenderStats merged = Renderer::GetStats();
	EXPECT_NEAR(merged.Submits, 1000, 200);
	EXPECT_EQ(merged.DrawCalls, 1u);
	EXPECT_GT(merged.CpuMilliseconds, 0.0f);
	EXPECT_GT(merged.GpuMilliseconds, 0.0f);
	const Image before = Crop(TestApp::Capture(), 360, 0, 260, 400);
	ClickWidget("Sandbox/##Merge");
	EXPECT_EQ(Renderer::GetStats().DrawCalls, merged.Submits);
	EXPECT_EQ(CountDifferences(Crop(TestApp::Capture(), 360, 0, 260, 400), before), 0u);
}
