#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

namespace Engine::Glsl {

/// Whether a pointer is a storage block's variable.
bool IsStorageBlock(const Module& module, Id pointer);

/// Adds the storage blocks that a stage uses to `interface`, and numbers their bindings.
void CollectStorageBlocks(Module& module, Gpu::Stage stage, ShaderInterface& interface);

/// Records that a stage writes a storage block or an image.
void NoteStorageWrite(Gpu::Stage stage, ShaderInterface& interface);

}
