#include "Engine/App/LayerStack.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/MainThread.h"

#include <algorithm>
#include <optional>

namespace Engine {

void LayerStack::Deleter::operator()(Layer* layer) const
{
	layer->m_Owner = nullptr;
	delete layer;
}

LayerStack::OwnedLayer LayerStack::TakePopped(const Layer* layer)
{
	for (OwnedLayer& popped : m_Popped)
		if (popped.get() == layer)
			return std::move(popped);
	return nullptr;
}

bool LayerStack::GiveUp(Layer* layer)
{
	if (TakePopped(layer).release())
		return true;
	for (const Kind kind : {Kind::Layer, Kind::Overlay})
		m_Changes.push_back({layer, kind, false, nullptr});
	return false;
}

void LayerStack::DestroyPopped()
{
	while (!m_Popped.empty())
	{
		const OwnedLayer layer = std::move(m_Popped.back()); // Its destructor may pop another.
		m_Popped.pop_back();
	}
}

void LayerStack::Push(Layer* layer, Kind kind, Maker maker)
{
	MainThread::Check("PushLayer");
	if (!layer)
		throw Error("PushLayer: the layer is null");
	// Where it will be once the waiting changes are made.
	std::optional<Kind> place;
	for (const Entry& entry : m_Entries)
		if (entry.Owned.get() == layer)
			place = entry.Place;
	bool owned = place.has_value();
	for (const Change& change : m_Changes)
	{
		if (change.Target != layer)
			continue;
		owned |= change.IsPush;
		if (change.IsPush)
			place = change.Place;
		else if (place == change.Place)
			place.reset();
	}
	if (place)
		throw Error("PushLayer: layer '{}' is already in the stack. Push a new one, or pop this one first.",
		            layer->GetName());
	OwnedLayer taken = TakePopped(layer);
	if (!taken && !owned)
		taken = {layer, {maker == Maker::App}};
	layer->m_Owner = this;
	m_Changes.push_back({layer, kind, true, std::move(taken)});
	ApplyChanges();
}

void LayerStack::Pop(Layer* layer, Kind kind)
{
	MainThread::Check("PopLayer");
	m_Changes.push_back({layer, kind, false, nullptr});
	ApplyChanges();
}

void LayerStack::ApplyChanges()
{
	if (m_Depth > 0)
		return;
	const Busy busy(*this);
	while (!m_Changes.empty())
	{
		Change change = std::move(m_Changes.front());
		m_Changes.pop_front();
		if (!change.IsPush)
		{
			ApplyPop(change);
			continue;
		}
		const auto above = std::find_if(m_Entries.begin(), m_Entries.end(),
		                                [&](const Entry& entry) { return entry.Place > change.Place; });
		const auto added = m_Entries.insert(above, {std::move(change.Owned), change.Place});
		try
		{
			change.Target->OnAttach();
		}
		catch (...)
		{
			m_Entries.erase(added); // It was never attached, so it must not be detached.
			throw;
		}
	}
}

void LayerStack::ApplyPop(const Change& change)
{
	const auto entry = std::find_if(m_Entries.begin(), m_Entries.end(), [&](const Entry& candidate) {
		return candidate.Owned.get() == change.Target && candidate.Place == change.Place;
	});
	if (entry == m_Entries.end())
		return;
	OwnedLayer layer = std::move(entry->Owned);
	m_Entries.erase(entry);
	const auto pushedAgain = std::find_if(m_Changes.begin(), m_Changes.end(), [&](const Change& later) {
		return later.IsPush && later.Target == change.Target;
	});
	if (pushedAgain != m_Changes.end())
		pushedAgain->Owned = std::move(layer);
	change.Target->OnDetach();
	if (layer && layer.get_deleter().AppMayDelete)
		m_Popped.push_back(std::move(layer));
}

void LayerStack::Clear()
{
	MainThread::Check("Application::DetachLayers");
	if (m_Depth > 0)
		throw Error("Application::DetachLayers cannot be called from a layer's hook. Use PopLayer or Close.");
	m_Changes.clear();
	for (DestroyPopped(); !m_Entries.empty(); DestroyPopped())
		Pop(m_Entries.back().Owned.get(), m_Entries.back().Place);
}

}
