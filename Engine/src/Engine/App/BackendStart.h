#pragma once

#include "Engine/App/Application.h"
#include "Engine/Gpu/Device.h"
#include "Engine/Platform/GlfwWindow.h"

namespace Engine {

struct StartedBackend
{
	/// Still hidden. Null when headless.
	Scope<GlfwWindow> Native;
	Scope<Gpu::Device> Device;
};

/// Throws Error with the reason and what to do.
StartedBackend StartBackend(Backend backend, const ApplicationSpecification& specification, const Window& window);
/// The backend that the specification names, or else the best that works.
StartedBackend StartBestBackend(const ApplicationSpecification& specification, const Window& window);

}
