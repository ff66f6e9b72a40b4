#include "Engine/Scene/ComponentPool.h"

#include <algorithm>

namespace Engine {

static std::vector<Scope<ComponentPool> (*)()>& GetPoolMakers()
{
	static auto* const makers =
	    new std::vector<Scope<ComponentPool> (*)()>; // Never destroyed: users keep scenes in statics.
	return *makers;
}

ComponentType AddComponentType(Scope<ComponentPool> (*makePool)())
{
	GetPoolMakers().push_back(makePool);
	return ComponentType(GetPoolMakers().size() - 1);
}

Scope<ComponentPool> MakeComponentPool(ComponentType type)
{
	return GetPoolMakers().at(type)();
}

void ComponentPool::Link(uint32_t slot)
{
	if (slot >= m_IndexOfSlot.size())
		m_IndexOfSlot.resize(slot + size_t(1), None);
	m_IndexOfSlot[slot] = uint32_t(m_SlotOfIndex.size());
	m_SlotOfIndex.push_back(slot);
}

void ComponentPool::Remove(uint32_t slot)
{
	if (!Has(slot))
		return;
	m_Gaps.push_back(std::exchange(m_IndexOfSlot[slot], None));
	m_SlotOfIndex[m_Gaps.back()] = None;
	if (m_Visits == 0)
		CloseGaps();
}

void ComponentPool::CloseGaps()
{
	// From the back, so that what fills a gap is never one itself.
	std::sort(m_Gaps.begin(), m_Gaps.end());
	for (; !m_Gaps.empty(); m_Gaps.pop_back())
	{
		const uint32_t gap = m_Gaps.back(), moved = m_SlotOfIndex.back();
		MoveLastTo(gap);
		if (moved != None)
			m_IndexOfSlot[moved] = gap;
		m_SlotOfIndex[gap] = moved;
		m_SlotOfIndex.pop_back();
	}
}

}
