#include "Engine/ShaderCompiler/Rewrites/StageEditor.h"

#include "Engine/ShaderCompiler/GlslOutput.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <spdlog/fmt/fmt.h>

namespace Engine::Glsl {

StageEditor::StageEditor(const LinkedStage& stage, const ShaderInterface& interface, const VariantDesc& desc)
    : Kind(stage.Kind), Code(stage.Spirv), Uniforms(Code, GetName(Kind), stage.Loose, interface, desc),
      m_UserMain(Code.GetEntryPoint())
{
	if (Kind == Stage::TessControl)
		return;
	Code.SetName(m_UserMain, "engine_UserMain");
	Code.SetEntryPoint(Code.Append(spv::OpFunction, Code[m_UserMain].Type, Code[m_UserMain].Args));
	Code.Append(spv::OpLabel, 0, {});
}

void StageEditor::CallUserMain()
{
	if (Kind != Stage::TessControl)
		Code.Append(spv::OpFunctionCall, Code[m_UserMain].Type, {m_UserMain});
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

Id StageEditor::Extract(Id vector, uint32_t component)
{
	return Code.Append(spv::OpCompositeExtract, GetPartType(Code, Code[vector].Type, 0), {vector, component});
}

Gpu::StageCode StageEditor::Finish(const VariantDesc& desc, bool declaresPerVertex)
{
	if (Kind != Stage::TessControl)
	{
		Code.Append(spv::OpReturn, 0, {});
		Code.Append(spv::OpFunctionEnd, 0, {});
	}
	Gpu::StageCode result{Kind, Code.Assemble(), {}};
	if (desc.WithGlsl)
		result.Glsl = WriteGlsl(Code, desc.RecordBytes > 0, declaresPerVertex);
	return result;
}

}
