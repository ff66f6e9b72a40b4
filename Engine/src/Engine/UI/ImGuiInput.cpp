#include "Engine/UI/ImGuiInput.h"

#include "Engine/Events/WindowEvents.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>

namespace Engine {

using Routing = ImGuiLayer::Routing;

/// ImGui knows what the mouse was over a frame ago. A move and a press can both have come since.
static bool IsOverUI(ImVec2 point)
{
	const ImGuiContext& context = *ImGui::GetCurrentContext();
	if (!context.OpenPopupStack.empty() || context.WantCaptureMouseNextFrame == 1)
		return true;
	return std::any_of(context.Windows.begin(), context.Windows.end(), [&](const ImGuiWindow* window) {
		ImRect area = window->OuterRectClipped;
		if (!(window->Flags & (ImGuiWindowFlags_NoResize | ImGuiWindowFlags_AlwaysAutoResize)))
			area.Expand(4.0f); // Its edges can be grabbed.
		return window->Active && !window->Hidden && !(window->Flags & ImGuiWindowFlags_NoMouseInputs) &&
		       area.Contains(point);
	});
}

static bool HasKeyboard()
{
	const ImGuiContext& context = *ImGui::GetCurrentContext();
	return (context.ActiveId != 0 && context.ActiveId == context.InputTextState.ID) ||
	       context.WantCaptureKeyboardNextFrame == 1 || ImGui::GetTopMostPopupModal();
}

/// Keys that follow each other in both numberings.
struct KeyRun
{
	ImGuiKey Named;
	KeyCode First;
	int Count = 1;
};

// clang-format off
static constexpr auto UIKeyRuns = std::to_array<KeyRun>({
	{ImGuiKey_Tab, Key::Tab}, {ImGuiKey_LeftArrow, Key::Left}, {ImGuiKey_RightArrow, Key::Right},
	{ImGuiKey_UpArrow, Key::Up}, {ImGuiKey_DownArrow, Key::Down}, {ImGuiKey_PageUp, Key::PageUp, 4},
	{ImGuiKey_Insert, Key::Insert, 2}, {ImGuiKey_Backspace, Key::Backspace}, {ImGuiKey_Space, Key::Space},
	{ImGuiKey_Enter, Key::Enter}, {ImGuiKey_Escape, Key::Escape},
#if IMGUI_VERSION_NUM < 18700
	{ImGuiKey_A, Key::A}, {ImGuiKey_C, Key::C}, {ImGuiKey_V, Key::V}, {ImGuiKey_X, Key::X, 3}
#else
	{ImGuiKey_LeftCtrl, Key::LeftControl}, {ImGuiKey_LeftShift, Key::LeftShift}, {ImGuiKey_LeftAlt, Key::LeftAlt, 2},
	{ImGuiKey_RightCtrl, Key::RightControl}, {ImGuiKey_RightShift, Key::RightShift},
	{ImGuiKey_RightAlt, Key::RightAlt, 3}, {ImGuiKey_0, Key::D0, 10}, {ImGuiKey_A, Key::A, 26},
	{ImGuiKey_F1, Key::F1, 12}, {ImGuiKey_Apostrophe, Key::Apostrophe}, {ImGuiKey_Comma, Key::Comma, 4},
	{ImGuiKey_Semicolon, Key::Semicolon}, {ImGuiKey_Equal, Key::Equal}, {ImGuiKey_LeftBracket, Key::LeftBracket, 3},
	{ImGuiKey_GraveAccent, Key::GraveAccent}, {ImGuiKey_CapsLock, Key::CapsLock, 5}, {ImGuiKey_Keypad0, Key::KP0, 17}
#endif
});
// clang-format on

static void PublishKeys(InputState::Buttons down)
{
	ImGuiIO& io = ImGui::GetIO();
	down[Key::Enter] = down[Key::Enter] || down[Key::KPEnter];
	const bool control = down[Key::LeftControl] || down[Key::RightControl],
	           shift = down[Key::LeftShift] || down[Key::RightShift], alt = down[Key::LeftAlt] || down[Key::RightAlt],
	           super = down[Key::LeftSuper] || down[Key::RightSuper];
#if IMGUI_VERSION_NUM < 18700
	for (const KeyRun& run : UIKeyRuns)
		for (int i = 0; i < run.Count; i++)
			io.KeyMap[run.Named + i] = run.First + i;
	for (size_t key = 0; key < Key::Count; key++)
		io.KeysDown[key] = down[key];
	std::tie(io.KeyCtrl, io.KeyShift, io.KeyAlt, io.KeySuper) = std::tie(control, shift, alt, super);
#else
	io.ConfigInputTrickleEventQueue = false; // Events already wait for their frame in the window's queue.
	io.AddKeyEvent(ImGuiMod_Ctrl, control);
	io.AddKeyEvent(ImGuiMod_Shift, shift);
	io.AddKeyEvent(ImGuiMod_Alt, alt);
	io.AddKeyEvent(ImGuiMod_Super, super);
	for (const KeyRun& run : UIKeyRuns)
		for (int i = 0; i < run.Count; i++)
			io.AddKeyEvent(ImGuiKey(run.Named + i), down[size_t(run.First + i)]);
#endif
}

ImGuiInput::ImGuiInput(Window& window) : m_Window(window)
{
	ImGuiIO& io = ImGui::GetIO();
	Publish();
	io.ClipboardUserData = &window;
	io.GetClipboardTextFn = [](void* owner) { return static_cast<Window*>(owner)->GetClipboardText().c_str(); };
	io.SetClipboardTextFn = [](void* owner, const char* text) { static_cast<Window*>(owner)->SetClipboardText(text); };
}

void ImGuiInput::Publish() const
{
	ImGuiIO& io = ImGui::GetIO();
	const InputState::Buttons down = m_Held | m_PressedUnseen;
	PublishKeys(down);
	for (size_t button = 0; button < std::size(io.MouseDown); button++)
		io.MouseDown[button] = down[InputState::FirstMouseButton + button];
}

void ImGuiInput::PublishPosition() const
{
	// A press on the scene must not seem to ImGui to be where the mouse went afterwards.
	if (((m_PressedUnseen & ~m_Taken) >> InputState::FirstMouseButton).any())
		return;
	const glm::vec2 position = m_Position.value_or(glm::vec2(-FLT_MAX));
	ImGui::GetIO().MousePos = {position.x, position.y};
}

void ImGuiInput::OnFrameBegun()
{
	m_PressedUnseen.reset();
	PublishPosition();
	Publish();
}

/// A drag belongs to whoever it started on.
bool ImGuiInput::HasMouse() const
{
	if ((m_Held >> InputState::FirstMouseButton).any())
		return (m_Taken >> InputState::FirstMouseButton).any();
	return !Input::IsCursorLocked() && m_Position && IsOverUI({m_Position->x, m_Position->y});
}

Routing ImGuiInput::FeedKey(KeyCode key, bool down)
{
	if (key >= Key::Count)
		return Routing::ToLayers;
	m_PressedUnseen[key] = m_PressedUnseen[key] || (down && !m_Held[key]);
	m_Held[key] = down;
	const bool taken = down ? HasKeyboard() : m_Taken[key];
	if (!down || !Input::IsKeyPressed(key))
		m_Taken[key] = down && taken;
	Publish();
	if (!taken)
		return Routing::ToLayers;
	// Characters queue up, but an editing key must be seen in its place among them, down and then up.
	const InputState::Buttons seen = m_Held | m_PressedUnseen;
	return key >= Key::Escape || seen[Key::LeftControl] || seen[Key::RightControl] ? Routing::TakenAndWait
	                                                                               : Routing::Taken;
}

Routing ImGuiInput::FeedButton(MouseCode button, bool down)
{
	if (button >= Mouse::Count)
		return Routing::ToLayers;
	const size_t index = InputState::FirstMouseButton + button;
	const bool taken = down ? HasMouse() : m_Taken[index];
	m_Taken[index] = down && taken;
	m_Held[index] = down;
	m_PressedUnseen[index] = m_PressedUnseen[index] || down;
	Publish();
	return taken ? Routing::TakenAndWait : Routing::ToLayers;
}

Routing ImGuiInput::Feed(const Event& event)
{
	ImGuiIO& io = ImGui::GetIO();
	if (const auto* press = event.As<KeyPressedEvent>())
		return FeedKey(press->GetKeyCode(), true);
	if (const auto* release = event.As<KeyReleasedEvent>())
		return FeedKey(release->GetKeyCode(), false);
	if (const auto* press = event.As<MouseButtonPressedEvent>())
		return FeedButton(press->GetMouseButton(), true);
	if (const auto* release = event.As<MouseButtonReleasedEvent>())
		return FeedButton(release->GetMouseButton(), false);

	bool taken = false;
	if (const auto* typed = event.As<KeyTypedEvent>())
	{
		io.AddInputCharacter(typed->GetCodePoint());
		taken = HasKeyboard();
	}
	else if (const auto* move = event.As<MouseMovedEvent>())
	{
		const glm::vec2 position = move->GetPosition() / m_Window.GetContentScale();
		m_Position = Input::IsCursorLocked() ? std::nullopt : std::optional(position);
		PublishPosition();
		taken = HasMouse();
	}
	else if (const auto* scroll = event.As<MouseScrolledEvent>())
	{
		io.MouseWheelH += scroll->GetXOffset();
		io.MouseWheel += scroll->GetYOffset();
		taken = HasMouse();
	}
	else if (event.As<WindowLostFocusEvent>())
	{
		m_Held.reset();
		m_Taken.reset();
		Publish();
	}
	return taken ? Routing::Taken : Routing::ToLayers;
}

}
