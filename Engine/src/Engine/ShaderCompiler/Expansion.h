#pragma once

#include "Engine/ShaderCompiler/ShaderSource.h"

namespace Engine::Glsl {

/// In one expression. glslang recurses once for each, and would overflow the stack.
constexpr size_t MaxOperators = 2000;
constexpr size_t MaxMacroDepth = 256;

/// Throws Error, with the file and line, if the stage is past a limit once its macros are expanded. glslang cannot be
/// stopped when it has begun, so this is a rehearsal. It takes every branch of an #if to be used.
void CheckExpansion(const StageSource& source);

}
