#pragma once

#include <cstdint>

namespace Engine {

using KeyCode = uint16_t;
using MouseCode = uint16_t;

/// Keys by their place on a US keyboard. Printable keys have their ASCII value.
namespace Key {
// clang-format off
enum : KeyCode
{
	Space = ' ', Apostrophe = '\'', Comma = ',', Minus, Period, Slash,
	D0 = '0', D1, D2, D3, D4, D5, D6, D7, D8, D9, Semicolon = ';', Equal = '=',
	A = 'A', B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
	LeftBracket, Backslash, RightBracket, GraveAccent = '`', World1 = 161, World2,
	Escape = 256, Enter, Tab, Backspace, Insert, Delete, Right, Left, Down, Up, PageUp, PageDown, Home, End,
	CapsLock = 280, ScrollLock, NumLock, PrintScreen, Pause,
	F1 = 290, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18, F19, F20, F21, F22, F23,
	F24, F25,
	KP0 = 320, KP1, KP2, KP3, KP4, KP5, KP6, KP7, KP8, KP9,
	KPDecimal, KPDivide, KPMultiply, KPSubtract, KPAdd, KPEnter, KPEqual,
	LeftShift = 340, LeftControl, LeftAlt, LeftSuper, RightShift, RightControl, RightAlt, RightSuper, Menu,
	Count
};

// clang-format on
}

namespace Mouse {
// clang-format off
enum : MouseCode
{
	Button0, Button1, Button2, Button3, Button4, Button5, Button6, Button7, Count,
	ButtonLeft = Button0, ButtonRight = Button1, ButtonMiddle = Button2, ButtonLast = Button7
};

// clang-format on
}

// clang-format off
/// Buttons by their place on an Xbox controller.
enum class GamepadButton : uint8_t
{
	A, B, X, Y, LeftBumper, RightBumper, Back, Start, Guide, LeftThumb, RightThumb,
	DPadUp, DPadRight, DPadDown, DPadLeft, Count
};

/// Sticks run from -1 to 1, with right and up positive. Triggers run from 0 to 1.
enum class GamepadAxis : uint8_t { LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger, Count };
// clang-format on

}
