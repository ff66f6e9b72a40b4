#pragma once

#include "Engine/Renderer/Internal/Storage/GeometryStore.h"

namespace Engine {

/// Objects in a row with one batch and one mesh.
struct Run
{
	VertexArray* Mesh;
	/// Offset is where its records wait.
	uint32_t Batch, Offset, Objects;
	Detail::MeshPart Part;
};

/// The commands of one merged draw: one for each stretch of objects that have the same mesh.
class CommandBuilder
{
public:
	bool IsEmpty() const { return m_Commands.empty(); }

	/// Adds runs, whose records lie side by side from `firstRecord` on. None may be empty.
	void Add(std::span<const Run> runs, uint32_t firstRecord, bool mayRepeat, GeometryStore& store);
	/// For an indexed draw. Moves finished commands to GPU memory while they are still in the CPU's cache.
	void Spill(CommandRecorder& recorder)
	{
		constexpr size_t worthMoving = 64;
		if (m_Commands.size() >= worthMoving && recorder.GetDevice().GetInfo().MaxDrawCommands > 1)
			MoveToGpu(m_Commands.size() - 1, recorder);
	}
	/// Records the commands as `draw`, starts again, and returns how many draws the device needed for them.
	uint32_t Finish(Gpu::Draw draw, CommandRecorder& recorder, bool testsDepth);
	void Clear();

private:
	/// Turns the last command's instances into copies in a repeated mesh.
	void RepeatLast();
	void MoveToGpu(size_t count, CommandRecorder& recorder);

	/// The earlier commands, in more than one piece only if they outgrew their buffer.
	std::vector<Gpu::BufferSlice> m_Moved;
	std::vector<Gpu::DrawCommand> m_Commands;
	/// For the last command's mesh.
	std::optional<RepeatedMeshes::Repeat> m_Repeat;
};

}
