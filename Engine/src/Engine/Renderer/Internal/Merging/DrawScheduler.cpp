#include "Engine/Renderer/Internal/Merging/DrawScheduler.h"

#include "Engine/Math/Simd.h"

#include <algorithm>

namespace Engine {

/// Cells are read and written this many at a time, which suits vector instructions and most small objects.
using Cells = Simd<int16_t>;
constexpr int Lanes = int(Cells::size);
constexpr std::array<int16_t, Lanes> LaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7};

void DrawScheduler::Begin(size_t batchCount, size_t runCount, glm::vec2 viewportSize)
{
	m_Groups.clear();
	m_GroupOfRun.clear();
	m_LastGroupOfBatch.assign(batchCount, NoGroup);
	if (m_LastMark + runCount > MostRuns || m_Cells.empty())
	{
		m_Cells.assign(size_t(Columns) * Rows + Lanes, 0);
		m_LastMark = 0;
	}
	m_FirstMark = m_LastMark;
	m_Barrier = 0;
	m_Margin = 1.2f / glm::max(viewportSize, 1.0f); // Half a pixel for lines, and a little for rounding.
}

void DrawScheduler::Add(uint32_t batch, const ScreenBox& box)
{
	if (box.Min.x > box.Max.x)
	{
		AddFree(batch);
		return;
	}
	const auto toCell = [](glm::vec2 point) {
		return glm::ivec2(glm::clamp((point + 1.0f) * 0.5f * glm::vec2(Columns, Rows), glm::vec2(0.0f),
		                             glm::vec2(Columns - 1, Rows - 1)));
	};
	const glm::ivec2 first = toCell(box.Min - m_Margin), last = toCell(box.Max + m_Margin);
	// Marking a large box would cost more than a draw, and little could move across it anyway.
	constexpr int mostStretches = 128;
	if (((last.x - first.x) / Lanes + 1) * (last.y - first.y + 1) > mostStretches)
	{
		AddFixed(batch);
		return;
	}
	// `visit` gets some cells of a row, and a mask of those that are in the box.
	const auto forEachStretch = [&](const auto& visit) {
		for (int x = first.x; x <= last.x; x += Lanes)
		{
			const Cells inBox = xsimd::select(
			    Cells::load_unaligned(LaneNumbers.data()) < Cells(int16_t(last.x - x + 1)), Cells(-1), Cells(0));
			for (int y = first.y; y <= last.y; y++)
				visit(&m_Cells[size_t(y) * Columns + size_t(x)], inBox);
		}
	};
	Cells beneath(0);
	forEachStretch([&](const int16_t* cells, Cells inBox) {
		beneath = xsimd::max(beneath, Cells::load_unaligned(cells) & inBox);
	});
	std::array<int16_t, Lanes> latest;
	beneath.store_unaligned(latest.data());
	const uint32_t highest = std::max(uint32_t(*std::max_element(latest.begin(), latest.end())), m_FirstMark);
	const uint32_t mark = m_FirstMark + Join(batch, std::max(highest - m_FirstMark, m_Barrier));
	m_LastMark = std::max(m_LastMark, mark);
	const Cells group = Cells(int16_t(mark));
	forEachStretch([&](int16_t* cells, Cells inBox) {
		xsimd::max(Cells::load_unaligned(cells), group & inBox).store_unaligned(cells);
	});
}

}
