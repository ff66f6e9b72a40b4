#include "Engine/Renderer/Internal/DrawScheduler.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace Engine {

void DrawScheduler::Begin(glm::vec2 viewportSize) {
	m_Turns.clear();
	if (!std::exchange(m_CellsClean, true)) m_Cells.assign(size_t(Columns) * Rows, 0);
	m_Barrier = m_LastTurn = 0;
	m_Margin = 2.0f / glm::max(viewportSize, 1.0f); // A pixel, for lines and for rounding.
}

void DrawScheduler::Add(uint32_t rank, const std::optional<ScreenBox>& box) {
	uint32_t turn = GetNextTurn(box ? m_Barrier : m_LastTurn, rank);
	if (!box) m_Barrier = turn;
	else if (box->Min.x <= box->Max.x) {
		const auto toCell = [](glm::vec2 point) { return glm::ivec2(glm::clamp((point + 1.0f) * 0.5f * glm::vec2(Columns, Rows), glm::vec2(0.0f), glm::vec2(Columns - 1, Rows - 1))); };
		const glm::ivec2 first = toCell(box->Min - m_Margin), last = toCell(box->Max + m_Margin);
		const auto row = [&](int y) { return std::span(m_Cells).subspan(size_t(y) * Columns + size_t(first.x), size_t(last.x - first.x) + 1); };
		auto beneath = int32_t(turn);
		for (int y = first.y; y <= last.y; y++)
			for (const int32_t cell : row(y)) beneath = std::max(beneath, cell);
		turn = GetNextTurn(uint32_t(beneath), rank);
		for (int y = first.y; y <= last.y; y++)
			for (int32_t& cell : row(y)) cell = int32_t(turn);
		m_CellsClean = false;
	}
	m_Turns.push_back(turn);
	m_LastTurn = std::max(m_LastTurn, turn);
}

/// A stable counting sort.
template<typename Digit> void DrawScheduler::SortBy(uint32_t digitCount, const Digit& getDigit) {
	if (digitCount == 1) return;
	m_Starts.assign(digitCount, 0);
	for (const uint32_t turn : m_Turns) m_Starts[getDigit(turn)]++;
	std::exclusive_scan(m_Starts.begin(), m_Starts.end(), m_Starts.begin(), 0u);
	m_Sorted.resize(m_Order.size());
	for (const uint32_t run : m_Order) m_Sorted[m_Starts[getDigit(m_Turns[run])]++] = run;
	m_Order.swap(m_Sorted);
}

size_t DrawScheduler::CountDraws() const {
	size_t draws = 1;
	for (size_t i = 1; i < m_Order.size(); i++) draws += (m_Turns[m_Order[i]] - m_Turns[m_Order[i - 1]]) % MostRanks != 0;
	return draws;
}

std::span<const uint32_t> DrawScheduler::Finish(uint32_t rankCount) {
	m_Order.resize(m_Turns.size());
	std::iota(m_Order.begin(), m_Order.end(), 0u);
	const size_t drawsInCallOrder = CountDraws();
	SortBy(rankCount, [](uint32_t turn) { return turn % MostRanks; });
	SortBy(*std::max_element(m_Turns.begin(), m_Turns.end()) / MostRanks + 1, [](uint32_t turn) { return turn / MostRanks; });
	if (CountDraws() >= drawsInCallOrder) std::iota(m_Order.begin(), m_Order.end(), 0u);
	return m_Order;
}

}
