#include "Engine/Renderer/Internal/Batcher.h"

#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/Internal/RepeatedMesh.h"
#include "Engine/Renderer/Internal/UniformStore.h"

#include <algorithm>
#include <bit>

namespace Engine {

constinit thread_local Detail::OpenRun Detail::g_OpenRun{};

/// The longest run. Its records fit the first-level cache.
constexpr uint32_t RunLength = 128;
constexpr uint32_t MostBatches = 4096;

Batcher::Batcher(RenderContext& context)
    : m_Context(context), m_Resolver(context), m_Window(NextSerialNumber()), m_Table(size_t(2) * MostBatches),
      m_Staging(std::make_unique_for_overwrite<Staging>())
{
}

void Batcher::Add(Shader& shader, VertexArray& mesh, const glm::mat4* transform, const DrawRange& range)
{
	CloseRun();
	if (m_Batches.size() == MostBatches)
		Flush();
	const bool stagingFull = m_Runs.size() == DrawScheduler::MostRuns ||
	                         m_Staged + (RunLength + 1) * UniformStore::MaxRecordBytes > StagingBytes;
	if (stagingFull || (!m_Runs.empty() && m_Runs.back().Count == RunLength))
		Drain();

	UniformStore& uniforms = *shader.m_Uniforms;
	if (transform)
		uniforms.SetViewProjection(m_Context.Scene.ViewProjection);
	Key key{&shader, &mesh, uniforms.GetSharedVersion(), range, m_Context.Settings.State, transform != nullptr};
	DrawResolver::TextureList textures;
	const uint32_t textureCount = shader.m_Program->GetInterface().TextureUnits;
	if (textureCount > 0)
		m_Resolver.GatherTextures(shader, textures);
	for (uint32_t i = 0; i < textureCount; i++)
		key.TextureHash = MixHash(key.TextureHash + 1, std::bit_cast<uintptr_t>(textures[i]));

	TableSlot& slot = FindSlot(key, std::span(textures).first(textureCount));
	if (slot.Window != m_TableWindow) [[unlikely]]
	{
		if (!TryAddBatch(key, textures, textureCount))
		{
			DrawAlone(key, textures, transform);
			return;
		}
		slot.Window = m_TableWindow;
		slot.Batch = uint16_t(m_Batches.size() - 1);
	}

	const uint32_t stride = uniforms.GetRecordBytes();
	std::byte* start = &m_Staging->Bytes[m_Staged];
	m_Runs.push_back({slot.Batch, m_Staged, 0});
	uniforms.WaitingWindow = m_Window;
	Detail::g_OpenRun = {&shader,
	                     &mesh,
	                     start,
	                     start + size_t(RunLength) * stride,
	                     uniforms.GetRecord() + UniformStore::TransformBytes,
	                     stride - UniformStore::TransformBytes};
	Detail::AppendRecord(transform ? *transform : *reinterpret_cast<const glm::mat4*>(uniforms.GetRecord()));
	if (!transform || range != DrawRange())
		CloseRun();
}

void Batcher::CloseRun()
{
	const Detail::OpenRun& open = Detail::g_OpenRun;
	if (!open.Program)
		return;
	const auto stride = uint32_t(open.ValueBytes) + UniformStore::TransformBytes;
	const auto end = uint32_t(open.Cursor - m_Staging->Bytes.data());
	m_Runs.back().Count = end - m_Staged == stride ? 1 : (end - m_Staged) / stride;
	m_Stats.Submits += m_Runs.back().Count;
	m_Staged = end;
	// Submit leaves u_Transform set, as any other setter would.
	std::memcpy(open.Program->m_Uniforms->GetRecord(), open.Cursor - stride, UniformStore::TransformBytes);
	Detail::g_OpenRun = {};
}

void Batcher::DrawAlone(const Key& key, const DrawResolver::TextureList& textures, const glm::mat4* transform)
{
	Flush();
	if (transform)
		std::memcpy(key.Program->m_Uniforms->GetRecord(), transform, sizeof *transform);
	ShaderProgram::Feed& feed = key.Program->m_Program->GetFeed(*key.Mesh);
	Gpu::Draw draw = m_Resolver.Resolve(*key.Program, *key.Mesh, feed, key.Range, textures, false);
	m_Stats.Submits++;
	Record(key, feed, draw);
}

inline Batcher::TableSlot& Batcher::FindSlot(const Key& key, std::span<const Texture* const> textures)
{
	const uint64_t numbers = uint64_t(key.SharedVersion) << 32 ^ uint64_t(key.Range.First) << 16 ^ key.Range.Count;
	const uint64_t hash = MixHash(key.TextureHash + MixHash(0, std::bit_cast<uintptr_t>(key.Program)),
	                              MixHash(numbers, std::bit_cast<uintptr_t>(key.Mesh)) << 1);
	const auto check = uint16_t(hash >> 48);
	for (size_t index = hash;; index++)
	{
		TableSlot& slot = m_Table[index % (size_t(2) * MostBatches)];
		if (slot.Window != m_TableWindow)
		{
			slot.HashCheck = check;
			return slot;
		}
		if (slot.HashCheck != check)
			continue;
		// The hash of one texture is that texture's alone.
		const Batch& batch = m_Batches[slot.Batch];
		if (batch.Identity == key && (textures.size() <= 1 || std::equal(textures.begin(), textures.end(),
		                                                                 m_BatchTextures.begin() + batch.FirstTexture)))
			return slot;
	}
}

bool Batcher::TryAddBatch(const Key& key, const DrawResolver::TextureList& textures, uint32_t textureCount)
{
	Shader& shader = *key.Program;
	ShaderProgram::Feed& feed = shader.m_Program->GetFeed(*key.Mesh);
	if (!m_Context.Merging || key.Range.Instances != 1 || feed.HasInstanceData ||
	    shader.m_Program->GetInterface().ReadsInstanceIndex)
		return false;
	const Gpu::Draw draw = m_Resolver.Resolve(shader, *key.Mesh, feed, key.Range, textures, true);
	m_Batches.push_back(
	    {key, uint32_t(m_BatchTextures.size()), shader.m_Uniforms.get(), &feed, draw, MakeCuller(key, feed)});
	m_BatchTextures.insert(m_BatchTextures.end(), textures.begin(), textures.begin() + textureCount);
	return true;
}

std::optional<Culler> Batcher::MakeCuller(const Key& key, const ShaderProgram::Feed& feed) const
{
	const VertexArray& mesh = *key.Mesh;
	if (mesh.GetTopology() == Topology::Points)
		return std::nullopt; // A point's size reaches past its position.
	if (const auto& promised = mesh.GetPromisedBounds(); key.FromSubmit && promised)
		return Culler(m_Context.Scene.ViewProjection, *promised);
	if (!feed.Position)
		return std::nullopt;
	const std::optional<Bounds>& bounds = mesh.MeasureBounds(*feed.Position);
	return bounds ? std::optional(Culler(*key.Program->m_Uniforms->GetViewProjection(), *bounds)) : std::nullopt;
}

void Batcher::WidenRecords(const UniformStore& uniforms, uint32_t offset, std::span<const std::byte> value)
{
	const uint32_t oldStride = uniforms.GetRecordBytes(), newStride = AlignUp(offset + uint32_t(value.size()), 16u);
	size_t needed = 0;
	for (const Run& run : m_Runs)
		needed += m_Batches[run.Batch].Uniforms == &uniforms ? size_t(run.Count) * newStride : 0;
	if (m_Staged + needed > StagingBytes)
		Drain();
	FinishDraw();

	for (Run& run : m_Runs)
	{
		if (m_Batches[run.Batch].Uniforms != &uniforms)
			continue;
		const std::byte* record = &m_Staging->Bytes[std::exchange(run.Offset, m_Staged)];
		for (uint32_t i = 0; i < run.Count; i++, record += oldStride, m_Staged += newStride)
		{
			std::memcpy(&m_Staging->Bytes[m_Staged], record, oldStride);
			std::memcpy(&m_Staging->Bytes[m_Staged + offset], value.data(), value.size());
		}
	}
}

std::span<const uint32_t> Batcher::Schedule()
{
	const Rect viewport = m_Context.GetViewport();
	m_Scheduler.Begin(m_Batches.size(), glm::vec2(viewport.Width, viewport.Height));
	for (const Run& run : m_Runs)
	{
		const Batch& batch = m_Batches[run.Batch];
		if (m_Context.Scene.Order == DrawOrder::Any)
			m_Scheduler.AddFree(run.Batch);
		else if (batch.Culling)
			m_Scheduler.Add(run.Batch, batch.Culling->Project(&m_Staging->Bytes[run.Offset], run.Count,
			                                                  batch.Uniforms->GetRecordBytes()));
		else
			m_Scheduler.Add(run.Batch, std::nullopt);
	}
	return m_Scheduler.Finish();
}

void Batcher::DrainInOrder(std::span<const uint32_t> order)
{
	for (size_t next = 0; next < order.size();)
	{
		const Run& first = m_Runs[order[next]];
		const uint32_t stride = m_Batches[first.Batch].Uniforms->GetRecordBytes();
		uint32_t gathered = 0;
		for (; next < order.size(); next++)
		{
			const Run& run = m_Runs[order[next]];
			if (run.Batch != first.Batch || (gathered + run.Count) * stride > GatherBytes)
				break;
			std::memcpy(&m_Staging->Gathered[size_t(gathered) * stride], &m_Staging->Bytes[run.Offset],
			            size_t(run.Count) * stride);
			gathered += run.Count;
		}
		if (gathered > 0)
			DrainRecords(first.Batch, m_Staging->Gathered.data(), gathered);
		else
		{
			DrainRecords(first.Batch, &m_Staging->Bytes[first.Offset], first.Count);
			next++;
		}
	}
}

void Batcher::Drain()
{
	// Reordering pays only if some batch comes up again after another.
	if (m_Runs.size() > 2 && m_Batches.size() > 1 &&
	    m_Runs.size() > m_Batches.size() - m_DrainedBatches + (m_DrainedBatches > 0))
		DrainInOrder(Schedule());
	else
		for (const Run& run : m_Runs)
			DrainRecords(run.Batch, &m_Staging->Bytes[run.Offset], run.Count);
	m_Runs.clear();
	m_Staged = 0;
	m_DrainedBatches = m_Batches.size();
}

void Batcher::DrainRecords(uint32_t batch, const std::byte* records, uint32_t count)
{
	std::optional<Culler>& culler = m_Batches[batch].Culling;
	const uint32_t stride = m_Batches[batch].Uniforms->GetRecordBytes();
	FrameArena& arena = m_Context.GetRecorder().Records;
	const FrameArena::Space space = arena.Reserve(size_t(count) * stride, 16);
	uint32_t visible = count;
	if (culler)
		visible = culler->CopyVisible(records, count, stride, space.Data);
	else
		std::memcpy(space.Data, records, space.Slice.Size);
	m_Stats.Culled += count - visible;
	if (visible == 0)
		return;

	arena.Commit(size_t(visible) * stride);
	if (m_Draw.Batch != batch || m_Draw.Records.Buffer != space.Slice.Buffer)
		FinishDraw();
	if (m_Draw.Objects == 0)
		m_Draw = {batch, 0, space.Slice};
	m_Draw.Objects += visible;
}

void Batcher::FinishDraw()
{
	const uint32_t objects = std::exchange(m_Draw.Objects, 0);
	if (objects == 0 || m_Batches[m_Draw.Batch].Draw.Count == 0)
		return;
	const Batch& batch = m_Batches[m_Draw.Batch];
	VertexArray& mesh = *batch.Identity.Mesh;
	Gpu::Draw draw = batch.Draw;

	const bool repeatable =
	    draw.First == 0 && !batch.Identity.Program->m_Program->GetInterface().ReadsVertexOrPrimitiveIndex;
	uint32_t copies = repeatable ? RepeatedMesh::ChooseCopies(mesh, draw.Count, objects) : 1;
	if (copies > 1)
	{
		// A mesh that keeps changing is instanced instead, rather than repeated anew for each draw.
		const uint64_t signature = RepeatedMesh::Sign(mesh, draw.Count);
		const bool steady = std::exchange(mesh.m_LastRepeatSignature, signature) == signature || !mesh.m_Repeated;
		if (steady && !(mesh.m_Repeated && mesh.m_Repeated->Serves(signature, copies)))
			mesh.m_Repeated = CreateScope<RepeatedMesh>(mesh, draw.Count, copies);
		if (mesh.m_Repeated->Serves(signature, copies))
			mesh.m_Repeated->Apply(draw, m_Context.GetRecorder());
		else
			copies = 1;
	}
	draw.Count *= copies;
	draw.Instances = (objects + copies - 1) / copies;
	draw.Records = m_Draw.Records.Buffer;
	draw.Constants = Glsl::MakeDrawConstants(m_Draw.Records.Offset, objects, copies,
	                                         copies > 1 ? mesh.m_Repeated->GetVerticesPerCopy() : 0);
	Record(batch.Identity, *batch.Feed, draw);
}

void Batcher::Record(const Key& key, ShaderProgram::Feed& feed, Gpu::Draw& draw)
{
	if (draw.Count == 0)
		return;
	CommandRecorder& recorder = m_Context.GetRecorder();
	const UniformStore& uniforms = *key.Program->m_Uniforms;
	const ShaderProgram::PipelineKey pipeline{key.State, key.Mesh->GetTopology(), m_Context.GetTargetFormats(),
	                                          draw.Records ? int(uniforms.GetFields().size()) : -1};
	draw.Pipeline = key.Program->m_Program->GetPipeline(recorder.GetDevice(), feed, pipeline, uniforms);
	recorder.AddDraw(draw, key.State.Depth != DepthTest::Off);

	m_Stats.DrawCalls++;
	const std::optional<Key> last = std::exchange(m_LastDrawn, key);
	if (!last)
		return;
	BatchBreak reason = BatchBreak::Other;
	if (last->Program != key.Program)
		reason = BatchBreak::Shader;
	else if (last->Mesh != key.Mesh || last->Range != key.Range)
		reason = BatchBreak::Mesh;
	else if (last->TextureHash != key.TextureHash)
		reason = BatchBreak::Texture;
	else if (last->State != key.State)
		reason = BatchBreak::State;
	else if (!draw.Records)
		reason = BatchBreak::NotMergeable;
	else if (last->SharedVersion != key.SharedVersion)
		reason = BatchBreak::Uniform;
	m_Stats.Breaks[size_t(reason)]++;
}

void Batcher::Flush()
{
	if (m_Batches.empty())
		return;
	// Even after a failure, nothing may stay that points at resources.
	const auto forget = [this] {
		m_Runs.clear();
		m_Batches.clear();
		m_BatchTextures.clear();
		m_Draw = {};
		m_DrainedBatches = m_Staged = 0;
		m_Window = NextSerialNumber();
		if (++m_TableWindow == 0)
		{
			m_Table.assign(m_Table.size(), {});
			m_TableWindow = 1;
		}
	};
	try
	{
		CloseRun();
		Drain();
		FinishDraw();
	}
	catch (...)
	{
		forget();
		throw;
	}
	forget();
}

RenderStats Batcher::TakeStats()
{
	Flush();
	m_LastDrawn.reset();
	return std::exchange(m_Stats, {});
}

}
