#include "Engine/App/BackendStart.h"

#include "Engine/App/GpuChoice.h"
#include "Engine/Backends/OpenGL/OpenGLBackend.h"
#include "Engine/Backends/Vulkan/VulkanBackend.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/System/Heap.h"
#include "Engine/Core/Time/Profiler.h"

namespace Engine {

StartedBackend StartBackend(Backend backend, const ApplicationSpecification& specification, const Window& window)
{
	ENGINE_PROFILE_SCOPE("Start backend");
	try
	{
		StartedBackend started;
		if (!specification.Headless)
			started.Native = CreateScope<GlfwWindow>(backend, window, specification.Validate);
		const Gpu::DeviceDesc desc{started.Native.get(), specification.Validate, specification.Gpu, window.IsVSync()};
		started.Device = backend == Backend::OpenGL ? OpenGL::CreateDevice(desc) : Vulkan::CreateDevice(desc);
		if (started.Device->GetInfo().Software)
			KeepFreedMemory();
		return started;
	}
	catch (const Error& error)
	{
		throw Error("{} cannot start: {}.", GetName(backend), error.what());
	}
}

static StartedBackend StartAnyBackend(const ApplicationSpecification& specification, const Window& window)
{
	std::optional<StartedBackend> openGL;
	std::string openGLProblem;
	try
	{
		openGL = StartBackend(Backend::OpenGL, specification, window);
		if (!openGL->Device->GetInfo().Software || !specification.Gpu.empty() || !Vulkan::HasHardwareDevice())
			return std::move(*openGL);
	}
	catch (const Error& error)
	{
		openGLProblem = error.what();
	}
	try
	{
		return StartBackend(Backend::Vulkan, specification, window);
	}
	catch (const Error& error)
	{
		if (openGL)
			return std::move(*openGL);
		if (!specification.Gpu.empty())
			throw Error("{} {} Give --gpu part of a name, or leave it out.", openGLProblem, error.what());
		throw Error("{} {} Install your GPU's driver, or Mesa's (libgl1-mesa-dri, libegl1, mesa-vulkan-drivers).",
		            openGLProblem, error.what());
	}
}

StartedBackend StartBestBackend(const ApplicationSpecification& specification, const Window& window)
{
	SteerOpenGL(specification.Gpu);
	// A missing display is neither backend's fault.
	const Ref<void> windowing = specification.Headless ? nullptr : GlfwWindow::StartLibrary();
	if (!specification.Api)
		return StartAnyBackend(specification, window);
	try
	{
		return StartBackend(*specification.Api, specification, window);
	}
	catch (const Error& error)
	{
		if (!specification.Gpu.empty())
			throw Error("{} Give --gpu part of a name, or leave it out.", error.what());
		throw Error("{} Install your GPU's driver or Mesa's ({}), or use --backend {}.", error.what(),
		            specification.Api == Backend::OpenGL ? "libgl1-mesa-dri, libegl1" : "mesa-vulkan-drivers",
		            GetFlagName(GetOther(*specification.Api)));
	}
}

}
