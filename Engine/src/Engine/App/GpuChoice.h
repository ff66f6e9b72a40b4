#pragma once

#include "Engine/Backends/Vulkan/VulkanBackend.h"

#include <map>

// Vulkan lists the GPUs and lets us choose. OpenGL takes whichever the system gives it, so the system has to be told.
namespace Engine {

/// The environment variables under which Linux gives OpenGL that GPU.
std::map<std::string, std::string> DescribeForOpenGL(const Vulkan::GpuIdentity& gpu);
/// Points OpenGL at the GPU that Vulkan would take for this part of a name. Call it before either starts.
void SteerOpenGL(std::string_view part);

}
