#pragma once

#include "Engine/ShaderCompiler/SpirvModule.h"

namespace Engine::Glsl {

/// Spells out matrix products as sums. A driver adds their terms in one order from GLSL and in another from SPIR-V,
/// and that last bit of a position is enough to move a pixel on an edge from one triangle to the next.
void ExpandMatrixProducts(Module& module);

}
