#pragma once

#include <spdlog/fmt/fmt.h>

#include <stdexcept>
#include <string_view>

/// Each takes any bytes at all, and throws if the engine breaks a promise.
namespace Fuzz {

/// Sections and includes. A byte of 1 starts the next file, and an include names a file by its last character.
void ShaderSource(std::string_view input);
/// The SPIR-V edits. The bytes are the choices that write a valid shader.
void ShaderRewrite(std::string_view input);
void SceneFile(std::string_view input);
/// What the engine itself reads of a GLB, a glTF or, for any other bytes, an OBJ that is its own material file.
void ModelFile(std::string_view input);

inline void Require(bool holds, std::string_view promise, std::string_view detail = {})
{
	if (!holds)
		throw std::logic_error(fmt::format("Broken promise: {}\n{}", promise, detail));
}

}
