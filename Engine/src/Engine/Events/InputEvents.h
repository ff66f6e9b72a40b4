#pragma once

#include "Engine/Events/Event.h"
#include "Engine/Events/KeyCodes.h"

#include <glm/vec2.hpp>

namespace Engine {

/// What the keyboard's events share.
class KeyEvent : public Event
{
public:
	KeyCode GetKeyCode() const { return m_Key; }

	std::string ToString() const override { return fmt::format("{}: {}", GetName(), m_Key); }

protected:
	KeyEvent(EventType type, KeyCode key) : Event(type), m_Key(key) {}

private:
	KeyCode m_Key;
};

/// A key went down, or repeats.
class KeyPressedEvent : public EventOf<EventType::KeyPressed, KeyEvent>
{
public:
	explicit KeyPressedEvent(KeyCode key, bool repeat = false) : EventOf(key), m_Repeat(repeat) {}

	/// True for the presses that the system sends while a key stays down.
	bool IsRepeat() const { return m_Repeat; }

private:
	bool m_Repeat;
};

/// A key came up. One follows each press, also when the focus is lost.
class KeyReleasedEvent : public EventOf<EventType::KeyReleased, KeyEvent>
{
public:
	explicit KeyReleasedEvent(KeyCode key) : EventOf(key) {}
};

/// A character of text, after the keyboard layout and modifiers.
class KeyTypedEvent : public EventOf<EventType::KeyTyped, KeyEvent>
{
public:
	explicit KeyTypedEvent(char32_t codePoint) : EventOf(KeyCode(codePoint)), m_CodePoint(codePoint) {}

	char32_t GetCodePoint() const { return m_CodePoint; }

private:
	char32_t m_CodePoint;
};

/// What the mouse buttons' events share.
class MouseButtonEvent : public Event
{
public:
	MouseCode GetMouseButton() const { return m_Button; }

	std::string ToString() const override { return fmt::format("{}: {}", GetName(), m_Button); }

protected:
	MouseButtonEvent(EventType type, MouseCode button) : Event(type), m_Button(button) {}

private:
	MouseCode m_Button;
};

/// A button went down. Input::GetMousePosition says where.
class MouseButtonPressedEvent : public EventOf<EventType::MouseButtonPressed, MouseButtonEvent>
{
public:
	explicit MouseButtonPressedEvent(MouseCode button) : EventOf(button) {}
};

/// A button came up, after a click or a drag.
class MouseButtonReleasedEvent : public EventOf<EventType::MouseButtonReleased, MouseButtonEvent>
{
public:
	explicit MouseButtonReleasedEvent(MouseCode button) : EventOf(button) {}
};

/// Follows the release of a button that was not dragged.
class MouseClickedEvent : public EventOf<EventType::MouseClicked, MouseButtonEvent>
{
public:
	explicit MouseClickedEvent(MouseCode button) : EventOf(button) {}
};

/// The mouse's new position, in pixels from the window's top left.
class MouseMovedEvent : public EventOf<EventType::MouseMoved>
{
public:
	MouseMovedEvent(float x, float y, bool jump = false) : m_Position(x, y), m_Jump(jump) {}

	float GetX() const { return m_Position.x; }

	float GetY() const { return m_Position.y; }

	glm::vec2 GetPosition() const { return m_Position; }

	/// True when the position changed without a movement of the hand, as when the cursor is unlocked.
	bool IsJump() const { return m_Jump; }

	std::string ToString() const override { return fmt::format("{}: {}", GetName(), m_Position); }

private:
	glm::vec2 m_Position;
	bool m_Jump;
};

/// A turn of the wheel, in notches. Away from the user is positive y.
class MouseScrolledEvent : public EventOf<EventType::MouseScrolled>
{
public:
	MouseScrolledEvent(float x, float y) : m_Offset(x, y) {}

	float GetXOffset() const { return m_Offset.x; }

	float GetYOffset() const { return m_Offset.y; }

	std::string ToString() const override { return fmt::format("{}: {}", GetName(), m_Offset); }

private:
	glm::vec2 m_Offset;
};

}
