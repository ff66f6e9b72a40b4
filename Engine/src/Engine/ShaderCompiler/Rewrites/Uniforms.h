#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

#include <map>

namespace Engine::Glsl {

/// For each of a stage's blocks of loose uniforms, the index in ShaderInterface::Uniforms of each member.
using LooseBlocks = std::map<Id, std::vector<uint32_t>>;

/// Adds a stage's loose uniforms and push constants to `interface`, joining those of the same name in other stages.
LooseBlocks CollectLooseUniforms(Module& module, const Words& initializers, ShaderInterface& interface);

/// Adds the uniform blocks that a stage reads to `interface`, and numbers their bindings.
void CollectUniformBlocks(Module& module, const LooseBlocks& loose, std::string_view stageName,
                          ShaderInterface& interface);

/// The loose uniform that an instruction reaches into, if it is such an access chain.
std::optional<uint32_t> GetAccessedUniform(const Module& module, const LooseBlocks& loose,
                                           const Instruction& instruction);

}
