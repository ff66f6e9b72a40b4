#pragma once

#include "Engine/Gpu/Device.h"

namespace Engine::Vulkan {

/// Throws Error with the reason if Vulkan 1.2 cannot start.
Scope<Gpu::Device> CreateDevice(const Gpu::DeviceDesc& desc);

/// What it takes to point OpenGL at the same GPU.
struct GpuIdentity
{
	bool IsSoftware = false, HasNvidiasDriver = false;
	/// On the PCI bus: domain, bus, device and function.
	std::optional<std::array<uint32_t, 4>> BusAddress;
};

// No Vulkan device may exist during these calls.
/// The best GPU that has `part` in its name.
std::optional<GpuIdentity> FindGpu(std::string_view part);
/// Whether a Vulkan driver runs on a real GPU.
bool HasHardwareDevice();

}
