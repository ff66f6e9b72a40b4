#include "Engine/Backends/OpenGL/HeadlessContext.h"

#include "Engine/Core/Error.h"

#ifdef _WIN32

namespace Engine::OpenGL {

HeadlessContext::HeadlessContext(bool)
{
	throw Error("drawing without a window needs EGL, which Windows does not have");
}

HeadlessContext::~HeadlessContext() = default;

NativeSurface::FunctionLoader HeadlessContext::GetLoader()
{
	return nullptr;
}

}

#else

#include <glad/egl.h>

#include <array>

namespace Engine::OpenGL {

HeadlessContext::HeadlessContext(bool debug)
{
	if (!gladLoaderLoadEGL(EGL_NO_DISPLAY) || !eglGetPlatformDisplayEXT)
		throw Error("no EGL driver was found, which drawing without a window needs");

	// Mesa's surfaceless platform picks its best device. Other vendors' drivers are reached by listing devices.
	if (TryDisplay(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr), debug))
		return;
	std::array<EGLDeviceEXT, 16> devices{};
	EGLint count = 0;
	if (eglQueryDevicesEXT)
		eglQueryDevicesEXT(EGLint(devices.size()), devices.data(), &count);
	for (size_t i = 0; i < size_t(count); i++)
		if (TryDisplay(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr), debug))
			return;
	throw Error("no EGL driver offers OpenGL 4.5");
}

bool HeadlessContext::TryDisplay(void* display, bool debug)
{
	if (display == EGL_NO_DISPLAY || !eglInitialize(display, nullptr, nullptr))
		return false;
	const bool loaded = gladLoaderLoadEGL(display) && eglBindAPI(EGL_OPENGL_API);
	// A context has to ask to be told of a reset of the GPU, and not every driver can tell.
	for (const EGLint lastName : {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_NONE})
	{
		const auto attributes =
		    std::to_array<EGLint>({EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
		                           EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
		                           EGL_CONTEXT_OPENGL_DEBUG, debug, lastName, EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE});
		if (loaded && !m_Context)
			m_Context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, attributes.data());
	}
	if (!m_Context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, m_Context))
	{
		m_Context = nullptr;
		eglTerminate(display);
		return false;
	}
	m_Display = display;
	return true;
}

HeadlessContext::~HeadlessContext()
{
	eglMakeCurrent(m_Display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglDestroyContext(m_Display, m_Context);
	// The display stays initialised. There is one for the process, and Mesa leaks memory each time it restarts.
}

NativeSurface::FunctionLoader HeadlessContext::GetLoader()
{
	return eglGetProcAddress;
}

}

#endif
