#include "Engine/ShaderCompiler/ShaderCompiler.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"
#include "Engine/ShaderCompiler/StageEditor.h"

#include <algorithm>
#include <bit>

namespace Engine::Glsl {

namespace {

struct ObjectLookup
{
	Id FirstRow, Exists;
};

/// The shader's half of MakeDrawConstants.
ObjectLookup FindObject(StageEditor& vertex, uint32_t recordBytes)
{
	Module& code = vertex.Code;
	const Id uint = code.UInt(), real = code.Float();
	const Id blockType = code.AddGlobal(spv::OpTypeStruct, {vertex.Uniforms.RowType()});
	const Id block = code.AddVariable(spv::StorageClassPushConstant, blockType);
	const std::string_view name = Gpu::DrawConstantsName;
	code.SetName(block, name.substr(0, name.find('.')));
	code.SetName(blockType, name.substr(name.find('.') + 1), 0);
	code.Decorate(blockType, spv::DecorationBlock);
	PlaceMember(code, blockType, 0, 0);

	const Id constants = vertex.Load(code.Append(spv::OpAccessChain,
	                                             code.Pointer(spv::StorageClassPushConstant, vertex.Uniforms.RowType()),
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
void PassRecordOn(StageEditor& vertex, StageEditor& fragment, Id firstRow, uint32_t location)
{
	constexpr size_t mostRows = 8, locationsOnAnyDevice = 14; // Of Vulkan's least 16, built-ins may take 2.
	const auto forward = [&](Id value, Id typeInFragment) {
		vertex.Store(vertex.AddFlatVarying(spv::StorageClassOutput, vertex.Code[value].Type, location), value);
		return fragment.Load(fragment.AddFlatVarying(spv::StorageClassInput, typeInFragment, location++));
	};
	const std::map<uint32_t, Id>& rows = fragment.Uniforms.RecordRows;
	const bool fit = rows.empty() || (rows.size() <= mostRows && location + rows.size() <= locationsOnAnyDevice);
	if (fragment.Uniforms.FirstRow != 0 || !fit)
	{
		fragment.ReadRecord(forward(firstRow, fragment.Code.UInt()));
		return;
	}
	for (const auto& [row, global] : rows)
		fragment.Store(global, forward(vertex.Uniforms.ReadRecords(vertex.Code.Code.end(), firstRow, row),
		                               fragment.Uniforms.RowType()));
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
		vertex.ReadRecord(object.FirstRow);
		PassRecordOn(vertex, fragment, object.FirstRow, interface.VaryingLocations);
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
