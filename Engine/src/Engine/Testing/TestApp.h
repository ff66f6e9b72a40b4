#pragma once

#include "Engine/App/Application.h"
#include "Engine/Core/Image.h"

namespace Engine {

/// Collects the errors that are logged while it lives.
class ErrorCapture : Pinned
{
public:
	/// With `quiet`, nothing is printed meanwhile.
	explicit ErrorCapture(bool quiet = false);
	~ErrorCapture();

	/// Those since the last call.
	std::vector<std::string> Take();

private:
	struct Sink;
	Ref<Sink> m_Sink;
};

/// An app for testing layers with any test framework: headless, validated, and 1/60 s a frame. Push a layer, feed it
/// input, step and read the pixels. Input takes the same path as a real window's, through the UI first.
/// Positions are pixels from the top left.
class TestApp : public Application
{
public:
	/// The defaults, to change before constructing.
	static ApplicationSpecification MakeSpecification(Backend backend, uint32_t width = 1280, uint32_t height = 720);

	explicit TestApp(Backend backend, uint32_t width = 1280, uint32_t height = 720)
	    : Application(MakeSpecification(backend, width, height))
	{
	}

	explicit TestApp(const ApplicationSpecification& specification) : Application(specification) {}

	/// Runs that many frames.
	void Step(int frames = 1);
	/// The last frame.
	static Image Capture();

	// These only queue an event for the next Step.
	void PressKey(KeyCode key) { GetWindow().Post<KeyPressedEvent>(key); }

	void ReleaseKey(KeyCode key) { GetWindow().Post<KeyReleasedEvent>(key); }

	void MoveMouse(glm::vec2 position) { GetWindow().Post<MouseMovedEvent>(position.x, position.y); }

	void PressMouse(MouseCode button = Mouse::ButtonLeft) { GetWindow().Post<MouseButtonPressedEvent>(button); }

	void ReleaseMouse(MouseCode button = Mouse::ButtonLeft) { GetWindow().Post<MouseButtonReleasedEvent>(button); }

	void Scroll(float notches) { GetWindow().Post<MouseScrolledEvent>(0.0f, notches); }

	/// A side of 0 minimises. With a scale of 2 there are twice as many pixels each way, as on a HiDPI screen.
	void Resize(uint32_t width, uint32_t height, float scale = 1.0f);

	/// As the system reports the mouse: in the desktop's units rather than in pixels.
	void MoveMouseOnDesktop(glm::vec2 position) { GetWindow().OnCursorMoved(position); }

	/// The layers see a change at the next Step.
	GamepadState& GetGamepad(size_t index = 0);

	// These step as many frames as they need.
	/// Holds a key, with an optional modifier, for that many frames.
	void TapKey(KeyCode key, int frames = 1);
	void TapKeys(KeyCode modifier, KeyCode key);
	/// Types each character, with its key if it is a letter or digit.
	void Type(std::u32string_view text);
	void Click(glm::vec2 position, MouseCode button = Mouse::ButtonLeft);
	void Drag(glm::vec2 from, glm::vec2 to, MouseCode button = Mouse::ButtonLeft);
	/// The middle of an ImGui widget: "Window/Label", with any pushed IDs between. "/Label" looks in the open popup.
	/// Throws Error if there is none.
	glm::vec2 FindWidget(std::string_view path);
	/// Clicks a field, replaces its text and presses Enter.
	void EnterText(std::string_view widgetPath, std::u32string_view text);

private:
	void StepUntilInputIsRead();
};

}
