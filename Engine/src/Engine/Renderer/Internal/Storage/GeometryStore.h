#pragma once

#include "Engine/Renderer/Internal/Merging/RepeatedMeshes.h"
#include "Engine/Renderer/Internal/Storage/BufferPool.h"

namespace Engine {

/// The pools that a device's meshes share: one for each set of strides.
class GeometryStore : Pinned
{
public:
	/// The most vertices that 16-bit indices reach.
	static constexpr uint32_t ShortIndexCount = 1 << 16;

	explicit GeometryStore(CommandRecorder& recorder) : Recorder(recorder) {}

	const Ref<BufferPool>& GetSharedPool(std::span<const uint32_t> strides, bool forIndices);
	/// In a shared pool, unless it is so large that a draw of its own costs nothing beside it.
	Ref<PoolRange> Allocate(std::span<const uint32_t> strides, uint32_t count, bool forIndices);

	/// The 16-bit indices 0, 1, 2 and so on, with which a mesh that has none joins those that do.
	const PoolRange& GetCountingIndices();
	/// (0, 0, 0, 1) as floats and then as ints, for the inputs that a mesh lacks.
	Gpu::BufferSlice GetDefaultInputs();

	/// Call once a frame. It says when so much has lain unused for a while that all should be packed anew.
	bool HasShrunk();

	CommandRecorder& Recorder;
	RepeatedMeshes Repeats;

private:
	/// Of vertices, then of indices.
	std::array<std::vector<Ref<BufferPool>>, 2> m_Pools;
	Ref<PoolRange> m_CountingIndices, m_DefaultInputs;
	uint32_t m_SparseFrames = 0;
};

}
