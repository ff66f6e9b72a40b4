#pragma once

#include "Engine/Core/Base.h"

#include <map>
#include <optional>

namespace Engine::Vulkan {

/// Hands out aligned stretches of one block, first fit, and joins them again when they come back.
class RangeAllocator
{
public:
	explicit RangeAllocator(uint64_t size) : m_Size(size), m_Free{{0, size}} {}

	std::optional<uint64_t> Allocate(uint64_t size, uint64_t alignment)
	{
		for (const auto& stretch : m_Free)
		{
			const auto [begin, end] = stretch;
			const uint64_t offset = AlignUp(begin, alignment);
			if (offset + size > end)
				continue;
			m_Free.erase(begin);
			if (begin < offset)
				m_Free[begin] = offset;
			if (offset + size < end)
				m_Free[offset + size] = end;
			return offset;
		}
		return std::nullopt;
	}

	void Free(uint64_t offset, uint64_t size)
	{
		const auto freed = m_Free.emplace(offset, offset + size).first;
		if (const auto next = std::next(freed); next != m_Free.end() && next->first == freed->second)
		{
			freed->second = next->second;
			m_Free.erase(next);
		}
		if (freed != m_Free.begin() && std::prev(freed)->second == offset)
		{
			std::prev(freed)->second = freed->second;
			m_Free.erase(freed);
		}
	}

	bool IsUnused() const { return !m_Free.empty() && m_Free.begin()->first == 0 && m_Free.begin()->second == m_Size; }

private:
	uint64_t m_Size;
	/// The end of each free stretch, by its start.
	std::map<uint64_t, uint64_t> m_Free;
};

}
