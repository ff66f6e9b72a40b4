#include "Engine/ShaderCompiler/StageEditor.h"

#include "Engine/ShaderCompiler/GlslOutput.h"
#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <spdlog/fmt/fmt.h>

namespace Engine::Glsl {

StageEditor::StageEditor(const LinkedStage& stage, std::string_view name, const ShaderInterface& interface,
                         const VariantDesc& desc)
    : Code(stage.Spirv), m_Name(name), m_UserMain(Code.GetEntryPoint())
{
	RedirectUniforms(stage.Loose, interface, desc);
	Code.SetName(m_UserMain, "engine_UserMain");
	Code.SetEntryPoint(Code.Append(spv::OpFunction, Code[m_UserMain].Type, Code[m_UserMain].Args));
	Code.Append(spv::OpLabel, 0, {});
}

std::set<uint32_t> StageEditor::GetRows() const
{
	std::set<uint32_t> rows;
	for (const Field& field : m_Fields)
		for (uint32_t row = field.Offset / RowBytes; row * RowBytes < field.Offset + field.Size; row++)
			rows.insert(row);
	return rows;
}

void StageEditor::FillFields(const RowReader& readRow)
{
	std::map<uint32_t, Id> rows;
	for (const uint32_t row : GetRows())
		rows[row] = readRow(row);
	for (const Field& field : m_Fields)
		Store(field.Variable, Unpack(Code.GetPointee(field.Variable), field.Offset, rows));
}

StageEditor::RowReader StageEditor::ReadFromBuffer(Id first)
{
	const Id rows = Code.AddGlobal(spv::OpTypeRuntimeArray, {RowType()});
	Code.Decorate(rows, spv::DecorationArrayStride, {RowBytes});
	const Id buffer = AddBlock("Records", spv::StorageClassUniform, {rows}, spv::DecorationBufferBlock, Gpu::RecordSet);
	Code.Decorate(Code.GetPointee(buffer), spv::DecorationOffset, {0}, 0);
	Code.Decorate(Code.GetPointee(buffer), spv::DecorationNonWritable, {}, 0);
	return [this, buffer, first](uint32_t row) {
		const Id index = Code.Append(spv::OpIAdd, Code.UInt(), {first, Code.UIntConstant(row)});
		return Load(Code.Append(spv::OpAccessChain, Code.Pointer(spv::StorageClassUniform, RowType()),
		                        {buffer, Code.UIntConstant(0), index}));
	};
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

Gpu::StageCode StageEditor::Finish(bool withGlsl)
{
	Code.Append(spv::OpReturn, 0, {});
	Code.Append(spv::OpFunctionEnd, 0, {});
	Gpu::StageCode result{Code.Assemble(), {}};
	if (withGlsl)
		result.Glsl = WriteGlsl(Code);
	return result;
}

Id StageEditor::AddBlock(std::string_view name, spv::StorageClass storage, Words members, spv::Decoration kind,
                         uint32_t set)
{
	const Id type = Code.AddGlobal(spv::OpTypeStruct, std::move(members));
	const Id variable = Code.AddVariable(storage, type);
	Code.SetName(type, fmt::format("engine_{}{}Block", m_Name, name));
	Code.SetName(variable, fmt::format("engine_{}{}", m_Name, name));
	Code.Decorate(type, kind);
	Code.Decorate(variable, spv::DecorationDescriptorSet, {set});
	Code.Decorate(variable, spv::DecorationBinding, {0});
	return variable;
}

void StageEditor::RedirectUniforms(const LooseBlocks& loose, const ShaderInterface& interface, const VariantDesc& desc)
{
	std::map<uint32_t, Id> types, globals;
	for (const Instruction& instruction : Code.Code)
		if (const auto uniform = GetAccessedUniform(Code, loose, instruction))
			types[*uniform] = GetPartType(Code, Code.GetPointee(instruction.Args[0]),
			                              Code.GetConstant(instruction.Args[1]).value_or(0));
	for (const RecordField& field : desc.Fields)
		if (const auto type = types.extract(field.Uniform))
		{
			globals[field.Uniform] = Code.AddVariable(spv::StorageClassPrivate, type.mapped());
			m_Fields.push_back({globals[field.Uniform], field.Offset, interface.Uniforms[field.Uniform].Size});
		}

	Words memberTypes;
	std::map<uint32_t, uint32_t> members;
	for (const auto& [uniform, type] : types)
	{
		members[uniform] = uint32_t(memberTypes.size());
		memberTypes.push_back(type);
	}
	const Id block = members.empty() ? 0
	                                 : AddBlock("Shared", spv::StorageClassUniform, memberTypes, spv::DecorationBlock,
	                                            Gpu::UniformSet);
	for (const auto& [uniform, member] : members)
		PlaceMember(Code, Code.GetPointee(block), member, interface.Uniforms[uniform].Offset);

	for (Instruction& instruction : Code.Code)
	{
		const auto uniform = GetAccessedUniform(Code, loose, instruction);
		if (!uniform)
			continue;
		const bool shared = members.contains(*uniform);
		instruction.Type = Code.Pointer(shared ? spv::StorageClassUniform : spv::StorageClassPrivate,
		                                Code.GetPointee(instruction.Result));
		instruction.Args[0] = shared ? block : globals[*uniform];
		if (shared)
			instruction.Args[1] = Code.UIntConstant(members[*uniform]);
		else
			instruction.Args.erase(instruction.Args.begin() + 1);
	}
	for (const auto& [variable, uniforms] : loose)
		Code.Remove(variable);
}

Id StageEditor::Unpack(Id type, uint32_t offset, const std::map<uint32_t, Id>& rows)
{
	if (CountParts(Code, type) == 0)
	{
		const Id bits = Extract(rows.at(offset / RowBytes), offset % RowBytes / 4);
		return type == Code.UInt() ? bits : Code.Append(spv::OpBitcast, type, {bits});
	}
	Words parts;
	for (uint32_t part = 0; part < CountParts(Code, type); part++)
		parts.push_back(Unpack(GetPartType(Code, type, part), offset + GetPartOffset(Code, type, part), rows));
	return Code.Append(spv::OpCompositeConstruct, type, parts);
}

}
