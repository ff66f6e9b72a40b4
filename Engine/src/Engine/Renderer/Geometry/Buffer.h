#pragma once

#include "Engine/Gpu/CommandList.h"
#include "Engine/Math/Bounds.h"
#include "Engine/Renderer/Geometry/BufferLayout.h"
#include "Engine/Renderer/GpuResource.h"

namespace Engine {

/// The largest vertex or index buffer.
constexpr size_t MaxBufferBytes = size_t(1) << 30;

class MeshPlacement;
class PoolRange;

/// Bytes on the GPU. The CPU keeps them too, to check indices, find bounds and move between backends.
class Buffer : public GpuResource
{
public:
	/// The memory of a vector of any plain type.
	struct Storage
	{
		template<typename T>
		explicit Storage(std::vector<T>&& values)
		    : Bytes(std::as_writable_bytes(std::span(values))), Owner(CreateRef<std::vector<T>>(std::move(values)))
		{
		}

		std::span<std::byte> Bytes;
		Ref<void> Owner;
	};

	std::span<const std::byte> GetBytes() const { return m_Bytes; }

	/// Changes with the contents, and is never the same for two buffers.
	uint64_t GetVersion() const { return m_Version; }

protected:
	/// Starts as a copy of `data`, or as zeros if that is null.
	Buffer(const char* kind, const void* data, size_t bytes);
	Buffer(const char* kind, Storage storage, bool holdsData = true);

	/// Throws Error if the write would be refused.
	void CheckWrite(const void* data, size_t bytes, size_t offset) const;
	void Store(const void* data, size_t bytes, size_t offset);

	/// The end of the furthest write so far.
	size_t GetWrittenBytes() const { return m_Written; }
	/// All of a buffer that was made with data. Otherwise, up to the end of what was written since it was last
	/// written from its start.
	size_t GetFilledBytes() const { return m_Filled; }

private:
	const char* m_Kind;
	Ref<void> m_Owner;
	std::span<std::byte> m_Bytes;
	size_t m_Filled, m_Written;
	bool m_MadeWithData;
	uint64_t m_Version;
};

/// What vertex and index buffers share. On the GPU each has a home among those of other meshes.
class MeshBuffer : public Buffer
{
protected:
	using Buffer::Buffer;

	void Write(const void* data, size_t bytes, size_t offset);
	/// The next draw finds it another.
	void LeaveHome();

private:
	friend class MeshPlacement;

	/// An entry in the list of meshes that know where the buffer lies. It must not move while it is in the list.
	struct User
	{
		void Join(MeshBuffer& buffer, MeshPlacement& mesh);
		void Leave() const;

		MeshBuffer* Buffer = nullptr;
		MeshPlacement* Mesh = nullptr;
		User *Previous = nullptr, *Next = nullptr;
	};

	void MoveIn(Ref<PoolRange> home, uint32_t lane);
	void TellUsers();
	void Evict(CommandRecorder&) override { LeaveHome(); }
	void LeaveSharedPools() override;

	Ref<PoolRange> m_Home;
	uint32_t m_Lane = 0;
	/// The bytes that its home lacks.
	size_t m_DirtyBegin = 0, m_DirtyEnd = 0;
	/// Where the present contents are, for this one pass, while its home has older ones that the pass also reads.
	uint32_t m_CopyFirst = 0;
	uint64_t m_CopyPass = 0;
	User* m_FirstUser = nullptr;
};

/// Vertices on the GPU, with the layout that says what their bytes mean.
class VertexBuffer final : public MeshBuffer
{
public:
	static Ref<VertexBuffer> Create(const void* data, size_t bytes);

	/// Room to fill with SetData.
	static Ref<VertexBuffer> Create(size_t bytes) { return MainThread::Own(new VertexBuffer(nullptr, bytes)); }

	/// From any array or vector of vertices or floats.
	template<typename Vertices>
	static Ref<VertexBuffer> Create(const Vertices& vertices, BufferLayout layout)
	{
		Ref<VertexBuffer> buffer = Create(std::data(vertices), std::size(vertices) * sizeof(*std::data(vertices)));
		buffer->SetLayout(std::move(layout));
		return buffer;
	}

	/// Draws that were already made keep the old data.
	void SetData(const void* data, size_t bytes, size_t offset = 0) { Write(data, bytes, offset); }

	void SetLayout(BufferLayout layout);

	const BufferLayout& GetLayout() const { return m_Layout; }

	/// How many vertices have ever been set, and so may be indexed.
	uint32_t GetVertexCount() const { return uint32_t(GetWrittenBytes() / std::max(m_Layout.GetStride(), 1u)); }
	/// How many a draw without indices or a count takes: all, or in a buffer made empty, those that were last set.
	uint32_t GetDrawCount() const { return uint32_t(GetFilledBytes() / std::max(m_Layout.GetStride(), 1u)); }

	/// Does nothing: a VertexArray holds its buffers.
	void Bind() const {}

	void Unbind() const {}

private:
	friend struct MeshData;
	friend class VertexArray;

	VertexBuffer(const void* data, size_t bytes) : MeshBuffer("VertexBuffer", data, bytes) {}
	explicit VertexBuffer(Storage storage) : MeshBuffer("VertexBuffer", std::move(storage)) {}

	BufferLayout m_Layout;
	/// The last answer of VertexArray::MeasureBounds, and what it was for. Many meshes may share one buffer.
	mutable std::optional<Bounds> m_MeasuredBounds;
	mutable std::tuple<uint32_t, uint32_t, uint64_t, uint32_t> m_MeasuredFor;
};

/// The order in which a mesh's vertices are drawn, as 16-bit or 32-bit numbers.
class IndexBuffer final : public MeshBuffer
{
public:
	/// `count` is the number of indices, not of bytes.
	static Ref<IndexBuffer> Create(const uint32_t* indices, size_t count);
	static Ref<IndexBuffer> Create(const uint16_t* indices, size_t count);

	/// From any array or vector of either.
	template<typename Indices>
	static Ref<IndexBuffer> Create(const Indices& indices)
	{
		return Create(std::data(indices), std::size(indices));
	}

	void SetData(const uint32_t* indices, size_t count, size_t first = 0)
	{
		WriteIndices(indices, sizeof *indices, count, first);
	}

	void SetData(const uint16_t* indices, size_t count, size_t first = 0)
	{
		WriteIndices(indices, sizeof *indices, count, first);
	}

	uint32_t GetCount() const { return uint32_t(GetFilledBytes() / m_IndexBytes); }

	uint32_t GetIndexBytes() const { return m_IndexBytes; }

	uint32_t GetIndex(size_t position) const;
	/// The largest index in a range.
	uint32_t GetHighest(uint32_t first, uint32_t count) const;
	/// No index in it is larger, though one that has been overwritten may be the one that set this.
	uint32_t GetCeiling() const;

	/// Does nothing: a VertexArray holds its buffers.
	void Bind() const {}

	void Unbind() const {}

private:
	friend struct MeshData;

	IndexBuffer(const void* indices, size_t count, uint32_t indexBytes);
	IndexBuffer(Storage storage, uint32_t indexBytes)
	    : MeshBuffer("IndexBuffer", std::move(storage)), m_IndexBytes(indexBytes)
	{
	}

	void WriteIndices(const void* indices, size_t indexBytes, size_t count, size_t first);

	uint32_t m_IndexBytes;
	/// The last answer of GetHighest, and what it was for.
	mutable std::tuple<uint64_t, uint32_t, uint32_t> m_HighestOf;
	mutable uint32_t m_Highest = 0;
	mutable std::optional<uint32_t> m_Ceiling;
};

/// Feeds the uniform block that has `layout(std140, binding = N)`.
class UniformBuffer final : public Buffer
{
public:
	static constexpr uint32_t BindingCount = 64;

	/// It starts as zeros, and takes over the binding.
	static Ref<UniformBuffer> Create(size_t bytes, uint32_t binding)
	{
		return MainThread::Own(new UniformBuffer(bytes, binding));
	}

	~UniformBuffer() override { BeforeDestruction(); }

	/// Draws that were already made keep the old data.
	void SetData(const void* data, size_t bytes, size_t offset = 0);

	/// Takes the binding back from a buffer that was made or bound since.
	void Bind();

private:
	friend class DrawResolver;

	UniformBuffer(size_t bytes, uint32_t binding);

	/// Where a draw that is recorded now finds the first `bytes`.
	Gpu::BufferSlice Use(CommandRecorder& recorder, uint32_t bytes);
	void Evict(CommandRecorder&) override {}
	void Restore() override;

	uint32_t m_Binding;
	/// Each frame, and each version, has a copy of its own.
	Gpu::BufferSlice m_Staged;
	uint64_t m_StagedEpoch = 0;
};

}
