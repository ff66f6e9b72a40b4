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
		Editor = Start(specification).PushLayer<Sandbox::SandboxLayer>(Sandbox::FindScene(scene)).FindEditor();
		App().Step();
	}

	/// The part of a frame between the panels and beneath the toolbar.
	static Image CropScene(const Image& image)
	{
		return Crop(image, 360, 60, std::min(image.Width, 930u) - 360, image.Height - 60);
	}
	static Image CaptureScene() { return CropScene(TestApp::Capture()); }

	/// Null for a scene that has none.
	SceneEditor* Editor = nullptr;

	glm::vec2 ToScreen(const glm::vec3& point)
	{
		return Editor->GetCamera().WorldToScreenPoint(point, App().GetWindow().GetSize()).value();
	}

	/// The pixel at an offset from the selection, in lengths of a gizmo's arm.
	glm::vec2 OnGizmo(const glm::vec3& offset)
	{
		const glm::vec3 center = Editor->Selected.GetWorldMatrix()[3];
		const float pixelsPerUnit = glm::distance(ToScreen(center), ToScreen(center + Editor->GetCamera().GetUp()));
		return ToScreen(center + offset * UI::GizmoSize / pixelsPerUnit);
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
