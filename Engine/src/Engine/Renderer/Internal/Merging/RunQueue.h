#pragma once

#include "Engine/Renderer/Internal/Merging/BatchTable.h"
#include "Engine/Renderer/Internal/Merging/CommandBuilder.h"
#include "Engine/Renderer/Internal/Merging/DrawResolver.h"
#include "Engine/Renderer/Internal/Merging/DrawScheduler.h"
#include "Engine/Renderer/Renderer.h"

namespace Engine {

/// Holds objects' records until it is known which draws they make.
///
/// Draining reorders the waiting runs where that is safe,
/// culls them, and copies the rest to GPU memory, where neighbours of one batch join into one draw. Objects that stay
/// in one batch drain every so often, while their records are still in the CPU's cache.
///
/// Runs point at meshes without owning them: a mesh calls Release before it changes or dies.
class RunQueue : Pinned
{
public:
	static constexpr uint32_t LongestRun = 128;

	RunQueue(RenderContext& context, const DrawResolver& resolver, BatchTable& batches);

	/// Where the next records go: at least one, and at most LongestRun.
	std::span<std::byte> Reserve(uint32_t stride)
	{
		if (m_Streak >= LongestRun || m_Runs.size() + LongestRun > DrawScheduler::MostRuns ||
		    m_Staged + (LongestRun + 1) * stride > StagingBytes)
			DrainIfDue(stride);
		return {&m_Staging->Bytes[m_Staged], size_t(LongestRun) * stride};
	}

	/// Takes records that have been written there.
	void Add(uint32_t batch, VertexArray& mesh, const Detail::MeshPart& part, uint32_t objects, uint32_t stride);
	/// Takes more of the last batch's records. The first change names the last mesh again, and the last marks the end.
	void AddMore(std::span<const Detail::MeshChange> changes, uint32_t stride);
	/// Records a draw that reads no records. Nothing may be waiting.
	void DrawAlone(Batch& batch, VertexArray& mesh, const Detail::MeshPart& part, uint32_t instances);
	/// Gives a batch a culler, if anything says where its objects are under its shader's present record layout.
	void GiveCuller(Batch& batch);

	void Release(const VertexArray& mesh);
	void WidenRecords(const UniformStore& uniforms, uint32_t offset, std::span<const std::byte> value);
	/// Records all that waits.
	void Flush();
	/// Drops all that waits, and the cullers.
	void Clear();
	RenderStats TakeStats();

	RenderStats Stats;

private:
	uint64_t GetStamp();
	Records GetRecords(const Run& first, uint32_t objects, const Batch& batch) const
	{
		return {&m_Staging->Bytes[first.Offset], objects, batch.Uniforms->Layout.GetBytes(), batch.TransformOffset};
	}
	void DrainIfDue(uint32_t stride);
	void Drain();
	void ForgetRuns();
	void Reorder();
	void SortByMesh();
	void TakeSchedule();
	/// Runs of one batch.
	void DrainTogether(std::span<Run> runs);
	/// Copies all the records to `target` if it is quick to show that none can be culled, and returns whether it did.
	bool TryCopyAll(std::span<const Run> runs, uint32_t objects, Batch& batch, std::byte* target);
	/// Copies the records that may be in view, and returns the runs that are left with any.
	std::span<Run> CopyVisible(std::span<Run> runs, Batch& batch, std::byte* target);
	const Detail::CullBox& GetBox(const Run& run, const Batch& batch) const
	{
		Detail::PlacedMesh& mesh = run.Mesh->m_Placed;
		if (mesh.BoxSource != batch.BoxSource) [[unlikely]]
			MeasureBox(run, batch);
		return mesh.Box;
	}
	void MeasureBox(const Run& run, const Batch& batch) const;
	void FinishDraw();
	void CountDraws(const BatchKey& key, uint32_t draws, bool merged);

	RenderContext& m_Context;
	const DrawResolver& m_Resolver;
	BatchTable& m_Batches;
	DrawScheduler m_Scheduler;
	std::vector<Culler> m_Cullers;

	static constexpr uint32_t StagingBytes = 4 << 20;
	struct alignas(64) Staging
	{
		std::array<std::byte, StagingBytes> Bytes;
	};
	Scope<Staging> m_Staging;
	uint32_t m_Staged = 0;
	std::vector<Run> m_Runs, m_Reordered;
	/// Whether the runs' records have ceased to lie side by side in their order.
	bool m_Scattered = false;
	/// How many of the last objects have one batch, and how often the batch has changed among those that wait.
	uint32_t m_Streak = 0, m_BatchChanges = 0;
	/// How many batches there were at the last Drain.
	size_t m_DrainedBatches = 0;
	/// Marks the meshes of the waiting runs. It is a serial number, and later than the open pass's.
	uint64_t m_Stamp = 0;

	// The draw that drained records are joining.
	uint32_t m_DrawBatch = 0;
	Gpu::BufferHandle m_DrawRecords;
	CommandBuilder m_Commands;
	std::optional<BatchKey> m_LastDrawn;
};

}
