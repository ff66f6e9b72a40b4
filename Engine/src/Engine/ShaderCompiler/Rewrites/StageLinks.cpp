#include "Engine/ShaderCompiler/Rewrites/StageLinks.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Spelling.h"
#include "Engine/ShaderCompiler/Glslang.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>
#include <set>
#include <utility>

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
	bool Explicit, OfPatch;
};

/// The user's inputs or outputs: those with locations first, then the others as declared.
/// With `byVertex`, all but those of the whole patch are arrays over the vertices, and that is left out of their types.
std::vector<Port> GetPorts(const Module& module, spv::StorageClass storage, bool byVertex = false)
{
	std::vector<Port> ports;
	for (const Id variable : module.GetVariables(storage))
	{
		Id type = module.GetPointee(variable);
		const Id element = StripArrays(module, type);
		if (module.GetDecoration(variable, spv::DecorationBuiltIn) ||
		    module.GetDecoration(element, spv::DecorationBuiltIn, 0))
			continue;
		const bool ofPatch = module.GetDecoration(variable, spv::DecorationPatch) ||
		                     module.GetDecoration(element, spv::DecorationPatch, 0);
		if (byVertex && !ofPatch && type != element)
			type = GetPartType(module, type, 0);
		const uint32_t location =
		    module.GetDecoration(element, spv::DecorationLocation, 0)
		        .value_or(module.GetDecoration(variable, spv::DecorationLocation).value_or(ImplicitLocation));
		ports.push_back({variable, type,
		                 module.GetName(module.GetDecoration(element, spv::DecorationBlock) ? element : variable),
		                 location, module.GetDecoration(variable, spv::DecorationComponent).value_or(0),
		                 CountLocations(module, type), location < ImplicitLocation, ofPatch});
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
		if (port.Component != 0)
			throw Error("'{}' has a component qualifier. Give it a location of its own.", port.Name);
		module.Decorate(port.Variable, spv::DecorationLocation, {port.Location});
		used.push_back(std::move(port));
	}
	return used;
}

void PlaceVarying(Module& module, const Port& port, Stage writing, uint32_t location)
{
	const Id element = StripArrays(module, port.Type);
	module.Undecorate(element, spv::DecorationLocation);
	module.Undecorate(port.Variable, spv::DecorationComponent);
	module.Decorate(port.Variable, spv::DecorationLocation, {location});
	// Some OpenGL drivers match by name whatever the locations say.
	module.SetName(port.Variable, fmt::format("engine_{}_Varying{}", GetName(writing), location));
	if (module.GetDecoration(element, spv::DecorationBlock))
		module.SetName(element, fmt::format("engine_{}_Varyings{}", GetName(writing), location));
}

const Port& FindWriter(const std::vector<Port>& outputs, Stage writing, const Port& input, Stage reading)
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
		throw Error("the {} stage reads '{}' at location {}, but the {} stage has no output there", GetName(reading),
		            input.Name, input.Location, GetName(writing));
	throw Error("the {} stage reads '{}', but the {} stage has no such output{}", GetName(reading), input.Name,
	            GetName(writing),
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
	{
		if (fragment.GetDecoration(port.Variable, spv::DecorationIndex).value_or(0) == 0)
			std::fill_n(interface.Outputs.begin() + port.Location, port.Count, GetKind(fragment, port.Type));
		else if (port.Location + port.Count > 1)
			throw Error("'{}' has index 1, which only location 0 can have", port.Name);
		else
		{
			interface.HasSecondSource = true;
			interface.Features.set(size_t(GpuFeature::DualSourceBlending));
		}
	}
}

void LinkVaryings(Module& writer, Stage writing, Module& reader, Stage reading, ShaderInterface& interface)
{
	const std::vector<Port> outputs = GetPorts(writer, spv::StorageClassOutput, writing == Stage::TessControl);
	const std::string_view from = GetName(writing), to = GetName(reading);
	std::set<Id> read;
	uint32_t locations = 0;
	for (const Port& input : GetPorts(reader, spv::StorageClassInput, reading != Stage::Fragment))
	{
		if (!reader.IsUsed(input.Variable))
		{
			reader.Remove(input.Variable);
			continue;
		}
		const Port& output = FindWriter(outputs, writing, input, reading);
		const std::string writtenAs = (output.OfPatch ? "patch " : "") + Describe(writer, output.Type),
		                  readAs = (input.OfPatch ? "patch " : "") + Describe(reader, input.Type);
		if (writtenAs != readAs)
			throw Error("the {} stage writes '{}' as {}, but the {} stage reads '{}' as {}", from, output.Name,
			            writtenAs, to, input.Name, readAs);
		if (const Id element = StripArrays(reader, input.Type);
		    element != input.Type && reader.GetDecoration(element, spv::DecorationBlock))
			throw Error("'{}' is an array of blocks. Use one block that holds an array.", input.Name);
		if (!writer.IsUsed(output.Variable))
			throw Error("the {} stage reads '{}', but the {} stage never writes it", to, input.Name, from);
		if (!read.insert(output.Variable).second)
			throw Error("the {} stage reads '{}' under two names", to, output.Name);
		PlaceVarying(writer, output, writing, locations);
		PlaceVarying(reader, input, writing, locations);
		locations += input.Count;
	}
	for (const Port& output : outputs)
	{
		if (read.contains(output.Variable))
			continue;
		// The invocations of a control stage may read each other's outputs.
		if (writing == Stage::TessControl && writer.IsUsed(output.Variable))
			PlaceVarying(writer, output, writing, std::exchange(locations, locations + output.Count));
		else
			writer.MakePrivate(output.Variable);
	}
	if (locations > MaxVaryingLocations)
		throw Error("its varyings take {} locations, over the limit of {}", locations, MaxVaryingLocations);
	interface.VaryingLocations = std::max(interface.VaryingLocations, locations);
	if (writing == Stage::Geometry)
		for (const Id output : writer.GetVariables(spv::StorageClassOutput))
			interface.GeometryComponents +=
			    interface.GeometryVertices * uint32_t(CountBytes(writer, writer.GetPointee(output)) / sizeof(float));
}

}
