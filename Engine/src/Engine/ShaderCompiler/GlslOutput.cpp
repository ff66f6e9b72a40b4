#include "Engine/ShaderCompiler/GlslOutput.h"

#include "Engine/Core/Error.h"

#include <spirv_cross/spirv_glsl.hpp>

namespace Engine::Glsl {

/// SPIRV-Cross may skip a loop's step on its first pass, and then fails on a store there when it asks whether the
/// function has side effects. Writing an unused global first settles that question.
static void GiveLoopsASideEffect(Module& module)
{
	Id unused = 0;
	std::optional<Module::Cursor> start;
	for (auto at = module.Code.begin(); at != module.Code.end(); ++at)
	{
		if (at->Op == spv::OpFunction)
			start = std::find_if(at, module.Code.end(), [](const Instruction& instruction) {
				return instruction.Op != spv::OpFunction && instruction.Op != spv::OpFunctionParameter &&
				       instruction.Op != spv::OpLabel && instruction.Op != spv::OpVariable;
			});
		if (at->Op != spv::OpLoopMerge || !start)
			continue;
		if (unused == 0)
			unused = module.AddVariable(spv::StorageClassPrivate, module.UInt());
		module.Insert(*start, spv::OpStore, 0, {unused, module.UIntConstant(0)});
		start.reset();
	}
}

std::string WriteGlsl(Module& module, bool withFirstInstance, bool declaresPerVertex)
{
	GiveLoopsASideEffect(module);
	try
	{
		spirv_cross::CompilerGLSL compiler(module.Assemble());
		spirv_cross::CompilerGLSL::Options options;
		options.version = 450;
		options.vertex.support_nonzero_base_instance = withFirstInstance;
		options.separate_shader_objects = declaresPerVertex;
		compiler.set_common_options(options);
		std::string text = compiler.compile();
		// Debian 12's SPIRV-Cross has no name for gl_PatchVerticesIn.
		constexpr std::string_view unnamed = "gl_BuiltIn_14";
		for (size_t at = text.find(unnamed); at != std::string::npos; at = text.find(unnamed, at))
			text.replace(at, unnamed.size(), "gl_PatchVerticesIn");
		return text;
	}
	catch (const spirv_cross::CompilerError& error)
	{
		throw Error("it uses something that OpenGL lacks: {}", error.what());
	}
}

}
