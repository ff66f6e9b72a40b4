#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

namespace Engine::Glsl {

/// Whether a variable is the block into which glslang gathers loose uniforms.
bool IsDefaultBlock(const Module& module, Id variable);

/// Whether an instruction takes a texture, as its first argument.
constexpr bool ReadsImage(spv::Op op)
{
	return op >= spv::OpImageSampleImplicitLod && op <= spv::OpImageQuerySamples;
}

/// Makes each sampler and image a variable of its own, out of whatever struct or array held it, and adds it to
/// `interface`. A variable index becomes a switch: Vulkan has no samplers in structs, and many GPUs cannot index them.
/// Afterwards each read of a texture loads its sampler straight from that variable.
void FlattenSamplers(Module& module, Gpu::Stage stage, ShaderInterface& interface);

}
