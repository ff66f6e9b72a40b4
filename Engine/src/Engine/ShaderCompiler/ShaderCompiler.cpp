#include "Engine/ShaderCompiler/ShaderCompiler.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/System/DiskCache.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/ShaderCompiler/Glslang.h"
#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/Rewrites/MatrixProducts.h"
#include "Engine/ShaderCompiler/Rewrites/Safety.h"
#include "Engine/ShaderCompiler/Rewrites/Samplers.h"
#include "Engine/ShaderCompiler/Rewrites/StageLinks.h"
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

CompiledShader Link(const StageSpirv& vertexSpirv, const StageSpirv& fragmentSpirv)
{
	CompiledShader shader;
	ShaderInterface& interface = shader.Interface;
	Module vertex(vertexSpirv.Code), fragment(fragmentSpirv.Code);
	if (!FindVertexOutput(vertex, spv::BuiltInPosition))
		throw Error("the vertex stage never writes gl_Position");

	const auto collectUniforms = [&](Module& module, const StageSpirv& spirv, std::string_view stageName) {
		FlattenSamplers(module, interface);
		CollectFeatures(module, interface);
		LooseBlocks loose = CollectLooseUniforms(module, spirv.Initializers, interface);
		CollectUniformBlocks(module, loose, stageName, interface);
		return loose;
	};
	shader.Vertex.Loose = collectUniforms(vertex, vertexSpirv, "Vertex");
	shader.Fragment.Loose = collectUniforms(fragment, fragmentSpirv, "Fragment");
	CollectVertexInputs(vertex, interface);
	LinkVaryings(vertex, fragment, interface);
	CollectFragmentOutputs(fragment, interface);

	const auto reads = [](Module& module, spv::BuiltIn builtIn) { return module.IsUsed(module.FindBuiltIn(builtIn)); };
	interface.ReadsInstanceIndex = reads(vertex, spv::BuiltInInstanceIndex);
	interface.ReadsVertexIndex = reads(vertex, spv::BuiltInVertexIndex);
	interface.ReadsPrimitiveIndex = reads(fragment, spv::BuiltInPrimitiveId);
	DeclareLayerUniforms(interface);
	interface.Position = ProvePosition(vertex, shader.Vertex.Loose, interface);
	ClampIndices(vertex);
	ClampIndices(fragment);
	ExpandMatrixProducts(vertex);
	shader.Vertex.Spirv = vertex.Assemble();
	shader.Fragment.Spirv = fragment.Assemble();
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
	for (const Gpu::StageCode* stage : {&program.Vertex, &program.Fragment})
		if (!tools.Validate(stage->Spirv.data(), stage->Spirv.size(), options))
			throw Error("it uses something that cannot run on both backends: {}", problem);
}

}

CompiledShader Compile(const ShaderSource& source)
{
	ENGINE_PROFILE_SCOPE("Compile shader");
	const CachedStage vertex(source.Vertex, Stage::Vertex), fragment(source.Fragment, Stage::Fragment);
	try
	{
		CompiledShader shader = Link(vertex.Spirv, fragment.Spirv);
		if (vertex.IsNew || fragment.IsNew)
		{
			Validate(shader);
			vertex.Store();
			fragment.Store();
		}
		return shader;
	}
	catch (const Error& error)
	{
		throw Error("{}: {}", source.Name, error.what());
	}
}

}
