#pragma once

#include "Engine/ShaderCompiler/ShaderSource.h"

#include <cstdint>

namespace Engine::Glsl {

using Words = std::vector<uint32_t>;

/// Added to a location that the user left out. What remains gives the order of declaration.
constexpr uint32_t ImplicitLocation = 1000;
/// Starts a name that is free in the user's GLSL version but reserved in the one that is compiled.
constexpr std::string_view RenamedPrefix = "engine_renamed_";

// What to say of Vulkan's own kinds of texture, whether glslang or a later step is the one to meet them.
constexpr std::string_view SubpassInputAdvice =
    "subpass input, which the engine does not have. Draw to a Framebuffer, and read its attachment with a sampler2D.";
constexpr std::string_view SeparateSamplerAdvice =
    "separate texture or sampler, which the engine does not have. Use a combined one, such as sampler2D.";

struct StageSpirv
{
	Words Code;
	/// The same stage by OpenGL's rules, which keep uniform initialisers. Empty if there are none.
	Words Initializers;
};

/// Compiles OpenGL's or Vulkan's GLSL as it stands. Throws Error with the user's file and line.
StageSpirv CompileStage(const StageSource& source, Stage stage);
/// All that CompileStage's result depends on.
std::string DescribeCompilation(const StageSource& source, Stage stage);

}
