#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

namespace Engine::Glsl {

/// Whether a variable is the block into which glslang gathers loose uniforms.
bool IsDefaultBlock(const Module& module, Id variable);

/// Makes each sampler a variable of its own, out of whatever struct or array held it, and adds it to `interface`.
/// A variable index becomes a switch: Vulkan has no samplers in structs, and many GPUs cannot index them.
void FlattenSamplers(Module& module, ShaderInterface& interface);

}
