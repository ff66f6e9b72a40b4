#include "Engine/ShaderCompiler/Rewrites/TextureLayers.h"

#include "Engine/ShaderCompiler/Rewrites/Samplers.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>

namespace Engine::Glsl {

void DeclareLayerUniforms(ShaderInterface& interface)
{
	constexpr uint32_t bytes = sizeof(float);
	for (Sampler& sampler : interface.Samplers)
	{
		if (!sampler.Unit || !sampler.FitsLayers)
			continue;
		sampler.LayerUniform = uint32_t(interface.Uniforms.size());
		interface.Uniforms.push_back(
		    {"", "float", uint32_t(interface.InitialValues.size()) + *sampler.Unit * bytes, bytes, bytes});
	}
}

/// Retypes the variables of the samplers whose layers are in the record, and returns the uniform of each one's layer.
static std::map<Id, uint32_t> TurnIntoArrays(Module& code, const ShaderInterface& interface, const VariantDesc& desc)
{
	std::map<uint32_t, uint32_t> layerOfUnit;
	for (const Sampler& sampler : interface.Samplers)
		for (const RecordField& field : desc.Fields)
			if (sampler.Unit && sampler.LayerUniform == field.Uniform)
				layerOfUnit[*sampler.Unit] = field.Uniform;

	std::map<Id, uint32_t> layers;
	for (const Id variable : code.GetVariables(spv::StorageClassUniformConstant))
	{
		const auto layer = layerOfUnit.find(code.GetDecoration(variable, spv::DecorationBinding).value_or(UINT32_MAX));
		if (layer == layerOfUnit.end() || code.GetDecoration(variable, spv::DecorationDescriptorSet) != Gpu::TextureSet)
			continue;
		constexpr size_t arrayed = 3;
		Words image = code[code[code.GetPointee(variable)].Args[0]].Args;
		image[arrayed] = 1;
		const Id sampler = code.Intern(spv::OpTypeSampledImage, {code.Intern(spv::OpTypeImage, image)});
		code[variable].Type = code.Pointer(spv::StorageClassUniformConstant, sampler);
		layers[variable] = layer->second;
	}
	return layers;
}

static void AddLayerToCoordinate(StageEditor& stage, Module::Cursor read, uint32_t layerUniform)
{
	Module& code = stage.Code;
	Id& coordinate = read->Args[1];
	const Id scalar = GetPartType(code, code[coordinate].Type, 0);
	Id layer = stage.Uniforms.Read(read, layerUniform, code.Float());
	if (scalar != code.Float())
		layer = code.Insert(read, spv::OpConvertFToS, scalar, {layer});
	coordinate = code.Insert(read, spv::OpCompositeConstruct, code.Vector(scalar, 3), {coordinate, layer});
}

void ReadTexturesFromLayers(StageEditor& stage, const ShaderInterface& interface, const VariantDesc& desc)
{
	Module& code = stage.Code;
	// What is loaded from one of the variables joins them.
	std::map<Id, uint32_t> layers = TurnIntoArrays(code, interface, desc);
	for (auto at = code.Code.begin(); at != code.Code.end(); ++at)
	{
		if ((at->Op != spv::OpLoad && !ReadsImage(at->Op)) || !layers.contains(at->Args[0]))
			continue;
		const Id source = at->Args[0];
		switch (at->Op)
		{
		case spv::OpLoad:
		case spv::OpImage:
			at->Type = at->Op == spv::OpLoad ? code.GetPointee(source) : code[code[source].Type].Args[0];
			layers[at->Result] = layers[source];
			break;
		case spv::OpImageQuerySizeLod:
		{
			const Id size = code.Insert(at, at->Op, code.Vector(GetPartType(code, at->Type, 0), 3), at->Args);
			at->Op = spv::OpVectorShuffle;
			at->Args = {size, size, 0, 1};
			break;
		}
		case spv::OpImageQueryLod:
		case spv::OpImageQueryLevels: break;
		default: AddLayerToCoordinate(stage, at, layers[source]);
		}
	}
}

}
