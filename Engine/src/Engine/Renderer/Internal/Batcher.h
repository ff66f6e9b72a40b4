#pragma once

#include "Engine/Renderer/Internal/DrawResolver.h"
#include "Engine/Renderer/Internal/DrawScheduler.h"
#include "Engine/Renderer/Renderer.h"

namespace Engine {

/// Turns objects into as few draws as give the same picture.
///
/// A *batch* is everything about a draw except its per-object values. A *run* is objects of one batch submitted in a
/// row; their records wait in a staging area. Draining reorders the waiting runs where that is safe, culls them, and
/// copies the rest to GPU memory, where neighbours of one batch join into one draw. A long run drains every
/// 128 objects, while its records are still in the CPU's cache.
///
/// Batches point at resources without owning them: a resource calls Flush before it changes or dies.
class Batcher : Pinned
{
public:
	explicit Batcher(RenderContext& context);

	~Batcher() { Detail::g_OpenRun = {}; }

	/// Adds an object. With a transform it is a Submit, and leaves a run open for the next.
	void Add(Shader& shader, VertexArray& mesh, const glm::mat4* transform, const DrawRange& range);
	/// Makes the next Submit look at the bound state again.
	void CloseRun();
	/// Records all that waits, and forgets the batches.
	void Flush();
	/// Gives the shader's waiting records the value that a uniform had before it became per-object.
	void WidenRecords(const UniformStore& uniforms, uint32_t offset, std::span<const std::byte> value);

	/// Changes with each Flush.
	uint64_t GetWindow() const { return m_Window; }

	uint32_t CountDraws() const { return m_Stats.DrawCalls; }
	/// Returns the counts so far and starts again.
	RenderStats TakeStats();

private:
	struct Key
	{
		Shader* Program = nullptr;
		VertexArray* Mesh = nullptr;
		uint32_t SharedVersion = 0;
		DrawRange Range;
		RenderState State;
		bool FromSubmit = false;
		uint64_t TextureHash = 0;

		bool operator==(const Key&) const = default;
	};

	struct Batch
	{
		Key Identity;
		uint32_t FirstTexture;
		UniformStore* Uniforms;
		ShaderProgram::Feed* Feed;
		Gpu::Draw Draw;
		std::optional<Culler> Culling;
	};

	struct Run
	{
		uint32_t Batch, Offset, Count;
	};

	/// The draw that drained records are joining.
	struct OpenDraw
	{
		uint32_t Batch = 0, Objects = 0;
		Gpu::BufferSlice Records;
	};

	/// In use while its window is the present one.
	struct TableSlot
	{
		uint32_t Window = 0;
		uint16_t Batch = 0, HashCheck = 0;
	};

	/// The slot that has the batch, or the free one where it belongs.
	TableSlot& FindSlot(const Key& key, std::span<const Texture* const> textures);
	bool TryAddBatch(const Key& key, const DrawResolver::TextureList& textures, uint32_t textureCount);
	void DrawAlone(const Key& key, const DrawResolver::TextureList& textures, const glm::mat4* transform);
	std::optional<Culler> MakeCuller(const Key& key, const ShaderProgram::Feed& feed) const;
	void Drain();
	std::span<const uint32_t> Schedule();
	void DrainInOrder(std::span<const uint32_t> order);
	void DrainRecords(uint32_t batch, const std::byte* records, uint32_t count);
	void FinishDraw();
	void Record(const Key& key, ShaderProgram::Feed& feed, Gpu::Draw& draw);

	RenderContext& m_Context;
	DrawResolver m_Resolver;
	DrawScheduler m_Scheduler;
	uint64_t m_Window;
	/// Counts windows for the table, which is cleared when this wraps.
	uint32_t m_TableWindow = 1;

	std::vector<Batch> m_Batches;
	std::vector<const Texture*> m_BatchTextures;
	std::vector<TableSlot> m_Table;
	std::vector<Run> m_Runs;

	static constexpr uint32_t StagingBytes = 4 << 20, GatherBytes = 20 << 10;

	struct alignas(64) Staging
	{
		std::array<std::byte, StagingBytes> Bytes;
		/// Short runs of one batch are put side by side here, to be culled together.
		std::array<std::byte, GatherBytes> Gathered;
	};

	Scope<Staging> m_Staging;
	uint32_t m_Staged = 0;
	/// How many of the batches were there at the last Drain.
	size_t m_DrainedBatches = 0;
	OpenDraw m_Draw;

	RenderStats m_Stats;
	std::optional<Key> m_LastDrawn;
};

}
