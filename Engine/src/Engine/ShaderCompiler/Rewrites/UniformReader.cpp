#include "Engine/ShaderCompiler/Rewrites/UniformReader.h"

#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <spdlog/fmt/fmt.h>

namespace Engine::Glsl {

UniformReader::UniformReader(Module& code, std::string_view stageName, const LooseBlocks& loose,
                             const ShaderInterface& interface, const VariantDesc& desc)
    : m_Code(code), m_StageName(stageName), m_Interface(interface), m_Desc(desc)
{
	// glslang reaches a uniform by one access chain, and only ever loads from that.
	std::map<Id, Place> places;
	for (auto at = code.Code.begin(); at != code.Code.end();)
	{
		if (const auto uniform = GetAccessedUniform(code, loose, *at))
			places.emplace(at->Result, Follow(at, *uniform));
		else if (at->Op == spv::OpLoad && places.contains(at->Args[0]))
		{
			RowCache rows;
			Unpack(at, places.at(at->Args[0]), at->Type, rows, at->Result);
		}
		else
		{
			++at;
			continue;
		}
		at = code.Erase(at);
	}
	for (const auto& [variable, uniforms] : loose)
		code.Remove(variable);
}

UniformReader::Place UniformReader::Locate(uint32_t uniform) const
{
	for (const RecordField& field : m_Desc.Fields)
		if (field.Uniform == uniform)
			return {true, field.Offset};
	return {false, m_Interface.Uniforms[uniform].Offset};
}

UniformReader::Place UniformReader::Follow(Module::Cursor chain, uint32_t uniform)
{
	const Id uint = m_Code.UInt();
	Place place = Locate(uniform);
	Id type = GetPartType(m_Code, m_Code.GetPointee(chain->Args[0]), m_Code.GetConstant(chain->Args[1]).value_or(0));
	for (const Id index : std::span(chain->Args).subspan(2))
	{
		const std::optional<uint32_t> part = m_Code.GetConstant(index);
		if (part)
			place.Offset += GetPartOffset(m_Code, type, *part);
		else if (m_Code[type].Op == spv::OpTypeVector)
			place.MoreComponents = m_Code.ToUInt(chain, index);
		else
		{
			const Id stride = m_Code.UIntConstant(GetPartOffset(m_Code, type, 1) / RowBytes);
			const Id rows = m_Code.Insert(chain, spv::OpIMul, uint, {m_Code.ToUInt(chain, index), stride});
			place.MoreRows =
			    place.MoreRows == 0 ? rows : m_Code.Insert(chain, spv::OpIAdd, uint, {place.MoreRows, rows});
		}
		type = GetPartType(m_Code, type, part.value_or(0));
	}
	return place;
}

Id UniformReader::Read(Module::Cursor at, uint32_t uniform, Id type)
{
	RowCache rows;
	return Unpack(at, Locate(uniform), type, rows);
}

Id UniformReader::Unpack(Module::Cursor at, const Place& place, Id type, RowCache& rows, Id result)
{
	if (CountParts(m_Code, type) > 0)
	{
		Words parts;
		for (uint32_t part = 0; part < CountParts(m_Code, type); part++)
		{
			Place inner = place;
			inner.Offset += GetPartOffset(m_Code, type, part);
			parts.push_back(Unpack(at, inner, GetPartType(m_Code, type, part), rows));
		}
		return m_Code.Insert(at, spv::OpCompositeConstruct, type, parts, result);
	}

	Id& row = rows[place.Offset / RowBytes];
	if (row == 0)
		row = ReadRow(at, place);
	const Id uint = m_Code.UInt();
	const uint32_t component = place.Offset % RowBytes / sizeof(uint32_t);
	Id bits = 0;
	if (place.MoreComponents == 0)
		bits = m_Code.Insert(at, spv::OpCompositeExtract, uint, {row, component});
	else
	{
		const Id index = m_Code.Insert(at, spv::OpIAdd, uint, {place.MoreComponents, m_Code.UIntConstant(component)});
		bits = m_Code.Insert(at, spv::OpVectorExtractDynamic, uint, {row, index});
	}
	return m_Code.Insert(at, type == uint ? spv::OpCopyObject : spv::OpBitcast, type, {bits}, result);
}

Id UniformReader::ReadRow(Module::Cursor at, const Place& place)
{
	const uint32_t row = place.Offset / RowBytes;
	if (!place.InRecord)
	{
		if (m_Shared == 0)
		{
			const Id length = m_Code.UIntConstant(uint32_t(m_Interface.InitialValues.size() / RowBytes));
			m_Shared = AddBlock("Shared", m_Code.AddGlobal(spv::OpTypeArray, {RowType(), length}), spv::DecorationBlock,
			                    Gpu::UniformSet);
		}
		return ReadBlock(at, m_Shared, place.MoreRows, row);
	}
	const Id type = place.MoreRows == 0 ? RowType() : m_Code.UInt();
	Id& global = place.MoreRows == 0 ? RecordRows[row] : FirstRow;
	if (global == 0)
		global = m_Code.AddVariable(spv::StorageClassPrivate, type);
	const Id value = m_Code.Insert(at, spv::OpLoad, type, {global});
	return place.MoreRows == 0 ? value
	                           : ReadRecords(at, m_Code.Insert(at, spv::OpIAdd, type, {value, place.MoreRows}), row);
}

Id UniformReader::ReadRecords(Module::Cursor at, Id first, uint32_t row)
{
	if (m_Records == 0)
	{
		m_Records = AddBlock("Records", m_Code.AddGlobal(spv::OpTypeRuntimeArray, {RowType()}),
		                     spv::DecorationBufferBlock, Gpu::StorageSet);
		m_Code.Decorate(m_Code.GetPointee(m_Records), spv::DecorationNonWritable, {}, 0);
	}
	return ReadBlock(at, m_Records, first, row);
}

Id UniformReader::ReadBlock(Module::Cursor at, Id block, Id first, uint32_t row)
{
	Id index = m_Code.UIntConstant(row);
	if (first != 0)
		index = m_Code.Insert(at, spv::OpIAdd, m_Code.UInt(), {first, index});
	const Id pointer = m_Code.Insert(at, spv::OpAccessChain, m_Code.Pointer(spv::StorageClassUniform, RowType()),
	                                 {block, m_Code.UIntConstant(0), index});
	return m_Code.Insert(at, spv::OpLoad, RowType(), {pointer});
}

Id UniformReader::AddBlock(std::string_view name, Id rows, spv::Decoration kind, uint32_t set)
{
	m_Code.Decorate(rows, spv::DecorationArrayStride, {RowBytes});
	const Id type = m_Code.AddGlobal(spv::OpTypeStruct, {rows});
	m_Code.Decorate(type, spv::DecorationOffset, {0}, 0);
	m_Code.Decorate(type, kind);
	m_Code.SetName(type, fmt::format("engine_{}_{}Block", m_StageName, name));
	const Id variable = m_Code.AddVariable(spv::StorageClassUniform, type);
	m_Code.SetName(variable, fmt::format("engine_{}_{}", m_StageName, name));
	m_Code.Decorate(variable, spv::DecorationDescriptorSet, {set});
	m_Code.Decorate(variable, spv::DecorationBinding, {0});
	return variable;
}

}
