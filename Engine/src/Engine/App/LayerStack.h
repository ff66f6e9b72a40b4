#pragma once

#include "Engine/App/Layer.h"

#include <deque>
#include <vector>

namespace Engine {

/// Owns the layers, with overlays above the rest. Changes made from inside a hook wait until the pass is over.
class LayerStack : Pinned
{
public:
	enum class Kind : uint8_t
	{
		Layer,
		Overlay
	};

	/// Takes ownership.
	void Push(Layer* layer, Kind kind);
	/// Detaches and destroys the layer. Nothing happens if it is not in the stack as that kind.
	void Pop(Layer* layer, Kind kind);
	/// Detaches and destroys all, from the top down.
	void Clear();

	template<typename Visit>
	void ForEach(const Visit& visit)
	{
		RunPass([&] {
			for (const Entry& entry : m_Entries)
				visit(*entry.Owned);
		});
	}

	void Dispatch(Event& event)
	{
		RunPass([&] {
			for (auto entry = m_Entries.rbegin(); entry != m_Entries.rend() && !event.Handled; ++entry)
				entry->Owned->OnEvent(event);
		});
	}

	size_t GetSize() const { return m_Entries.size(); }

private:
	struct Entry
	{
		Scope<Layer> Owned;
		Kind Place;
	};

	struct Change
	{
		Layer* Target;
		Kind Place;
		bool IsPush;
		/// Null for a pop, and for a push that undoes a pop that is still waiting.
		Scope<Layer> Owned;
	};

	template<typename Pass>
	void RunPass(const Pass& pass)
	{
		{
			const Busy busy(*this);
			pass();
		}
		ApplyChanges();
	}

	struct Busy
	{
		explicit Busy(LayerStack& stack) : Depth(++stack.m_Depth) {}

		~Busy() { Depth--; }

		int& Depth;
	};

	void ApplyChanges();
	void ApplyPop(const Change& change);

	std::vector<Entry> m_Entries;
	std::deque<Change> m_Changes;
	int m_Depth = 0;
};

}
