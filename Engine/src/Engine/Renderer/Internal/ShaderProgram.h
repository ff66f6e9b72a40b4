#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Internal/CommandRecorder.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"

#include <set>
#include <unordered_map>

namespace Engine {

class RecordLayout;

/// Throws Error if `count` is more than a GPU's limit.
void CheckLimit(size_t count, const char* what, uint32_t limit);

/// A compiled shader and the device's programs and pipelines for the ways in which it has been drawn.
class ShaderProgram : Pinned
{
public:
	/// How a draw joins its vertices.
	struct Shapes
	{
		Topology Kind;
		uint8_t PatchSize = 0;

		bool operator==(const Shapes&) const = default;
	};

	struct PipelineKey
	{
		RenderState State;
		/// See RenderSettings::PipelineOutput.
		const Gpu::OutputState* Output;
		Shapes Shape;
		Gpu::TargetFormats Formats;
		/// None for a draw without records.
		std::optional<uint32_t> LayoutID;

		bool operator==(const PipelineKey&) const = default;
	};

	/// How meshes with one set of layouts feed the shader.
	struct Feed
	{
		Gpu::VertexLayout Layout;
		/// Where the proven position comes from, if it is plain floats for each vertex.
		std::optional<VertexArray::PositionAttribute> Position;
		/// Whether the mesh lacks some inputs. Those read one more stream, after the mesh's own.
		bool ReadsDefaults = false;
		/// False if the placeholder cannot draw such a mesh.
		bool Usable = true;
		std::vector<std::pair<PipelineKey, Gpu::PipelineHandle>> Pipelines;
	};

	ShaderProgram(std::string name, Glsl::CompiledShader compiled, bool isPlaceholder)
	    : m_Name(std::move(name)), m_Compiled(std::move(compiled)), m_IsPlaceholder(isPlaceholder)
	{
	}

	~ShaderProgram() { DiscardDeviceObjects(); }

	const Glsl::ShaderInterface& GetInterface() const { return m_Compiled.Interface; }

	/// Throws Error, naming the input, if the mesh does not suit the shader.
	Feed& GetFeed(const VertexArray& mesh, uint64_t layoutHash);
	/// Throws Error if the shader's stages cannot take the mesh's topology.
	Shapes ChooseShapes(const VertexArray& mesh) const;
	/// Throws Error if the device lacks what it needs, or an output does not suit its attachment.
	void Check(const Gpu::DeviceInfo& device, const Gpu::TargetFormats& formats);
	Gpu::PipelineHandle GetPipeline(Gpu::Device& device, Feed& feed, const PipelineKey& key,
	                                const RecordLayout* layout);
	Gpu::PipelineHandle GetComputePipeline(Gpu::Device& device);
	void DiscardDeviceObjects();

private:
	Gpu::ProgramHandle GetProgram(Gpu::Device& device, const RecordLayout* layout, bool drawsPoints);
	Feed MakeFeed(const VertexArray& mesh);
	/// For an input that the mesh lacks.
	Gpu::VertexAttribute UseDefault(Feed& feed, const Glsl::VertexInput& input);

	std::string m_Name;
	Glsl::CompiledShader m_Compiled;
	bool m_IsPlaceholder;
	std::unordered_map<uint64_t, Feed> m_Feeds;
	std::set<std::string> m_ReportedInputs;
	/// What Check has passed with, on this device.
	std::vector<Gpu::TargetFormats> m_CheckedFormats;
	/// By PipelineKey::LayoutID and whether they draw points.
	std::map<std::pair<std::optional<uint32_t>, bool>, Gpu::ProgramHandle> m_Programs;
	Gpu::PipelineHandle m_ComputePipeline;
};

}
