#pragma once

#include "Engine/Events/Event.h"

#include <filesystem>
#include <vector>

namespace Engine {

/// The user asked to close the window. A layer that handles it keeps the app running.
class WindowCloseEvent : public EventOf<EventType::WindowClose>
{
};

/// The window now has the keyboard.
class WindowFocusEvent : public EventOf<EventType::WindowFocus>
{
};

/// The window no longer has the keyboard. Held keys and buttons are released.
class WindowLostFocusEvent : public EventOf<EventType::WindowLostFocus>
{
};

/// The window's new size in pixels. Neither side is ever 0.
class WindowResizeEvent : public EventOf<EventType::WindowResize>
{
public:
	WindowResizeEvent(uint32_t width, uint32_t height) : m_Width(width), m_Height(height) {}

	uint32_t GetWidth() const { return m_Width; }

	uint32_t GetHeight() const { return m_Height; }

	float GetAspectRatio() const { return float(m_Width) / float(m_Height); }

	std::string ToString() const override { return fmt::format("{}: {}x{}", GetName(), m_Width, m_Height); }

private:
	uint32_t m_Width, m_Height;
};

/// Files were dropped on the window.
class FileDropEvent : public EventOf<EventType::FileDrop>
{
public:
	explicit FileDropEvent(std::vector<std::filesystem::path> paths) : m_Paths(std::move(paths)) {}

	const std::vector<std::filesystem::path>& GetPaths() const { return m_Paths; }

	std::string ToString() const override { return fmt::format("{}: {} files", GetName(), m_Paths.size()); }

private:
	std::vector<std::filesystem::path> m_Paths;
};

}
