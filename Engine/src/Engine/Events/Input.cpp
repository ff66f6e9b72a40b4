#include "Engine/Events/Input.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/MainThread.h"
#include "Engine/Events/InputState.h"

#include <algorithm>
#include <cmath>

namespace Engine::Input {

static InputState& State()
{
	MainThread::Check("Using Input");
	return InputState::Get();
}

static size_t Checked(int code, int count, const char* what)
{
	if (code < 0 || code >= count)
		throw Error("Input: there is no {} {}; they run from 0 to {}", what, code, count - 1);
	return size_t(code);
}

static size_t KeyIndex(KeyCode key)
{
	return Checked(key, Key::Count, "key");
}

static size_t MouseIndex(MouseCode button)
{
	return InputState::FirstMouseButton + Checked(button, Mouse::Count, "mouse button");
}

static size_t GamepadIndex(GamepadButton button, int gamepad)
{
	constexpr int count = int(GamepadButton::Count);
	return InputState::FirstGamepadButton + Checked(gamepad, MaxGamepads, "gamepad") * count +
	       Checked(int(button), count, "gamepad button");
}

bool IsKeyPressed(KeyCode key)
{
	return State().Held[KeyIndex(key)];
}

bool WasKeyPressedThisFrame(KeyCode key)
{
	return State().GetChanges().Pressed[KeyIndex(key)];
}

bool WasKeyReleasedThisFrame(KeyCode key)
{
	return State().GetChanges().Released[KeyIndex(key)];
}

float GetKeyAxis(KeyCode negative, KeyCode positive)
{
	return float(IsKeyPressed(positive)) - float(IsKeyPressed(negative));
}

bool IsMouseButtonPressed(MouseCode button)
{
	return State().Held[MouseIndex(button)];
}

bool WasMouseButtonPressedThisFrame(MouseCode button)
{
	return State().GetChanges().Pressed[MouseIndex(button)];
}

bool WasMouseButtonReleasedThisFrame(MouseCode button)
{
	return State().GetChanges().Released[MouseIndex(button)];
}

bool WasMouseButtonClicked(MouseCode button)
{
	return State().GetChanges().Clicked[MouseIndex(button)];
}

bool IsMouseDragging(MouseCode button)
{
	return IsMouseButtonPressed(button) && State().Dragging[button];
}

glm::vec2 GetMouseDragDelta(MouseCode button)
{
	return State().GetChanges().Drag[MouseIndex(button) - InputState::FirstMouseButton];
}

glm::vec2 GetMousePosition()
{
	return State().MousePosition.value_or(glm::vec2(0.0f));
}

float GetMouseX()
{
	return GetMousePosition().x;
}

float GetMouseY()
{
	return GetMousePosition().y;
}

glm::vec2 GetMouseDelta()
{
	return State().GetChanges().MouseDelta;
}

glm::vec2 GetScrollDelta()
{
	return State().GetChanges().Scroll;
}

void SetCursorLocked(bool locked)
{
	State().CursorLocked = locked;
}

bool IsCursorLocked()
{
	return State().CursorLocked;
}

bool IsGamepadConnected(int gamepad)
{
	return State().Gamepads[Checked(gamepad, MaxGamepads, "gamepad")].Connected;
}

bool IsGamepadButtonPressed(GamepadButton button, int gamepad)
{
	return State().Held[GamepadIndex(button, gamepad)];
}

bool WasGamepadButtonPressedThisFrame(GamepadButton button, int gamepad)
{
	return State().GetChanges().Pressed[GamepadIndex(button, gamepad)];
}

bool WasGamepadButtonReleasedThisFrame(GamepadButton button, int gamepad)
{
	return State().GetChanges().Released[GamepadIndex(button, gamepad)];
}

float GetGamepadAxis(GamepadAxis axis, int gamepad)
{
	constexpr float deadZone = 0.15f;
	if (!IsGamepadConnected(gamepad))
		return 0.0f;
	const float value =
	    State().Gamepads[size_t(gamepad)].Axes[Checked(int(axis), int(GamepadAxis::Count), "gamepad axis")];
	return std::copysign(std::clamp((std::abs(value) - deadZone) / (1.0f - deadZone), 0.0f, 1.0f), value);
}

}
