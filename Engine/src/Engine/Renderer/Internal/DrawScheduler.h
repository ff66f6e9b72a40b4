#pragma once

#include "Engine/Renderer/Internal/Culler.h"

#include <optional>
#include <span>
#include <vector>

namespace Engine {

/// Reorders runs so that those of one batch come together, without ever swapping two that may share a pixel.
/// Even opaque, depth-tested draws depend on their order where they overlap, since ties go to the later one.
///
/// Drawing goes in rounds, each through all batches by rank. A run takes the first turn of its batch that is not
/// before the turn of anything beneath it.
class DrawScheduler {
public:
	static constexpr uint32_t MostRanks = 4096, MostRuns = 1 << 16;

	void Begin(glm::vec2 viewportSize);
	/// Takes the runs in call order. One without a box may be anywhere, and nothing moves across it.
	void Add(uint32_t rank, const std::optional<ScreenBox>& box);
	/// For a run that may go anywhere in the order.
	void AddFree(uint32_t rank) { m_Turns.push_back(GetNextTurn(m_Barrier, rank)); }
	/// The runs, numbered as they were added, in the order to draw them. It never takes more draws than call order.
	std::span<const uint32_t> Finish(uint32_t rankCount);

private:
	static constexpr int Columns = 256, Rows = 144;

	static uint32_t GetNextTurn(uint32_t earliest, uint32_t rank) { return earliest + (rank - earliest) % MostRanks; }
	template<typename Digit> void SortBy(uint32_t digitCount, const Digit& getDigit);
	size_t CountDraws() const;

	/// For each run, its round times MostRanks, plus its rank.
	std::vector<uint32_t> m_Turns;
	std::vector<uint32_t> m_Order, m_Sorted, m_Starts;
	/// For each cell of the viewport, the last turn that may draw in it.
	std::vector<int32_t> m_Cells;
	bool m_CellsClean = false;
	uint32_t m_Barrier = 0, m_LastTurn = 0;
	glm::vec2 m_Margin{};
};

}
