#pragma once

#include "Engine/Gpu/CommandList.h"
#include "Engine/Renderer/GpuResource.h"

#include <ranges>

namespace Engine {

/// Feeds the `buffer` block that has `layout(std430, binding = N)`. Shaders may read and write it.
class StorageBuffer final : public GpuResource
{
public:
	static constexpr uint32_t BindingCount = 64;

	/// It takes over the binding. These are apart from the bindings of uniform buffers. Null data means zeros.
	static Ref<StorageBuffer> Create(const void* data, size_t bytes, uint32_t binding)
	{
		return MainThread::Own(new StorageBuffer(data, bytes, binding));
	}

	static Ref<StorageBuffer> Create(size_t bytes, uint32_t binding) { return Create(nullptr, bytes, binding); }

	/// From any array or vector.
	template<std::ranges::contiguous_range Values>
	static Ref<StorageBuffer> Create(const Values& values, uint32_t binding)
	{
		return Create(std::data(values), std::size(values) * sizeof(*std::data(values)), binding);
	}

	~StorageBuffer() override;

	size_t GetSize() const { return m_Size; }

	/// Draws and dispatches that were already made keep the old data.
	void SetData(const void* data, size_t bytes, size_t offset = 0);
	/// What it holds after all the calls so far. It waits for the GPU.
	std::vector<std::byte> GetData() { return GetData(m_Size, 0); }
	std::vector<std::byte> GetData(size_t bytes, size_t offset = 0);

	/// The same, as so many values as fit.
	template<typename T>
	std::vector<T> GetData()
	{
		std::vector<T> values(m_Size / sizeof(T));
		Read(std::as_writable_bytes(std::span(values)), 0);
		return values;
	}

	/// Takes the binding back from a buffer that was made or bound since.
	void Bind() { Bind(m_Binding); }
	/// Feeds this binding as well, until another buffer takes it.
	void Bind(uint32_t binding);

private:
	friend class DrawResolver;

	StorageBuffer(const void* data, size_t bytes, uint32_t binding);

	void CheckRange(const char* call, size_t bytes, size_t offset) const;
	void Read(std::span<std::byte> bytes, size_t offset);
	/// Where a command that is recorded now finds it.
	Gpu::BufferSlice Use(CommandRecorder& recorder, bool isWritten);
	void Evict(CommandRecorder& recorder) override;
	void Restore() override;

	size_t m_Size;
	uint32_t m_Binding;
	/// The serial number of the renderer that last bound it.
	uint64_t m_BoundIn = 0;
	/// It is in one of these at a time. A small one stays with the CPU until a shader writes it, and is copied for each
	/// frame and version as a UniformBuffer is. That way it can change between two draws of one pass.
	std::vector<std::byte> m_Bytes;
	Gpu::BufferHandle m_Handle;
	Gpu::BufferSlice m_Staged;
	uint64_t m_StagedEpoch = 0;
};

}
