#include "Engine/Renderer/Internal/ShaderProgram.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/Renderer/Internal/AttributeTypes.h"
#include "Engine/Renderer/Internal/RenderContext.h"

#include <algorithm>

namespace Engine {

namespace {

/// What a mesh has at one location.
struct Column
{
	const BufferElement* Element;
	Gpu::VertexAttribute Attribute;
};

std::vector<Column> ListColumns(const VertexArray& mesh)
{
	std::vector<Column> columns;
	for (uint32_t stream = 0; stream < mesh.GetVertexBuffers().size(); stream++)
	{
		const BufferLayout& layout = mesh.GetVertexBuffers()[stream]->GetLayout();
		for (const BufferElement& element : layout)
		{
			const AttributeType type = GetAttributeType(element.Type);
			for (uint32_t column = 0; column < type.Columns; column++)
				columns.push_back({&element,
				                   {0, stream, element.Offset + column * element.Size / type.Columns, type.Component,
				                    type.Rows, element.Normalized && type.Component >= Gpu::ComponentType::Int16}});
		}
	}
	return columns;
}

/// Checks that a column suits an input. The bits of an int and a uint mean the same, so either feeds both.
Gpu::VertexAttribute Connect(const Column& column, const Glsl::VertexInput& input)
{
	using enum Gpu::ComponentType;
	Gpu::VertexAttribute attribute = column.Attribute;
	const bool signedInput = input.Kind == NumberKind::Int;
	if (attribute.Type == Int32 || attribute.Type == UInt32)
		attribute.Type = signedInput ? Int32 : UInt32;
	if (column.Element->Type == ShaderDataType::Bool && !attribute.Normalized)
		attribute.Type = signedInput ? Int8 : UInt8;

	NumberKind kind = attribute.Type == Int32 || attribute.Type == Int16 || attribute.Type == Int8 ? NumberKind::Int
	                                                                                               : NumberKind::UInt;
	if (attribute.Type <= Float16 || attribute.Normalized)
		kind = NumberKind::Float;
	if (kind != input.Kind)
		throw Error("input '{}' is {}, but the mesh has '{}' there, which is {}{}. Make the types agree{}.", input.Name,
		            input.Type, column.Element->Name, attribute.Normalized ? "normalized " : "",
		            GetAttributeType(column.Element->Type).Name,
		            input.Kind == NumberKind::Float && attribute.Type >= Int16 ? ", or mark it normalized" : "");
	return attribute;
}

}

void CheckLimit(size_t count, const char* what, uint32_t limit)
{
	if (count > limit)
		throw Error("it needs {} {}, and this GPU allows {}", count, what, limit);
}

Gpu::VertexAttribute ShaderProgram::UseDefault(Feed& feed, const Glsl::VertexInput& input)
{
	if (!std::exchange(feed.ReadsDefaults, true))
		feed.Layout.Streams.emplace_back();
	if (m_IsPlaceholder || feed.Layout.Streams.size() > Gpu::MaxVertexAttributes)
		throw Error("the mesh has nothing for input '{}'. Add it to a layout.", input.Name);
	if (m_ReportedInputs.insert(input.Name).second)
		ENGINE_WARN("Shader '{}': a mesh has nothing for input '{}', which therefore reads (0, 0, 0, 1). If it should "
		            "have values, add it to the mesh's layout.",
		            m_Name, input.Name);
	using enum Gpu::ComponentType;
	return {0, uint32_t(feed.Layout.Streams.size() - 1), input.Kind == NumberKind::Float ? 0u : 16u,
	        std::array{Float32, Int32, UInt32}.at(size_t(input.Kind))};
}

ShaderProgram::Feed ShaderProgram::MakeFeed(const VertexArray& mesh)
{
	const std::vector<Column> columns = ListColumns(mesh);
	const auto findByName = [&](const Glsl::VertexInput& input) {
		return size_t(std::find_if(columns.begin(), columns.end(),
		                           [&](const Column& column) { return column.Element->Name == input.Name; }) -
		              columns.begin());
	};
	// Inputs without locations go by name if the mesh names them all, and otherwise in the order declared. If that
	// order runs past the mesh's end, some input is missing, and any names that match say better which.
	const auto& inputs = GetInterface().Inputs;
	size_t implicit = 0, named = 0;
	bool runsOut = false;
	for (const Glsl::VertexInput& input : inputs)
	{
		if (input.Explicit)
			continue;
		implicit++;
		named += findByName(input) < columns.size() ? 1 : 0;
		runsOut |= input.Location + input.LocationCount > columns.size();
	}
	const bool byName = named == implicit || (runsOut && named > 0);

	Feed feed;
	for (const Ref<VertexBuffer>& buffer : mesh.GetVertexBuffers())
		feed.Layout.Streams.push_back(
		    {buffer->GetLayout().GetStride(), buffer->GetLayout().GetStepRate() == StepRate::PerInstance});
	for (const Glsl::VertexInput& input : inputs)
	{
		const size_t first = byName && !input.Explicit ? findByName(input) : input.Location;
		for (uint32_t i = 0; i < input.LocationCount; i++)
		{
			const bool exists = first + i < columns.size();
			Gpu::VertexAttribute& attribute = feed.Layout.Attributes.emplace_back(
			    exists ? Connect(columns[first + i], input) : UseDefault(feed, input));
			attribute.Location = input.Location + i;
			const auto& position = GetInterface().Position;
			if (exists && position && position->Location == attribute.Location &&
			    attribute.Type == Gpu::ComponentType::Float32 && !feed.Layout.Streams[attribute.Stream].PerInstance)
				feed.Position = {attribute.Stream, attribute.Offset,
				                 std::min<uint32_t>(attribute.Components, position->Components)};
		}
	}
	return feed;
}

ShaderProgram::Feed& ShaderProgram::GetFeed(const VertexArray& mesh, uint64_t layoutHash)
{
	if (const auto known = m_Feeds.find(layoutHash); known != m_Feeds.end())
		return known->second;
	try
	{
		return m_Feeds[layoutHash] = MakeFeed(mesh);
	}
	catch (const Error&)
	{
		if (!m_IsPlaceholder)
			throw;
		return m_Feeds[layoutHash] = {.Usable = false};
	}
}

ShaderProgram::Shapes ShaderProgram::ChooseShapes(const VertexArray& mesh) const
{
	const Glsl::ShaderInterface& interface = GetInterface();
	const Topology topology = mesh.GetTopology();
	constexpr std::array<uint8_t, 11> cornersByTopology = {3, 3, 3, 2, 2, 1, 4, 4, 6, 6, 0};
	const uint8_t corners = cornersByTopology.at(size_t(topology));
	if (interface.IsCompute())
		throw Error("it is a compute shader. Run it with RenderCommand::Dispatch.");
	if (interface.PatchSize > 0)
	{
		if (topology == Topology::Patches)
			return {topology, uint8_t(mesh.GetPatchSize() > 0 ? mesh.GetPatchSize() : interface.PatchSize)};
		if (topology != Topology::Triangles && topology != Topology::Lines && topology != Topology::Points)
			throw Error("it tessellates, so the mesh's topology must be Patches, Triangles, Lines or Points");
		return {Topology::Patches, corners};
	}
	if (topology > Topology::Points && m_IsPlaceholder)
		return {Topology::Triangles};
	if (topology == Topology::Patches)
		throw Error("the mesh is made of patches, which need a tess_control and a tess_evaluation stage");
	if (topology > Topology::Points && interface.GeometryInput == 0)
		throw Error("the mesh has adjacency, which needs a geometry stage");
	if (interface.GeometryInput > 0 && interface.GeometryInput != corners)
	{
		constexpr std::array names = {"", "points", "lines", "triangles", "lines_adjacency", "", "triangles_adjacency"};
		throw Error("its geometry stage takes {}, but the mesh has {}. Change its topology, or the 'layout(...) in'.",
		            names.at(interface.GeometryInput), names.at(corners));
	}
	return {topology};
}

void ShaderProgram::Check(const Gpu::DeviceInfo& device, const Gpu::TargetFormats& formats)
{
	if (std::find(m_CheckedFormats.begin(), m_CheckedFormats.end(), formats) != m_CheckedFormats.end())
		return;
	const Glsl::ShaderInterface& interface = GetInterface();
	for (size_t feature = 0; feature < interface.Features.size(); feature++)
		if (interface.Features[feature])
			device.Require(GpuFeature(feature), "it");
	CheckLimit(interface.ImageUnits, "images", device.ImageUnits);
	CheckLimit(interface.StorageBlocks.size(), "storage blocks", device.StorageBlocks);
	CheckLimit(interface.GeometryVertices, "vertices from its geometry stage", device.GeometryVertices);
	CheckLimit(interface.GeometryComponents, "components from its geometry stage", device.GeometryComponents);
	CheckLimit(interface.SharedBytes, "bytes of shared memory", device.SharedBytes);
	const auto [x, y, z] = interface.GroupSize;
	CheckLimit(size_t(x) * y * z, "invocations in a work group", device.MaxGroupInvocations);
	for (size_t axis = 0; axis < 3; axis++)
		CheckLimit(interface.GroupSize[axis], "invocations along one axis of a work group", device.MaxGroupSize[axis]);
	CheckLimit(interface.TextureUnits, "samplers", device.TextureSlots);
	CheckLimit(interface.VaryingLocations, "varying locations", device.VaryingLocations);
	for (size_t output = 0; output < interface.Outputs.size(); output++)
		CheckLimit(interface.Outputs[output] ? output + 1 : 0, "colour outputs", device.ColorAttachments);
	CheckLimit(interface.InitialValues.size(), "bytes of uniforms", device.UniformBlockBytes);
	for (const Glsl::UniformBlock& block : interface.Blocks)
		CheckLimit(block.Size, "bytes in a uniform block", device.UniformBlockBytes);
	if (interface.WritesLayer && !formats.Layered)
		throw Error(
		    "it writes gl_Layer, but the target has no layers. Give Framebuffer::CreateFor a whole cube map or array.");

	for (size_t i = 0; i < formats.ColorCount && !m_IsPlaceholder; i++)
		if (const auto kind = interface.Outputs[i]; kind && kind != Gpu::GetInfo(formats.Colors[i]).Kind)
			throw Error("output {} is {}, but that attachment is {}. Make the types agree.", i,
			            std::array{"float", "int", "uint"}.at(size_t(*kind)), Gpu::GetInfo(formats.Colors[i]).Name);
	m_CheckedFormats.push_back(formats);
}

Gpu::ProgramHandle ShaderProgram::GetProgram(Gpu::Device& device, const RecordLayout* layout, bool drawsPoints)
{
	Gpu::ProgramHandle& program = m_Programs[{layout ? std::optional(layout->GetID()) : std::nullopt, drawsPoints}];
	if (program)
		return program;
	Glsl::VariantDesc variant{.DrawsPoints = drawsPoints, .WithGlsl = device.GetInfo().WantsGlsl};
	if (layout)
	{
		variant.RecordBytes = layout->GetBytes();
		variant.Fields = layout->GetFields();
	}
	try
	{
		return program = device.CreateProgram(Glsl::BuildVariant(m_Compiled, variant));
	}
	catch (const Error& error)
	{
		throw Error("Shader '{}': {}", m_Name, error.what());
	}
}

Gpu::PipelineHandle ShaderProgram::GetComputePipeline(Gpu::Device& device)
{
	if (!m_ComputePipeline)
		m_ComputePipeline = device.CreatePipeline({GetProgram(device, nullptr, false)});
	return m_ComputePipeline;
}

Gpu::PipelineHandle ShaderProgram::GetPipeline(Gpu::Device& device, Feed& feed, const PipelineKey& key,
                                               const RecordLayout* layout)
{
	for (const auto& [known, pipeline] : feed.Pipelines)
		if (known == key)
			return pipeline;

	ENGINE_PROFILE_SCOPE("Make pipeline");
	Gpu::PipelineDesc desc{.Program = GetProgram(device, layout, key.Shape.Kind == Topology::Points),
	                       .Vertices = feed.Layout,
	                       .Shape = key.Shape.Kind,
	                       .State = key.State,
	                       .Formats = key.Formats,
	                       .WrittenColors = 0,
	                       .PatchSize = key.Shape.PatchSize,
	                       .Output = key.Output ? *key.Output : Gpu::OutputState()};
	for (uint32_t i = 0; i < key.Formats.ColorCount; i++)
		desc.WrittenColors |= uint32_t(GetInterface().Outputs[i] == Gpu::GetInfo(key.Formats.Colors[i]).Kind) << i;
	return feed.Pipelines.emplace_back(key, device.CreatePipeline(desc)).second;
}

void ShaderProgram::DiscardDeviceObjects()
{
	m_CheckedFormats.clear();
	RenderContext::Discard(m_ComputePipeline);
	for (auto& [layouts, feed] : std::exchange(m_Feeds, {}))
		for (auto& [key, pipeline] : feed.Pipelines)
			RenderContext::Discard(pipeline);
	for (auto& [key, program] : std::exchange(m_Programs, {}))
		RenderContext::Discard(program);
}

}
