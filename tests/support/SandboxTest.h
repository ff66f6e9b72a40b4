#pragma once

#include "support/Support.h"

#include <Sandbox.h>

/// Runs the Sandbox's own layers in this process.
class SandboxTest : public BackendTest
{
public:
	/// Time stands still unless `step` says otherwise.
	void Open(const char* scene, bool withUI, double step = 0.0, uint32_t width = 1280, uint32_t height = 720)
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), width, height);
		specification.UI = withUI;
		specification.FrameStep = step;
		Start(specification).PushLayer<Sandbox::SandboxLayer>(Sandbox::FindScene(scene));
		App().Step();
	}

	/// The last frame to the right of the panel.
	static Image CaptureScene()
	{
		const Image image = TestApp::Capture();
		return Crop(image, 360, 0, image.Width - 360, image.Height);
	}

	void ClickWidget(const std::string& path) { App().Click(App().FindWidget(path)); }

	void PickScene(const std::string& name)
	{
		ClickWidget("Sandbox/##Scene");
		ClickWidget("/" + name);
		App().Step(2);
	}

	/// White wherever the picture is not black.
	static Image Outline(Image image)
	{
		for (Pixel& pixel : image.Pixels)
			pixel = pixel == Black ? Black : White;
		return image;
	}

	static Image LoadReference(const std::string& scene)
	{
		return Image::Load(ENGINE_SOURCE_DIR "/tests/reference/" + scene + ".png");
	}

	/// At most 0.5% of the drawn pixels may differ by more than 3/255.
	static testing::AssertionResult Matches(const Image& image, const Image& reference)
	{
		const size_t drawn = reference.Pixels.size() - CountPixels(reference, reference.Pixels.back()),
		             wrong = CountDifferences(image, reference, 3);
		return testing::AssertionResult(drawn > 0 && wrong <= drawn / 200)
		       << wrong << " of " << drawn << " drawn pixels differ";
	}
};
