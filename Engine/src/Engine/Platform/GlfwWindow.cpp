#include "Engine/Platform/GlfwWindow.h"

#include "Engine/Core/Error.h"
#include "Engine/Events/WindowEvents.h"
#include "Engine/Platform/WindowSystem.h"

#include <volk.h> // Makes GLFW declare its Vulkan functions.

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace Engine {

static_assert(Key::Menu == GLFW_KEY_LAST && Key::KPEqual == GLFW_KEY_KP_EQUAL && Key::End == GLFW_KEY_END);
static_assert(int(GamepadButton::DPadLeft) == GLFW_GAMEPAD_BUTTON_LAST &&
              int(GamepadAxis::RightTrigger) == GLFW_GAMEPAD_AXIS_LAST);

static std::string TakeGlfwError()
{
	const char* description = nullptr;
	glfwGetError(&description);
	return description ? description : "no reason given";
}

static Window& OwnerOf(GLFWwindow* handle)
{
	return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

Ref<void> GlfwWindow::StartLibrary()
{
	static std::weak_ptr<void> running;
	if (running.use_count() > 0)
		return running.lock();
#ifdef GLFW_PLATFORM_X11
	// X11 where there is a choice, as before GLFW 3.4: Wayland cannot put a new backend's window where the old one was.
	if (glfwPlatformSupported(GLFW_PLATFORM_X11) && (std::getenv("DISPLAY") || !std::getenv("WAYLAND_DISPLAY")))
		glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
	if (!glfwInit())
		throw Error("Cannot open a window ({}). Run on a desktop, or add --headless to draw without one.",
		            TakeGlfwError());
	Ref<void> library(nullptr, [](void*) { glfwTerminate(); });
	running = library;
	return library;
}

GlfwWindow::GlfwWindow(Backend backend, const Window& owner, bool debugContext) : m_Library(StartLibrary())
{
	const WindowSpecification& specification = owner.GetSpecification();
	glfwDefaultWindowHints();
	glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
	glfwWindowHint(GLFW_RESIZABLE, specification.Resizable);
	glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
	if (backend == Backend::OpenGL)
	{
		glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
		glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
		glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
		glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, debugContext);
		// The window only ever receives a finished picture.
		glfwWindowHint(GLFW_DEPTH_BITS, 0);
		glfwWindowHint(GLFW_STENCIL_BITS, 0);
	}
	else
		glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);

	m_Handle = glfwCreateWindow(int(specification.Width), int(specification.Height), owner.GetTitle().c_str(), nullptr,
	                            nullptr);
	if (!m_Handle)
		throw Error("no window could be made for it ({})", TakeGlfwError());
}

GlfwWindow::~GlfwWindow()
{
	glfwDestroyWindow(m_Handle);
	for (GLFWcursor* cursor : m_Cursors)
		glfwDestroyCursor(cursor);
}

GlfwWindow::Placement GlfwWindow::GetWindowedPlacement() const
{
	if (glfwGetWindowMonitor(m_Handle))
		return m_BeforeFullscreen;
	Placement placement;
	glfwGetWindowPos(m_Handle, &placement.Position.x, &placement.Position.y);
	glfwGetWindowSize(m_Handle, &placement.Size.x, &placement.Size.y);
	return placement;
}

void GlfwWindow::Show(Window& owner, GlfwWindow* previous)
{
	if (previous)
	{
		const Placement placement = previous->GetWindowedPlacement();
		SetSize(placement.Size);
		glfwSetWindowPos(m_Handle, placement.Position.x, placement.Position.y);
		if (glfwGetWindowAttrib(previous->m_Handle, GLFW_MAXIMIZED))
			glfwMaximizeWindow(m_Handle);
	}
	ListenForEvents(owner);
	glfwShowWindow(m_Handle);
	// OpenGL's first buffer has the size that the window was made with, so it has to go before that changes.
	if (WindowSystem::IsWayland() && glfwGetCurrentContext() == m_Handle)
		glfwSwapBuffers(m_Handle);
	SetFullscreen(owner.IsFullscreen());
	ReportSize(m_Handle);

	glm::dvec2 cursor;
	glfwGetCursorPos(m_Handle, &cursor.x, &cursor.y);
	owner.m_CursorJumps = true;
	owner.OnCursorMoved(cursor);
}

void GlfwWindow::ReportSize(GLFWwindow* handle)
{
	glm::ivec2 desktopSize, pixelSize;
	float scale = 1.0f;
	glfwGetWindowSize(handle, &desktopSize.x, &desktopSize.y);
	glfwGetFramebufferSize(handle, &pixelSize.x, &pixelSize.y);
	glfwGetWindowContentScale(handle, &scale, nullptr);
	OwnerOf(handle).OnResized(desktopSize, pixelSize, scale > 0.0f ? scale : 1.0f);
}

void GlfwWindow::ListenForEvents(Window& owner)
{
	glfwSetWindowUserPointer(m_Handle, &owner);
	glfwSetFramebufferSizeCallback(m_Handle, [](GLFWwindow* handle, int, int) { ReportSize(handle); });
	glfwSetWindowContentScaleCallback(m_Handle, [](GLFWwindow* handle, float, float) { ReportSize(handle); });
	glfwSetWindowIconifyCallback(m_Handle,
	                             [](GLFWwindow* handle, int iconified) { OwnerOf(handle).m_Iconified = iconified; });
	glfwSetWindowCloseCallback(m_Handle, [](GLFWwindow* handle) { OwnerOf(handle).Post<WindowCloseEvent>(); });
	glfwSetWindowFocusCallback(m_Handle, [](GLFWwindow* handle, int focused) {
		if (focused)
			OwnerOf(handle).Post<WindowFocusEvent>();
		else
			OwnerOf(handle).Post<WindowLostFocusEvent>();
	});
	glfwSetDropCallback(m_Handle, [](GLFWwindow* handle, int count, const char** paths) {
		OwnerOf(handle).Post<FileDropEvent>(std::vector<std::filesystem::path>(paths, paths + count));
	});
	glfwSetKeyCallback(m_Handle, [](GLFWwindow* handle, int key, int, int action, int) {
		if (key == GLFW_KEY_UNKNOWN)
			return;
		if (action == GLFW_RELEASE)
			OwnerOf(handle).Post<KeyReleasedEvent>(KeyCode(key));
		else
			OwnerOf(handle).Post<KeyPressedEvent>(KeyCode(key), action == GLFW_REPEAT);
	});
	glfwSetCharCallback(m_Handle, [](GLFWwindow* handle, unsigned codePoint) {
		OwnerOf(handle).Post<KeyTypedEvent>(char32_t(codePoint));
	});
	glfwSetMouseButtonCallback(m_Handle, [](GLFWwindow* handle, int button, int action, int) {
		if (action == GLFW_RELEASE)
			OwnerOf(handle).Post<MouseButtonReleasedEvent>(MouseCode(button));
		else
			OwnerOf(handle).Post<MouseButtonPressedEvent>(MouseCode(button));
	});
	glfwSetCursorPosCallback(m_Handle, [](GLFWwindow* handle, double x, double y) {
		OwnerOf(handle).OnCursorMoved({x, y});
	});
	glfwSetScrollCallback(m_Handle, [](GLFWwindow* handle, double x, double y) {
		OwnerOf(handle).Post<MouseScrolledEvent>(float(x), float(y));
	});
}

void GlfwWindow::PollEvents(double waitSeconds)
{
	if (waitSeconds > 0.0)
		glfwWaitEventsTimeout(waitSeconds);
	else
		glfwPollEvents();
	WindowSystem::CheckConnection();
}

GamepadStates GlfwWindow::ReadGamepads()
{
	GamepadStates gamepads;
	size_t found = 0;
	for (int joystick = 0; joystick <= GLFW_JOYSTICK_LAST && found < gamepads.size(); joystick++)
	{
		GLFWgamepadstate state;
		if (!glfwGetGamepadState(joystick, &state))
			continue;
		GamepadState& gamepad = gamepads[found++];
		gamepad.Connected = true;
		for (size_t i = 0; i < gamepad.Buttons.size(); i++)
			gamepad.Buttons[i] = state.buttons[i] == GLFW_PRESS;
		// GLFW's sticks point down, and its triggers rest at -1.
		const float* axes = std::data(state.axes);
		gamepad.Axes = {axes[0], -axes[1], axes[2], -axes[3], (axes[4] + 1.0f) / 2.0f, (axes[5] + 1.0f) / 2.0f};
	}
	return gamepads;
}

void GlfwWindow::SetSize(glm::ivec2 size)
{
	glfwSetWindowSize(m_Handle, size.x, size.y);
}

void GlfwWindow::SetTitle(const std::string& title)
{
	glfwSetWindowTitle(m_Handle, title.c_str());
}

static GLFWmonitor* FindMonitorAt(glm::ivec2 point)
{
	int count = 0;
	GLFWmonitor** monitors = glfwGetMonitors(&count);
	for (int i = 0; i < count; i++)
	{
		glm::ivec2 corner, size;
		glfwGetMonitorWorkarea(monitors[i], &corner.x, &corner.y, &size.x, &size.y);
		const glm::ivec2 inside = point - corner;
		if (inside.x >= 0 && inside.y >= 0 && inside.x < size.x && inside.y < size.y)
			return monitors[i];
	}
	return glfwGetPrimaryMonitor();
}

void GlfwWindow::SetFullscreen(bool fullscreen)
{
	if (std::exchange(m_Fullscreen, fullscreen) == fullscreen)
		return;
	m_BeforeFullscreen = GetWindowedPlacement();
	const auto [position, size] = m_BeforeFullscreen;
	GLFWmonitor* monitor = fullscreen ? FindMonitorAt(position + size / 2) : nullptr;
	if (const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr)
		glfwSetWindowMonitor(m_Handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
	else
		glfwSetWindowMonitor(m_Handle, nullptr, position.x, position.y, size.x, size.y, GLFW_DONT_CARE);
	WindowSystem::WaitForAnswers();
	m_SwapWaits.reset(); // Some drivers forget the swap interval here.
}

void GlfwWindow::SetCursorLocked(bool locked)
{
	glfwSetInputMode(m_Handle, GLFW_CURSOR, locked ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
}

void GlfwWindow::SetCursorShape(CursorShape shape)
{
	if (std::exchange(m_CursorShape, shape) == shape)
		return;
	constexpr std::array shapes = {GLFW_ARROW_CURSOR, GLFW_IBEAM_CURSOR, GLFW_HAND_CURSOR, GLFW_HRESIZE_CURSOR,
	                               GLFW_VRESIZE_CURSOR};
	GLFWcursor*& cursor = m_Cursors.at(size_t(shape));
	if (!cursor)
		cursor = glfwCreateStandardCursor(shapes.at(size_t(shape)));
	glfwSetCursor(m_Handle, cursor);
}

std::string GlfwWindow::GetClipboardText()
{
	const char* text = glfwGetClipboardString(m_Handle);
	return text ? text : "";
}

void GlfwWindow::SetClipboardText(const std::string& text)
{
	glfwSetClipboardString(m_Handle, text.c_str());
}

NativeSurface::FunctionLoader GlfwWindow::MakeOpenGLCurrent()
{
	glfwMakeContextCurrent(m_Handle);
	return glfwGetProcAddress;
}

void GlfwWindow::SwapOpenGLBuffers(bool vsync)
{
	if (std::exchange(m_SwapWaits, vsync) != vsync)
		glfwSwapInterval(vsync ? 1 : 0);
	glfwSwapBuffers(m_Handle);
}

bool GlfwWindow::AllowsOtherThreads() const
{
	// On Windows a driver may send the window a message, and wait for this thread while it waits for the driver.
	// On Wayland a frame must not arrive after the window has agreed to another size.
	return WindowSystem::IsX11();
}

std::pair<uint32_t, uint32_t> GlfwWindow::GetPixelSize() const
{
	glm::ivec2 size;
	glfwGetFramebufferSize(m_Handle, &size.x, &size.y);
	return {size.x, size.y};
}

std::vector<const char*> GlfwWindow::GetVulkanExtensions()
{
	uint32_t count = 0;
	const char** names = glfwGetRequiredInstanceExtensions(&count);
	if (!names)
		throw Error("no Vulkan driver that can draw to a window was found");
	return {names, names + count};
}

void GlfwWindow::CreateVulkanSurface(void* instance, void* surface)
{
	if (glfwCreateWindowSurface(static_cast<VkInstance>(instance), m_Handle, nullptr,
	                            static_cast<VkSurfaceKHR*>(surface)) != VK_SUCCESS)
		throw Error("the window has no Vulkan surface ({})", TakeGlfwError());
}

}
