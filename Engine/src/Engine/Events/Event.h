#pragma once

#include "Engine/Core/Log.h"

#include <concepts>
#include <ostream>
#include <string>

namespace Engine {

/// One for each class of event.
// clang-format off
enum class EventType : uint8_t
{
	WindowClose, WindowResize, WindowFocus, WindowLostFocus, FileDrop,
	KeyPressed, KeyReleased, KeyTyped,
	MouseButtonPressed, MouseButtonReleased, MouseClicked, MouseMoved, MouseScrolled
};

// clang-format on

/// Bits for Event::IsInCategory.
enum EventCategory : uint8_t
{
	EventCategoryApplication = 1 << 0,
	EventCategoryInput = 1 << 1,
	EventCategoryKeyboard = 1 << 2,
	EventCategoryMouse = 1 << 3,
	EventCategoryMouseButton = 1 << 4
};

/// Something that happened. It goes to the top layer first, and stops at the one that handles it.
class Event
{
public:
	virtual ~Event() = default;

	EventType GetEventType() const { return m_Type; }

	const char* GetName() const;
	int GetCategoryFlags() const;

	bool IsInCategory(int categories) const { return (GetCategoryFlags() & categories) != 0; }

	virtual std::string ToString() const { return GetName(); }

	/// This event as a T, or null if it is another kind.
	template<typename T>
	const T* As() const
	{
		return m_Type == T::GetStaticType() ? static_cast<const T*>(this) : nullptr;
	}

	/// Set it to keep the event from the layers below.
	bool Handled = false;

protected:
	explicit Event(EventType type) : m_Type(type) {}

private:
	EventType m_Type;
};

/// Gives an event class its type.
template<EventType Type, typename Base = Event>
class EventOf : public Base
{
public:
	static constexpr EventType GetStaticType() { return Type; }

protected:
	template<typename... Args>
	explicit EventOf(Args... args) : Base(Type, args...)
	{
	}
};

/// Calls a handler if an event is of its kind.
class EventDispatcher
{
public:
	explicit EventDispatcher(Event& event) : m_Event(event) {}

	/// Returns whether the event is a T. A handler that returns true marks it handled; nothing unmarks it.
	template<typename T, typename Handler>
	bool Dispatch(const Handler& handler)
	{
		if (m_Event.GetEventType() != T::GetStaticType())
			return false;
		if constexpr (std::is_void_v<std::invoke_result_t<Handler, T&>>)
			handler(static_cast<T&>(m_Event));
		else if (handler(static_cast<T&>(m_Event)))
			m_Event.Handled = true;
		return true;
	}

private:
	Event& m_Event;
};

inline std::ostream& operator<<(std::ostream& stream, const Event& event)
{
	return stream << event.ToString();
}

}

/// @cond
template<std::derived_from<Engine::Event> T>
struct fmt::formatter<T, char> : fmt::formatter<fmt::string_view>
{
	auto format(const Engine::Event& event, auto& context) const
	{
		return fmt::formatter<fmt::string_view>::format(event.ToString(), context);
	}
};

/// @endcond
