#pragma once

#include "Engine/Core/Base.h"
#include "Engine/Core/Error.h"
#include "Engine/Gpu/Descriptors.h"

#include <optional>

namespace Engine::Gpu {

/// Of all pools together, for finding leaks.
inline size_t g_LiveHandles = 0;

/// A backend's objects of one kind, by handle.
template<typename HandleType, typename T>
class HandlePool : Pinned
{
public:
	~HandlePool() { g_LiveHandles -= m_Slots.size() - m_Free.size(); }

	HandleType Add(T object)
	{
		g_LiveHandles++;
		if (m_Free.empty())
		{
			m_Free.push_back(uint32_t(m_Slots.size()));
			m_Slots.emplace_back();
		}
		const uint32_t index = m_Free.back();
		m_Free.pop_back();
		m_Slots[index].Object = std::move(object);
		return {index, m_Slots[index].Generation};
	}

	T& operator[](HandleType handle)
	{
		if (handle.Index >= m_Slots.size() || m_Slots[handle.Index].Generation != handle.Generation) [[unlikely]]
			throw Error("A destroyed GPU object was used. This is a fault in the engine; please report it.");
		return m_Slots[handle.Index].Object;
	}

	T Remove(HandleType handle)
	{
		T object = std::exchange((*this)[handle], T());
		g_LiveHandles--;
		m_Slots[handle.Index].Generation++;
		m_Free.push_back(handle.Index);
		return object;
	}

private:
	struct Slot
	{
		T Object;
		uint32_t Generation = 1;
	};

	std::vector<Slot> m_Slots;
	std::vector<uint32_t> m_Free;
};

}
