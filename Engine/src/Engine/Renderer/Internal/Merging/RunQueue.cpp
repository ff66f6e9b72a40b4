#include "Engine/Renderer/Internal/Merging/RunQueue.h"

#include "Engine/Renderer/Internal/RenderContext.h"

#include <numeric>

namespace Engine {

RunQueue::RunQueue(RenderContext& context, const DrawResolver& resolver, BatchTable& batches)
    : m_Context(context), m_Resolver(resolver), m_Batches(batches), m_Staging(std::make_unique_for_overwrite<Staging>())
{
}

uint64_t RunQueue::GetStamp()
{
	if (m_Stamp < m_Context.GetRecorder().GetPassNumber())
		m_Stamp = NextSerialNumber();
	return m_Stamp;
}

void RunQueue::Add(uint32_t batch, VertexArray& mesh, const Detail::MeshPart& part, uint32_t objects, uint32_t stride)
{
	Run* const last = m_Runs.empty() ? nullptr : &m_Runs.back();
	if (last && last->Batch != batch)
	{
		m_BatchChanges++;
		m_Streak = 0;
	}
	if (last && last->Batch == batch && last->Mesh == &mesh && last->Part == part &&
	    last->Offset + last->Objects * stride == m_Staged)
		last->Objects += objects;
	else
		m_Runs.push_back({&mesh, batch, m_Staged, objects, part});
	mesh.m_Placed.LastUse = GetStamp();
	m_Staged += objects * stride;
	m_Streak += objects;
	Stats.Submits += objects;
}

void RunQueue::AddMore(std::span<const Detail::MeshChange> changes, uint32_t stride)
{
	// Multiplying is exact for so few records, and far quicker than dividing.
	const uint64_t perByte = (uint64_t(1) << 32) / stride + 1;
	const auto count = [&](const std::byte* from, const std::byte* to) {
		return uint32_t(uint64_t(to - from) * perByte >> 32);
	};
	m_Runs.back().Objects += count(changes[0].Record, changes[1].Record);
	const uint32_t batch = m_Runs.back().Batch;
	const uint64_t stamp = m_Stamp;
	const std::byte* const staged = m_Staging->Bytes.data();
	for (const Detail::MeshChange* change = &changes[1]; change != &changes.back(); change++)
	{
		Detail::PlacedMesh& placed = change->Mesh->m_Placed;
		placed.LastUse = stamp;
		m_Runs.emplace_back() = {change->Mesh, batch, uint32_t(change->Record - staged),
		                         count(change->Record, change[1].Record), placed.Whole};
	}
	const uint32_t objects = count(changes.front().Record, changes.back().Record);
	m_Staged += objects * stride;
	m_Streak += objects;
	Stats.Submits += objects;
}

void RunQueue::DrawAlone(Batch& batch, VertexArray& mesh, const Detail::MeshPart& part, uint32_t instances)
{
	Stats.Submits++;
	mesh.m_Placed.LastUse = GetStamp();
	if (part.Count == 0 || batch.DrawsNothing())
		return;
	CommandRecorder& recorder = m_Context.GetRecorder();
	batch.Draw.Command = {part.Count, instances, part.First, part.BaseVertex};
	batch.Draw.Pipeline = batch.Program->GetPipeline(
	    recorder.GetDevice(), *batch.Feed,
	    {batch.Key.State, m_Context.Settings.PipelineOutput, batch.Shape, m_Context.GetTargetFormats()}, nullptr);
	recorder.AddDraw(batch.Draw, batch.Key.State.Depth != DepthTest::Off);
	CountDraws(batch.Key, 1, false);
}

void RunQueue::GiveCuller(Batch& batch)
{
	batch.Culler.reset();
	if (batch.Shape.Kind == Topology::Points) // A point's size reaches past its position.
		return;
	const std::optional<VertexArray::PositionAttribute>& position = batch.Feed->Position;
	const std::optional<UniformStore::Placing> placing = position ? batch.Uniforms->FindPlacing() : std::nullopt;
	if (!placing && (position || !batch.Key.FromSubmit))
		return;
	const glm::mat4& camera = placing ? placing->Camera : m_Context.Scene.ViewProjection;
	if (m_Cullers.empty() || m_Cullers.back().GetViewProjection() != camera)
		m_Cullers.emplace_back(camera);
	batch.Culler = uint32_t(m_Cullers.size() - 1);
	batch.TransformOffset = placing ? placing->ModelOffset : 0;
	batch.TakesPromises =
	    !placing || (batch.Key.FromSubmit && placing->ModelOffset == 0 && camera == m_Context.Scene.ViewProjection);
	batch.BoxSource = (position ? position->Offset << 8 | position->Buffer << 4 | position->Components << 1 : 0) |
	                  uint32_t(batch.TakesPromises);
}

void RunQueue::MeasureBox(const Run& run, const Batch& batch) const
{
	const VertexArray& mesh = *run.Mesh;
	Detail::PlacedMesh& placed = run.Mesh->m_Placed;
	placed.Box = {};
	placed.BoxSource = 0;
	std::optional<Bounds> bounds = batch.TakesPromises ? mesh.GetPromisedBounds() : std::nullopt;
	if (const auto& position = batch.Feed->Position; position && !bounds)
	{
		// Measuring a mesh that changes in each frame may cost more than all else that is done with it.
		constexpr uint32_t verticesForEachObject = 16;
		if (!MeshPlacement::Of(mesh).IsSteady(m_Context.GetRecorder()) &&
		    mesh.GetVertexBuffers()[position->Buffer]->GetVertexCount() > verticesForEachObject * run.Objects)
			return;
		bounds = mesh.MeasureBounds(*position);
	}
	placed.BoxSource = batch.BoxSource;
	if (bounds)
		placed.Box = Culler::MakeBox(*bounds);
}

void RunQueue::Release(const VertexArray& mesh)
{
	if (mesh.m_Placed.LastUse == m_Stamp && !m_Runs.empty())
		Drain();
}

void RunQueue::WidenRecords(const UniformStore& uniforms, uint32_t offset, std::span<const std::byte> value)
{
	const uint32_t oldStride = uniforms.Layout.GetBytes(), newStride = AlignUp(offset + uint32_t(value.size()), 16u);
	size_t needed = 0;
	for (const Run& run : m_Runs)
		needed += m_Batches[run.Batch].Uniforms == &uniforms ? size_t(run.Objects) * newStride : 0;
	if (m_Staged + needed > StagingBytes)
		Drain();
	if (!m_Commands.IsEmpty() && m_Batches[m_DrawBatch].Uniforms == &uniforms)
		FinishDraw();

	for (Run& run : m_Runs)
	{
		if (m_Batches[run.Batch].Uniforms != &uniforms)
			continue;
		m_Scattered = true;
		const std::byte* record = &m_Staging->Bytes[std::exchange(run.Offset, m_Staged)];
		for (uint32_t i = 0; i < run.Objects; i++, record += oldStride, m_Staged += newStride)
		{
			std::memcpy(&m_Staging->Bytes[m_Staged], record, oldStride);
			std::memcpy(&m_Staging->Bytes[m_Staged + offset], value.data(), value.size());
		}
	}
}

void RunQueue::DrainIfDue(uint32_t stride)
{
	const bool full =
	    m_Runs.size() + LongestRun > DrawScheduler::MostRuns || m_Staged + (LongestRun + 1) * stride > StagingBytes;
	// Where any order will do, objects with mixed meshes wait to be sorted.
	if (full || m_Context.Scene.Order != DrawOrder::Any || m_Runs.back().Objects >= LongestRun)
		Drain();
	m_Streak = 0;
}

void RunQueue::TakeSchedule()
{
	m_Reordered.resize(m_Runs.size());
	m_Scheduler.Finish([&](size_t run, size_t place) { m_Reordered[place] = m_Runs[run]; });
	std::swap(m_Runs, m_Reordered);
	m_Scattered = true;
}

/// Neighbours with one mesh make one command, which a driver gets through faster than one for each.
void RunQueue::SortByMesh()
{
	constexpr uint32_t unnumbered = UINT32_MAX;
	for (const Run& run : m_Runs)
		run.Mesh->m_Placed.SortKey = unnumbered;
	uint32_t meshes = 0;
	for (const Run& run : m_Runs)
		if (run.Mesh->m_Placed.SortKey == unnumbered)
			run.Mesh->m_Placed.SortKey = meshes++;
	if (meshes == 1 || meshes > m_Runs.size() / 2)
		return;
	m_Scheduler.Begin(meshes, m_Runs.size(), {});
	for (const Run& run : m_Runs)
		m_Scheduler.AddFree(run.Mesh->m_Placed.SortKey);
	TakeSchedule();
}

void RunQueue::Reorder()
{
	const bool anyOrder = m_Context.Scene.Order == DrawOrder::Any;
	if (anyOrder)
		SortByMesh();
	// Otherwise it pays only if some batch comes up again after another.
	const size_t newBatches = m_Batches.GetSize() - m_DrainedBatches + (m_DrainedBatches > 0 ? 1 : 0);
	if (m_BatchChanges == 0 || (!anyOrder && (m_BatchChanges < 2 || m_BatchChanges < newBatches)))
		return;

	const Rect viewport = m_Context.GetViewport();
	m_Scheduler.Begin(m_Batches.GetSize(), m_Runs.size(), glm::vec2(viewport.Width, viewport.Height));
	for (const Run& run : m_Runs)
	{
		const Batch& batch = m_Batches[run.Batch];
		if (anyOrder)
			m_Scheduler.AddFree(run.Batch);
		else if (batch.Culler && m_Scheduler.IsPayingOff() && GetBox(run, batch).IsKnown)
			m_Scheduler.Add(run.Batch, m_Cullers[*batch.Culler].Project(run.Mesh->m_Placed.Box,
			                                                            GetRecords(run, run.Objects, batch)));
		else
			m_Scheduler.AddFixed(run.Batch);
	}
	TakeSchedule();
}

void RunQueue::Drain()
{
	try
	{
		if (m_Runs.size() > 2)
			Reorder();
		for (auto first = m_Runs.begin(); first != m_Runs.end();)
		{
			const auto end =
			    m_BatchChanges == 0
			        ? m_Runs.end()
			        : std::find_if(first + 1, m_Runs.end(), [&](const Run& run) { return run.Batch != first->Batch; });
			DrainTogether({first, end});
			first = end;
		}
	}
	catch (...)
	{
		m_Commands.Clear();
		ForgetRuns();
		throw;
	}
	ForgetRuns();
	m_DrainedBatches = m_Batches.GetSize();
}

void RunQueue::ForgetRuns()
{
	m_Runs.clear();
	m_Staged = m_Streak = m_BatchChanges = 0;
	m_Stamp = 0;
	m_Scattered = false;
}

bool RunQueue::TryCopyAll(std::span<const Run> runs, uint32_t objects, Batch& batch, std::byte* target)
{
	const Records records = GetRecords(runs[0], objects, batch);
	if (batch.Culler)
	{
		// An object whose origin is part of it, and in view, is visible.
		const auto isSettledByOrigin = [&](const Run& run) {
			const Detail::CullBox& box = GetBox(run, batch);
			return box.HoldsOrigin || !box.IsKnown;
		};
		if (!batch.AllInView || !std::all_of(runs.begin(), runs.end(), isSettledByOrigin) ||
		    !m_Cullers[*batch.Culler].AreAllOriginsInView(records))
			return false;
	}
	batch.Uniforms->Watch(records.First, objects);
	std::memcpy(target, records.First, size_t(objects) * records.Stride);
	return true;
}

std::span<Run> RunQueue::CopyVisible(std::span<Run> runs, Batch& batch, std::byte* target)
{
	const uint32_t stride = batch.Uniforms->Layout.GetBytes(), culledBefore = Stats.Culled;
	size_t kept = 0;
	uint32_t objects = 0;
	for (const Run& run : runs)
	{
		const Records records = GetRecords(run, run.Objects, batch);
		batch.Uniforms->Watch(records.First, run.Objects);
		uint32_t visible = run.Objects;
		if (batch.Culler && GetBox(run, batch).IsKnown)
			visible = m_Cullers[*batch.Culler].CopyVisible(run.Mesh->m_Placed.Box, records, target, batch.MostlyInView);
		else
			CopyRecord(target, records.First, size_t(visible) * stride);
		objects += run.Objects;
		Stats.Culled += run.Objects - visible;
		target += size_t(visible) * stride;
		if (&runs[kept] != &run)
			runs[kept] = run;
		runs[kept].Objects = visible;
		kept += visible > 0 ? 1 : 0;
	}
	batch.AllInView = Stats.Culled == culledBefore;
	batch.MostlyInView = (Stats.Culled - culledBefore) * 8 <= objects;
	return runs.first(kept);
}

void RunQueue::DrainTogether(std::span<Run> runs)
{
	const uint32_t batchNumber = runs[0].Batch;
	Batch& batch = m_Batches[batchNumber];
	const uint32_t stride = batch.Uniforms->Layout.GetBytes();
	const auto countObjects = [&] {
		return std::accumulate(runs.begin(), runs.end(), 0u,
		                       [](uint32_t sum, const Run& run) { return sum + run.Objects; });
	};
	const bool isAllStaged = runs.size() == m_Runs.size() && !m_Scattered;
	uint32_t objects = isAllStaged ? m_Staged / stride : countObjects();

	CommandRecorder& recorder = m_Context.GetRecorder();
	const FrameArena::Space space = recorder.Records.Reserve(size_t(objects) * stride, stride);
	if (!(isAllStaged || runs.size() == 1) || !TryCopyAll(runs, objects, batch, space.Data))
	{
		runs = CopyVisible(runs, batch, space.Data);
		objects = countObjects();
	}
	if (objects == 0)
		return;
	recorder.Records.Commit(size_t(objects) * stride);

	if (m_DrawBatch != batchNumber || m_DrawRecords != space.Slice.Buffer)
		FinishDraw();
	m_DrawBatch = batchNumber;
	m_DrawRecords = space.Slice.Buffer;
	const Glsl::ShaderInterface& interface = batch.Program->GetInterface();
	m_Commands.Add(runs, space.Slice.Offset / stride, !interface.ReadsVertexIndex && !interface.ReadsPrimitiveIndex,
	               m_Context.GetGeometry());
	if (batch.Draw.Indices.Count > 0)
		m_Commands.Spill(recorder);
}

void RunQueue::FinishDraw()
{
	if (m_Commands.IsEmpty())
		return;
	CommandRecorder& recorder = m_Context.GetRecorder();
	Batch& batch = m_Batches[m_DrawBatch];
	const RecordLayout& layout = batch.Uniforms->Layout;
	try
	{
		if (std::exchange(batch.LayoutID, layout.GetID()) != layout.GetID())
		{
			m_Resolver.BindArrays(batch.Draw, *batch.Uniforms);
			batch.Draw.Pipeline = {};
		}
		if (!batch.Draw.Pipeline)
			batch.Draw.Pipeline =
			    batch.Program->GetPipeline(recorder.GetDevice(), *batch.Feed,
			                               {batch.Key.State, m_Context.Settings.PipelineOutput, batch.Shape,
			                                m_Context.GetTargetFormats(), layout.GetID()},
			                               &layout);
		batch.Draw.Records = m_DrawRecords;
		CountDraws(batch.Key, m_Commands.Finish(batch.Draw, recorder, batch.Key.State.Depth != DepthTest::Off), true);
	}
	catch (...)
	{
		m_Commands.Clear();
		throw;
	}
}

void RunQueue::CountDraws(const BatchKey& key, uint32_t draws, bool merged)
{
	Stats.DrawCalls += draws;
	Stats.Breaks[size_t(BatchBreak::Mesh)] += draws - 1;
	const std::optional<BatchKey> last = std::exchange(m_LastDrawn, key);
	if (!last)
		return;
	BatchBreak reason = BatchBreak::Other;
	if (last->Program != key.Program)
		reason = BatchBreak::Shader;
	else if (last->Meshes != key.Meshes)
		reason = BatchBreak::Mesh;
	else if (last->Textures != key.Textures)
		reason = BatchBreak::Texture;
	else if (last->State != key.State)
		reason = BatchBreak::State;
	else if (!merged)
		reason = BatchBreak::NotMergeable;
	else if (last->SharedVersion != key.SharedVersion || last->UniformBuffers != key.UniformBuffers)
		reason = BatchBreak::Uniform;
	Stats.Breaks[size_t(reason)]++;
}

void RunQueue::Flush()
{
	Drain();
	FinishDraw();
}

void RunQueue::Clear()
{
	ForgetRuns();
	m_Commands.Clear();
	m_Cullers.clear();
	m_DrainedBatches = 0;
}

RenderStats RunQueue::TakeStats()
{
	m_LastDrawn.reset();
	return std::exchange(Stats, {});
}

}
