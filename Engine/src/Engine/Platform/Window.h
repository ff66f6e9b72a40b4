#pragma once

#include "Engine/Core/Backend.h"
#include "Engine/Core/Base.h"
#include "Engine/Core/MainThread.h"
#include "Engine/Events/InputState.h"

#include <deque>
#include <string>

namespace Engine {

class GlfwWindow;
class NativeSurface;

/// How the window starts.
struct WindowSpecification
{
	/// In the desktop's units: a HiDPI screen gives more pixels.
	uint32_t Width = 1280, Height = 720;
	bool VSync = true;
	bool Resizable = true;
	bool Fullscreen = false;
	/// Samples a pixel. More than 1 smooths edges; the nearest count that the device has is used.
	uint32_t Samples = 1;
};

/// The look of the mouse pointer.
enum class CursorShape : uint8_t
{
	Arrow,
	Text,
	Hand,
	ResizeHorizontal,
	ResizeVertical
};

/// The app's window, or its stand-in when headless. It stays the same object when the backend changes.
/// Sizes and mouse positions are all in pixels.
class Window : Pinned
{
public:
	Window(std::string title, const WindowSpecification& specification);
	~Window();

	/// Never 0: a minimised window keeps its last size.
	uint32_t GetWidth() const { return m_Size.x; }

	uint32_t GetHeight() const { return m_Size.y; }

	glm::vec2 GetSize() const { return m_Size; }

	float GetAspectRatio() const { return float(m_Size.x) / float(m_Size.y); }

	/// Pixels for each unit of the UI: 2 on a typical HiDPI screen.
	float GetContentScale() const { return m_ContentScale; }

	bool IsMinimized() const { return m_Iconified || m_HasNoArea; }

	bool IsHeadless() const { return !m_Native; }

	/// Asks for a size in the desktop's units. A WindowResizeEvent follows when it takes effect.
	void SetSize(uint32_t width, uint32_t height);
	void SetTitle(std::string title);

	const std::string& GetTitle() const { return m_Title; }

	void SetVSync(bool enabled) { m_Specification.VSync = enabled; }

	bool IsVSync() const { return m_Specification.VSync; }

	/// The window changes before the next frame.
	void SetFullscreen(bool fullscreen);

	bool IsFullscreen() const { return m_Specification.Fullscreen; }

	const WindowSpecification& GetSpecification() const { return m_Specification; }

	const std::string& GetClipboardText();
	void SetClipboardText(std::string text);
	void SetCursorShape(CursorShape shape);

	/// The GLFWwindow, or null when headless. A change of backend replaces it.
	void* GetNativeWindow() const;

	/// Queues an event as if the system had sent it.
	template<typename T, typename... Args>
	void Post(Args&&... args)
	{
		MainThread::Check("Window::Post");
		m_Events.push_back(CreateScope<T>(std::forward<Args>(args)...));
	}

private:
	friend class Application;
	friend class GlfwWindow;
	friend class TestApp;

	/// Puts `native` where the present window is, and closes that one.
	void Adopt(Scope<GlfwWindow> native);
	/// Collects the system's events. While minimised it waits a little for one, so that the loop idles.
	void PollEvents();
	Scope<Event> TakeEvent();

	void OnResized(glm::uvec2 desktopSize, glm::uvec2 pixelSize, float contentScale);
	void OnCursorMoved(glm::vec2 desktopPosition);

	std::string m_Title, m_Clipboard;
	WindowSpecification m_Specification;
	glm::uvec2 m_Size;
	glm::vec2 m_PixelsPerDesktopUnit{1.0f};
	float m_ContentScale = 1.0f;
	bool m_Iconified = false, m_HasNoArea = false, m_CursorLocked = false, m_CursorJumps = true;
	GamepadStates m_Gamepads;
	std::deque<Scope<Event>> m_Events;
	Scope<GlfwWindow> m_Native;
};

}
