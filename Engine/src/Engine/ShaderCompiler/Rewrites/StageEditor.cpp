#include "Engine/ShaderCompiler/Rewrites/StageEditor.h"

#include "Engine/ShaderCompiler/GlslOutput.h"
#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <spdlog/fmt/fmt.h>

namespace Engine::Glsl {

StageEditor::StageEditor(const LinkedStage& stage, std::string_view name, const ShaderInterface& interface,
                         const VariantDesc& desc)
    : Code(stage.Spirv), Uniforms(Code, name, stage.Loose, interface, desc), m_UserMain(Code.GetEntryPoint())
{
	Code.SetName(m_UserMain, "engine_UserMain");
	Code.SetEntryPoint(Code.Append(spv::OpFunction, Code[m_UserMain].Type, Code[m_UserMain].Args));
	Code.Append(spv::OpLabel, 0, {});
}

void StageEditor::ReadRecord(Id first)
{
	if (Uniforms.FirstRow != 0)
		Store(Uniforms.FirstRow, first);
	for (const auto& [row, global] : Uniforms.RecordRows)
		Store(global, Uniforms.ReadRecords(Code.Code.end(), first, row));
}

Id StageEditor::AddFlatVarying(spv::StorageClass storage, Id type, uint32_t location)
{
	const Id variable = Code.AddVariable(storage, type);
	Code.SetName(variable, fmt::format("engine_Varying{}", location));
	Code.Decorate(variable, spv::DecorationLocation, {location});
	Code.Decorate(variable, spv::DecorationFlat);
	return variable;
}

Id StageEditor::GetBuiltIn(spv::BuiltIn builtIn, spv::StorageClass storage, Id type)
{
	if (const Id existing = Code.FindBuiltIn(builtIn))
		return existing;
	const Id variable = Code.AddVariable(storage, type);
	Code.Decorate(variable, spv::DecorationBuiltIn, {uint32_t(builtIn)});
	return variable;
}

Id StageEditor::GetVertexOutput(spv::BuiltIn builtIn, Id type)
{
	const auto member = FindVertexOutput(Code, builtIn);
	if (!member)
		return GetBuiltIn(builtIn, spv::StorageClassOutput, type);
	return Code.Append(spv::OpAccessChain, Code.Pointer(spv::StorageClassOutput, type),
	                   {member->first, Code.UIntConstant(member->second)});
}

Id StageEditor::Extract(Id vector, uint32_t component)
{
	return Code.Append(spv::OpCompositeExtract, GetPartType(Code, Code[vector].Type, 0), {vector, component});
}

Gpu::StageCode StageEditor::Finish(const VariantDesc& desc)
{
	Code.Append(spv::OpReturn, 0, {});
	Code.Append(spv::OpFunctionEnd, 0, {});
	Gpu::StageCode result{Code.Assemble(), {}};
	if (desc.WithGlsl)
		result.Glsl = WriteGlsl(Code, desc.RecordBytes > 0);
	return result;
}

}
