#pragma once

#include "Engine/Renderer/Internal/CommandRecorder.h"
#include "Engine/Renderer/VertexArray.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"

#include <unordered_map>

namespace Engine {

class UniformStore;

/// A compiled shader and the device's programs and pipelines for the ways in which it has been drawn.
class ShaderProgram : Pinned
{
public:
	struct PipelineKey
	{
		RenderState State;
		Topology Shape;
		Gpu::TargetFormats Formats;
		/// How many of the record's fields it reads, or -1 for a draw without records.
		int Fields;

		bool operator==(const PipelineKey&) const = default;
	};

	/// How meshes with one set of layouts feed the shader.
	struct Feed
	{
		Gpu::VertexLayout Layout;
		/// Where the proven position comes from, if it is plain floats for each vertex.
		std::optional<VertexArray::PositionAttribute> Position;
		bool HasInstanceData = false;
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

	/// Throws Error, naming the input, if the mesh does not feed the shader.
	Feed& GetFeed(const VertexArray& mesh);
	/// Throws Error if an output does not suit its attachment.
	void CheckOutputs(const Gpu::TargetFormats& formats) const;
	Gpu::PipelineHandle GetPipeline(Gpu::Device& device, Feed& feed, const PipelineKey& key,
	                                const UniformStore& uniforms);
	void DiscardDeviceObjects();

private:
	Feed MakeFeed(const VertexArray& mesh) const;

	std::string m_Name;
	Glsl::CompiledShader m_Compiled;
	bool m_IsPlaceholder;
	std::unordered_map<uint64_t, Feed> m_Feeds;
	/// By PipelineKey::Fields and whether they draw points.
	std::map<std::pair<int, bool>, Gpu::ProgramHandle> m_Programs;
};

}
