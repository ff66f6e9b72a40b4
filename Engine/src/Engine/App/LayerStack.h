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

	/// Who made a layer. An app that made one may also delete it.
	enum class Maker : uint8_t
	{
		App,
		Engine
	};

	/// Takes ownership.
	void Push(Layer* layer, Kind kind, Maker maker = Maker::App);
	/// Detaches the layer, and destroys it if the engine made it. Nothing happens if it is not in the stack as that
	/// kind.
	void Pop(Layer* layer, Kind kind);
	/// Destroys the popped layers that the app has not deleted.
	void DestroyPopped();
	/// Detaches and destroys all, from the top down.
	void Clear();
	/// For a layer that the app is deleting. False if it has to be detached first, in which case the stack destroys it.
	bool GiveUp(Layer* layer);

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
	struct Deleter
	{
		void operator()(Layer* layer) const;

		bool AppMayDelete;
	};
	using OwnedLayer = std::unique_ptr<Layer, Deleter>;

	struct Entry
	{
		OwnedLayer Owned;
		Kind Place;
	};

	struct Change
	{
		Layer* Target;
		Kind Place;
		bool IsPush;
		/// Null for a pop, and for a push that undoes a pop that is still waiting.
		OwnedLayer Owned;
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

	/// Null if it is not among the popped.
	OwnedLayer TakePopped(const Layer* layer);
	void ApplyChanges();
	void ApplyPop(const Change& change);

	std::vector<Entry> m_Entries;
	std::deque<Change> m_Changes;
	std::vector<OwnedLayer> m_Popped;
	int m_Depth = 0;
};

}
