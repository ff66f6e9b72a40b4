#include "Engine/ShaderCompiler/Rewrites/Positions.h"
#include "Engine/ShaderCompiler/Rewrites/StageEditor.h"
#include "Engine/ShaderCompiler/Rewrites/TextureLayers.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>
#include <deque>

namespace Engine::Glsl {

namespace {

/// The shader's half of MakeFirstInstance. It returns the first row of the object's record.
Id FindRecord(StageEditor& vertex, uint32_t recordBytes)
{
	Module& code = vertex.Code;
	const Id uint = code.UInt(), real = code.Float();
	const auto readIndex = [&](spv::BuiltIn builtIn) {
		return code.Append(spv::OpBitcast, uint,
		                   {vertex.Load(code.GetBuiltIn(builtIn, spv::StorageClassInput, code.Int()))});
	};
	const auto with = [&](spv::Op op, Id value, uint32_t constant) {
		return code.Append(op, uint, {value, code.UIntConstant(constant)});
	};
	const auto toFloat = [&](Id value) { return code.Append(spv::OpConvertSToF, real, {value}); };
	const Id instance = readIndex(spv::BuiltInInstanceIndex);
	const Id perCopy = with(spv::OpShiftRightLogical, instance, RecordBits);
	const Id repeats = code.Append(spv::OpINotEqual, code.Bool(), {perCopy, code.UIntConstant(0)});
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

		const auto index = code.GetDecoration(output, spv::DecorationIndex);
		code.MakePrivate(output);
		for (uint32_t i = 0; i < CountLocations(code, type); i++)
		{
			const Id wide = code.AddVariable(spv::StorageClassOutput, code.Vector(code.Float(), 4));
			code.Decorate(wide, spv::DecorationLocation, {*location + i});
			if (index)
				code.Decorate(wide, spv::DecorationIndex, {*index});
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
	std::deque<StageEditor> stages;
	for (const LinkedStage& stage : shader.Stages)
		stages.emplace_back(stage, interface, desc);
	if (desc.RecordBytes > 0)
	{
		StageEditor &vertex = stages.front(), &fragment = stages.back();
		ReadTexturesFromLayers(vertex, interface, desc);
		ReadTexturesFromLayers(fragment, interface, desc);
		const Id firstRow = FindRecord(vertex, desc.RecordBytes);
		vertex.ReadRecord(firstRow);
		PassRecordOn(vertex, fragment, firstRow, interface.VaryingLocations);
	}

	Gpu::ProgramDesc program{{},
	                         uint32_t(interface.Blocks.size()) + 1,
	                         interface.TextureUnits,
	                         uint32_t(interface.StorageBlocks.size()),
	                         interface.ImageUnits,
	                         interface.ClipDistances};
	for (size_t i = 0; i < stages.size(); i++)
	{
		StageEditor& stage = stages[i];
		Module& code = stage.Code;
		const bool placesVertices = i + 2 == stages.size();
		if (placesVertices && (stage.Kind == Stage::Vertex ? desc.DrawsPoints : GeneratesPoints(code)))
			stage.Store(PointToVertexOutput(code, code.Code.end(), spv::BuiltInPointSize, code.Float()),
			            code.FloatConstant(1.0f));
		stage.CallUserMain();
		if (stage.Kind == Stage::Geometry)
			FinishEmittedVertices(code);
		else if (placesVertices)
			FinishPosition(code, code.Code.end());
		else if (stage.Kind == Stage::Fragment)
			WidenOutputs(stage);
		program.Stages.push_back(stage.Finish(desc, stages.size() > 2));
	}
	return program;
}

}
