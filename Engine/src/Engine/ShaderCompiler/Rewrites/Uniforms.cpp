#include "Engine/ShaderCompiler/Rewrites/Uniforms.h"

#include "Engine/Core/Base.h"
#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/Rewrites/Samplers.h"
#include "Engine/ShaderCompiler/Rewrites/Storage.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>
#include <cstring>

namespace Engine::Glsl {

static void CollectValues(const Module& module, Id type, UniformValue value, ShaderInterface& interface)
{
	const auto isAggregate = [&](Id id) {
		return module[id].Op == spv::OpTypeArray || module[id].Op == spv::OpTypeStruct;
	};
	const bool isArray = module[type].Op == spv::OpTypeArray;
	if (isArray && !isAggregate(GetPartType(module, type, 0)))
	{
		value.ArrayLength = CountParts(module, type);
		type = GetPartType(module, type, 0);
	}
	if (isAggregate(type))
	{
		for (uint32_t part = 0; part < CountParts(module, type); part++)
		{
			UniformValue inner = value;
			inner.Name += isArray ? fmt::format("[{}]", part) : fmt::format(".{}", module.GetName(type, part));
			inner.Offset += GetPartOffset(module, type, part);
			CollectValues(module, GetPartType(module, type, part), inner, interface);
		}
		return;
	}
	if (module[type].Op == spv::OpTypeMatrix)
	{
		value.Type.Columns = uint8_t(CountParts(module, type));
		type = GetPartType(module, type, 0);
	}
	value.Type.Rows = uint8_t(std::max(CountParts(module, type), 1u));
	value.Type.Integer = GetKind(module, type) != NumberKind::Float;
	interface.Values.push_back(std::move(value));
}

static uint32_t DeclareUniform(Module& module, const std::string& name, Id type, ShaderInterface& interface)
{
	const Extent extent = LayOut(module, type);
	const std::string description = Describe(module, type);
	auto& uniforms = interface.Uniforms;
	const auto known =
	    std::find_if(uniforms.begin(), uniforms.end(), [&](const LooseUniform& other) { return other.Name == name; });
	const auto index = uint32_t(known - uniforms.begin());
	if (known != uniforms.end())
	{
		if (known->Type != description)
			throw Error("uniform '{}' is declared as {} and again as {}. Give it one type, or two names.", name,
			            known->Type, description);
		return index;
	}

	const uint32_t offset =
	    AlignUp(uniforms.empty() ? 0 : uniforms.back().Offset + uniforms.back().Size, extent.Alignment);
	if (offset + extent.Size > Gpu::MaxUniformBlockBytes)
		throw Error("its uniforms take more than the limit of {} bytes. Put large data in a storage buffer.",
		            Gpu::MaxUniformBlockBytes);
	uniforms.push_back({name, description, offset, extent.Size, extent.Alignment});
	interface.InitialValues.resize(AlignUp(offset + extent.Size, 16u));
	CollectValues(module, type, {.Name = name, .Owner = index, .Offset = offset}, interface);
	return index;
}

/// Copies a constant of the `source` module to where a value of `type` lies.
static void WriteConstant(const Module& source, Id constant, const Module& module, Id type, std::byte* target)
{
	const Instruction& definition = source[constant];
	if (definition.Op == spv::OpConstantComposite)
	{
		for (uint32_t part = 0; part < definition.Args.size(); part++)
			WriteConstant(source, definition.Args[part], module, GetPartType(module, type, part),
			              target + GetPartOffset(module, type, part));
		return;
	}
	const uint32_t bits = source.GetConstant(constant).value_or(definition.Op == spv::OpConstantTrue ? 1 : 0);
	std::memcpy(target, &bits, sizeof bits);
}

LooseBlocks CollectLooseUniforms(Module& module, const Words& initializers, ShaderInterface& interface)
{
	std::optional<Module> initial;
	std::map<std::string, Id> initialValues;
	if (!initializers.empty())
		for (const Id variable : initial.emplace(initializers).GetVariables(spv::StorageClassUniformConstant))
			if ((*initial)[variable].Args.size() > 1)
				initialValues[initial->GetName(variable)] = (*initial)[variable].Args[1];

	LooseBlocks blocks;
	for (const spv::StorageClass storage :
	     {spv::StorageClassUniform, spv::StorageClassUniformConstant, spv::StorageClassPushConstant})
		for (const Id variable : module.GetVariables(storage))
		{
			if (storage != spv::StorageClassPushConstant && !IsDefaultBlock(module, variable))
				continue;
			if (const std::string instance = module.GetName(variable); !instance.empty())
				interface.Prefixes.push_back(instance + ".");
			const Id block = module.GetPointee(variable);
			for (uint32_t member = 0; member < CountParts(module, block); member++)
			{
				const std::string name = module.GetName(block, member);
				const Id type = GetPartType(module, block, member);
				const uint32_t index = blocks[variable].emplace_back(DeclareUniform(module, name, type, interface));
				if (initial && initialValues.contains(name))
					WriteConstant(*initial, initialValues[name], module, type,
					              &interface.InitialValues[interface.Uniforms[index].Offset]);
			}
		}
	return blocks;
}

void CollectUniformBlocks(Module& module, const LooseBlocks& loose, std::string_view stageName,
                          ShaderInterface& interface)
{
	for (const Id variable : module.GetVariables(spv::StorageClassUniform))
	{
		if (loose.contains(variable) || IsStorageBlock(module, variable))
			continue;
		if (!module.IsUsed(variable))
		{
			module.Remove(variable);
			continue;
		}
		const Id type = module.GetPointee(variable);
		const std::string name = module.GetName(StripArrays(module, type));
		if (module[type].Op == spv::OpTypeArray)
			throw Error("'{}' is an array of blocks. Use one block that holds an array.", name);

		const UniformBlock block{name, module.GetDecoration(variable, spv::DecorationBinding).value_or(0),
		                         MeasureStruct(module, type)};
		if (block.Size > Gpu::MaxUniformBlockBytes)
			throw Error("block '{}' takes {} bytes, over the limit of {}", name, block.Size, Gpu::MaxUniformBlockBytes);
		auto& blocks = interface.Blocks;
		const auto index = size_t(
		    std::find_if(blocks.begin(), blocks.end(), [&](const UniformBlock& other) { return other.Name == name; }) -
		    blocks.begin());
		if (index == blocks.size())
			blocks.push_back(block);
		if (blocks.size() >= Gpu::MaxUniformBlocks)
			throw Error("it reads more than {} uniform blocks", Gpu::MaxUniformBlocks - 1);
		if (block.Binding != blocks[index].Binding && std::min(block.Binding, blocks[index].Binding) != 0)
			throw Error("the stages give block '{}' different bindings", name);
		blocks[index].Binding = std::max(blocks[index].Binding, block.Binding);
		blocks[index].Size = std::max(blocks[index].Size, block.Size);

		module.Decorate(variable, spv::DecorationDescriptorSet, {Gpu::UniformSet});
		module.Decorate(variable, spv::DecorationBinding, {uint32_t(index) + 1});
		// Names of its own in each stage keep OpenGL's linker from comparing the two.
		module.SetName(type, fmt::format("engine_{}_Block{}", stageName, variable));
		module.SetName(variable, fmt::format("engine_{}_Data{}", stageName, variable));
	}
}

std::optional<uint32_t> GetAccessedUniform(const Module& module, const LooseBlocks& loose,
                                           const Instruction& instruction)
{
	if (instruction.Op != spv::OpAccessChain)
		return std::nullopt;
	const auto block = loose.find(instruction.Args[0]);
	if (block == loose.end())
		return std::nullopt;
	return block->second.at(module.GetConstant(instruction.Args[1]).value_or(0));
}

}
