#pragma once

#include "Engine/Renderer/Internal/Merging/BatchTable.h"
#include "Engine/Renderer/Internal/Merging/RunQueue.h"

namespace Engine {

/// Turns objects into as few draws as give the same picture.
///
/// A *batch* is all that the objects of one draw must share. Each object may have its own mesh, transform, small
/// uniforms and layers of the batch's textures. This class finds an object's batch and writes its record, and the
/// RunQueue makes draws of those. Batches last for one *window*, from one Flush to the next.
///
/// Batches point at shaders without owning them: a shader calls Flush before it changes or dies.
class Batcher : Pinned
{
public:
	explicit Batcher(RenderContext& context);
	~Batcher() { Detail::g_OpenRun = {}; }

	/// Adds an object. With a transform it is a Submit, and leaves a run open for the next.
	void Add(Shader& shader, VertexArray& mesh, const glm::mat4* transform, const DrawRange& range);
	void Dispatch(Shader& shader, const std::array<uint32_t, 3>& groups);
	/// Makes the next object look at the bound state again.
	void CloseRun()
	{
		EndRun();
		m_Current = {};
	}
	/// Takes the objects that Submit has appended. The next is in the same batch unless its shader or mesh says
	/// otherwise.
	void EndRun()
	{
		if (Detail::g_OpenRun.Program)
			TakeOpenRun();
	}
	/// Call when a slot or a sampler has been given another texture.
	void OnTextureChanged()
	{
		if (m_Current.Program &&
		    !DrawResolver::TryChangeLayers(*m_Current.Uniforms, m_Current.TextureKeys, m_Current.Pass))
			CloseRun();
	}
	/// Settles the waiting objects that have this mesh, which is about to change or go.
	void Release(const VertexArray& mesh);
	/// Records all that waits, and forgets the batches.
	void Flush();
	/// Gives the shader's waiting records the value that a uniform had before it became per-object.
	void WidenRecords(const UniformStore& uniforms, uint32_t offset, std::span<const std::byte> value);
	/// Call when the shader's model matrix, or part of its camera, has become per-object.
	void OnPlacingChanged(const UniformStore& uniforms);

	/// Changes with each Flush.
	uint64_t GetWindow() const { return m_Window; }

	uint32_t CountDraws() const { return m_Queue.Stats.DrawCalls; }
	/// Returns the counts so far and starts again.
	RenderStats TakeStats();

private:
	/// The batch of the last object, while nothing has changed that might put the next in another.
	struct Current
	{
		Shader* Program = nullptr;
		UniformStore* Uniforms = nullptr;
		uint64_t MeshKind = 0, Pass = 0;
		const uint64_t* TextureKeys = nullptr;
		uint32_t Batch = 0;
		bool FromSubmit = false, DrawsNothing = false;
	};

	/// Makes the object's batch the current one, and returns what it takes of its mesh. If it cannot be merged, this
	/// draws it and returns null.
	const Detail::MeshPart* Route(Shader& shader, VertexArray& mesh, const glm::mat4* transform,
	                              const DrawRange& range);
	/// Where shaders take turns, each mostly goes on as it left off. This is quicker than making a key.
	bool FitsLastBatch(UniformStore& uniforms, uint64_t meshes, bool fromSubmit);
	/// Also brings the shader's camera and layers up to date, and fills m_TextureKeys.
	BatchKey MakeKey(Shader& shader, uint64_t meshes, bool fromSubmit);
	Batch MakeBatch(const BatchKey& key, const VertexArray& mesh, bool merged);
	void TakeOpenRun();

	RenderContext& m_Context;
	DrawResolver m_Resolver;
	BatchTable m_Batches;
	RunQueue m_Queue;
	uint64_t m_Window;
	Current m_Current;
	// Of the object that is being added.
	std::vector<uint64_t> m_TextureKeys;
	Detail::MeshPart m_Part;
	/// The open run's meshes, from its first on.
	std::array<Detail::MeshChange, RunQueue::LongestRun + 1> m_MeshChanges{};
};

}
