#include "Engine/ShaderCompiler/Safety.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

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

static std::optional<Gpu::ShaderFeature> ToFeature(spv::Capability capability)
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
	default:
		throw Error("it uses a GLSL extension or feature that the engine does not have (SPIR-V capability {})",
		            int(capability));
	}
}

void CollectFeatures(const Module& module, ShaderInterface& interface)
{
	for (const Instruction& instruction : module.GetPreamble())
	{
		if (instruction.Op == spv::OpExtension)
			throw Error("it uses a GLSL extension that the engine does not have ({})",
			            reinterpret_cast<const char*>(instruction.Args.data()));
		if (instruction.Op != spv::OpCapability)
			continue;
		const auto feature = ToFeature(spv::Capability(instruction.Args[0]));
		if (feature)
			interface.Features.set(size_t(*feature));
		if (const auto output = FindVertexOutput(module, spv::BuiltInClipDistance);
		    output && feature == Gpu::ShaderFeature::ClipDistances)
			interface.ClipDistances =
			    CountParts(module, GetPartType(module, module.GetPointee(output->first), output->second));
	}
}

}
