#pragma once

#include "Engine/Events/Input.h"
#include "Engine/Events/InputEvents.h"

#include <array>
#include <bitset>
#include <optional>

namespace Engine {

/// One gamepad, indexed by GamepadButton and GamepadAxis.
struct GamepadState
{
	bool Connected = false;
	std::bitset<size_t(GamepadButton::Count)> Buttons;
	std::array<float, size_t(GamepadAxis::Count)> Axes{};
};

using GamepadStates = std::array<GamepadState, Input::MaxGamepads>;

/// What Input reports, built from the events that reach the layers.
struct InputState
{
	/// Keys, mouse buttons and gamepad buttons share one numbering.
	static constexpr size_t FirstMouseButton = Key::Count;
	static constexpr size_t FirstGamepadButton = FirstMouseButton + Mouse::Count;
	using Buttons = std::bitset<FirstGamepadButton + Input::MaxGamepads * size_t(GamepadButton::Count)>;

	/// What has happened since a frame or a fixed step.
	struct Changes
	{
		void Add(const Changes& later);

		Buttons Pressed, Released, Clicked;
		glm::vec2 MouseDelta{}, Scroll{};
		std::array<glm::vec2, Mouse::Count> Drag{};
	};

	static InputState& Get();

	/// Returns false for an event that layers must not see: the release or repeat of a press that they never saw.
	bool Apply(const Event& event);
	void Apply(const GamepadStates& gamepads);

	/// Whether releasing the button now would be a click.
	bool IsClick(MouseCode button) const
	{
		return button < Mouse::Count && Held[FirstMouseButton + button] && !Dragging[button];
	}

	const Changes& GetChanges() const { return InFixedStep ? SinceFixedStep : SinceFrame; }

	Buttons Held;
	Changes SinceFrame, SinceFixedStep;
	bool InFixedStep = false;

	std::optional<glm::vec2> MousePosition;
	std::array<glm::vec2, Mouse::Count> TravelSincePress{};
	std::bitset<Mouse::Count> Dragging;
	/// How far, in pixels, a press may wander and still be a click.
	float DragThreshold = 4.0f;
	bool CursorLocked = false;
	GamepadStates Gamepads;

private:
	bool SetHeld(size_t button, bool held);
	void MoveMouse(const MouseMovedEvent& event);

	std::array<Changes*, 2> BothChanges() { return {&SinceFrame, &SinceFixedStep}; }
};

}
