#include "Engine/ShaderCompiler/Rewrites/Safety.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <spirv-tools/libspirv.hpp>

#include <sstream>

namespace Engine::Glsl {

void ClampIndices(Module& module)
{
	for (auto at = module.Code.begin(); at != module.Code.end(); ++at)
	{
		if (at->Op != spv::OpAccessChain)
			continue;
		Id type = module.GetPointee(at->Args[0]);
		for (Id& index : std::span(at->Args).subspan(1))
		{
			const Id indexType = module[index].Type;
			const std::optional<uint32_t> constant = module.GetConstant(index);
			const std::optional<uint32_t> length = module[type].Op == spv::OpTypeArray
			                                           ? module.GetConstant(module[type].Args[1])
			                                           : CountParts(module, type);
			type = GetPartType(module, type, constant.value_or(0));
			if (!length || (constant && *constant < *length) || module[indexType].Args[0] != 32)
				continue;
			const Id last = module.Intern(spv::OpConstant, {*length - 1}, indexType);
			const Id inRange = module.Insert(at, spv::OpULessThan, module.Intern(spv::OpTypeBool, {}), {index, last});
			index = module.Insert(at, spv::OpSelect, indexType, {inRange, index, last});
		}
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

static std::optional<Gpu::ShaderFeature> ToFeature(const Module& module, spv::Capability capability)
{
	using enum Gpu::ShaderFeature;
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
	case spv::CapabilityGeometry: return PrimitiveID;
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
		const auto feature = ToFeature(module, spv::Capability(instruction.Args[0]));
		if (feature)
			interface.Features.set(size_t(*feature));
		if (const auto output = FindVertexOutput(module, spv::BuiltInClipDistance);
		    output && feature == Gpu::ShaderFeature::ClipDistances)
			interface.ClipDistances =
			    CountParts(module, GetPartType(module, module.GetPointee(output->first), output->second));
	}
}

}
