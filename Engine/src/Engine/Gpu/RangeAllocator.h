#pragma once

#include "Engine/Core/Base.h"

#include <map>
#include <optional>
#include <set>

namespace Engine::Gpu {

/// Hands out aligned stretches of one block, from the smallest gap that fits, and joins them again when they come back.
class RangeAllocator
{
public:
	explicit RangeAllocator(uint64_t size = 0) { GrowTo(size); }

	/// `size` is never 0.
	std::optional<uint64_t> Allocate(uint64_t size, uint64_t alignment)
	{
		// The smallest gap may be spoilt by alignment. Trying each larger one in turn could take long.
		for (const uint64_t wanted : {size, size + alignment - 1})
		{
			const auto gap = m_BySize.lower_bound({wanted, 0});
			if (gap == m_BySize.end())
				break;
			const uint64_t begin = gap->second, end = begin + gap->first, offset = AlignUp(begin, alignment);
			if (offset + size > end)
				continue;
			RemoveGap(m_ByStart.find(begin));
			AddGap(begin, offset);
			AddGap(offset + size, end);
			return offset;
		}
		return std::nullopt;
	}

	void Free(uint64_t offset, uint64_t size)
	{
		uint64_t begin = offset, end = offset + size;
		if (const auto next = m_ByStart.find(end); next != m_ByStart.end())
		{
			end = next->second;
			RemoveGap(next);
		}
		if (auto before = m_ByStart.lower_bound(begin); before != m_ByStart.begin() && (--before)->second == begin)
		{
			begin = before->first;
			RemoveGap(before);
		}
		AddGap(begin, end);
	}

	void GrowTo(uint64_t size)
	{
		Free(m_Size, size - m_Size);
		m_Size = size;
	}

	uint64_t GetSize() const { return m_Size; }
	bool IsUnused() const { return m_BySize.contains({m_Size, 0}); }

private:
	using Gaps = std::map<uint64_t, uint64_t>;

	void AddGap(uint64_t begin, uint64_t end)
	{
		if (begin == end)
			return;
		m_ByStart.emplace(begin, end);
		m_BySize.emplace(end - begin, begin);
	}

	void RemoveGap(Gaps::iterator gap)
	{
		m_BySize.erase({gap->second - gap->first, gap->first});
		m_ByStart.erase(gap);
	}

	uint64_t m_Size = 0;
	/// The end of each free stretch, by its start.
	Gaps m_ByStart;
	/// The size and start of each.
	std::set<std::pair<uint64_t, uint64_t>> m_BySize;
};

}
