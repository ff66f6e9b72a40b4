#include "Engine/Events/Event.h"

#include <array>

namespace Engine {

namespace {

struct EventKind
{
	const char* Name;
	int Categories;
};

constexpr int KeyboardBits = EventCategoryInput | EventCategoryKeyboard;
constexpr int MouseBits = EventCategoryInput | EventCategoryMouse;
constexpr int ButtonBits = MouseBits | EventCategoryMouseButton;

constexpr auto EventKinds = std::to_array<EventKind>({
    {"WindowClose", EventCategoryApplication},
    {"WindowResize", EventCategoryApplication},
    {"WindowFocus", EventCategoryApplication},
    {"WindowLostFocus", EventCategoryApplication},
    {"FileDrop", EventCategoryApplication},
    {"KeyPressed", KeyboardBits},
    {"KeyReleased", KeyboardBits},
    {"KeyTyped", KeyboardBits},
    {"MouseButtonPressed", ButtonBits},
    {"MouseButtonReleased", ButtonBits},
    {"MouseClicked", ButtonBits},
    {"MouseMoved", MouseBits},
    {"MouseScrolled", MouseBits},
});

}

const char* Event::GetName() const
{
	return EventKinds.at(size_t(m_Type)).Name;
}

int Event::GetCategoryFlags() const
{
	return EventKinds.at(size_t(m_Type)).Categories;
}

}
