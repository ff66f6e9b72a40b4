#pragma once

#include "Engine/Core/Base.h"

#include <functional>
#include <vector>

namespace Engine {

/// Functions to call when something happens.
template<typename... Args>
class Signal
{
public:
	using Listener = std::function<void(Args...)>;

	/// It is called for as long as the result is kept.
	[[nodiscard]] Ref<void> Connect(Listener listener)
	{
		std::erase_if(m_Listeners, [](const auto& weak) { return weak.expired(); });
		auto kept = CreateRef<Listener>(std::move(listener));
		m_Listeners.push_back(kept);
		return kept;
	}

	void Emit(Args... args) const
	{
		for (size_t i = 0; i < m_Listeners.size(); i++) // NOLINT(modernize-loop-convert): a listener may add another.
			if (const Ref<Listener> listener = m_Listeners[i].lock())
				(*listener)(args...);
	}

private:
	std::vector<std::weak_ptr<Listener>> m_Listeners;
};

}
