#include "Engine/ShaderCompiler/Rewrites/StageLinks.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Spelling.h"
#include "Engine/ShaderCompiler/Glslang.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>
#include <set>

namespace Engine::Glsl {

namespace {

/// Every driver has 31 or more. The rest are kept for per-object data.
constexpr uint32_t MaxVaryingLocations = 28;

struct Port
{
	Id Variable, Type;
	/// For a block, the name of the block rather than of its instance.
	std::string Name;
	uint32_t Location, Component, Count;
	bool Explicit;
};

/// The user's inputs or outputs: those with locations first, then the others as declared.
std::vector<Port> GetPorts(const Module& module, spv::StorageClass storage)
{
	std::vector<Port> ports;
	for (const Id variable : module.GetVariables(storage))
	{
		const Id type = module.GetPointee(variable), element = StripArrays(module, type);
		if (module.GetDecoration(variable, spv::DecorationBuiltIn) ||
		    module.GetDecoration(element, spv::DecorationBuiltIn, 0))
			continue;
		const uint32_t location =
		    module.GetDecoration(element, spv::DecorationLocation, 0)
		        .value_or(module.GetDecoration(variable, spv::DecorationLocation).value_or(ImplicitLocation));
		ports.push_back({variable, type,
		                 module.GetName(module.GetDecoration(element, spv::DecorationBlock) ? element : variable),
		                 location, module.GetDecoration(variable, spv::DecorationComponent).value_or(0),
		                 CountLocations(module, type), location < ImplicitLocation});
	}
	std::stable_sort(ports.begin(), ports.end(), [](const Port& a, const Port& b) { return a.Location < b.Location; });
	return ports;
}

/// Gives the ports without a location the lowest free ones, and returns those that the code uses.
std::vector<Port> NumberPorts(Module& module, spv::StorageClass storage, uint32_t limit)
{
	std::vector<Port> used;
	std::set<uint32_t> taken;
	for (Port port : GetPorts(module, storage))
	{
		if (!port.Explicit)
			for (port.Location = 0; taken.lower_bound(port.Location) != taken.lower_bound(port.Location + port.Count);)
				port.Location++;
		for (uint32_t i = 0; i < port.Count; i++)
			taken.insert(port.Location + i);
		if (!module.IsUsed(port.Variable))
		{
			module.Remove(port.Variable);
			continue;
		}
		if (port.Location + port.Count > limit)
			throw Error("'{}' needs location {}, and the last is {}", port.Name, port.Location + port.Count - 1,
			            limit - 1);
		if (port.Component != 0 || module.GetDecoration(port.Variable, spv::DecorationIndex).value_or(0) != 0)
			throw Error("'{}' has a component or index qualifier. Give it a location of its own.", port.Name);
		module.Decorate(port.Variable, spv::DecorationLocation, {port.Location});
		used.push_back(std::move(port));
	}
	return used;
}

void PlaceVarying(Module& module, const Port& port, uint32_t location)
{
	const Id element = StripArrays(module, port.Type);
	module.Undecorate(element, spv::DecorationLocation);
	module.Undecorate(port.Variable, spv::DecorationComponent);
	module.Decorate(port.Variable, spv::DecorationLocation, {location});
	// Some OpenGL drivers match by name whatever the locations say.
	module.SetName(port.Variable, fmt::format("engine_Varying{}", location));
	if (module.GetDecoration(element, spv::DecorationBlock))
		module.SetName(element, fmt::format("engine_Varyings{}", location));
}

const Port& FindWriter(const std::vector<Port>& outputs, const Port& input)
{
	std::vector<std::string> names;
	for (const Port& output : outputs)
	{
		if (input.Explicit && output.Explicit ? output.Location == input.Location && output.Component == input.Component
		                                      : output.Name == input.Name)
			return output;
		names.push_back(output.Name);
	}
	if (input.Explicit)
		throw Error("the fragment stage reads '{}' at location {}, but the vertex stage has no output there",
		            input.Name, input.Location);
	throw Error("the fragment stage reads '{}', but the vertex stage has no such output{}", input.Name,
	            names.empty() ? "" : fmt::format(". Did you mean '{}'?", FindNearestName(input.Name, names)));
}

}

void CollectVertexInputs(Module& vertex, ShaderInterface& interface)
{
	for (const Port& port : NumberPorts(vertex, spv::StorageClassInput, Gpu::MaxVertexAttributes))
		interface.Inputs.push_back({port.Name, Describe(vertex, port.Type), port.Location, port.Count, port.Explicit,
		                            GetKind(vertex, port.Type)});
}

void CollectFragmentOutputs(Module& fragment, ShaderInterface& interface)
{
	for (const Port& port : NumberPorts(fragment, spv::StorageClassOutput, Gpu::MaxColorAttachments))
		std::fill_n(interface.Outputs.begin() + port.Location, port.Count, GetKind(fragment, port.Type));
}

void LinkVaryings(Module& vertex, Module& fragment, ShaderInterface& interface)
{
	const std::vector<Port> outputs = GetPorts(vertex, spv::StorageClassOutput);
	std::set<Id> read;
	for (const Port& input : GetPorts(fragment, spv::StorageClassInput))
	{
		if (!fragment.IsUsed(input.Variable))
		{
			fragment.Remove(input.Variable);
			continue;
		}
		const Port& output = FindWriter(outputs, input);
		const std::string writtenAs = Describe(vertex, output.Type), readAs = Describe(fragment, input.Type);
		if (writtenAs != readAs)
			throw Error("the vertex stage writes '{}' as {}, but the fragment stage reads '{}' as {}", output.Name,
			            writtenAs, input.Name, readAs);
		if (!vertex.IsUsed(output.Variable))
			throw Error("the fragment stage reads '{}', but the vertex stage never writes it", input.Name);
		if (!read.insert(output.Variable).second)
			throw Error("the fragment stage reads '{}' under two names", output.Name);
		PlaceVarying(vertex, output, interface.VaryingLocations);
		PlaceVarying(fragment, input, interface.VaryingLocations);
		interface.VaryingLocations += input.Count;
	}
	if (interface.VaryingLocations > MaxVaryingLocations)
		throw Error("its varyings take {} locations, over the limit of {}", interface.VaryingLocations,
		            MaxVaryingLocations);
	for (const Port& output : outputs)
		if (!read.contains(output.Variable))
			vertex.MakePrivate(output.Variable);
}

}
