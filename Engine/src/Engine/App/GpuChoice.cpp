#include "Engine/App/GpuChoice.h"

#include "Engine/Core/System/System.h"

namespace Engine {

std::map<std::string, std::string> DescribeForOpenGL(const Vulkan::GpuIdentity& gpu)
{
	if (gpu.HasNvidiasDriver)
		return {{"__GLX_VENDOR_LIBRARY_NAME", "nvidia"}, {"__NV_PRIME_RENDER_OFFLOAD", "1"}};
	if (gpu.IsSoftware)
		return {{"__GLX_VENDOR_LIBRARY_NAME", "mesa"}, {"LIBGL_ALWAYS_SOFTWARE", "1"}};
	if (!gpu.BusAddress)
		return {};
	const auto [domain, bus, device, function] = *gpu.BusAddress;
	return {{"DRI_PRIME", fmt::format("pci-{:04x}_{:02x}_{:02x}_{}", domain, bus, device, function)}};
}

void SteerOpenGL(std::string_view part)
{
	if (part.empty() && !System::MayHaveSecondGpu()) // Asking Vulkan takes time.
		return;
	const std::optional<Vulkan::GpuIdentity> gpu = Vulkan::FindGpu(part);
	// If Vulkan knows only a software driver, OpenGL may still have a real one.
	if (!gpu || (gpu->IsSoftware && part.empty()))
		return;
	for (const auto& [name, value] : DescribeForOpenGL(*gpu))
		System::SetEnvironmentDefault(name.c_str(), value.c_str());
}

}
