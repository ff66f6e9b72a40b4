#include "Engine/ShaderCompiler/Glslang.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace Engine::Glsl {

namespace {

/// Whether the text has a built-in type followed by this name, as a function or else as a variable.
bool Declares(std::string_view text, std::string_view name, bool asFunction)
{
	constexpr std::string_view blanks = " \t\n";
	for (size_t at = text.find(name, 1); at != std::string_view::npos; at = text.find(name, at + 1))
	{
		const size_t end = at + name.size(), next = text.find_first_not_of(blanks, end);
		if (IsWordCharacter(text[at - 1]) || next == std::string_view::npos || IsWordCharacter(text[end]) ||
		    (text[next] == '(') != asFunction)
			continue;
		const std::string_view before = text.substr(0, text.find_last_not_of(blanks, at - 1) + 1);
		const std::string_view type(std::find_if_not(before.rbegin(), before.rend(), IsWordCharacter).base(),
		                            before.end());
		for (const std::string_view start :
		     {"float", "int", "uint", "bool", "void", "vec", "ivec", "uvec", "mat", "sampler", "isampler", "usampler"})
			if (type.starts_with(start))
				return true;
	}
	return false;
}

/// Whether the text has this word, then a name, then a brace.
bool OpensBlock(std::string_view text, std::string_view word)
{
	constexpr std::string_view blanks = " \t\n";
	for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1))
	{
		std::string_view rest = text.substr(at + word.size());
		const size_t name = rest.find_first_not_of(blanks);
		if ((at > 0 && IsWordCharacter(text[at - 1])) || name == 0 || name == std::string_view::npos)
			continue;
		rest = {std::find_if_not(rest.begin() + ptrdiff_t(name), rest.end(), IsWordCharacter), rest.end()};
		if (const size_t next = rest.find_first_not_of(blanks); next != std::string_view::npos && rest[next] == '{')
			return true;
	}
	return false;
}

/// Types in Vulkan's GLSL, and free names in OpenGL's.
constexpr auto VulkanTypeNames = std::to_array<std::string_view>(
    {"subpassInput", "sampler", "samplerShadow", "texture1D", "texture3D", "textureBuffer", "texture2DArray"});
/// The same, and also older names for texture().
constexpr auto OldTextureFunctions = std::to_array<std::string_view>({"texture2D", "textureCube"});

/// Everything compiles as 4.60, with these definitions to keep what the user's version meant.
std::string MakePreamble(const StageSource& source, Stage stage, bool forOpenGL)
{
	// The device's points have their origin at the lower left, and GLSL's at the upper left.
	std::string text = "#version 460\n#define gl_PointCoord vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y)\n";
	const auto rename = [&](std::string_view name) {
		text += fmt::format("#define {0} {1}{0}\n", name, RenamedPrefix);
	};
	// Names that are keywords or built-in functions only in later versions, or only in Vulkan.
	for (const std::string_view name : VulkanTypeNames)
		rename(name);
	const bool tessellates = stage == Stage::TessControl || stage == Stage::TessEvaluation;
	for (const auto& [name, since] : {std::pair{"sample", 400},
	                                  {"patch", tessellates ? 0 : 400},
	                                  {"precise", 400},
	                                  {"subroutine", 400},
	                                  {"resource", 420},
	                                  {"buffer", OpensBlock(source.Text, "buffer") ? 0 : 430}})
		if (source.Version < since)
			rename(name);
	if (Declares(source.Text, "shared", false))
		rename("shared"); // Otherwise it may be a block's layout.
	for (const char* name : {"inverse", "transpose", "determinant", "round", "fma", "frexp", "ldexp", "bitCount",
	                         "findLSB", "findMSB", "bitfieldExtract", "bitfieldInsert", "bitfieldReverse"})
		if (Declares(source.Text, name, true))
			rename(name);
	for (const std::string_view name : OldTextureFunctions)
	{
		if (Declares(source.Text, name, false))
			rename(name);
		else if (Declares(source.Text, "texture", false) && name == "texture2D")
			text += "#define texture2D(s, uv) textureOffset(s, uv, ivec2(0))\n";
		else
			text += fmt::format("#define {} texture\n", name);
	}
	text += "#define texture2DLod textureLod\n";
	if (source.Text.find("gl_DepthRange") != std::string::npos)
		text += "struct engine_DepthRange { float near, far, diff; };\n#define gl_DepthRange engine_DepthRange(0.0, "
		        "1.0, 1.0)\n";
	text += fmt::format("#define {} {}\n", VersionMacro, source.Version);
	if (forOpenGL)
		text += "#define gl_VertexIndex gl_VertexID\n#define gl_InstanceIndex gl_InstanceID\n#define push_constant "
		        "std140\n";
	return text + "#line 1\n";
}

void EraseAll(std::string& text, std::string_view part)
{
	for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at))
		text.erase(at, part.size());
}

std::string ExplainCause(std::string cause, const StageSource& source)
{
	constexpr std::string_view failedInclude = "engine_include_";
	if (const size_t at = cause.find(failedInclude); at != std::string::npos)
	{
		size_t index = 0;
		std::from_chars(cause.data() + at + failedInclude.size(), cause.data() + cause.size(), index);
		if (index < source.Files.size())
			return "cannot include " + source.Files[index];
	}
	for (const std::string_view noise : {RenamedPrefix, std::string_view("'' : "), std::string_view("'#error' : ")})
		EraseAll(cause, noise);
	cause.erase(0, cause.find_first_not_of(' '));
	cause.erase(cause.find_last_not_of(' ') + 1);
	if (cause.find("expecting COMMA or SEMICOLON") != std::string::npos)
		cause += " (is a ';' missing before it?)";
	if (cause.find("image formats must match") != std::string::npos)
		cause += " (a function can take an image only as 'writeonly'. Otherwise use the uniform itself.)";
	if (cause.starts_with("'gl_FragColor'"))
		cause += " (declare 'out vec4 color;' and write to that)";
	return cause;
}

/// The preamble makes some of Vulkan's keywords plain names, so glslang can only call their use a syntax error.
std::optional<std::string> ExplainVulkanKeyword(const StageSource& source, size_t lineNumber)
{
	std::istringstream lines(source.Text);
	std::string line;
	for (size_t i = 0; i < lineNumber; i++)
		std::getline(lines, line);
	std::replace_if(line.begin(), line.end(), std::not_fn(IsWordCharacter), ' ');
	std::istringstream words(line);
	for (std::string before, word; words >> word; before = word)
	{
		const bool isType = std::count(VulkanTypeNames.begin(), VulkanTypeNames.end(), word) > 0 ||
		                    std::count(OldTextureFunctions.begin(), OldTextureFunctions.end(), word) > 0;
		if (isType && (before == "uniform" || before == "lowp" || before == "mediump" || before == "highp"))
			return fmt::format("'{}' is a {}", word,
			                   word == "subpassInput" ? SubpassInputAdvice : SeparateSamplerAdvice);
	}
	return std::nullopt;
}

/// Turns glslang's "ERROR: 0:12: cause" lines into the user's own files and lines.
std::string ExplainLog(const char* log, const StageSource& source, Stage stage)
{
	constexpr int mostErrors = 5;
	constexpr std::string_view prefix = "ERROR: ", located = "ERROR: 0:";
	std::istringstream lines(log);
	std::string message;
	int count = 0;
	for (std::string line; count < mostErrors && std::getline(lines, line);)
	{
		if (!line.starts_with(prefix) || (count > 0 && line.find("compilation ") != std::string::npos))
			continue;
		message += count++ > 0 ? "\n" : "";
		if (line.starts_with(located))
		{
			size_t number = 0;
			const char* rest = std::from_chars(line.data() + located.size(), line.data() + line.size(), number).ptr;
			if (const auto cause = count == 1 ? ExplainVulkanKeyword(source, number) : std::nullopt)
				return fmt::format("{}: {}", source.Locate(number), *cause);
			message += fmt::format("{}: {}", source.Locate(number), ExplainCause(*rest ? rest + 1 : rest, source));
		}
		else if (line.find("Missing entry point") != std::string::npos)
			message += fmt::format("{}: the {} stage has no 'void main()'", source.Files.front(), GetName(stage));
		else
			message += fmt::format("{}: {}", source.Files.front(), ExplainCause(line.substr(prefix.size()), source));
	}
	return count > 0 ? message : fmt::format("{}: {}", source.Files.front(), log);
}

class Compilation
{
public:
	Compilation(const StageSource& source, Stage stage, bool forOpenGL)
	    : m_Text(MakePreamble(source, stage, forOpenGL) + source.Text),
	      m_Shader(std::array{EShLangVertex, EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
	                          EShLangFragment, EShLangCompute}
	                   .at(size_t(stage)))
	{
		const glslang::EShClient client = forOpenGL ? glslang::EShClientOpenGL : glslang::EShClientVulkan;
		const auto rules = EShMessages(forOpenGL ? EShMsgSpvRules : EShMsgSpvRules | EShMsgVulkanRules);
		const char* text = m_Text.c_str();
		m_Shader.setStrings(&text, 1);
		m_Shader.setEnvInput(glslang::EShSourceGlsl, m_Shader.getStage(), client, 100);
		m_Shader.setEnvClient(client, forOpenGL ? glslang::EShTargetOpenGL_450 : glslang::EShTargetVulkan_1_0);
		m_Shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
		m_Shader.setAutoMapBindings(true);
		m_Shader.setAutoMapLocations(true);
		if (!forOpenGL)
			m_Shader.setEnvInputVulkanRulesRelaxed();
		if (!m_Shader.parse(GetDefaultResources(), 460, false, rules))
			throw Error(ExplainLog(m_Shader.getInfoLog(), source, stage));
		m_Program.addShader(&m_Shader);
		if (!m_Program.link(rules))
			throw Error(ExplainLog(m_Program.getInfoLog(), source, stage));
	}

	Words Generate() const
	{
		Words words;
		glslang::GlslangToSpv(*m_Program.getIntermediate(m_Shader.getStage()), words);
		return words;
	}

	/// SPIR-V lists variables by first use. Only glslang's own numbering shows how they were declared, and only
	/// the code from before it shows which locations and bindings the user wrote.
	Words GenerateWithDeclarationOrder()
	{
		Module plain(Generate());
		m_Program.mapIO();
		const Module numbered(Generate());
		for (const spv::StorageClass storage : {spv::StorageClassInput, spv::StorageClassOutput})
			for (const Id variable : plain.GetVariables(storage))
				if (const auto order = numbered.GetDecoration(variable, spv::DecorationLocation);
				    order && !plain.GetDecoration(variable, spv::DecorationLocation))
					plain.Decorate(variable, spv::DecorationLocation, {ImplicitLocation + *order});
		return plain.Assemble();
	}

	bool DroppedInitializers()
	{
		return std::string_view(m_Shader.getInfoLog()).find("Ignoring initializer") != std::string_view::npos;
	}

private:
	std::string m_Text;
	glslang::TShader m_Shader;
	glslang::TProgram m_Program;
};

}

StageSpirv CompileStage(const StageSource& source, Stage stage)
{
	[[maybe_unused]] static const bool started = glslang::InitializeProcess();
	StageSpirv result;
	bool hasInitializers = false;
	{
		// glslang keeps one memory pool for each thread, so compilations must not overlap.
		Compilation compilation(source, stage, false);
		result.Code = compilation.GenerateWithDeclarationOrder();
		hasInitializers = compilation.DroppedInitializers();
	}
	if (hasInitializers)
		result.Initializers = Compilation(source, stage, true).Generate();
	return result;
}

std::string DescribeCompilation(const StageSource& source, Stage stage)
{
	const glslang::Version version = glslang::GetVersion();
	return fmt::format("glslang {}.{}.{} stage {} order {} bytes {}\n{}{}", version.major, version.minor, version.patch,
	                   int(stage), ImplicitLocation, source.Text.size(), MakePreamble(source, stage, false),
	                   source.Text);
}

}
