#include "Engine/ShaderCompiler/GlslOutput.h"
#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <set>

namespace Engine::Glsl {

namespace {

/// Records are read as uvec4s, which this file calls rows.
constexpr uint32_t RowBytes = 16;

/// Settles where one stage reads its loose uniforms, and wraps its main in a new one.
class StageEditor
{
public:
	using RowReader = std::function<Id(uint32_t row)>;

	StageEditor(const LinkedStage& stage, std::string_view name, const ShaderInterface& interface,
	            const VariantDesc& desc)
	    : Code(stage.Spirv), m_Name(name), m_UserMain(Code.GetEntryPoint())
	{
		RedirectUniforms(stage.Loose, interface, desc);
		Code.SetName(m_UserMain, "engine_UserMain");
		Code.SetEntryPoint(Code.Append(spv::OpFunction, Code[m_UserMain].Type, Code[m_UserMain].Args));
		Code.Append(spv::OpLabel, 0, {});
	}

	/// The rows of the record that this stage reads.
	std::set<uint32_t> GetRows() const
	{
		std::set<uint32_t> rows;
		for (const Field& field : m_Fields)
			for (uint32_t row = field.Offset / RowBytes; row * RowBytes < field.Offset + field.Size; row++)
				rows.insert(row);
		return rows;
	}

	void FillFields(const RowReader& readRow)
	{
		std::map<uint32_t, Id> rows;
		for (const uint32_t row : GetRows())
			rows[row] = readRow(row);
		for (const Field& field : m_Fields)
			Store(field.Variable, Unpack(Code.GetPointee(field.Variable), field.Offset, rows));
	}

	/// Reads from the storage buffer, in the record that starts at row `first`.
	RowReader ReadFromBuffer(Id first)
	{
		const Id rows = Code.AddGlobal(spv::OpTypeRuntimeArray, {RowType()});
		Code.Decorate(rows, spv::DecorationArrayStride, {RowBytes});
		const Id buffer =
		    AddBlock("Records", spv::StorageClassUniform, {rows}, spv::DecorationBufferBlock, Gpu::RecordSet);
		Code.Decorate(Code.GetPointee(buffer), spv::DecorationOffset, {0}, 0);
		Code.Decorate(Code.GetPointee(buffer), spv::DecorationNonWritable, {}, 0);
		return [this, buffer, first](uint32_t row) {
			const Id index = Code.Append(spv::OpIAdd, Code.UInt(), {first, Code.UIntConstant(row)});
			return Load(Code.Append(spv::OpAccessChain, Code.Pointer(spv::StorageClassUniform, RowType()),
			                        {buffer, Code.UIntConstant(0), index}));
		};
	}

	Id AddFlatVarying(spv::StorageClass storage, Id type, uint32_t location)
	{
		const Id variable = Code.AddVariable(storage, type);
		Code.SetName(variable, fmt::format("engine_Varying{}", location));
		Code.Decorate(variable, spv::DecorationLocation, {location});
		Code.Decorate(variable, spv::DecorationFlat);
		return variable;
	}

	Id GetBuiltIn(spv::BuiltIn builtIn, spv::StorageClass storage, Id type)
	{
		if (const Id existing = Code.FindBuiltIn(builtIn))
			return existing;
		const Id variable = Code.AddVariable(storage, type);
		Code.Decorate(variable, spv::DecorationBuiltIn, {uint32_t(builtIn)});
		return variable;
	}

	Id GetVertexOutput(spv::BuiltIn builtIn, Id type)
	{
		const auto member = FindVertexOutput(Code, builtIn);
		if (!member)
			return GetBuiltIn(builtIn, spv::StorageClassOutput, type);
		return Code.Append(spv::OpAccessChain, Code.Pointer(spv::StorageClassOutput, type),
		                   {member->first, Code.UIntConstant(member->second)});
	}

	Id RowType() { return Code.Vector(Code.UInt(), 4); }

	Id Load(Id pointer) { return Code.Append(spv::OpLoad, Code.GetPointee(pointer), {pointer}); }

	void Store(Id pointer, Id value) { Code.Append(spv::OpStore, 0, {pointer, value}); }

	Id Extract(Id vector, uint32_t component)
	{
		return Code.Append(spv::OpCompositeExtract, GetPartType(Code, Code[vector].Type, 0), {vector, component});
	}

	void CallUserMain() { Code.Append(spv::OpFunctionCall, Code[m_UserMain].Type, {m_UserMain}); }

	Gpu::StageCode Finish(bool withGlsl)
	{
		Code.Append(spv::OpReturn, 0, {});
		Code.Append(spv::OpFunctionEnd, 0, {});
		Gpu::StageCode result{Code.Assemble(), {}};
		if (withGlsl)
			result.Glsl = WriteGlsl(Code);
		return result;
	}

	Module Code;

private:
	struct Field
	{
		Id Variable;
		uint32_t Offset, Size;
	};

	Id AddBlock(std::string_view name, spv::StorageClass storage, Words members, spv::Decoration kind, uint32_t set)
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

	/// Per-object uniforms become globals that the new main fills. The others move into one block.
	void RedirectUniforms(const LooseBlocks& loose, const ShaderInterface& interface, const VariantDesc& desc)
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
		                                 : AddBlock("Shared", spv::StorageClassUniform, memberTypes,
		                                            spv::DecorationBlock, Gpu::UniformSet);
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

	Id Unpack(Id type, uint32_t offset, const std::map<uint32_t, Id>& rows)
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

	std::string_view m_Name;
	Id m_UserMain;
	std::vector<Field> m_Fields;
};

struct ObjectLookup
{
	Id FirstRow, Exists;
};

/// The shader's half of MakeDrawConstants.
ObjectLookup FindObject(StageEditor& vertex, uint32_t recordBytes)
{
	Module& code = vertex.Code;
	const Id uint = code.UInt(), real = code.Float();
	const Id blockType = code.AddGlobal(spv::OpTypeStruct, {vertex.RowType()});
	const Id block = code.AddVariable(spv::StorageClassPushConstant, blockType);
	const std::string_view name = Gpu::DrawConstantsName;
	code.SetName(block, name.substr(0, name.find('.')));
	code.SetName(blockType, name.substr(name.find('.') + 1), 0);
	code.Decorate(blockType, spv::DecorationBlock);
	PlaceMember(code, blockType, 0, 0);

	const Id constants =
	    vertex.Load(code.Append(spv::OpAccessChain, code.Pointer(spv::StorageClassPushConstant, vertex.RowType()),
	                            {block, code.UIntConstant(0)}));
	const Id firstRow = vertex.Extract(constants, 0), lastObject = vertex.Extract(constants, 1),
	         copies = vertex.Extract(constants, 2);
	const Id copiesPerVertex = code.Append(spv::OpBitcast, real, {vertex.Extract(constants, 3)});
	const auto readIndex = [&](spv::BuiltIn builtIn) {
		return vertex.Load(vertex.GetBuiltIn(builtIn, spv::StorageClassInput, code.Int()));
	};

	// GPUs have no integer division, and multiplying is exact for the few thousand vertices of a repeated mesh.
	const Id middleOfVertex = code.Append(
	    spv::OpFAdd, real,
	    {code.Append(spv::OpConvertSToF, real, {readIndex(spv::BuiltInVertexIndex)}), code.FloatConstant(0.5f)});
	const Id copy =
	    code.Append(spv::OpConvertFToU, uint, {code.Append(spv::OpFMul, real, {middleOfVertex, copiesPerVertex})});
	const Id instance = code.Append(spv::OpBitcast, uint, {readIndex(spv::BuiltInInstanceIndex)});
	const Id object = code.Append(spv::OpIAdd, uint, {code.Append(spv::OpIMul, uint, {instance, copies}), copy});
	const Id exists = code.Append(spv::OpULessThanEqual, code.Intern(spv::OpTypeBool, {}), {object, lastObject});
	const Id record = code.Append(spv::OpSelect, uint, {exists, object, lastObject});
	return {
	    code.Append(spv::OpIAdd, uint,
	                {firstRow, code.Append(spv::OpIMul, uint, {record, code.UIntConstant(recordBytes / RowBytes)})}),
	    exists};
}

/// A few rows travel to the fragment stage as varyings, which spares each fragment a read from memory.
void PassRecordOn(StageEditor& vertex, StageEditor& fragment, Id firstRow, const StageEditor::RowReader& readRow,
                  uint32_t location)
{
	constexpr size_t mostRows = 4, locationsOnAnyDevice = 14; // Of Vulkan's least 16, built-ins may take 2.
	const auto forward = [&](Id value, Id typeInFragment) {
		vertex.Store(vertex.AddFlatVarying(spv::StorageClassOutput, vertex.Code[value].Type, location), value);
		return fragment.Load(fragment.AddFlatVarying(spv::StorageClassInput, typeInFragment, location++));
	};
	const size_t rows = fragment.GetRows().size();
	if (rows == 0)
		return;
	if (rows <= mostRows && location + rows <= locationsOnAnyDevice)
		fragment.FillFields([&](uint32_t row) { return forward(readRow(row), fragment.RowType()); });
	else
		fragment.FillFields(fragment.ReadFromBuffer(forward(firstRow, fragment.Code.UInt())));
}

/// Moves depth from -1..1 to the device's 0..1, and puts an object that does not exist behind the near plane.
void FinishPosition(StageEditor& vertex, Id exists)
{
	Module& code = vertex.Code;
	const Id real = code.Float(), vec4 = code.Vector(real, 4);
	const Id pointer = vertex.GetVertexOutput(spv::BuiltInPosition, vec4);
	const Id position = vertex.Load(pointer);
	Id depth = code.Append(spv::OpFMul, real,
	                       {code.Append(spv::OpFAdd, real, {vertex.Extract(position, 2), vertex.Extract(position, 3)}),
	                        code.FloatConstant(0.5f)});
	if (exists != 0)
		depth = code.Append(spv::OpSelect, real, {exists, depth, code.FloatConstant(-1.0f)});
	// What a GPU draws for NaN is undefined. This point in its place gives a shape no area, whatever its other corners
	// are. The test is on the bits, since a driver may assume that no float is NaN.
	constexpr uint32_t exponent = 0x7F800000;
	const Id sum = code.Append(
	    spv::OpFAdd, real,
	    {code.Append(spv::OpFAdd, real, {vertex.Extract(position, 0), vertex.Extract(position, 1)}), depth});
	const Id bits = code.Append(spv::OpBitwiseAnd, code.UInt(),
	                            {code.Append(spv::OpBitcast, code.UInt(), {sum}), code.UIntConstant(exponent)});
	const Id finite =
	    code.Append(spv::OpINotEqual, code.Intern(spv::OpTypeBool, {}), {bits, code.UIntConstant(exponent)});
	Words parts;
	for (uint32_t i = 0; i < 4; i++)
		parts.push_back(code.Append(
		    spv::OpSelect, real,
		    {finite, i == 2 ? depth : vertex.Extract(position, i), code.FloatConstant(i == 2 ? -1.0f : 0.0f)}));
	vertex.Store(pointer, code.Append(spv::OpCompositeConstruct, vec4, parts));
}

/// Tutorials write `out vec3 color`, which leaves alpha undefined. With blending on by default it has to be 1.
void WidenOutputs(StageEditor& fragment)
{
	Module& code = fragment.Code;
	for (const Id output : code.GetVariables(spv::StorageClassOutput))
	{
		const Id type = code.GetPointee(output), element = StripArrays(code, type);
		const uint32_t components = std::max(CountParts(code, element), 1u);
		const auto location = code.GetDecoration(output, spv::DecorationLocation);
		if (!location || GetKind(code, type) != NumberKind::Float || components == 4)
			continue;

		code.MakePrivate(output);
		for (uint32_t i = 0; i < CountLocations(code, type); i++)
		{
			const Id wide = code.AddVariable(spv::StorageClassOutput, code.Vector(code.Float(), 4));
			code.Decorate(wide, spv::DecorationLocation, {*location + i});
			Words parts(4 - components, code.FloatConstant(0.0f));
			parts.back() = code.FloatConstant(1.0f);
			parts.insert(parts.begin(),
			             type == element ? fragment.Load(output) : fragment.Extract(fragment.Load(output), i));
			fragment.Store(wide, code.Append(spv::OpCompositeConstruct, code.GetPointee(wide), parts));
		}
	}
}

}

std::array<uint32_t, 4> MakeDrawConstants(uint32_t recordsOffset, uint32_t objects, uint32_t copies,
                                          uint32_t verticesPerCopy)
{
	return {recordsOffset / RowBytes, objects - 1, copies,
	        std::bit_cast<uint32_t>(copies > 1 ? 1.0f / float(verticesPerCopy) : 0.0f)};
}

Gpu::ProgramDesc BuildVariant(const CompiledShader& shader, const VariantDesc& desc)
{
	const ShaderInterface& interface = shader.Interface;
	StageEditor vertex(shader.Vertex, "Vertex", interface, desc),
	    fragment(shader.Fragment, "Fragment", interface, desc);
	ObjectLookup object{};
	if (desc.RecordBytes > 0)
	{
		object = FindObject(vertex, desc.RecordBytes);
		const StageEditor::RowReader readRow = vertex.ReadFromBuffer(object.FirstRow);
		vertex.FillFields(readRow);
		PassRecordOn(vertex, fragment, object.FirstRow, readRow, interface.VaryingLocations);
	}
	if (desc.DrawsPoints)
		vertex.Store(vertex.GetVertexOutput(spv::BuiltInPointSize, vertex.Code.Float()),
		             vertex.Code.FloatConstant(1.0f));
	vertex.CallUserMain();
	FinishPosition(vertex, object.Exists);
	fragment.CallUserMain();
	WidenOutputs(fragment);
	return {vertex.Finish(desc.WithGlsl), fragment.Finish(desc.WithGlsl), uint32_t(interface.Blocks.size()) + 1,
	        interface.TextureUnits, interface.ClipDistances};
}

}
