#include "Engine/Events/InputState.h"

#include <glm/geometric.hpp>

namespace Engine {

InputState& InputState::Get()
{
	static InputState state;
	return state;
}

bool InputState::SetHeld(size_t button, bool held)
{
	if (Held[button] == held)
		return false;
	Held[button] = held;
	for (Changes* changes : BothChanges())
		(held ? changes->Pressed : changes->Released).set(button);
	return true;
}

void InputState::Changes::Add(const Changes& later)
{
	Pressed |= later.Pressed;
	Released |= later.Released;
	Clicked |= later.Clicked;
	MouseDelta += later.MouseDelta;
	Scroll += later.Scroll;
	for (size_t button = 0; button < Drag.size(); button++)
		Drag[button] += later.Drag[button];
}

void InputState::MoveMouse(const MouseMovedEvent& event)
{
	const glm::vec2 delta = MousePosition && !event.IsJump() ? event.GetPosition() - *MousePosition : glm::vec2(0.0f);
	MousePosition = event.GetPosition();
	for (Changes* changes : BothChanges())
		changes->MouseDelta += delta;

	for (size_t button = 0; button < Mouse::Count; button++)
	{
		if (!Held[FirstMouseButton + button])
			continue;
		TravelSincePress[button] += delta;
		const glm::vec2 dragged = Dragging[button] ? delta : TravelSincePress[button];
		if (glm::length(TravelSincePress[button]) > DragThreshold)
			Dragging.set(button);
		if (Dragging[button])
			for (Changes* changes : BothChanges())
				changes->Drag[button] += dragged;
	}
}

bool InputState::Apply(const Event& event)
{
	if (const auto* press = event.As<KeyPressedEvent>())
	{
		const KeyCode key = press->GetKeyCode();
		return key < Key::Count && (press->IsRepeat() ? Held.test(key) : SetHeld(key, true));
	}
	if (const auto* release = event.As<KeyReleasedEvent>())
		return release->GetKeyCode() < Key::Count && SetHeld(release->GetKeyCode(), false);
	if (const auto* press = event.As<MouseButtonPressedEvent>())
	{
		const MouseCode button = press->GetMouseButton();
		if (button >= Mouse::Count)
			return false;
		TravelSincePress[button] = {};
		Dragging.reset(button);
		return SetHeld(FirstMouseButton + button, true);
	}
	if (const auto* release = event.As<MouseButtonReleasedEvent>())
		return release->GetMouseButton() < Mouse::Count && SetHeld(FirstMouseButton + release->GetMouseButton(), false);

	if (const auto* click = event.As<MouseClickedEvent>(); click && click->GetMouseButton() >= Mouse::Count)
		return false;
	if (const auto* move = event.As<MouseMovedEvent>())
		MoveMouse(*move);
	for (Changes* changes : BothChanges())
	{
		if (const auto* click = event.As<MouseClickedEvent>())
			changes->Clicked.set(FirstMouseButton + click->GetMouseButton());
		if (const auto* scroll = event.As<MouseScrolledEvent>())
			changes->Scroll += glm::vec2(scroll->GetXOffset(), scroll->GetYOffset());
	}
	return true;
}

void InputState::Apply(const GamepadStates& gamepads)
{
	Gamepads = gamepads;
	size_t button = FirstGamepadButton;
	for (const GamepadState& gamepad : gamepads)
		for (size_t i = 0; i < gamepad.Buttons.size(); i++)
			SetHeld(button++, gamepad.Connected && gamepad.Buttons[i]);
}

}
