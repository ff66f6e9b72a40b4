#include "Engine/Platform/Window.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Image.h"
#include "Engine/Events/WindowEvents.h"
#include "Engine/Platform/GlfwWindow.h"

#include <algorithm>
#include <thread>

namespace Engine {

static void CheckWindowSize(uint32_t width, uint32_t height)
{
	if (width == 0 || height == 0 || width > MaxImageSide || height > MaxImageSide)
		throw Error("A window cannot be {}x{}: each side must be 1 to {}", width, height, MaxImageSide);
}

Window::Window(std::string title, const WindowSpecification& specification)
    : m_Title(std::move(title)), m_Specification(specification), m_Size(specification.Width, specification.Height)
{
	CheckWindowSize(m_Size.x, m_Size.y);
}

Window::~Window() = default;

void Window::SetSize(uint32_t width, uint32_t height)
{
	MainThread::Check("Window::SetSize");
	CheckWindowSize(width, height);
	if (m_Native)
		m_Native->SetSize({width, height});
	else
		OnResized({width, height}, glm::vec2(width, height) * m_ContentScale, m_ContentScale);
}

void Window::SetTitle(std::string title)
{
	MainThread::Check("Window::SetTitle");
	if (m_Native && title != m_Title)
		m_Native->SetTitle(title);
	m_Title = std::move(title);
}

void Window::SetFullscreen(bool fullscreen)
{
	MainThread::Check("Window::SetFullscreen");
	m_Specification.Fullscreen = fullscreen;
}

const std::string& Window::GetClipboardText()
{
	MainThread::Check("Window::GetClipboardText");
	if (m_Native)
		m_Clipboard = m_Native->GetClipboardText();
	return m_Clipboard;
}

void Window::SetClipboardText(std::string text)
{
	MainThread::Check("Window::SetClipboardText");
	m_Clipboard = std::move(text);
	if (m_Native)
		m_Native->SetClipboardText(m_Clipboard);
}

void Window::SetCursorShape(CursorShape shape)
{
	MainThread::Check("Window::SetCursorShape");
	CheckEnum("Window::SetCursorShape: the shape", shape, CursorShape::ResizeVertical);
	if (m_Native)
		m_Native->SetCursorShape(shape);
}

void* Window::GetNativeWindow() const
{
	return m_Native ? m_Native->GetHandle() : nullptr;
}

void Window::Adopt(Scope<GlfwWindow> native)
{
	native->Show(*this, m_Native.get());
	if (m_Native)
		Post<WindowLostFocusEvent>(); // Releases what was held: the old window will never report it.
	m_Native = std::move(native);
	m_CursorLocked = false;
	m_CursorJumps = true;
	m_Iconified = false;
}

void Window::PollEvents()
{
	constexpr double idleSeconds = 0.05;
	if (!m_Native)
	{
		if (IsMinimized())
			std::this_thread::sleep_for(std::chrono::duration<double>(idleSeconds));
		return;
	}
	if (m_CursorLocked != Input::IsCursorLocked())
	{
		m_CursorLocked = !m_CursorLocked;
		m_CursorJumps = true;
		m_Native->SetCursorLocked(m_CursorLocked);
	}
	// Between frames, so that no picture of the old size follows.
	m_Native->SetFullscreen(m_Specification.Fullscreen);
	m_Native->PollEvents(IsMinimized() ? idleSeconds : 0.0);
	m_Gamepads = GlfwWindow::ReadGamepads();
}

Scope<Event> Window::TakeEvent()
{
	if (m_Events.empty())
		return nullptr;
	Scope<Event> event = std::move(m_Events.front());
	m_Events.pop_front();
	return event;
}

void Window::OnResized(glm::uvec2 desktopSize, glm::uvec2 pixelSize, float contentScale)
{
	m_HasNoArea = std::min({desktopSize.x, desktopSize.y, pixelSize.x, pixelSize.y}) == 0;
	if (m_HasNoArea)
		return;
	m_PixelsPerDesktopUnit = glm::vec2(pixelSize) / glm::vec2(desktopSize);
	m_ContentScale = contentScale;
	if (std::exchange(m_Size, pixelSize) != pixelSize)
		Post<WindowResizeEvent>(pixelSize.x, pixelSize.y);
}

void Window::OnCursorMoved(glm::vec2 desktopPosition)
{
	const glm::vec2 position = desktopPosition * m_PixelsPerDesktopUnit;
	Post<MouseMovedEvent>(position.x, position.y, std::exchange(m_CursorJumps, false));
}

}
