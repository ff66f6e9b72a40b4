#include "Engine/ShaderCompiler/Rewrites/Storage.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/ShaderSource.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>

namespace Engine::Glsl {

bool IsStorageBlock(const Module& module, Id pointer)
{
	const Instruction& variable = module[pointer];
	return variable.Op == spv::OpVariable && variable.Args[0] == spv::StorageClassUniform &&
	       module.GetDecoration(StripArrays(module, module.GetPointee(pointer)), spv::DecorationBufferBlock);
}

void NoteStorageWrite(Stage stage, ShaderInterface& interface)
{
	interface.WritesStorage = true;
	if (stage != Stage::Compute)
		interface.Features.set(
		    size_t(stage == Stage::Fragment ? GpuFeature::FragmentStageWrites : GpuFeature::VertexStageWrites));
}

/// Few shaders say `readonly`, and a draw that writes cannot be merged, so the code itself is asked.
static bool IsWritten(Module& module, Id variable)
{
	const auto leadsThere = [&](Id pointer) {
		while (module[pointer].Op == spv::OpAccessChain) // A struct is stored by chains that start at another.
			pointer = module[pointer].Args[0];
		return pointer == variable;
	};
	return std::ranges::any_of(module.Code, [&](Instruction& instruction) {
		return std::ranges::any_of(instruction.GetWrittenArgs(), leadsThere);
	});
}

void CollectStorageBlocks(Module& module, Stage stage, ShaderInterface& interface)
{
	std::map<uint32_t, std::string> namesByBinding;
	for (const Id variable : module.GetVariables(spv::StorageClassUniform))
	{
		if (!IsStorageBlock(module, variable))
			continue;
		if (!module.IsUsed(variable))
		{
			module.Remove(variable);
			continue;
		}
		const Id type = module.GetPointee(variable);
		const std::string name = module.GetName(StripArrays(module, type));
		if (module[type].Op != spv::OpTypeStruct)
			throw Error("'{}' is an array of blocks. Use one block that holds an array.", name);
		if (name.starts_with("gl_AtomicCounterBlock"))
			throw Error("the engine does not have atomic_uint. Use atomicAdd on a uint in a storage buffer.");
		const uint32_t binding = module.GetDecoration(variable, spv::DecorationBinding).value_or(0);
		if (const auto [other, isNew] = namesByBinding.emplace(binding, name); !isNew)
			throw Error(
			    "storage blocks '{}' and '{}' are both at binding {}. Give each a layout(binding = N) of its own.",
			    other->second, name, binding);

		auto& blocks = interface.StorageBlocks;
		const auto index = size_t(std::ranges::find(blocks, binding, &StorageBlock::Binding) - blocks.begin());
		if (index == Gpu::MaxStorageBlocks)
			throw Error("it uses more than {} storage blocks", Gpu::MaxStorageBlocks);
		StorageBlock& block = index < blocks.size() ? blocks[index] : blocks.emplace_back(StorageBlock{name, binding});
		block.Size = std::max(block.Size, MeasureStruct(module, type));
		if (IsWritten(module, variable))
		{
			block.IsWritten = true;
			NoteStorageWrite(stage, interface);
		}
		else
		{
			module.Undecorate(type, spv::DecorationNonReadable); // OpenGL refuses a block that is both.
			for (uint32_t member = 0; member < CountParts(module, type); member++)
				module.Decorate(type, spv::DecorationNonWritable, {}, member);
		}

		module.Decorate(variable, spv::DecorationDescriptorSet, {Gpu::StorageSet});
		module.Decorate(variable, spv::DecorationBinding, {uint32_t(index) + 1});
		module.SetName(type, fmt::format("engine_{}_StorageBlock{}", GetName(stage), index));
		module.SetName(variable, fmt::format("engine_{}_Storage{}", GetName(stage), index));
	}
}

}
