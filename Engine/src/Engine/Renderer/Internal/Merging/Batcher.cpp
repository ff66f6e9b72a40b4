#include "Engine/Renderer/Internal/Merging/Batcher.h"

#include "Engine/Renderer/Internal/RenderContext.h"

namespace Engine {

constinit thread_local Detail::OpenRun Detail::g_OpenRun{};

/// No mesh has this kind.
constexpr uint64_t NoKind = UINT64_MAX;

Batcher::Batcher(RenderContext& context)
    : m_Context(context), m_Resolver(context), m_Queue(context, m_Resolver, m_Batches), m_Window(NextSerialNumber())
{
}

void Batcher::Add(Shader& shader, VertexArray& mesh, const glm::mat4* transform, const DrawRange& range)
{
	EndRun();
	const bool isWhole = range == DrawRange();
	const Detail::MeshPart* part = &mesh.m_Placed.Whole;
	if (m_Current.Program != &shader || m_Current.MeshKind != mesh.m_Placed.Kind ||
	    m_Current.FromSubmit != (transform != nullptr) || !isWhole)
	{
		try
		{
			part = Route(shader, mesh, transform, range);
		}
		catch (const Error& error)
		{
			throw Error("Drawing with shader '{}': {}", shader.GetName(), error.what());
		}
	}
	if (!part)
		return;

	UniformStore& uniforms = *m_Current.Uniforms;
	if (transform)
		std::memcpy(uniforms.GetRecord(), transform, sizeof *transform); // As any other setter would.
	if (part->Count == 0 || m_Current.DrawsNothing)
	{
		m_Queue.Stats.Submits++;
		return;
	}
	const uint32_t stride = uniforms.Layout.GetBytes();
	const std::span room = m_Queue.Reserve(stride);
	CopyRecord(room.data(), uniforms.GetRecord(), stride);
	m_Queue.Add(m_Current.Batch, mesh, *part, 1, stride);
	if (!transform || !isWhole)
		return;
	m_MeshChanges[0] = {&mesh, room.data() + stride};
	Detail::g_OpenRun = {&shader,
	                     &mesh,
	                     room.data() + stride,
	                     room.data() + room.size(),
	                     uniforms.GetRecord() + RecordLayout::TransformBytes,
	                     stride - RecordLayout::TransformBytes,
	                     m_Current.MeshKind,
	                     &m_MeshChanges[1]};
}

void Batcher::Dispatch(Shader& shader, const std::array<uint32_t, 3>& groups)
{
	if (!shader.m_Program->GetInterface().IsCompute())
		throw Error("it has no '#type compute' stage. Draw with it instead.");
	for (size_t axis = 0; axis < groups.size(); axis++)
		CheckLimit(groups[axis], "work groups along one axis", m_Context.GetDeviceInfo().MaxGroups[axis]);
	shader.m_Program->Check(m_Context.GetDeviceInfo(), {});
	if (std::ranges::count(groups, 0u) > 0)
		return;

	m_Context.EndPass();
	CommandRecorder& recorder = m_Context.GetRecorder();
	m_TextureKeys.clear();
	m_Resolver.UseTextures(*shader.m_Uniforms, m_TextureKeys);
	Gpu::Dispatch dispatch{{}, groups};
	m_Resolver.ResolveBindings(dispatch, shader, false);
	dispatch.Pipeline = shader.m_Program->GetComputePipeline(recorder.GetDevice());
	recorder.List.Commands.emplace_back(dispatch);
	recorder.DropPass(); // What it uses may be changed again without ending a pass.
}

void Batcher::TakeOpenRun()
{
	Detail::OpenRun& open = Detail::g_OpenRun;
	if (open.Cursor != m_MeshChanges[0].Record)
	{
		const auto stride = uint32_t(open.ValueBytes) + RecordLayout::TransformBytes;
		*open.NextChange = {nullptr, open.Cursor};
		m_Queue.AddMore({m_MeshChanges.data(), open.NextChange + 1}, stride);
		std::memcpy(m_Current.Uniforms->GetRecord(), open.Cursor - stride, RecordLayout::TransformBytes);
	}
	open.Program = nullptr;
	open.Cursor = open.End = nullptr;
}

const Detail::MeshPart* Batcher::Route(Shader& shader, VertexArray& mesh, const glm::mat4* transform,
                                       const DrawRange& range)
{
	const Glsl::ShaderInterface& interface = shader.m_Program->GetInterface();
	// A draw that writes has a pass to itself, which is what orders it against the draws around it.
	if (interface.WritesStorage)
		m_Context.EndPass();
	bool merged = m_Context.Merging && range.Instances == 1 && interface.CanMerge;
	uint64_t meshes = mesh.m_Placed.Kind;
	const Detail::MeshPart* part = &mesh.m_Placed.Whole;
	if (meshes == 0 || range != DrawRange() || interface.ReadsVertexIndex)
	{
		const MeshPlacement& placement = MeshPlacement::Update(mesh, m_Context.GetGeometry());
		merged &= !placement.HasInstanceData();
		meshes = placement.BindingHash;
		m_Part = placement.Resolve(range);
		part = &m_Part;
		if (interface.ReadsVertexIndex)
			meshes = MixHash(meshes, std::exchange(m_Part.BaseVertex, 0) + uint64_t(1));
	}
	const bool fromSubmit = transform != nullptr;
	if (merged && m_Current.Program == &shader && m_Current.MeshKind == meshes && m_Current.FromSubmit == fromSubmit)
		return part;

	m_Current = {};
	UniformStore& uniforms = *shader.m_Uniforms;
	if (!merged || !FitsLastBatch(uniforms, meshes, fromSubmit))
	{
		if (!merged || m_Batches.GetSize() == BatchTable::MostBatches)
			Flush();
		const BatchKey key = MakeKey(shader, meshes, fromSubmit);
		if (!merged)
		{
			if (transform)
				std::memcpy(uniforms.GetRecord(), transform, sizeof *transform);
			Batch alone = MakeBatch(key, mesh, false);
			m_Queue.DrawAlone(alone, mesh, *part, range.Instances);
			if (interface.WritesStorage)
			{
				m_Context.GetRecorder().NoteStorageWrite();
				m_Context.EndPass();
			}
			return nullptr;
		}
		uniforms.LastBatch = m_Batches.FindOrAdd(key, m_TextureKeys, [&] { return MakeBatch(key, mesh, true); });
		uniforms.JoinWindow(m_Window);
	}
	const uint32_t batch = uniforms.LastBatch;
	m_Current = {&shader,
	             &uniforms,
	             interface.ReadsVertexIndex ? NoKind : meshes,
	             m_Context.GetRecorder().GetPassNumber(),
	             m_Batches.GetTextureKeys(batch),
	             batch,
	             fromSubmit,
	             m_Batches[batch].DrawsNothing()};
	return part;
}

inline bool Batcher::FitsLastBatch(UniformStore& uniforms, uint64_t meshes, bool fromSubmit)
{
	if (!uniforms.IsInWindow(m_Window))
		return false;
	const BatchKey& key = m_Batches[uniforms.LastBatch].Key;
	return key.Meshes == meshes && key.SharedVersion == uniforms.GetSharedVersion() && key.FromSubmit == fromSubmit &&
	       key.State == m_Context.Settings.State &&
	       (uniforms.BlockBindings.empty() || key.UniformBuffers == m_Resolver.HashUniformBuffers(uniforms)) &&
	       DrawResolver::TryChangeLayers(uniforms, m_Batches.GetTextureKeys(uniforms.LastBatch),
	                                     m_Context.GetRecorder().GetPassNumber());
}

inline BatchKey Batcher::MakeKey(Shader& shader, uint64_t meshes, bool fromSubmit)
{
	UniformStore& uniforms = *shader.m_Uniforms;
	if (fromSubmit)
		uniforms.SetViewProjection(m_Context.Scene.ViewProjection);
	uniforms.BeginFrame(m_Context.GetRecorder().GetFrameNumber());
	m_TextureKeys.clear();
	m_Resolver.UseTextures(uniforms, m_TextureKeys);
	uint64_t textures = 0;
	for (const uint64_t texture : m_TextureKeys)
		textures = MixHash(textures + 1, texture);
	const uint64_t blocks = uniforms.BlockBindings.empty() ? 0 : m_Resolver.HashUniformBuffers(uniforms);
	return {&shader, meshes, textures, blocks, uniforms.GetSharedVersion(), m_Context.Settings.State, fromSubmit};
}

Batch Batcher::MakeBatch(const BatchKey& key, const VertexArray& mesh, bool merged)
{
	Shader& shader = *key.Program;
	const MeshPlacement& placement = MeshPlacement::Of(mesh);
	ShaderProgram::Feed& feed = shader.m_Program->GetFeed(mesh, placement.LayoutHash);
	Batch batch{key,
	            shader.m_Uniforms.get(),
	            shader.m_Program.get(),
	            &feed,
	            shader.m_Program->ChooseShapes(mesh),
	            m_Resolver.Resolve(shader, placement, feed, merged),
	            shader.m_Uniforms->Layout.GetID()};
	if (merged)
		m_Queue.GiveCuller(batch);
	return batch;
}

void Batcher::Release(const VertexArray& mesh)
{
	EndRun();
	m_Queue.Release(mesh);
}

void Batcher::WidenRecords(const UniformStore& uniforms, uint32_t offset, std::span<const std::byte> value)
{
	CloseRun();
	m_Queue.WidenRecords(uniforms, offset, value);
}

void Batcher::OnPlacingChanged(const UniformStore& uniforms)
{
	for (uint32_t i = 0; i < m_Batches.GetSize(); i++)
	{
		Batch& batch = m_Batches[i];
		if (batch.Uniforms != &uniforms)
			continue;
		// The camera of an older batch is no longer at hand.
		if (batch.Key.SharedVersion == uniforms.GetSharedVersion())
			m_Queue.GiveCuller(batch);
		else
			batch.Culler.reset();
	}
}

void Batcher::Flush()
{
	if (m_Batches.GetSize() == 0)
		return;
	// Even after a failure, nothing may stay that points at resources.
	const auto forget = [this] {
		m_Queue.Clear();
		m_Batches.Clear();
		m_Window = NextSerialNumber();
	};
	try
	{
		CloseRun();
		m_Queue.Flush();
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
	return m_Queue.TakeStats();
}

}
