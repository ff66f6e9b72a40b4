#include "Engine/Platform/WindowSystem.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/System/SharedLibrary.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cerrno>
#include <system_error>

namespace Engine::WindowSystem {

#ifdef GLFW_PLATFORM_X11

bool IsX11()
{
	return glfwGetPlatform() == GLFW_PLATFORM_X11;
}

bool IsWayland()
{
	return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
}

#else // Before 3.4, a build of GLFW is for one system.

bool IsX11()
{
	return std::string_view(glfwGetVersionString()).find("X11") != std::string_view::npos;
}

bool IsWayland()
{
	return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
}

#endif

/// They are looked up, since only some builds of GLFW come with Wayland.
static int CallWayland(const char* function)
{
	static auto* const getDisplay =
	    reinterpret_cast<void* (*)()>(FindLibraryFunction(nullptr, "glfwGetWaylandDisplay"));
	return reinterpret_cast<int (*)(void*)>(FindLibraryFunction("libwayland-client.so.0", function))(getDisplay());
}

void CheckConnection()
{
	if (IsWayland() && CallWayland("wl_display_flush") < 0 && errno != EAGAIN)
		throw Error("The connection to the display was lost ({}). Start the app again.",
		            std::generic_category().message(errno));
}

void WaitForAnswers()
{
	// A display may put its answer off until it has nothing else to do, which is after the first of these.
	for (int trip = 0; trip < 2 && IsWayland(); trip++)
		CallWayland("wl_display_roundtrip");
}

}
