#include "Engine/Testing/TestApp.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Renderer.h"
#include "Engine/Testing/LocateWidget.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

namespace Engine {

struct ErrorCapture::Sink : spdlog::sinks::base_sink<std::mutex>
{
	void sink_it_(const spdlog::details::log_msg& message) override
	{
		Errors.emplace_back(message.payload.begin(), message.payload.end());
	}

	void flush_() override {}

	std::vector<std::string> Errors;
	std::vector<spdlog::sink_ptr> Replaced;
};

ErrorCapture::ErrorCapture(bool quiet) : m_Sink(CreateRef<Sink>())
{
	std::vector<spdlog::sink_ptr>& sinks = Log::GetLogger().sinks();
	m_Sink->set_level(spdlog::level::err);
	m_Sink->Replaced = sinks;
	if (quiet)
		sinks.clear();
	sinks.push_back(m_Sink);
}

ErrorCapture::~ErrorCapture()
{
	Log::GetLogger().sinks() = m_Sink->Replaced;
}

std::vector<std::string> ErrorCapture::Take()
{
	return std::exchange(m_Sink->Errors, {});
}

ApplicationSpecification TestApp::MakeSpecification(Backend backend, uint32_t width, uint32_t height)
{
	return {.Name = "Test",
	        .Window = {.Width = width, .Height = height, .VSync = false},
	        .Api = backend,
	        .Headless = true,
	        .Validate = true,
	        .FrameStep = 1.0 / 60.0,
	        .RecoveryFolder = ""};
}

void TestApp::Step(int frames)
{
	for (int i = 0; i < frames; i++)
		RunFrame();
}

void TestApp::StepUntilInputIsRead()
{
	do
		Step();
	while (!GetWindow().m_Events.empty());
}

Image TestApp::Capture()
{
	return Renderer::CaptureWindow();
}

void TestApp::Resize(uint32_t width, uint32_t height, float scale)
{
	if (!(scale >= 0.1f && scale <= 10.0f) || float(std::max(width, height)) * scale > float(MaxImageSide))
		throw Error("TestApp::Resize: {}x{} at a scale of {} is out of range. The scale must be 0.1 to 10, and each "
		            "side at most {} pixels.",
		            width, height, scale, MaxImageSide);
	GetWindow().OnResized({width, height}, glm::vec2(width, height) * scale, scale);
}

GamepadState& TestApp::GetGamepad(size_t index)
{
	if (index >= Input::MaxGamepads)
		throw Error("TestApp::GetGamepad: there is no gamepad {}; they run from 0 to {}", index,
		            Input::MaxGamepads - 1);
	return GetWindow().m_Gamepads[index];
}

void TestApp::TapKey(KeyCode key, int frames)
{
	PressKey(key);
	Step(frames);
	ReleaseKey(key);
	StepUntilInputIsRead();
}

void TestApp::TapKeys(KeyCode modifier, KeyCode key)
{
	PressKey(modifier);
	PressKey(key);
	ReleaseKey(key);
	ReleaseKey(modifier);
	StepUntilInputIsRead();
}

void TestApp::Type(std::u32string_view text)
{
	for (const char32_t character : text)
	{
		const bool hasKey = character < 128 && std::isalnum(int(character));
		if (hasKey)
			PressKey(KeyCode(std::toupper(int(character))));
		GetWindow().Post<KeyTypedEvent>(character);
		StepUntilInputIsRead();
		if (hasKey)
			ReleaseKey(KeyCode(std::toupper(int(character))));
	}
	StepUntilInputIsRead();
}

void TestApp::Click(glm::vec2 position, MouseCode button)
{
	Drag(position, position, button);
}

void TestApp::Drag(glm::vec2 from, glm::vec2 to, MouseCode button)
{
	MoveMouse(from);
	StepUntilInputIsRead();
	PressMouse(button);
	Step();
	for (const float progress : {0.5f, 1.0f})
	{
		if (from == to)
			break;
		MoveMouse(glm::mix(from, to, progress));
		Step();
	}
	ReleaseMouse(button);
	Step(2); // A widget acts on the release, and the scene shows it a frame later.
}

glm::vec2 TestApp::FindWidget(std::string_view path)
{
	if (!GetImGuiLayer())
		throw Error("TestApp::FindWidget: the UI is off");
	Step(2); // ImGui needs a frame to measure a new window.
	const auto area = LocateWidget(path, [this] { Step(); });
	if (!area)
		throw Error("TestApp::FindWidget: there is no '{}'. Give the window's name, each pushed ID and the label, "
		            "joined by '/'.",
		            path);
	return (area->first + area->second) / 2.0f * GetWindow().GetContentScale();
}

void TestApp::EnterText(std::string_view widgetPath, std::u32string_view text)
{
	Click(FindWidget(widgetPath));
	TapKeys(Key::LeftControl, Key::A);
	Type(text);
	TapKey(Key::Enter);
}

}
