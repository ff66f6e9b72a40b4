#include "Engine/ShaderCompiler/Rewrites/StageLayouts.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/PositionProof.h"
#include "Engine/ShaderCompiler/Rewrites/Positions.h"
#include "Engine/ShaderCompiler/ShaderSource.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

namespace Engine::Glsl {

static void CollectCompute(Module& module, ShaderInterface& interface)
{
	// Nothing overrides a group size that is a specialisation constant, and OpenGL's GLSL cannot say it as one.
	if (const Id size = module.FindBuiltIn(spv::BuiltInWorkgroupSize))
	{
		module[size].Op = spv::OpConstantComposite;
		for (const Id side : module[size].Args)
		{
			module[side].Op = spv::OpConstant;
			module.Undecorate(side, spv::DecorationSpecId);
		}
	}
	std::ranges::copy(module.GetExecutionMode(spv::ExecutionModeLocalSize).value_or(Words{1, 1, 1}),
	                  interface.GroupSize.begin());
	uint64_t bytes = 0;
	for (const Id variable : module.GetVariables(spv::StorageClassWorkgroup))
		bytes += CountBytes(module, module.GetPointee(variable), true);
	interface.SharedBytes = uint32_t(std::min<uint64_t>(bytes, UINT32_MAX));
	interface.Features.set(size_t(GpuFeature::Compute));
}

/// How many corners the shapes have that a geometry stage takes, or that an evaluation stage makes.
static uint32_t CountCorners(const Module& module)
{
	for (const auto& [mode, corners] : {std::pair{spv::ExecutionModePointMode, 1u},
	                                    {spv::ExecutionModeInputPoints, 1u},
	                                    {spv::ExecutionModeInputLines, 2u},
	                                    {spv::ExecutionModeIsolines, 2u},
	                                    {spv::ExecutionModeInputLinesAdjacency, 4u},
	                                    {spv::ExecutionModeInputTrianglesAdjacency, 6u}})
		if (module.GetExecutionMode(mode))
			return corners;
	return 3;
}

static uint32_t CountOutputVertices(const Module& module)
{
	return std::max(module.GetExecutionMode(spv::ExecutionModeOutputVertices).value_or(Words{1})[0], 1u);
}

static void CollectLastVertexStage(Module& module, Stage stage, ShaderInterface& interface)
{
	if (!FindVertexOutput(module, spv::BuiltInPosition))
		throw Error("the {} stage never writes gl_Position", GetName(stage));
	const auto usesClipDistances = [](const Instruction& note) {
		return note.Op == spv::OpCapability && note.Args[0] == spv::CapabilityClipDistance;
	};
	if (const auto output = FindVertexOutput(module, spv::BuiltInClipDistance);
	    output && std::ranges::any_of(module.GetPreamble(), usesClipDistances))
		interface.ClipDistances =
		    CountParts(module, GetPartType(module, module.GetPointee(output->first), output->second));
	if (GeneratesPoints(module)) // Each variant then gives them a size.
		module.AddCapability(stage == Stage::Geometry ? spv::CapabilityGeometryPointSize
		                                              : spv::CapabilityTessellationPointSize);
	interface.WritesLayer = module.IsUsed(module.FindBuiltIn(spv::BuiltInLayer));
}

void CollectStageLayouts(std::map<Stage, Module>& stages, ShaderInterface& interface)
{
	using enum Gpu::Stage;
	if (stages.contains(Compute))
	{
		if (stages.size() > 1)
			throw Error("it has a compute stage and others. Make the compute stage a shader of its own.");
		CollectCompute(stages.at(Compute), interface);
		return;
	}
	for (const Stage needed : {Vertex, Fragment})
		if (!stages.contains(needed))
			throw Error("it has no {} stage", GetName(needed));
	if (stages.contains(TessControl) != stages.contains(TessEvaluation))
		throw Error("tessellation needs both a tess_control and a tess_evaluation stage");

	if (stages.contains(TessControl))
		interface.PatchSize = CountOutputVertices(stages.at(TessControl));
	if (stages.contains(Geometry))
	{
		interface.GeometryInput = CountCorners(stages.at(Geometry));
		interface.GeometryVertices = CountOutputVertices(stages.at(Geometry));
		if (stages.contains(TessEvaluation) && CountCorners(stages.at(TessEvaluation)) != interface.GeometryInput)
			throw Error("tessellation makes shapes of {} vertices, but the geometry stage takes shapes of {}",
			            CountCorners(stages.at(TessEvaluation)), interface.GeometryInput);
	}
	auto& [stage, module] = *std::prev(stages.find(Fragment));
	CollectLastVertexStage(module, stage, interface);
}

}
