#pragma once

#include "Engine/Core/Base.h"
#include "Engine/World/Storage/Copyable.h"

#include <string>
#include <typeinfo>
#include <vector>

namespace Engine {

/// Numbers component types from 0, in the order that they are first used.
using ComponentType = uint32_t;

/// The components of one type, found by their entities' slots. None ever moves: a removal leaves a hole for the next.
class ComponentPool : Pinned
{
public:
	static constexpr uint32_t None = UINT32_MAX;

	virtual ~ComponentPool() = default;

	bool Has(uint32_t slot) const { return slot < m_IndexOfSlot.size() && m_IndexOfSlot[slot] != None; }
	size_t GetSize() const { return m_Size; }
	void Remove(uint32_t slot)
	{
		if (Has(slot))
			RemovePresent(slot);
	}
	bool IsBeingVisited() const { return m_Visits > 0; }
	/// Notes whether a component's OnAdded has run and its OnRemoved has not. Returns whether that is news.
	bool SetAnnounced(uint32_t slot, bool announced);

	// For code that does not know the type. A Ref<void> holds a component outside any pool.
	void* FindUntyped(uint32_t slot) { return Has(slot) ? GetAddress(m_IndexOfSlot[slot]) : nullptr; }
	/// By the index that a Visit gives.
	void* GetAddress(size_t index) const
	{
		return static_cast<std::byte*>(GetPage(index)) + index % PageSize * m_Bytes;
	}
	size_t GetComponentBytes() const { return m_Bytes; }
	virtual bool CanCopy() const = 0;
	/// Null if there is none, or if the type cannot be copied.
	virtual Ref<void> Copy(uint32_t slot) = 0;
	/// Adds a copy, or assigns it to the component that is there. The type must be one that can be copied.
	virtual void Set(uint32_t slot, const void* component) = 0;
	/// Moves a component out, and removes what is left of it.
	virtual Ref<void> Take(uint32_t slot) = 0;
	/// Moves a component in. If the slot has one already, the two change places.
	virtual void Put(uint32_t slot, void* component) = 0;

	/// While one lives, the destruction of removed components waits, so a loop may remove any of them.
	class Visit : Pinned
	{
	public:
		explicit Visit(ComponentPool& pool) : m_Pool(pool) { pool.m_Visits++; }
		~Visit()
		{
			if (--m_Pool.m_Visits == 0 && !(m_Pool.m_Removed.empty() && m_Pool.m_Newcomers.empty()))
				m_Pool.FinishVisits();
		}

		/// Calls `visit(slot, index)` for each component that was there when the visit began, and still is.
		template<typename Function>
		void ForEach(const Function& visit) const
		{
			for (size_t index = 0; index < m_End; index++)
			{
				uint32_t slot = m_Pool.m_SlotOfIndex[index];
				if (slot >= Newcomer) [[unlikely]]
				{
					if (slot - Newcomer >= m_KnownNewcomers)
						continue;
					slot = m_Pool.m_Newcomers[slot - Newcomer].Slot;
				}
				visit(slot, index);
			}
		}

	private:
		ComponentPool& m_Pool;
		size_t m_End = m_Pool.m_SlotOfIndex.size(), m_KnownNewcomers = m_Pool.m_Newcomers.size();
	};

protected:
	ComponentPool(size_t bytes, size_t alignment) : m_Bytes(bytes), m_Alignment(alignment) {}

	static constexpr size_t PageSize = 512;

	/// Room for one component, which goes either to Link or to FreeIndex.
	uint32_t TakeIndex();
	void Link(uint32_t slot, uint32_t index);
	void FreeIndex(uint32_t index) { m_Holes.push_back(index); }
	uint32_t GetIndex(uint32_t slot) const { return m_IndexOfSlot[slot]; }
	void* GetPage(size_t index) const { return m_Pages[index / PageSize]; }
	virtual void Destroy(uint32_t index) = 0;
	void DestroyAll();

private:
	/// In m_SlotOfIndex, this plus a place in m_Newcomers marks a hole that was filled during a visit.
	static constexpr uint32_t Newcomer = 1u << 31;

	struct Placed
	{
		uint32_t Slot, Index;
	};

	void RemovePresent(uint32_t slot);
	void FinishVisits();

	std::vector<uint32_t> m_IndexOfSlot, m_SlotOfIndex;
	std::vector<void*> m_Pages;
	std::vector<uint32_t> m_Holes, m_Removed;
	std::vector<Placed> m_Newcomers;
	/// By index.
	std::vector<bool> m_Announced;
	size_t m_Size = 0, m_Bytes, m_Alignment;
	int m_Visits = 0;
};

/// The pool of one type.
template<typename T>
class PoolOf final : public ComponentPool
{
public:
	PoolOf() : ComponentPool(sizeof(T), alignof(T)) {}
	~PoolOf() override { DestroyAll(); }

	T& At(size_t index) { return static_cast<T*>(GetPage(index))[index % PageSize]; }
	T& Get(uint32_t slot) { return At(GetIndex(slot)); }
	T* Find(uint32_t slot) { return Has(slot) ? &Get(slot) : nullptr; }

	template<typename... Args>
	T& Add(uint32_t slot, Args&&... args)
	{
		const uint32_t index = TakeIndex();
		T* const place = &At(index);
		try
		{
			if constexpr (std::is_aggregate_v<T> && !std::is_constructible_v<T, Args...>)
				::new (static_cast<void*>(place)) T{std::forward<Args>(args)...};
			else
				std::construct_at(place, std::forward<Args>(args)...);
		}
		catch (...)
		{
			FreeIndex(index);
			throw;
		}
		Link(slot, index);
		return *place;
	}

	bool CanCopy() const override { return Detail::IsCopyable<T>(); }

	Ref<void> Copy(uint32_t slot) override
	{
		if constexpr (Detail::IsCopyable<T>())
			if (Has(slot))
				return CreateRef<T>(std::as_const(Get(slot)));
		return nullptr;
	}

	void Set(uint32_t slot, const void* component) override
	{
		if constexpr (Detail::IsCopyable<T>())
		{
			if (Has(slot))
				Get(slot) = T(*static_cast<const T*>(component));
			else
				Add(slot, *static_cast<const T*>(component));
		}
	}

	Ref<void> Take(uint32_t slot) override
	{
		Ref<void> taken = CreateRef<T>(std::move(Get(slot)));
		Remove(slot);
		return taken;
	}

	void Put(uint32_t slot, void* component) override
	{
		if (Has(slot))
			std::swap(Get(slot), *static_cast<T*>(component));
		else
			Add(slot, std::move(*static_cast<T*>(component)));
	}

private:
	void Destroy(uint32_t index) override { std::destroy_at(&At(index)); }
};

ComponentType AddComponentType(const std::type_info& type, Scope<ComponentPool> (*makePool)());
Scope<ComponentPool> MakeComponentPool(ComponentType type);
/// As C++ spells it.
std::string GetComponentTypeName(ComponentType type);

template<typename T>
ComponentType GetComponentType()
{
	static const ComponentType type =
	    AddComponentType(typeid(T), []() -> Scope<ComponentPool> { return CreateScope<PoolOf<T>>(); });
	return type;
}

}
