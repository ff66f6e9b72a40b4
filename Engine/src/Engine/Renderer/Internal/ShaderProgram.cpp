#include "Engine/Renderer/Internal/ShaderProgram.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Profiler.h"
#include "Engine/Renderer/Internal/AttributeTypes.h"
#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/Internal/UniformStore.h"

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
		if (layout.GetElements().empty())
			throw Error("vertex buffer {} of the mesh has no layout. Call SetLayout on it.", stream);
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

ShaderProgram::Feed ShaderProgram::MakeFeed(const VertexArray& mesh) const
{
	const std::vector<Column> columns = ListColumns(mesh);
	const auto findByName = [&](const Glsl::VertexInput& input) {
		return size_t(std::find_if(columns.begin(), columns.end(),
		                           [&](const Column& column) { return column.Element->Name == input.Name; }) -
		              columns.begin());
	};
	// Inputs without locations go by name if the mesh names them all, and otherwise in the order declared.
	const auto& inputs = GetInterface().Inputs;
	const bool byName = std::all_of(inputs.begin(), inputs.end(), [&](const auto& input) {
		return input.Explicit || findByName(input) < columns.size();
	});

	Feed feed;
	for (const Ref<VertexBuffer>& buffer : mesh.GetVertexBuffers())
	{
		feed.Layout.Streams.push_back(
		    {buffer->GetLayout().GetStride(), buffer->GetLayout().GetStepRate() == StepRate::PerInstance});
		feed.HasInstanceData |= feed.Layout.Streams.back().PerInstance;
	}
	for (const Glsl::VertexInput& input : inputs)
	{
		const size_t first = byName && !input.Explicit ? findByName(input) : input.Location;
		if (first + input.LocationCount > columns.size())
			throw Error("input '{}' needs location {}, but the mesh's layouts fill only {}. Add it to a layout.",
			            input.Name, first + input.LocationCount - 1, columns.size());
		for (uint32_t i = 0; i < input.LocationCount; i++)
		{
			Gpu::VertexAttribute& attribute = feed.Layout.Attributes.emplace_back(Connect(columns[first + i], input));
			attribute.Location = input.Location + i;
			const auto& position = GetInterface().Position;
			if (position && position->Location == attribute.Location && attribute.Type == Gpu::ComponentType::Float32 &&
			    !feed.Layout.Streams[attribute.Stream].PerInstance)
				feed.Position = {attribute.Stream, attribute.Offset,
				                 std::min<uint32_t>(attribute.Components, position->Components)};
		}
	}
	return feed;
}

ShaderProgram::Feed& ShaderProgram::GetFeed(const VertexArray& mesh)
{
	uint64_t layouts = 0;
	for (const Ref<VertexBuffer>& buffer : mesh.GetVertexBuffers())
		layouts = MixHash(layouts + 1, buffer->GetLayout().GetHash());
	if (const auto known = m_Feeds.find(layouts); known != m_Feeds.end())
		return known->second;
	try
	{
		return m_Feeds[layouts] = MakeFeed(mesh);
	}
	catch (const Error& error)
	{
		if (!m_IsPlaceholder)
			throw Error("Drawing with shader '{}': {}", m_Name, error.what());
		return m_Feeds[layouts] = {.Usable = false};
	}
}

void ShaderProgram::CheckOutputs(const Gpu::TargetFormats& formats) const
{
	for (size_t i = 0; i < formats.ColorCount && !m_IsPlaceholder; i++)
		if (const auto kind = GetInterface().Outputs[i]; kind && kind != Gpu::GetInfo(formats.Colors[i]).Kind)
			throw Error("Drawing with shader '{}': output {} is {}, but that attachment is {}. Make the types agree.",
			            m_Name, i, std::array{"float", "int", "uint"}.at(size_t(*kind)),
			            Gpu::GetInfo(formats.Colors[i]).Name);
}

Gpu::PipelineHandle ShaderProgram::GetPipeline(Gpu::Device& device, Feed& feed, const PipelineKey& key,
                                               const UniformStore& uniforms)
{
	for (const auto& [known, pipeline] : feed.Pipelines)
		if (known == key)
			return pipeline;

	ENGINE_PROFILE_SCOPE("Make pipeline");
	Gpu::ProgramHandle& program = m_Programs[{key.Fields, key.Shape == Topology::Points}];
	if (!program)
	{
		Glsl::VariantDesc variant{.DrawsPoints = key.Shape == Topology::Points, .WithGlsl = device.GetInfo().WantsGlsl};
		if (key.Fields >= 0)
		{
			variant.RecordBytes = uniforms.GetRecordBytes();
			variant.Fields = uniforms.GetFields();
		}
		try
		{
			program = device.CreateProgram(Glsl::BuildVariant(m_Compiled, variant));
		}
		catch (const Error& error)
		{
			throw Error("Shader '{}': {}", m_Name, error.what());
		}
	}
	Gpu::PipelineDesc desc{program, feed.Layout, key.Shape, key.State, key.Formats, 0};
	for (uint32_t i = 0; i < key.Formats.ColorCount; i++)
		desc.WrittenColors |= uint32_t(GetInterface().Outputs[i] == Gpu::GetInfo(key.Formats.Colors[i]).Kind) << i;
	return feed.Pipelines.emplace_back(key, device.CreatePipeline(desc)).second;
}

void ShaderProgram::DiscardDeviceObjects()
{
	for (auto& [layouts, feed] : std::exchange(m_Feeds, {}))
		for (auto& [key, pipeline] : feed.Pipelines)
			RenderContext::Discard(pipeline);
	for (auto& [key, program] : std::exchange(m_Programs, {}))
		RenderContext::Discard(program);
}

}
