#pragma once

#include "Engine/Backends/OpenGL/OpenGLObjects.h"

namespace Engine::OpenGL {

/// Turns a command list into calls on the current context.
void ExecuteCommands(Objects& objects, const Gpu::CommandList& list);

}
