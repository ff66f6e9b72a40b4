#pragma once

#include "Engine/Core/Base.h"

#include <optional>
#include <typeinfo>
#include <vector>

namespace Engine {

/// Numbers component types from 0, in the order that they are first used.
using ComponentType = uint32_t;

/// The components of one type, packed together, with an index from each entity's slot.
class ComponentPool : Pinned
{
public:
	static constexpr uint32_t None = UINT32_MAX;

	virtual ~ComponentPool() = default;

	bool Has(uint32_t slot) const { return slot < m_IndexOfSlot.size() && m_IndexOfSlot[slot] != None; }
	size_t GetSize() const { return m_SlotOfIndex.size(); }
	/// None for a component that was removed during a visit.
	uint32_t GetSlot(size_t index) const { return m_SlotOfIndex[index]; }
	void Remove(uint32_t slot);
	bool IsBeingVisited() const { return m_Visits > 0; }

	// For code that does not know the type. A Ref<void> holds a component outside any pool.
	virtual void* FindUntyped(uint32_t slot) = 0;
	/// Null if the type cannot be copied.
	virtual Ref<void> Copy(uint32_t slot) = 0;
	/// Puts `other` in the component's place and the component in `other`. Either may be absent.
	virtual void Swap(uint32_t slot, Ref<void>& other) = 0;

	/// While one lives, removed components keep their places, so a loop may remove any of them.
	class Visit : Pinned
	{
	public:
		explicit Visit(ComponentPool& pool) : m_Pool(pool) { pool.m_Visits++; }
		~Visit()
		{
			if (--m_Pool.m_Visits == 0)
				m_Pool.CloseGaps();
		}

	private:
		ComponentPool& m_Pool;
	};

protected:
	void Link(uint32_t slot);
	uint32_t GetIndex(uint32_t slot) const { return m_IndexOfSlot[slot]; }
	/// Gives the last component's slot the gap at `index`, or just drops it if that is where it is.
	void MoveLastSlotTo(size_t index);
	/// Does the same to the components, and destroys the removed one last: its destructor may use the pool.
	virtual void CloseGap(size_t index) = 0;

private:
	void CloseGaps();

	std::vector<uint32_t> m_IndexOfSlot, m_SlotOfIndex, m_Gaps;
	int m_Visits = 0;
};

/// It grows by pages, so adding a component moves no other.
template<typename T>
class PoolOf final : public ComponentPool
{
public:
	T& At(size_t index) { return m_Pages[index / PageSize][index % PageSize]; }
	T& Get(uint32_t slot) { return At(GetIndex(slot)); }
	T* Find(uint32_t slot) { return Has(slot) ? &Get(slot) : nullptr; }

	template<typename... Args>
	T& Add(uint32_t slot, Args&&... args)
	{
		if (GetSize() == m_Pages.size() * PageSize)
			m_Pages.emplace_back().reserve(PageSize);
		std::vector<T>& page = m_Pages[GetSize() / PageSize];
		if constexpr (std::is_aggregate_v<T> && !std::is_constructible_v<T, Args...>)
			page.push_back(T{std::forward<Args>(args)...});
		else
			page.emplace_back(std::forward<Args>(args)...);
		Link(slot);
		return page.back();
	}

	void* FindUntyped(uint32_t slot) override { return Find(slot); }

	Ref<void> Copy(uint32_t slot) override
	{
		if constexpr (std::is_copy_constructible_v<T>)
			return CreateRef<T>(Get(slot));
		else
			return nullptr;
	}

	void Swap(uint32_t slot, Ref<void>& other) override
	{
		T* incoming = static_cast<T*>(other.get());
		if (incoming && Has(slot))
			std::swap(*incoming, Get(slot));
		else if (incoming)
		{
			Add(slot, std::move(*incoming));
			other.reset();
		}
		else if (Has(slot))
		{
			other = CreateRef<T>(std::move(Get(slot)));
			Remove(slot);
		}
	}

private:
	static constexpr size_t PageSize = 512;

	void CloseGap(size_t index) override
	{
		[[maybe_unused]] const T removed = std::move(At(index));
		const size_t last = GetSize() - 1;
		if (index != last)
			At(index) = std::move(At(last));
		m_Pages[last / PageSize].pop_back();
		MoveLastSlotTo(index);
	}

	std::vector<std::vector<T>> m_Pages;
};

ComponentType AddComponentType(Scope<ComponentPool> (*makePool)());
Scope<ComponentPool> MakeComponentPool(ComponentType type);

template<typename T>
ComponentType GetComponentType()
{
	static const ComponentType type =
	    AddComponentType([]() -> Scope<ComponentPool> { return CreateScope<PoolOf<T>>(); });
	return type;
}

}
