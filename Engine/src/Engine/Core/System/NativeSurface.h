#pragma once

#include "Engine/Core/Base.h"

#include <vector>

namespace Engine {

/// What a backend needs from a window. It stands here so that neither has to include the other.
class NativeSurface : Pinned
{
public:
	using Function = void (*)();
	using FunctionLoader = Function (*)(const char* name);

	virtual ~NativeSurface() = default;

	virtual FunctionLoader MakeOpenGLCurrent() = 0;
	virtual void SwapOpenGLBuffers(bool vsync) = 0;

	/// Whether another thread than the window's own may show frames in it.
	virtual bool AllowsOtherThreads() const = 0;
	virtual std::pair<uint32_t, uint32_t> GetPixelSize() const = 0;
	virtual std::vector<const char*> GetVulkanExtensions() = 0;
	/// Takes a VkInstance and a pointer to the VkSurfaceKHR to fill in.
	virtual void CreateVulkanSurface(void* instance, void* surface) = 0;
};

}
