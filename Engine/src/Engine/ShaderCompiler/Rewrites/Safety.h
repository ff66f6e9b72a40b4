#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

// What a software driver lets a shader get away with, and a GPU does not.
namespace Engine::Glsl {

/// Makes an index that is out of range mean the last element. On a GPU it could read or write anything.
/// A write to a storage block or to shared memory is skipped instead, since most dispatches have a few invocations too
/// many.
void ClampIndices(Module& module);

/// Adds the optional features that a stage uses to `interface`. Throws Error for one that no backend enables.
void CollectFeatures(const Module& module, ShaderInterface& interface);

}
