#include "Engine/World/Storage/ComponentPool.h"

#include "Engine/Core/Error.h"

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace Engine {

namespace {

struct KnownType
{
	const std::type_info* Info;
	Scope<ComponentPool> (*MakePool)();
};

std::vector<KnownType>& GetKnownTypes()
{
	static auto* const types = new std::vector<KnownType>; // Never destroyed: users keep scenes in statics.
	return *types;
}

}

ComponentType AddComponentType(const std::type_info& type, Scope<ComponentPool> (*makePool)())
{
	GetKnownTypes().push_back({&type, makePool});
	return ComponentType(GetKnownTypes().size() - 1);
}

Scope<ComponentPool> MakeComponentPool(ComponentType type)
{
	if (type >= GetKnownTypes().size())
		throw Error("There is no component type {}. Get one from GetComponentType.", type);
	return GetKnownTypes()[type].MakePool();
}

std::string GetComponentTypeName(ComponentType type)
{
	const char* const name = GetKnownTypes().at(type).Info->name();
#if __has_include(<cxxabi.h>)
	if (const std::unique_ptr<char, void (*)(void*)> readable{abi::__cxa_demangle(name, nullptr, nullptr, nullptr),
	                                                          std::free})
		return readable.get();
#endif
	return name;
}

uint32_t ComponentPool::TakeIndex()
{
	if (!m_Holes.empty())
	{
		const uint32_t hole = m_Holes.back();
		m_Holes.pop_back();
		return hole;
	}
	if (m_SlotOfIndex.size() == m_Pages.size() * PageSize)
		m_Pages.push_back(::operator new(PageSize* m_Bytes, std::align_val_t(m_Alignment)));
	m_SlotOfIndex.push_back(None);
	return uint32_t(m_SlotOfIndex.size() - 1);
}

void ComponentPool::Link(uint32_t slot, uint32_t index)
{
	while (slot >= m_IndexOfSlot.size())
		m_IndexOfSlot.push_back(None);
	m_IndexOfSlot[slot] = index;
	m_SlotOfIndex[index] = slot;
	m_Size++;
	if (m_Visits == 0)
		return;
	m_SlotOfIndex[index] = Newcomer + uint32_t(m_Newcomers.size());
	m_Newcomers.push_back({slot, index});
}

bool ComponentPool::SetAnnounced(uint32_t slot, bool announced)
{
	if (!Has(slot))
		return false;
	const uint32_t index = m_IndexOfSlot[slot];
	if ((index < m_Announced.size() && m_Announced[index]) == announced)
		return false;
	m_Announced.resize(m_SlotOfIndex.size());
	m_Announced[index] = announced;
	return true;
}

void ComponentPool::RemovePresent(uint32_t slot)
{
	SetAnnounced(slot, false);
	m_Removed.push_back(std::exchange(m_IndexOfSlot[slot], None));
	m_SlotOfIndex[m_Removed.back()] = None;
	m_Size--;
	if (m_Visits == 0)
		FinishVisits();
}

void ComponentPool::FinishVisits()
{
	for (const auto& [slot, index] : m_Newcomers)
		if (m_SlotOfIndex[index] != None)
			m_SlotOfIndex[index] = slot;
	m_Newcomers.clear();
	// One at a time, since a destructor may use the pool.
	while (!m_Removed.empty())
	{
		const uint32_t index = m_Removed.back();
		m_Removed.pop_back();
		Destroy(index);
		FreeIndex(index);
	}
	// A scene that is cleared and built again is then visited in the order of creation.
	if (m_Holes.size() == m_SlotOfIndex.size())
	{
		m_Holes.clear();
		m_SlotOfIndex.clear();
	}
}

void ComponentPool::DestroyAll()
{
	for (uint32_t index = 0; index < m_SlotOfIndex.size(); index++)
		if (m_SlotOfIndex[index] != None)
			Destroy(index);
	for (void* page : m_Pages)
		::operator delete(page, std::align_val_t(m_Alignment));
}

}
