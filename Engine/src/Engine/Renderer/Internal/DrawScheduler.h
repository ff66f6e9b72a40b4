#pragma once

#include "Engine/Renderer/Internal/Culler.h"

#include <optional>
#include <span>
#include <vector>

namespace Engine {

/// Reorders runs so that those of one batch come together, without ever swapping two that may share a pixel.
/// Even opaque, depth-tested draws depend on their order where they overlap, since ties go to the later one.
class DrawScheduler
{
public:
	/// Group numbers must fit the cells.
	static constexpr size_t MostRuns = 32767;

	void Begin(size_t batchCount, glm::vec2 viewportSize);
	/// Takes the runs in call order. One without a box may be anywhere, and nothing moves across it.
	void Add(uint32_t batch, const std::optional<ScreenBox>& box);

	/// For a run that may go anywhere in the order.
	void AddFree(uint32_t batch) { Join(batch, m_Barrier); }

	/// The runs, numbered as they were added, in the order to draw them.
	std::span<const uint32_t> Finish();

private:
	static constexpr int Columns = 512, Rows = 288;
	static constexpr uint32_t NoGroup = UINT32_MAX;

	/// Runs of one batch that become one draw.
	struct Group
	{
		uint32_t EarlierInBatch, Runs;
	};

	/// Joins the batch's first group that is not before `earliest`, starting one if there is none.
	uint32_t Join(uint32_t batch, uint32_t earliest);

	std::vector<Group> m_Groups;
	std::vector<uint32_t> m_LastGroupOfBatch, m_GroupOfRun, m_Order;
	/// For each cell of the viewport, the last group that may draw in it.
	std::vector<int16_t> m_Cells;
	bool m_CellsUsed = false;
	uint32_t m_Barrier = 0;
	glm::vec2 m_Margin{};
};

}
