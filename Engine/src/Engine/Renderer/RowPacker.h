#pragma once

#include "Engine/Gpu/Types.h"

#include <optional>
#include <vector>

namespace Engine {

/// Hands out rectangles of a square. Those of about one height share a row.
class RowPacker
{
public:
	explicit RowPacker(uint32_t side) : m_Side(side) {}

	/// Nothing if there is no room.
	std::optional<Rect> Allot(uint32_t width, uint32_t height)
	{
		Rect* row = nullptr;
		for (Rect& candidate : m_Rows)
			if (candidate.Height >= height && candidate.Width + width <= m_Side &&
			    (!row || candidate.Height < row->Height))
				row = &candidate;
		const uint32_t top = m_Rows.empty() ? 0 : uint32_t(m_Rows.back().Y) + m_Rows.back().Height;
		const bool isWasteful = !row || row->Height > height + height / 3;
		if (isWasteful && width <= m_Side && top + height <= m_Side)
			row = &m_Rows.emplace_back(Rect{0, int32_t(top), 0, height});
		if (!row)
			return std::nullopt;
		row->Width += width;
		return Rect{int32_t(row->Width - width), row->Y, width, height};
	}

private:
	uint32_t m_Side;
	/// Each as far as it is used.
	std::vector<Rect> m_Rows;
};

}
