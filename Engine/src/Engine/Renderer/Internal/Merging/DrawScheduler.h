#pragma once

#include "Engine/Renderer/Internal/Merging/Culler.h"

#include <utility>
#include <vector>

namespace Engine {

/// Reorders runs so that those of one batch come together, without ever swapping two that may share a pixel.
/// Even opaque, depth-tested draws depend on their order where they overlap, since ties go to the later one.
class DrawScheduler
{
public:
	/// Group numbers must fit the cells.
	static constexpr size_t MostRuns = 32767;

	void Begin(size_t batchCount, size_t runCount, glm::vec2 viewportSize);
	// These take the runs in call order.
	void Add(uint32_t batch, const ScreenBox& box);
	/// For a run that may be anywhere on screen. Nothing moves across it.
	void AddFixed(uint32_t batch) { m_Barrier = Join(batch, m_Groups.empty() ? 0 : uint32_t(m_Groups.size() - 1)); }
	/// For a run that may go anywhere in the order.
	void AddFree(uint32_t batch) { Join(batch, m_Barrier); }

	/// False once so many runs overlap that finding their boxes costs more than the draws that it saves.
	bool IsPayingOff() const
	{
		constexpr size_t trial = 256;
		return m_Groups.size() * 3 < (m_GroupOfRun.size() + trial) * 2;
	}

	/// Calls `place` with each run, numbered as it was added, and where it comes in the order to draw them.
	template<typename Place>
	void Finish(const Place& place)
	{
		// A counting sort: each group's count becomes the place of its next run.
		uint32_t start = 0;
		for (Group& group : m_Groups)
			start += std::exchange(group.Runs, start);
		for (size_t run = 0; run < m_GroupOfRun.size(); run++)
			place(run, m_Groups[m_GroupOfRun[run]].Runs++);
	}

private:
	static constexpr int Columns = 512, Rows = 288;
	static constexpr uint32_t NoGroup = UINT32_MAX;

	/// Runs of one batch that become one draw.
	struct Group
	{
		uint32_t EarlierInBatch, Runs;
	};

	/// Joins the batch's first group that is not before `earliest`, starting one if there is none.
	uint32_t Join(uint32_t batch, uint32_t earliest)
	{
		constexpr int longestSearch = 16;
		uint32_t& last = m_LastGroupOfBatch[batch];
		if (last == NoGroup || last < earliest)
		{
			m_Groups.push_back({last, 0});
			last = uint32_t(m_Groups.size() - 1);
		}
		uint32_t group = last;
		for (int step = 0; step < longestSearch && m_Groups[group].EarlierInBatch != NoGroup &&
		                   m_Groups[group].EarlierInBatch >= earliest;
		     step++)
			group = m_Groups[group].EarlierInBatch;
		m_Groups[group].Runs++;
		m_GroupOfRun.push_back(group);
		return group;
	}

	std::vector<Group> m_Groups;
	std::vector<uint32_t> m_LastGroupOfBatch, m_GroupOfRun;
	/// For each cell of the viewport, the last group that may draw in it, plus m_FirstMark. Counting on from the
	/// schedule before spares clearing them for each.
	std::vector<int16_t> m_Cells;
	uint32_t m_FirstMark = 0, m_LastMark = 0;
	uint32_t m_Barrier = 0;
	glm::vec2 m_Margin{};
};

}
