#pragma once

#include "Engine/Gpu/Device.h"

namespace Engine::OpenGL {

/// Throws Error with the reason if OpenGL 4.5 cannot start.
Scope<Gpu::Device> CreateDevice(const Gpu::DeviceDesc& desc);

}
