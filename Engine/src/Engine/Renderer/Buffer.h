#pragma once

#include "Engine/Gpu/CommandList.h"
#include "Engine/Renderer/BufferLayout.h"
#include "Engine/Renderer/GpuResource.h"

namespace Engine {

/// The largest vertex or index buffer.
constexpr size_t MaxBufferBytes = size_t(1) << 30;

/// Bytes on the GPU. The CPU keeps them too, to check indices, find bounds and move between backends.
class Buffer : public GpuResource
{
public:
	/// Starts as a copy of `data`, or as zeros if that is null.
	Buffer(const char* kind, const void* data, size_t bytes);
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
	Buffer(const char* kind, Storage storage, bool holdsData = true);
	~Buffer() override;

	std::span<const std::byte> GetBytes() const { return m_Bytes; }

	/// Changes with the contents, and is never the same for two buffers.
	uint64_t GetVersion() const { return m_Version; }

	/// For the renderer: where a draw recorded now finds the contents.
	Gpu::BufferSlice Use(CommandRecorder& recorder);

protected:
	void Write(const void* data, size_t bytes, size_t offset);

	/// The end of the furthest write so far.
	size_t GetWrittenBytes() const { return m_Written; }
	/// All of a buffer that was made with data. Otherwise, up to the end of what was written since it was last
	/// written from its start.
	size_t GetFilledBytes() const { return m_Filled; }

	void Evict(CommandRecorder& recorder) override;

private:
	const char* m_Kind;
	Ref<void> m_Owner;
	std::span<std::byte> m_Bytes;
	size_t m_Filled, m_Written, m_DirtyBegin = 0, m_DirtyEnd;
	bool m_MadeWithData;
	uint64_t m_Version;
	Gpu::BufferHandle m_Handle;
	Gpu::BufferSlice m_Streamed;
	uint64_t m_StreamedEpoch = 0;
};

/// Vertices on the GPU, with the layout that says what their bytes mean.
class VertexBuffer final : public Buffer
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

	VertexBuffer(const void* data, size_t bytes) : Buffer("VertexBuffer", data, bytes) {}
	explicit VertexBuffer(Storage storage) : Buffer("VertexBuffer", std::move(storage)) {}

	BufferLayout m_Layout;
};

/// The order in which a mesh's vertices are drawn, as 16-bit or 32-bit numbers.
class IndexBuffer final : public Buffer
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

	/// Does nothing: a VertexArray holds its buffers.
	void Bind() const {}

	void Unbind() const {}

private:
	friend struct MeshData;

	IndexBuffer(const void* indices, size_t count, uint32_t indexBytes);
	IndexBuffer(Storage storage, uint32_t indexBytes)
	    : Buffer("IndexBuffer", std::move(storage)), m_IndexBytes(indexBytes)
	{
	}

	void WriteIndices(const void* indices, size_t indexBytes, size_t count, size_t first);

	uint32_t m_IndexBytes;
	/// The last answer of GetHighest, and what it was for.
	mutable std::tuple<uint64_t, uint32_t, uint32_t> m_HighestOf;
	mutable uint32_t m_Highest = 0;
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
	void SetData(const void* data, size_t bytes, size_t offset = 0) { Write(data, bytes, offset); }

	/// Takes the binding back from a buffer that was made or bound since.
	void Bind();

private:
	UniformBuffer(size_t bytes, uint32_t binding);

	void Restore() override;

	uint32_t m_Binding;
};

}
