#pragma once

#include "Engine/Events/KeyCodes.h"

#include <glm/vec2.hpp>

/// The keyboard, mouse and gamepads, less whatever the UI has taken.
/// "This frame" means since the last OnUpdate or, inside OnFixedUpdate, since the last fixed step.
namespace Engine::Input {

/// Whether the key is held.
bool IsKeyPressed(KeyCode key);
bool WasKeyPressedThisFrame(KeyCode key);
bool WasKeyReleasedThisFrame(KeyCode key);
/// 1 while only `positive` is held, -1 while only `negative` is, otherwise 0.
float GetKeyAxis(KeyCode negative, KeyCode positive);

/// Whether the button is held.
bool IsMouseButtonPressed(MouseCode button);
bool WasMouseButtonPressedThisFrame(MouseCode button);
bool WasMouseButtonReleasedThisFrame(MouseCode button);
/// Whether the button was released this frame without having been dragged.
bool WasMouseButtonClicked(MouseCode button);
/// Whether the button is held and the mouse has left the place where it went down.
bool IsMouseDragging(MouseCode button);
/// Pixels dragged with this button this frame. A drag's deltas add up to its whole length; a click's are 0.
glm::vec2 GetMouseDragDelta(MouseCode button);

/// Pixels from the window's top left.
glm::vec2 GetMousePosition();
float GetMouseX();
float GetMouseY();
/// Pixels moved this frame.
glm::vec2 GetMouseDelta();
/// Notches scrolled this frame.
glm::vec2 GetScrollDelta();

/// A locked cursor is hidden and moves without limit; the UI does not see it.
void SetCursorLocked(bool locked);
bool IsCursorLocked();

constexpr int MaxGamepads = 4;
bool IsGamepadConnected(int gamepad = 0);
bool IsGamepadButtonPressed(GamepadButton button, int gamepad = 0);
bool WasGamepadButtonPressedThisFrame(GamepadButton button, int gamepad = 0);
bool WasGamepadButtonReleasedThisFrame(GamepadButton button, int gamepad = 0);
/// 0 inside the dead zone, and for a gamepad that is not connected.
float GetGamepadAxis(GamepadAxis axis, int gamepad = 0);

}
