#pragma once

#include "Engine/ShaderCompiler/Uniforms.h"

namespace Engine::Glsl {

/// The variable and member that are gl_Position or gl_PointSize, if the stage declares it.
std::optional<std::pair<Id, uint32_t>> FindVertexOutput(const Module& vertex, spv::BuiltIn builtIn);

/// Shows, where it can, that every run of the stage puts its vertex at u_ViewProjection * u_Transform * input.
/// The proof holds for affine transforms. Anything that it does not understand counts against it.
std::optional<PositionSource> ProvePosition(Module& vertex, const LooseBlocks& loose, const ShaderInterface& interface);

}
