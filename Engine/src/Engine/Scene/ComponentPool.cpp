#include "Engine/Scene/ComponentPool.h"

#include "Engine/Core/Error.h"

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
	if (type >= GetPoolMakers().size())
		throw Error("There is no component type {}. Get one from GetComponentType.", type);
	return GetPoolMakers()[type]();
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
	while (!m_Gaps.empty())
	{
		const uint32_t gap = m_Gaps.back();
		m_Gaps.pop_back();
		CloseGap(gap);
	}
}

void ComponentPool::MoveLastSlotTo(size_t index)
{
	const uint32_t moved = m_SlotOfIndex.back();
	if (moved != None)
		m_IndexOfSlot[moved] = uint32_t(index);
	m_SlotOfIndex[index] = moved;
	m_SlotOfIndex.pop_back();
}

}
