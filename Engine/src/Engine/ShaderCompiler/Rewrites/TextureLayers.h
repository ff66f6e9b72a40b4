#pragma once

#include "Engine/ShaderCompiler/Rewrites/StageEditor.h"

// Textures of one size and format are layers of one array, so a change of texture can be a change of a number.
namespace Engine::Glsl {

/// Gives each sampler that fits layers its hidden uniform.
void DeclareLayerUniforms(ShaderInterface& interface);

/// Turns each sampler2D whose layer is in the record into a sampler2DArray that is read at that layer.
void ReadTexturesFromLayers(StageEditor& stage, const ShaderInterface& interface, const VariantDesc& desc);

}
