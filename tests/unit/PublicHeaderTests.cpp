#include <Engine.h>

#if defined(VK_VERSION_1_0) || defined(GL_VERSION_1_0) || defined(GLFW_VERSION_MAJOR) || defined(EGL_VERSION_1_0)
#error <Engine.h> must not reach a Vulkan, OpenGL or GLFW header
#endif
