#include "Engine/ShaderCompiler/Rewrites/StageEditor.h"
#include "Engine/ShaderCompiler/Rewrites/TextureLayers.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>

namespace Engine::Glsl {

namespace {

/// The shader's half of MakeFirstInstance. It returns the first row of the object's record.
Id FindRecord(StageEditor& vertex, uint32_t recordBytes)
{
	Module& code = vertex.Code;
	const Id uint = code.UInt(), real = code.Float();
	const auto readIndex = [&](spv::BuiltIn builtIn) {
		return code.Append(spv::OpBitcast, uint,
		                   {vertex.Load(vertex.GetBuiltIn(builtIn, spv::StorageClassInput, code.Int()))});
	};
	const auto with = [&](spv::Op op, Id value, uint32_t constant) {
		return code.Append(op, uint, {value, code.UIntConstant(constant)});
	};
	const auto toFloat = [&](Id value) { return code.Append(spv::OpConvertSToF, real, {value}); };
	const Id instance = readIndex(spv::BuiltInInstanceIndex);
	const Id perCopy = with(spv::OpShiftRightLogical, instance, RecordBits);
	const Id repeats = code.Append(spv::OpINotEqual, code.Intern(spv::OpTypeBool, {}), {perCopy, code.UIntConstant(0)});
	const Id divisor = code.Append(spv::OpSelect, uint, {repeats, perCopy, code.UIntConstant(RepeatedVertices)});

	// GPUs have no integer division, and floats are exact enough for the few vertices of a repeated mesh.
	const Id inMesh = with(spv::OpBitwiseAnd, readIndex(spv::BuiltInVertexIndex), RepeatedVertices - 1);
	const Id middle = code.Append(spv::OpFAdd, real, {toFloat(inMesh), code.FloatConstant(0.5f)});
	const Id copy = code.Append(spv::OpConvertFToS, uint, {code.Append(spv::OpFDiv, real, {middle, toFloat(divisor)})});
	const Id record = code.Append(spv::OpIAdd, uint, {with(spv::OpBitwiseAnd, instance, (1 << RecordBits) - 1), copy});
	return with(spv::OpIMul, record, recordBytes / RowBytes);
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

/// Moves depth from -1..1 to the device's 0..1.
void FinishPosition(StageEditor& vertex)
{
	Module& code = vertex.Code;
	const Id real = code.Float(), vec4 = code.Vector(real, 4);
	const Id pointer = vertex.GetVertexOutput(spv::BuiltInPosition, vec4);
	const Id position = vertex.Load(pointer);
	const Id depth =
	    code.Append(spv::OpFMul, real,
	                {code.Append(spv::OpFAdd, real, {vertex.Extract(position, 2), vertex.Extract(position, 3)}),
	                 code.FloatConstant(0.5f)});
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

Gpu::ProgramDesc BuildVariant(const CompiledShader& shader, const VariantDesc& desc)
{
	const ShaderInterface& interface = shader.Interface;
	StageEditor vertex(shader.Vertex, "Vertex", interface, desc),
	    fragment(shader.Fragment, "Fragment", interface, desc);
	if (desc.RecordBytes > 0)
	{
		ReadTexturesFromLayers(vertex, interface, desc);
		ReadTexturesFromLayers(fragment, interface, desc);
		const Id firstRow = FindRecord(vertex, desc.RecordBytes);
		vertex.ReadRecord(firstRow);
		PassRecordOn(vertex, fragment, firstRow, interface.VaryingLocations);
	}
	if (desc.DrawsPoints)
		vertex.Store(vertex.GetVertexOutput(spv::BuiltInPointSize, vertex.Code.Float()),
		             vertex.Code.FloatConstant(1.0f));
	vertex.CallUserMain();
	FinishPosition(vertex);
	fragment.CallUserMain();
	WidenOutputs(fragment);
	return {vertex.Finish(desc), fragment.Finish(desc), uint32_t(interface.Blocks.size()) + 1, interface.TextureUnits,
	        interface.ClipDistances};
}

}
