#include "Engine/Renderer/Internal/CommandBuilder.h"

#include "Engine/ShaderCompiler/ShaderCompiler.h"

namespace Engine {

void CommandBuilder::RepeatLast()
{
	const std::optional<RepeatedMeshes::Repeat> repeat = std::exchange(m_Repeat, std::nullopt);
	if (!repeat)
		return;
	const Gpu::DrawCommand instanced = m_Commands.back();
	m_Commands.pop_back();
	for (uint32_t done = 0; done < instanced.Instances; done += repeat->Copies)
		m_Commands.push_back({std::min(repeat->Copies, instanced.Instances - done) * repeat->First.Count, 1,
		                      repeat->First.First, repeat->First.BaseVertex,
		                      Glsl::MakeFirstInstance(instanced.FirstInstance + done, repeat->VerticesPerCopy)});
}

uint32_t CommandBuilder::Finish(Gpu::Draw draw, CommandRecorder& recorder, bool testsDepth)
{
	RepeatLast();
	const size_t most = draw.Indices.Count > 0 ? recorder.GetDevice().GetInfo().MaxDrawCommands : 1;
	uint32_t draws = 0;
	for (std::span rest(m_Commands); !rest.empty(); draws++)
	{
		const std::span some = rest.first(std::min(most, rest.size()));
		rest = rest.subspan(some.size());
		draw.Command = some[0];
		draw.Commands = some.size() > 1 ? recorder.Stage(std::as_bytes(some)) : Gpu::BufferSlice();
		recorder.AddDraw(draw, testsDepth);
	}
	Clear();
	return draws;
}

void CommandBuilder::Clear()
{
	m_Commands.clear();
	m_Repeat.reset();
}

}
