#pragma once

#include "Engine/Gpu/Types.h"

#include <algorithm>
#include <optional>

namespace Engine {

/// Hands out rectangles of a square, a row at a time.
class RowPacker
{
public:
	explicit RowPacker(uint32_t side) : m_Side(side) {}

	/// Nothing if there is no room.
	std::optional<Rect> Allot(uint32_t width, uint32_t height)
	{
		const Rect row = m_Row.Width + width > m_Side ? Rect{0, m_Row.Y + int32_t(m_Row.Height), 0, 0} : m_Row;
		if (width > m_Side || uint32_t(row.Y) + height > m_Side)
			return std::nullopt;
		m_Row = {0, row.Y, row.Width + width, std::max(row.Height, height)};
		return Rect{int32_t(row.Width), row.Y, width, height};
	}

private:
	uint32_t m_Side;
	/// The row being filled, as far as it is used.
	Rect m_Row;
};

}
