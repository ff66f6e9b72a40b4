#pragma once

#include "Engine/ShaderCompiler/SpirvModule.h"

namespace Engine::Glsl {

/// A stage as the GLSL that OpenGL gets. It may edit the module. Throws Error if there is no such GLSL.
std::string WriteGlsl(Module& module, bool withFirstInstance, bool declaresPerVertex);

}
