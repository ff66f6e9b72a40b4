#include "Engine/ShaderCompiler/ShaderCompiler.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/System/DiskCache.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/ShaderCompiler/Glslang.h"
#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/Rewrites/MatrixProducts.h"
#include "Engine/ShaderCompiler/Rewrites/PerVertex.h"
#include "Engine/ShaderCompiler/Rewrites/Safety.h"
#include "Engine/ShaderCompiler/Rewrites/Samplers.h"
#include "Engine/ShaderCompiler/Rewrites/StageLayouts.h"
#include "Engine/ShaderCompiler/Rewrites/StageLinks.h"
#include "Engine/ShaderCompiler/Rewrites/Storage.h"
#include "Engine/ShaderCompiler/Rewrites/TextureLayers.h"

#include <spirv-tools/libspirv.hpp>

#include <cstring>

namespace Engine::Glsl {

namespace {

/// glslang's output for a stage, from the disk cache if it is there.
class CachedStage
{
public:
	CachedStage(const StageSource& source, Stage stage) : m_Key(DescribeCompilation(source, stage))
	{
		const std::optional<std::string> bytes = DiskCache::Load(m_Key);
		IsNew = !bytes;
		if (!bytes)
		{
			Spirv = CompileStage(source, stage);
			return;
		}
		Words words(bytes->size() / sizeof(uint32_t));
		std::memcpy(words.data(), bytes->data(), words.size() * sizeof(uint32_t));
		const auto split = words.begin() + words.back();
		Spirv = {{words.begin(), split}, {split, words.end() - 1}};
	}

	void Store() const
	{
		Words words = Spirv.Code;
		words.insert(words.end(), Spirv.Initializers.begin(), Spirv.Initializers.end());
		words.push_back(uint32_t(Spirv.Code.size()));
		DiskCache::Store(m_Key, {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)});
	}

	StageSpirv Spirv;
	bool IsNew = false;

private:
	std::string m_Key;
};

/// What merging needs to know of a shader that has only these two stages.
void StudyForMerging(Module& vertex, Module& fragment, const LooseBlocks& loose, ShaderInterface& interface)
{
	const auto reads = [](Module& module, spv::BuiltIn builtIn) { return module.IsUsed(module.FindBuiltIn(builtIn)); };
	// Merging numbers instances in its own way.
	interface.CanMerge = !reads(vertex, spv::BuiltInInstanceIndex) && !interface.WritesStorage;
	interface.ReadsPrimitiveIndex = reads(fragment, spv::BuiltInPrimitiveId);
	DeclareLayerUniforms(interface);
	interface.Position = ProvePosition(vertex, loose, interface);
}

CompiledShader Link(const std::map<Stage, CachedStage>& stages)
{
	CompiledShader shader;
	ShaderInterface& interface = shader.Interface;
	std::map<Stage, Module> modules;
	for (const auto& [stage, cached] : stages)
		modules.emplace(stage, cached.Spirv.Code);
	CollectStageLayouts(modules, interface);
	if (modules.size() > 2)
		UnifyPerVertexBlocks(modules);

	for (auto& [stage, module] : modules)
	{
		FlattenSamplers(module, stage, interface);
		CollectFeatures(module, interface);
		const LooseBlocks loose = CollectLooseUniforms(module, stages.at(stage).Spirv.Initializers, interface);
		CollectStorageBlocks(module, stage, interface);
		CollectUniformBlocks(module, loose, GetName(stage), interface);
		shader.Stages.push_back({stage, {}, loose});
	}
	if (!interface.IsCompute())
	{
		Module &vertex = modules.at(Stage::Vertex), &fragment = modules.at(Stage::Fragment);
		CollectVertexInputs(vertex, interface);
		for (auto reader = std::next(modules.begin()); reader != modules.end(); ++reader)
			LinkVaryings(std::prev(reader)->second, std::prev(reader)->first, reader->second, reader->first, interface);
		CollectFragmentOutputs(fragment, interface);
		interface.ReadsVertexIndex = vertex.IsUsed(vertex.FindBuiltIn(spv::BuiltInVertexIndex));
		if (modules.size() == 2)
			StudyForMerging(vertex, fragment, shader.Stages[0].Loose, interface);
	}
	for (LinkedStage& stage : shader.Stages)
	{
		Module& module = modules.at(stage.Kind);
		ClampIndices(module);
		if (stage.Kind < Stage::Fragment)
			ExpandMatrixProducts(module);
		stage.Spirv = module.Assemble();
	}
	return shader;
}

/// glslang accepts a few things that it cannot express, and no driver should meet the result.
void Validate(const CompiledShader& shader)
{
	spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
	std::string problem;
	tools.SetMessageConsumer(
	    [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { problem = message; });
	const Gpu::ProgramDesc program = BuildVariant(shader, {.WithGlsl = true});
	spvtools::ValidatorOptions options;
	options.SetFriendlyNames(false); // Numbering names that repeat takes the square of their count.
	for (const Gpu::StageCode& stage : program.Stages)
		if (!tools.Validate(stage.Spirv.data(), stage.Spirv.size(), options))
			throw Error("it uses something that cannot run on both backends: {}", problem);
}

}

CompiledShader Compile(const ShaderSource& source)
{
	ENGINE_PROFILE_SCOPE("Compile shader");
	std::map<Stage, CachedStage> stages;
	bool anyIsNew = false;
	for (const auto& [stage, text] : source.Stages)
		anyIsNew |= stages.try_emplace(stage, text, stage).first->second.IsNew;
	try
	{
		CompiledShader shader = Link(stages);
		if (anyIsNew)
		{
			Validate(shader);
			for (const auto& [stage, cached] : stages)
				cached.Store();
		}
		return shader;
	}
	catch (const Error& error)
	{
		throw Error("{}: {}", source.Name, error.what());
	}
}

}
