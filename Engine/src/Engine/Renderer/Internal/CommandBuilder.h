#pragma once

#include "Engine/Renderer/Internal/GeometryStore.h"

namespace Engine {

/// The commands of one merged draw: one for each stretch of objects that have the same mesh.
class CommandBuilder
{
public:
	bool IsEmpty() const { return m_Commands.empty(); }

	/// Adds objects, whose records follow those that were added before.
	void Add(const Detail::MeshPart& part, uint32_t firstRecord, uint32_t objects, const VertexArray& mesh,
	         bool mayRepeat, GeometryStore& store)
	{
		constexpr uint32_t fewestRepeated = 8;
		if (IsEmpty() || part != m_Part)
		{
			if (m_Repeat) [[unlikely]]
				RepeatLast();
			m_Part = part;
			m_Commands.push_back({part.Count, 0, part.First, part.BaseVertex, firstRecord});
		}
		if ((m_Commands.back().Instances += objects) >= fewestRepeated && mayRepeat && !m_Repeat)
			m_Repeat = store.Repeats.Find(mesh, part, store);
	}

	/// Records the commands as `draw`, starts again, and returns how many draws the device needed for them.
	uint32_t Finish(Gpu::Draw draw, CommandRecorder& recorder, bool testsDepth);
	void Clear();

private:
	/// Turns the last command's instances into copies in a repeated mesh.
	void RepeatLast();

	std::vector<Gpu::DrawCommand> m_Commands;
	/// Of the last command.
	Detail::MeshPart m_Part;
	std::optional<RepeatedMeshes::Repeat> m_Repeat;
};

}
