#include "Engine/Renderer/Internal/Storage/MeshPlacement.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/RenderContext.h"

#include <cstring>

namespace Engine {

constexpr uint32_t Unlimited = UINT32_MAX;

static bool StepsByVertex(const VertexBuffer& buffer)
{
	return buffer.GetLayout().GetStepRate() == StepRate::PerVertex;
}

static uint32_t CountRoom(const VertexBuffer& buffer)
{
	return uint32_t(buffer.GetBytes().size() / buffer.GetLayout().GetStride());
}

/// Indices are stored in 16 bits wherever they fit, so that meshes with either width share a pool.
static void CopyElements(std::byte* target, const std::byte* source, size_t count, uint32_t stride,
                         uint32_t storedStride)
{
	if (stride == storedStride)
	{
		std::memcpy(target, source, count * stride);
		return;
	}
	for (size_t i = 0; i < count; i++)
	{
		const auto index = uint16_t(reinterpret_cast<const uint32_t*>(source)[i]);
		std::memcpy(target + i * sizeof index, &index, sizeof index);
	}
}

MeshPlacement& MeshPlacement::Update(VertexArray& mesh, GeometryStore& store)
{
	if (!mesh.m_Details->Placement)
		mesh.m_Details->Placement = CreateScope<MeshPlacement>(mesh);
	MeshPlacement& placement = *mesh.m_Details->Placement;
	if (placement.m_OnlyInPass != 0 && placement.m_OnlyInPass != store.Recorder.GetPassNumber())
		placement.Unlink();
	if (!placement.m_IsPlaced)
		placement.Place(store);
	return placement;
}

void MeshPlacement::Forget()
{
	if (!m_IsPlaced)
		return;
	if (RenderContext* context = RenderContext::Find())
	{
		context->Batches.Release(m_Mesh);
		// Objects mark only their mesh, and its buffers are about to lose sight of that.
		if (m_Mesh.m_Placed.LastUse > context->GetRecorder().GetPassNumber())
			for (const MeshBuffer::User& link : m_Links)
				link.Buffer->MarkUsed(context->GetRecorder().GetPassNumber());
	}
	Unlink();
}

void MeshPlacement::Unlink()
{
	for (const MeshBuffer::User& link : m_Links)
		link.Leave();
	m_Links.clear();
	m_IsPlaced = false;
	m_OnlyInPass = m_Mesh.m_Placed.Kind = m_Mesh.m_Placed.BoxSource = 0;
}

/// Streams that start at the same element can be reached by one base vertex.
void MeshPlacement::GiveVerticesOneHome(GeometryStore& store) const
{
	std::array<VertexBuffer*, Gpu::MaxVertexAttributes> buffers{};
	std::array<uint32_t, Gpu::MaxVertexAttributes> strides{};
	uint32_t lanes = 0;
	for (const Ref<VertexBuffer>& buffer : m_Mesh.GetVertexBuffers())
	{
		if (!StepsByVertex(*buffer))
			continue;
		if (buffer->m_Home || (lanes > 0 && CountRoom(*buffer) != CountRoom(*buffers[0])))
			return;
		buffers[lanes] = buffer.get();
		strides[lanes++] = buffer->GetLayout().GetStride();
	}
	if (lanes == 0)
		return;
	const Ref<PoolRange> home = store.Allocate(std::span(strides).first(lanes), CountRoom(*buffers[0]), false);
	for (uint32_t lane = 0; lane < lanes; lane++)
		buffers[lane]->MoveIn(home, lane);
}

MeshPlacement::Stream MeshPlacement::PlaceBuffer(GeometryStore& store, MeshBuffer& buffer, uint32_t stride,
                                                 uint32_t storedStride, bool isIndices)
{
	const std::array strides = {storedStride};
	if (!buffer.m_Home)
		buffer.MoveIn(store.Allocate(strides, uint32_t(buffer.GetBytes().size() / stride), isIndices), 0);
	const auto written = uint32_t(buffer.GetWrittenBytes() / stride);
	const auto upload = [&](const Stream& place, uint32_t first, uint32_t end) {
		if (first < end)
			CopyElements(place.Pool->Upload(place.Lane, place.First + first, end - first),
			             &buffer.GetBytes()[size_t(first) * stride], end - first, stride, storedStride);
	};

	const uint64_t pass = store.Recorder.GetPassNumber();
	Stream place{buffer.m_Home->Pool.get(), buffer.m_Lane, buffer.m_Home->First};
	if (buffer.m_DirtyBegin >= buffer.m_DirtyEnd)
		return place;
	if (!buffer.IsUsedByOpenPass())
	{
		// An element that is only partly written goes up with the write that completes it.
		upload(place, uint32_t(buffer.m_DirtyBegin / stride),
		       std::min(uint32_t((buffer.m_DirtyEnd + stride - 1) / stride), written));
		buffer.m_DirtyBegin = buffer.m_DirtyEnd = 0;
		buffer.MarkUsed(pass);
		return place;
	}

	// An upload to its home would run before the whole pass, and change the pass's earlier draws.
	place = {store.GetSharedPool(strides, isIndices).get(), 0, buffer.m_CopyFirst};
	if (buffer.m_CopyPass != pass)
	{
		place.First = place.Pool->AllocateForPass(written);
		upload(place, 0, written);
		buffer.m_CopyFirst = place.First;
		buffer.m_CopyPass = pass;
	}
	m_OnlyInPass = pass;
	return place;
}

void MeshPlacement::PlaceVertices(GeometryStore& store)
{
	const std::vector<Ref<VertexBuffer>>& buffers = m_Mesh.GetVertexBuffers();
	for (size_t i = 0; i < buffers.size(); i++)
		if (buffers[i]->GetLayout().GetElements().empty())
			throw Error("vertex buffer {} of the mesh has no layout. Call SetLayout on it.", i);
	GiveVerticesOneHome(store);

	Streams.clear();
	LayoutHash = 0;
	m_Vertices = m_Instances = m_LastSet = BaseVertex = Unlimited;
	for (const Ref<VertexBuffer>& buffer : buffers)
	{
		const uint32_t stride = buffer->GetLayout().GetStride();
		Streams.push_back(PlaceBuffer(store, *buffer, stride, stride, false));
		LayoutHash = MixHash(LayoutHash + 1, buffer->GetLayout().GetHash());
		if (!StepsByVertex(*buffer))
		{
			m_Instances = std::min(m_Instances, buffer->GetVertexCount());
			continue;
		}
		m_Vertices = std::min(m_Vertices, buffer->GetVertexCount());
		m_LastSet = std::min(m_LastSet, buffer->GetDrawCount());
		BaseVertex = std::min(BaseVertex, Streams.back().First);
	}
}

void MeshPlacement::PlaceIndices(GeometryStore& store)
{
	Indices = {};
	if (IndexBuffer* indices = m_Mesh.GetIndexBuffer().get())
	{
		const uint32_t stored = indices->GetCeiling() < GeometryStore::ShortIndexCount ? 2 : 4;
		Indices = PlaceBuffer(store, *indices, indices->GetIndexBytes(), stored, true);
	}
	else if (m_Vertices <= GeometryStore::ShortIndexCount)
	{
		const PoolRange& counting = store.GetCountingIndices();
		Indices = {counting.Pool.get(), 0, counting.First};
	}
	else
		BaseVertex = 0; // It is something that is added to indices.
}

void MeshPlacement::Place(GeometryStore& store)
{
	PlaceVertices(store);
	PlaceIndices(store);
	if (BaseVertex == Unlimited)
		BaseVertex = 0;

	const std::vector<Ref<VertexBuffer>>& buffers = m_Mesh.GetVertexBuffers();
	BindingHash =
	    MixHash(MixHash(LayoutHash, uint64_t(m_Mesh.GetTopology()) + 1), Indices.Pool ? Indices.Pool->SerialNumber : 0);
	m_Links.resize(buffers.size() + (m_Mesh.GetIndexBuffer() ? 1 : 0));
	for (size_t i = 0; i < buffers.size(); i++)
	{
		Stream& stream = Streams[i];
		stream.First -= StepsByVertex(*buffers[i]) ? BaseVertex : 0;
		BindingHash =
		    MixHash(MixHash(BindingHash, stream.Pool->SerialNumber), uint64_t(stream.Lane) << 32 | stream.First);
		m_Links[i].Join(*buffers[i], *this);
	}
	if (m_Mesh.GetIndexBuffer())
		m_Links.back().Join(*m_Mesh.GetIndexBuffer(), *this);
	m_IsPlaced = true;
	if (std::exchange(SerialNumber, NextSerialNumber()) != 0)
		m_ChangedInFrame = store.Recorder.GetFrameNumber();

	const IndexBuffer* indices = m_Mesh.GetIndexBuffer().get();
	m_Mesh.m_Placed.Whole = {Indices.First, indices ? indices->GetCount() : m_LastSet, BaseVertex};
	const bool isSound = indices ? indices->GetCeiling() < m_Vertices : m_LastSet != Unlimited;
	if (isSound && m_Mesh.m_Placed.Whole.Count > 0 && m_OnlyInPass == 0 && !HasInstanceData())
		m_Mesh.m_Placed.Kind = BindingHash;
}

Detail::MeshPart MeshPlacement::Resolve(const DrawRange& range) const
{
	if (range.Instances > m_Instances)
		throw Error("{} instances were asked for, but a per-instance buffer has data for {}", range.Instances,
		            m_Instances);
	const IndexBuffer* indices = m_Mesh.GetIndexBuffer().get();
	const uint32_t available = indices || range.Count == DrawRange::All ? m_Mesh.m_Placed.Whole.Count : m_Vertices;
	if (available == Unlimited && range.Count == DrawRange::All)
		throw Error("the mesh has no vertices. Call AddVertexBuffer, or give the draw a count.");
	if (range.First > available || (range.Count != DrawRange::All && range.Count > available - range.First))
		throw Error("it asks for {} {} from {} on, but the mesh has {}", range.Count, indices ? "indices" : "vertices",
		            range.First, available);

	const uint32_t count = range.Instances == 0 ? 0 : std::min(range.Count, available - range.First);
	if (std::max(range.First + count, range.Instances) > uint32_t(INT32_MAX))
		throw Error("a count or start is negative or far too large");
	if (indices && count > 0 && indices->GetCeiling() >= m_Vertices &&
	    indices->GetHighest(range.First, count) >= m_Vertices)
		throw Error(
		    "the mesh uses index {}, but has only {} vertices. Check the indices, the layout, and that sizes are "
		    "in bytes for vertices and a count for indices.",
		    indices->GetHighest(range.First, count), m_Vertices);
	return {Indices.First + range.First, count, BaseVertex};
}

void MeshPlacement::Bind(Gpu::Draw& draw, Gpu::CommandList& list, bool ownVertices) const
{
	if (Indices.Pool)
	{
		draw.Indices = {uint32_t(list.Buffers.size()), 1};
		draw.IndexBytes = Indices.Pool->GetStrides()[0];
		list.Buffers.push_back({Indices.Pool->GetBuffer(0)});
	}
	draw.VertexBuffers = {uint32_t(list.Buffers.size()), uint32_t(Streams.size())};
	for (size_t i = 0; i < Streams.size(); i++)
	{
		const auto& [pool, lane, first] = Streams[i];
		const uint32_t start = ownVertices && StepsByVertex(*m_Mesh.GetVertexBuffers()[i]) ? BaseVertex : 0;
		list.Buffers.push_back({pool->GetBuffer(lane), (first + start) * pool->GetStrides()[lane]});
	}
}

}
