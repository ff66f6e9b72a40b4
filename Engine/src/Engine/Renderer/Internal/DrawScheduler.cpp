#include "Engine/Renderer/Internal/DrawScheduler.h"

#include <algorithm>
#include <utility>

namespace Engine {

void DrawScheduler::Begin(size_t batchCount, glm::vec2 viewportSize)
{
	m_Groups.clear();
	m_GroupOfRun.clear();
	m_LastGroupOfBatch.assign(batchCount, NoGroup);
	if (std::exchange(m_CellsUsed, false) || m_Cells.empty())
		m_Cells.assign(size_t(Columns) * Rows, 0);
	m_Barrier = 0;
	m_Margin = 2.0f / viewportSize; // A pixel, for lines and for rounding.
}

uint32_t DrawScheduler::Join(uint32_t batch, uint32_t earliest)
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

void DrawScheduler::Add(uint32_t batch, const std::optional<ScreenBox>& box)
{
	if (!box)
	{
		m_Barrier = Join(batch, m_Groups.empty() ? 0 : uint32_t(m_Groups.size() - 1));
		return;
	}
	if (box->Min.x > box->Max.x)
	{
		Join(batch, m_Barrier);
		return;
	}
	const auto toCell = [](glm::vec2 point) {
		return glm::ivec2(glm::clamp((point + 1.0f) * 0.5f * glm::vec2(Columns, Rows), glm::vec2(0.0f),
		                             glm::vec2(Columns - 1, Rows - 1)));
	};
	const glm::ivec2 first = toCell(box->Min - m_Margin), last = toCell(box->Max + m_Margin);
	const auto row = [&](int y) {
		return std::span(m_Cells).subspan(size_t(y) * Columns + size_t(first.x), size_t(last.x - first.x) + 1);
	};

	uint16_t latest = 0;
	for (int y = first.y; y <= last.y; y++)
		for (const uint16_t cell : row(y))
			latest = std::max(latest, cell);
	const auto group = uint16_t(Join(batch, std::max<uint32_t>(latest, m_Barrier)));
	for (int y = first.y; y <= last.y; y++)
		for (uint16_t& cell : row(y))
			cell = group;
	m_CellsUsed = true;
}

std::span<const uint32_t> DrawScheduler::Finish()
{
	// A counting sort: each group's count becomes the place of its next run.
	uint32_t start = 0;
	for (Group& group : m_Groups)
		start += std::exchange(group.Runs, start);
	m_Order.resize(m_GroupOfRun.size());
	for (uint32_t run = 0; run < m_GroupOfRun.size(); run++)
		m_Order[m_Groups[m_GroupOfRun[run]].Runs++] = run;
	return m_Order;
}

}
