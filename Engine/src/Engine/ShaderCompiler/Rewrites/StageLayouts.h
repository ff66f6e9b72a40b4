#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

#include <map>

namespace Engine::Glsl {

/// Adds to `interface` what the stages' `layout(...) in` and `out` lines and built-in outputs say.
/// Throws Error if the stages do not make a shader together.
void CollectStageLayouts(std::map<Gpu::Stage, Module>& stages, ShaderInterface& interface);

}
