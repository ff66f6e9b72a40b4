#include "Engine/Renderer/Internal/Merging/CommandBuilder.h"

#include "Engine/ShaderCompiler/ShaderCompiler.h"

#include <cstring>

namespace Engine {

constexpr uint32_t CommandBytes = sizeof(Gpu::DrawCommand);

void CommandBuilder::Add(std::span<const Run> runs, uint32_t firstRecord, bool mayRepeat, GeometryStore& store)
{
	constexpr uint32_t fewestRepeated = 8;
	for (const Run& run : runs)
	{
		const auto& [first, count, baseVertex] = run.Part;
		Gpu::DrawCommand* last = IsEmpty() ? nullptr : &m_Commands.back();
		if (last && last->BaseVertex == baseVertex && last->First == first && last->Count == count &&
		    last->FirstInstance + last->Instances == firstRecord) [[unlikely]]
			last->Instances += run.Objects;
		else
		{
			if (m_Repeat) [[unlikely]]
				RepeatLast();
			last = &m_Commands.emplace_back();
			*last = {count, run.Objects, first, baseVertex, firstRecord};
		}
		firstRecord += run.Objects;
		if (last->Instances >= fewestRepeated && mayRepeat && !m_Repeat) [[unlikely]]
			m_Repeat = store.Repeats.Find(*run.Mesh, run.Part, store);
	}
}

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

void CommandBuilder::MoveToGpu(size_t count, CommandRecorder& recorder)
{
	const FrameArena::Space space = recorder.DrawCommands.Reserve(count * CommandBytes, sizeof(uint32_t));
	recorder.DrawCommands.Commit(space.Slice.Size);
	std::memcpy(space.Data, m_Commands.data(), space.Slice.Size);
	m_Commands.erase(m_Commands.begin(), m_Commands.begin() + ptrdiff_t(count));
	if (!m_Moved.empty() && m_Moved.back().Buffer == space.Slice.Buffer)
		m_Moved.back().Size += space.Slice.Size;
	else
		m_Moved.push_back(space.Slice);
}

uint32_t CommandBuilder::Finish(Gpu::Draw draw, CommandRecorder& recorder, bool testsDepth)
{
	RepeatLast();
	const size_t most = draw.Indices.Count > 0 ? recorder.GetDevice().GetInfo().MaxDrawCommands : 1;
	if (most > 1 && (m_Commands.size() > 1 || !m_Moved.empty()))
		MoveToGpu(m_Commands.size(), recorder);

	const size_t drawsBefore = recorder.List.Draws.size();
	for (const Gpu::DrawCommand& command : m_Commands)
	{
		draw.Command = command;
		recorder.AddDraw(draw, testsDepth);
	}
	for (const Gpu::BufferSlice& moved : m_Moved)
		for (size_t done = 0; done < moved.Size; done += draw.Commands.Size)
		{
			draw.Commands = {moved.Buffer, uint32_t(moved.Offset + done),
			                 uint32_t(std::min(moved.Size - done, most * CommandBytes))};
			recorder.AddDraw(draw, testsDepth);
		}
	Clear();
	return uint32_t(recorder.List.Draws.size() - drawsBefore);
}

void CommandBuilder::Clear()
{
	m_Moved.clear();
	m_Commands.clear();
	m_Repeat.reset();
}

}
