#pragma once

#include "Engine/ShaderCompiler/Rewrites/Uniforms.h"

namespace Engine::Glsl {

/// The variable and member that are gl_Position or gl_PointSize, if the stage declares it.
std::optional<std::pair<Id, uint32_t>> FindVertexOutput(const Module& vertex, spv::BuiltIn builtIn);

/// Shows, where it can, that every run of the stage puts its vertex at an input times some uniform matrices.
/// The proof holds where the first of those is affine. Anything that it does not understand counts against it.
std::optional<PositionSource> ProvePosition(Module& vertex, const LooseBlocks& loose, const ShaderInterface& interface);

}
