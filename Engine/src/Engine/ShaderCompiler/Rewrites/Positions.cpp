#include "Engine/ShaderCompiler/Rewrites/Positions.h"

#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <map>

namespace Engine::Glsl {

Id PointToVertexOutput(Module& module, Module::Cursor at, spv::BuiltIn builtIn, Id type)
{
	const auto member = FindVertexOutput(module, builtIn);
	if (!member)
		return module.GetBuiltIn(builtIn, spv::StorageClassOutput, type);
	return module.Insert(at, spv::OpAccessChain, module.Pointer(spv::StorageClassOutput, type),
	                     {member->first, module.UIntConstant(member->second)});
}

void FinishPosition(Module& module, Module::Cursor at)
{
	const Id real = module.Float(), uint = module.UInt(), vec4 = module.Vector(real, 4);
	const auto make = [&](spv::Op op, Id type, Words args) { return module.Insert(at, op, type, std::move(args)); };
	const Id pointer = PointToVertexOutput(module, at, spv::BuiltInPosition, vec4);
	const Id position = make(spv::OpLoad, vec4, {pointer});
	Words parts;
	for (uint32_t i = 0; i < 4; i++)
		parts.push_back(make(spv::OpCompositeExtract, real, {position, i}));
	parts[2] = make(spv::OpFMul, real, {make(spv::OpFAdd, real, {parts[2], parts[3]}), module.FloatConstant(0.5f)});

	// What a GPU draws for NaN is undefined. This point in its place gives a shape no area, whatever its other corners
	// are. The test is on the bits, since a driver may assume that no float is NaN.
	const Id exponent = module.UIntConstant(0x7F800000);
	const Id sum = make(spv::OpFAdd, real, {make(spv::OpFAdd, real, {parts[0], parts[1]}), parts[2]});
	const Id bits = make(spv::OpBitwiseAnd, uint, {make(spv::OpBitcast, uint, {sum}), exponent});
	const Id finite = make(spv::OpINotEqual, module.Bool(), {bits, exponent});
	for (size_t i = 0; i < parts.size(); i++)
		parts[i] = make(spv::OpSelect, real, {finite, parts[i], module.FloatConstant(i == 2 ? -1.0f : 0.0f)});
	make(spv::OpStore, 0, {pointer, make(spv::OpCompositeConstruct, vec4, parts)});
}

/// Gives a global to each output that the code uses. An output is a variable and, in a block, a member's index.
static std::map<Words, Id> MakeOutputCopies(Module& module)
{
	std::map<Words, Id> copies;
	const auto add = [&](const Words& output, Id type) {
		if (!copies.contains(output))
			copies[output] = module.AddVariable(spv::StorageClassPrivate, type);
	};
	for (const Id variable : module.GetVariables(spv::StorageClassOutput))
	{
		const Id type = module.GetPointee(variable);
		if (!module.GetDecoration(StripArrays(module, type), spv::DecorationBlock))
			add({variable}, type);
		else if (module[type].Op == spv::OpTypeStruct)
			for (const Instruction& chain : module.Code)
				if (chain.Op == spv::OpAccessChain && chain.Args[0] == variable)
					add({variable, chain.Args[1]},
					    GetPartType(module, type, module.GetConstant(chain.Args[1]).value_or(0)));
	}
	return copies;
}

void FinishEmittedVertices(Module& geometry)
{
	const std::map<Words, Id> copies = MakeOutputCopies(geometry);
	const auto copyOutputs = [&](Module::Cursor at, bool back) {
		for (const auto& [path, copy] : copies)
		{
			const Id type = geometry.GetPointee(copy);
			const Id output = path.size() == 1 ? path[0]
			                                   : geometry.Insert(at, spv::OpAccessChain,
			                                                     geometry.Pointer(spv::StorageClassOutput, type), path);
			const Id value = geometry.Insert(at, spv::OpLoad, type, {back ? copy : output});
			geometry.Insert(at, spv::OpStore, 0, {back ? output : copy, value});
		}
	};
	for (auto at = geometry.Code.begin(); at != geometry.Code.end(); ++at)
		if (at->Op == spv::OpEmitVertex)
		{
			copyOutputs(at, false);
			FinishPosition(geometry, at);
			copyOutputs(std::next(at), true);
		}
}

}
