#include "Engine/ShaderCompiler/Rewrites/Safety.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/Rewrites/Storage.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <spirv-tools/libspirv.hpp>

#include <map>
#include <sstream>

namespace Engine::Glsl {

/// A control stage must index its outputs by gl_InvocationID itself.
static bool IsOwnOutput(const Module& module, Id array, Id index)
{
	return module[module[array].Type].Args[0] == spv::StorageClassOutput && module[index].Op == spv::OpLoad &&
	       module[index].Args[0] == module.FindBuiltIn(spv::BuiltInInvocationId);
}

/// Returns a bool that says whether all the indices were in range, or 0 if that is certain or not `wanted`.
static Id ClampChain(Module& module, Module::Cursor chain, bool wanted)
{
	Id type = module.GetPointee(chain->Args[0]), allInRange = 0;
	for (Id& index : std::span(chain->Args).subspan(1))
	{
		const Instruction& whole = module[type];
		const std::optional<uint32_t> constant = module.GetConstant(index);
		const std::optional<uint32_t> count =
		    whole.Op == spv::OpTypeArray ? module.GetConstant(whole.Args[1]) : CountParts(module, type);
		type = GetPartType(module, type, constant.value_or(0));
		if (!count || (constant && *constant < *count))
			continue;
		if (&index == &chain->Args[1] && IsOwnOutput(module, chain->Args[0], index))
			continue;

		const Id uint = module.UInt();
		// Only a block's own member can be an array without a length.
		const Id length = *count > 0 ? module.UIntConstant(*count)
		                             : module.Insert(chain, spv::OpArrayLength, uint,
		                                             {chain->Args[0], module.GetConstant(chain->Args[1]).value_or(0)});
		const Id last = *count > 0 ? module.UIntConstant(*count - 1)
		                           : module.Insert(chain, spv::OpISub, uint, {length, module.UIntConstant(1)});
		index = module.ToUInt(chain, index);
		const Id inRange = module.Insert(chain, spv::OpULessThan, module.Bool(), {index, length});
		index = module.Insert(chain, spv::OpSelect, uint, {inRange, index, last});
		if (wanted)
			allInRange = allInRange == 0
			                 ? inRange
			                 : module.Insert(chain, spv::OpLogicalAnd, module.Bool(), {allInRange, inRange});
	}
	return allInRange;
}

/// Makes an instruction of `block` run only if the condition holds, and give 0 otherwise. Returns the label after it.
static Module::Cursor RunOnlyIf(Module& module, Module::Cursor at, Id block, Id condition)
{
	const Instruction original = *at;
	const auto rest = module.Erase(at);
	const Id taken = module.NewId(), merge = module.NewId();
	module.RedirectPhis(rest, block, merge);
	module.Insert(rest, spv::OpSelectionMerge, 0, {merge, spv::SelectionControlMaskNone});
	module.Insert(rest, spv::OpBranchConditional, 0, {condition, taken, merge});
	module.Insert(rest, spv::OpLabel, 0, {}, taken);
	const Id result = module.Insert(rest, original.Op, original.Type, original.Args);
	module.Insert(rest, spv::OpBranch, 0, {merge});
	module.Insert(rest, spv::OpLabel, 0, {}, merge);
	const auto label = std::prev(rest);
	if (result != 0)
		module.Insert(rest, spv::OpPhi, original.Type,
		              {result, taken, module.Intern(spv::OpConstantNull, {}, original.Type), block}, original.Result);
	return label;
}

/// How many parts a pointer chooses among, if it is to one of a control stage's levels or to a component of one of its
/// outputs, and the choice is made as the shader runs. Otherwise 0.
static uint32_t CountOutputChoices(const Module& module, Id pointer)
{
	const Instruction& chain = module[pointer];
	if (chain.Op != spv::OpAccessChain || module[chain.Type].Args[0] != spv::StorageClassOutput ||
	    module.GetConstant(chain.Args.back()) || !module.GetExecutionMode(spv::ExecutionModeOutputVertices))
		return 0;
	Id whole = module.GetPointee(chain.Args[0]);
	for (const Id index : std::span(chain.Args).subspan(1, chain.Args.size() - 2))
		whole = GetPartType(module, whole, module.GetConstant(index).value_or(0));
	const uint32_t builtIn = module.GetDecoration(chain.Args[0], spv::DecorationBuiltIn).value_or(spv::BuiltInMax);
	const bool isLevel = builtIn == spv::BuiltInTessLevelOuter || builtIn == spv::BuiltInTessLevelInner;
	return isLevel || module[whole].Op == spv::OpTypeVector ? CountParts(module, whole) : 0;
}

/// Turns such a store into one for each choice, and returns the label after them. Mesa would write all the parts, and
/// so undo what the other invocations have written.
static Module::Cursor StoreByCases(Module& module, Module::Cursor store, Id block)
{
	const uint32_t choices = CountOutputChoices(module, store->Args[0]);
	Instruction chain = module[store->Args[0]];
	const Id index = chain.Args.back(), value = store->Args[1];
	const auto rest = module.Erase(store);
	for (uint32_t part = 0; part < choices; part++)
	{
		chain.Args.back() = module.UIntConstant(part);
		const Id chosen = module.Insert(rest, spv::OpIEqual, module.Bool(), {index, chain.Args.back()});
		module.Insert(rest, spv::OpStore, 0, {module.Insert(rest, chain.Op, chain.Type, chain.Args), value});
		block = RunOnlyIf(module, std::prev(rest), block, chosen)->Result;
	}
	return std::prev(rest);
}

void ClampIndices(Module& module)
{
	// By pointer, whether a write through it is to happen.
	std::map<Id, Id> conditions;
	Id block = 0;
	for (auto at = module.Code.begin(); at != module.Code.end(); ++at)
	{
		const std::span written = at->GetWrittenArgs();
		const auto guarded = std::ranges::find_if(written, [&](Id pointer) { return conditions.contains(pointer); });
		if (at->Op == spv::OpAccessChain)
		{
			const bool isShared = module[at->Type].Args[0] == spv::StorageClassWorkgroup;
			if (const Id inRange = ClampChain(module, at, isShared || IsStorageBlock(module, at->Args[0])))
				conditions[at->Result] = inRange;
			else if (conditions.contains(at->Args[0])) // To a member of a struct that is stored whole.
				conditions[at->Result] = conditions[at->Args[0]];
		}
		else if (guarded != written.end())
			at = RunOnlyIf(module, at, block, conditions[*guarded]);
		else if (at->Op == spv::OpStore && CountOutputChoices(module, at->Args[0]) > 0)
			at = StoreByCases(module, at, block);
		if (at->Op == spv::OpLabel)
			block = at->Result;
	}
}

/// `feature` is SPIR-V's name for it. The user knows it by the extension that they asked for.
[[noreturn]] static void RefuseFeature(const Module& module, std::string_view feature)
{
	std::vector<std::string_view> extensions;
	for (const Instruction& instruction : module.GetPreamble())
		if (instruction.Op == spv::OpSourceExtension)
			extensions.emplace_back(reinterpret_cast<const char*>(instruction.Args.data()));
	throw Error("it uses a feature that the engine does not have: {}{}. Write it in plain GLSL 4.60.", feature,
	            extensions.empty() ? "" : fmt::format(", through #extension {}", fmt::join(extensions, " or ")));
}

static std::string NameCapability(spv::Capability capability)
{
	std::string text;
	const Words module = {spv::MagicNumber, 0x10000, 0, 1, 0, 2 << spv::WordCountShift | spv::OpCapability, capability};
	spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Disassemble(module, &text);
	std::string word;
	std::istringstream(text) >> word >> word;
	return word;
}

static std::optional<GpuFeature> ToFeature(const Module& module, spv::Capability capability)
{
	using enum GpuFeature;
	switch (capability)
	{
	case spv::CapabilityShader:
	case spv::CapabilityImageQuery:
	case spv::CapabilityDerivativeControl: return std::nullopt;
	case spv::CapabilityFloat64: return Doubles;
	case spv::CapabilityInt64: return LongIntegers;
	case spv::CapabilityClipDistance: return ClipDistances;
	case spv::CapabilityCullDistance: return CullDistances;
	case spv::CapabilitySampleRateShading:
	case spv::CapabilityInterpolationFunction: return SampleShading;
	case spv::CapabilityImageGatherExtended: return GatherOffsets;
	case spv::CapabilityGeometry: return GeometryShaders;
	case spv::CapabilityTessellation: return Tessellation;
	case spv::CapabilityGeometryPointSize:
	case spv::CapabilityTessellationPointSize: return GeneratedPoints;
	case spv::CapabilitySampledCubeArray:
	case spv::CapabilityImageCubeArray: return CubeArrays;
	case spv::CapabilityStorageImageExtendedFormats:
	case spv::CapabilityStorageImageWriteWithoutFormat: return MoreImageFormats;
	case spv::CapabilityDrawParameters:
		throw Error("gl_DrawID, gl_BaseVertex and gl_BaseInstance are always 0 here. Write 0 in their place.");
	default: RefuseFeature(module, NameCapability(capability));
	}
}

void CollectFeatures(const Module& module, ShaderInterface& interface)
{
	for (const Instruction& instruction : module.GetPreamble())
	{
		if (instruction.Op == spv::OpExtension)
			RefuseFeature(module, reinterpret_cast<const char*>(instruction.Args.data()));
		if (instruction.Op != spv::OpCapability)
			continue;
		if (const auto feature = ToFeature(module, spv::Capability(instruction.Args[0])))
			interface.Features.set(size_t(*feature));
	}
}

}
