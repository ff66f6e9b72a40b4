#include "Engine/ShaderCompiler/Rewrites/PerVertex.h"

#include "Engine/ShaderCompiler/Rewrites/Positions.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

namespace Engine::Glsl {

namespace {

/// By built-in, the length of its array, or 0.
using Members = std::map<uint32_t, uint32_t>;

std::vector<Id> FindBlocks(const Module& module)
{
	std::vector<Id> blocks;
	for (const spv::StorageClass storage : {spv::StorageClassInput, spv::StorageClassOutput})
		for (const Id variable : module.GetVariables(storage))
			if (module.GetDecoration(StripArrays(module, module.GetPointee(variable)), spv::DecorationBuiltIn, 0))
				blocks.push_back(variable);
	return blocks;
}

/// `visit` gets each index by which the code names a member of the block, and that member's built-in and type.
template<typename Visit>
void ForEachUse(Module& module, Id block, const Visit& visit)
{
	const Id type = StripArrays(module, module.GetPointee(block));
	const size_t place = type == module.GetPointee(block) ? 1 : 2;
	for (Instruction& chain : module.Code)
	{
		if (chain.Op != spv::OpAccessChain || chain.Args[0] != block || chain.Args.size() <= place)
			continue;
		const uint32_t member = module.GetConstant(chain.Args[place]).value_or(0);
		visit(chain.Args[place], module.GetDecoration(type, spv::DecorationBuiltIn, member).value_or(0),
		      GetPartType(module, type, member));
	}
}

void Rebuild(Module& module, Id block, const Members& members)
{
	const Id old = StripArrays(module, module.GetPointee(block));
	ForEachUse(module, block, [&](Id& index, uint32_t builtIn, Id) {
		index = module.UIntConstant(uint32_t(std::distance(members.begin(), members.find(builtIn))));
	});
	Words types;
	for (const auto& [builtIn, length] : members)
		if (length > 0)
			types.push_back(module.Intern(spv::OpTypeArray, {module.Float(), module.UIntConstant(length)}));
		else
			types.push_back(builtIn == spv::BuiltInPosition ? module.Vector(module.Float(), 4) : module.Float());

	Id type = module.AddGlobal(spv::OpTypeStruct, types);
	module.SetName(type, "gl_PerVertex");
	module.Decorate(type, spv::DecorationBlock);
	for (uint32_t member = 0; const auto& [builtIn, length] : members)
		module.Decorate(type, spv::DecorationBuiltIn, {builtIn}, member++);
	if (module.GetDecoration(old, spv::DecorationInvariant, 0))
		module.Decorate(type, spv::DecorationInvariant, {}, 0);
	if (const Id whole = module.GetPointee(block); whole != old)
		type = module.AddGlobal(spv::OpTypeArray, {type, module[whole].Args[1]});
	module[block].Type = module.Pointer(spv::StorageClass(module[block].Args[0]), type);
}

}

void UnifyPerVertexBlocks(std::map<Gpu::Stage, Module>& stages)
{
	Members members = {{spv::BuiltInPosition, 0}};
	for (auto& [stage, module] : stages)
	{
		if (GeneratesPoints(module))
			members[spv::BuiltInPointSize] = 0;
		for (const Id block : FindBlocks(module))
			ForEachUse(module, block, [&members, &code = module](Id, uint32_t builtIn, Id type) {
				members[builtIn] =
				    std::max(members[builtIn], code[type].Op == spv::OpTypeArray ? CountParts(code, type) : 0);
			});
	}
	for (auto& [stage, module] : stages)
		for (const Id block : FindBlocks(module))
			Rebuild(module, block, members);
}

}
