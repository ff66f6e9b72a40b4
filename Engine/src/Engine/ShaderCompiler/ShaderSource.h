#pragma once

#include "Engine/Gpu/Descriptors.h"

#include <cctype>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace Engine::Glsl {

using Gpu::Stage;

/// As it follows `#type`.
constexpr std::string_view GetName(Stage stage)
{
	return std::array{"vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"}.at(size_t(stage));
}

/// By its extension, or by the one before a last ".glsl".
std::optional<Stage> GuessStage(const std::filesystem::path& file);

constexpr size_t MaxSourceBytes = size_t(4) << 20;
constexpr size_t MaxIncludeDepth = 32;
/// Stands where the user wrote __VERSION__, which would give the version that is compiled rather than theirs.
constexpr std::string_view VersionMacro = "engine_UserVersion";

inline bool IsWordCharacter(char character)
{
	return std::isalnum(static_cast<unsigned char>(character)) || character == '_';
}

/// One stage's text with its includes in place and its comments gone, and where each line came from.
struct StageSource
{
	struct Origin
	{
		uint32_t File, Line;
	};

	/// "file:line" for a line of Text, counted from 1.
	std::string Locate(size_t line) const;

	std::string Text;
	/// From the #version line, which Text no longer has.
	int Version = 330;
	/// The stage's own file comes first.
	std::vector<std::string> Files;
	std::vector<Origin> Lines;
};

struct ShaderSource
{
	/// For messages about the shader as a whole.
	std::string Name;
	std::map<Stage, StageSource> Stages;
};

/// Gives a file's contents or throws Error.
using FileReader = std::function<std::string(const std::filesystem::path&)>;

/// Splits text at its `#type` lines. Code above the first one goes into every stage.
/// Includes are relative to the file that names them. Throws Error with the file and line.
ShaderSource ParseSections(const std::filesystem::path& file, std::string_view text, const FileReader& read);
StageSource ParseStage(const std::filesystem::path& file, std::string_view text, const FileReader& read);

}
