#pragma once

#include "Engine/Gpu/Device.h"

namespace Engine::Vulkan {

/// Throws Error with the reason if Vulkan 1.2 cannot start.
Scope<Gpu::Device> CreateDevice(const Gpu::DeviceDesc& desc);
/// Whether a Vulkan driver runs on a real GPU. No Vulkan device may exist during the call.
bool HasHardwareDevice();

}
