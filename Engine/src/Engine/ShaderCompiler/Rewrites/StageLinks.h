#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

// Gives every input and output a location, by OpenGL's rules, and drops those that nothing uses.
namespace Engine::Glsl {

void CollectVertexInputs(Module& vertex, ShaderInterface& interface);
/// A varying matches by location if both stages give one, and otherwise by name.
void LinkVaryings(Module& writer, Gpu::Stage writing, Module& reader, Gpu::Stage reading, ShaderInterface& interface);
void CollectFragmentOutputs(Module& fragment, ShaderInterface& interface);

}
