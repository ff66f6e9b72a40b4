#include "fuzz/ShaderWriter.h"
#include "fuzz/Targets.h"

#include <Engine/Core/Base.h>
#include <Engine/Core/Error.h>
#include <Engine/ShaderCompiler/Glslang.h>
#include <Engine/ShaderCompiler/ShaderCompiler.h>

#include <spirv-tools/libspirv.hpp>

namespace Fuzz {

static void CheckVariant(const Engine::Glsl::CompiledShader& shader, Choices& choices)
{
	using namespace Engine;
	Glsl::VariantDesc desc{.DrawsPoints = choices.Flip(), .WithGlsl = true};
	uint32_t end = 64;
	for (uint32_t i = 0; i < shader.Interface.Uniforms.size(); i++)
		if (const Glsl::LooseUniform& uniform = shader.Interface.Uniforms[i]; uniform.Size <= 128 && !choices.Flip())
			end = desc.Fields.emplace_back(Glsl::RecordField{i, AlignUp(end, uniform.Alignment)}).Offset + uniform.Size;
	desc.RecordBytes = AlignUp(end, 16u);

	const Gpu::ProgramDesc program = Glsl::BuildVariant(shader, desc);
	spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
	tools.SetMessageConsumer([](auto, auto, const auto&, const char* message) { throw Error(message); });
	for (const Gpu::StageCode& code : program.Stages)
	{
		Require(tools.Validate(code.Spirv), "each variant is valid SPIR-V");
		Glsl::CompileStage(Glsl::ParseStage("What OpenGL gets", code.Glsl, {}), code.Kind);
	}
}

void ShaderRewrite(std::string_view input)
{
	using namespace Engine;
	Choices choices(input);
	const WrittenShader text = WriteShader(choices);
	const std::string both = text.Vertex + "\n" + text.Fragment;
	try
	{
		const Glsl::CompiledShader shader =
		    Glsl::Compile({"Shader",
		                   {{Glsl::Stage::Vertex, Glsl::ParseStage("Vertex", text.Vertex, {})},
		                    {Glsl::Stage::Fragment, Glsl::ParseStage("Fragment", text.Fragment, {})}}});
		const Glsl::ShaderInterface& interface = shader.Interface;
		Require(!(text.MovesVertices && interface.Position), "a shader that moves its vertices is not culled", both);
		for (const Glsl::UniformValue& value : interface.Values)
		{
			const Glsl::LooseUniform& owner = interface.Uniforms.at(value.Owner);
			const uint32_t columns = std::max(value.ArrayLength, 1u) * value.Type.Columns;
			Require(value.Offset >= owner.Offset &&
			            value.Offset + (columns - 1) * 16 + value.Type.Rows * 4 <= owner.Offset + owner.Size &&
			            owner.Offset + owner.Size <= interface.InitialValues.size(),
			        "a setter writes inside its uniform", both);
		}
		CheckVariant(shader, choices);
	}
	catch (const Error& error)
	{
		const auto says = [&](const char* words) {
			return std::string_view(error.what()).find(words) != std::string_view::npos;
		};
		Require(says("the limit of") || says("it reads more than") || says("and the last is"),
		        "only a limit refuses a valid shader", error.what() + ("\n" + both));
	}
}

}
