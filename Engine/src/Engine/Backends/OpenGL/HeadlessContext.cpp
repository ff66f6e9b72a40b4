#include "Engine/Backends/OpenGL/HeadlessContext.h"

#include "Engine/Gpu/Device.h"

#ifdef _WIN32

namespace Engine::OpenGL {

HeadlessContext::HeadlessContext(bool, std::string_view)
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
#include <glad/gl.h>

#include <array>

namespace Engine::OpenGL {

HeadlessContext::HeadlessContext(bool debug, std::string_view gpu)
{
	if (!gladLoaderLoadEGL(EGL_NO_DISPLAY) || !eglGetPlatformDisplayEXT)
		throw Error("no EGL driver was found, which drawing without a window needs");

	std::vector<std::string> others;
	const auto tryGpu = [&](void* display) {
		if (!TryDisplay(display, debug))
			return false;
		const auto getString = reinterpret_cast<PFNGLGETSTRINGPROC>(eglGetProcAddress("glGetString"));
		const std::string name = reinterpret_cast<const char*>(getString(GL_RENDERER));
		if (Gpu::MatchesName(name, gpu))
			return true;
		if (std::ranges::count(others, name) == 0)
			others.push_back(name);
		Release();
		return false;
	};
	// Mesa's surfaceless platform picks its best device. Other vendors' drivers are reached by listing devices.
	if (tryGpu(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)))
		return;
	std::array<EGLDeviceEXT, 16> devices{};
	EGLint count = 0;
	if (eglQueryDevicesEXT)
		eglQueryDevicesEXT(EGLint(devices.size()), devices.data(), &count);
	for (size_t i = 0; i < size_t(count); i++)
		if (tryGpu(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr)))
			return;
	throw others.empty() ? Error("no EGL driver offers OpenGL 4.5") : Gpu::NoSuchGpu(gpu, others);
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
	Release();
}

void HeadlessContext::Release()
{
	eglMakeCurrent(m_Display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglDestroyContext(m_Display, std::exchange(m_Context, nullptr));
	// The display stays initialised. There is one for the process, and Mesa leaks memory each time it restarts.
}

NativeSurface::FunctionLoader HeadlessContext::GetLoader()
{
	return eglGetProcAddress;
}

}

#endif
