#pragma once

#include "Engine/Gpu/Descriptors.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

#include <map>

namespace Engine::Glsl {

/// Gives every stage's gl_PerVertex blocks the same members: those that any stage uses. Both APIs demand that they
/// agree, whichever of them the user has declared again, and unused ones count against a geometry stage's limit.
void UnifyPerVertexBlocks(std::map<Gpu::Stage, Module>& stages);

}
