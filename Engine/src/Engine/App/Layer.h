#pragma once

#include "Engine/Core/Base.h"
#include "Engine/Core/Time/Timestep.h"
#include "Engine/Events/Event.h"

#include <new>
#include <string>

namespace Engine {

class LayerStack;

/// A part of an app. Layers update from the bottom of the stack up, and get events from the top down.
/// A constructor may create GPU resources.
class Layer : Pinned
{
public:
	explicit Layer(std::string name = "Layer") : m_Name(std::move(name)) {}

	virtual ~Layer() = default;

	/// Runs when the layer joins the stack.
	virtual void OnAttach() {}

	/// Runs when the layer is popped, and at exit.
	virtual void OnDetach() {}

	/// Runs once a frame. Draw here.
	virtual void OnUpdate(Timestep) {}

	/// Runs at a steady rate, 60 times a second by default, before OnUpdate.
	virtual void OnFixedUpdate(Timestep) {}

	/// Call ImGui here. It does not run under `--no-ui`.
	virtual void OnImGuiRender() {}

	/// Gets each event that neither the UI nor a layer above has taken.
	virtual void OnEvent(Event&) {}

	const std::string& GetName() const { return m_Name; }

	/// @cond
	// Hazel teaches `PopLayer(layer); delete layer;`. These run in place of the destructor, so the stack can finish
	// with the layer first.
	static void operator delete(Layer* layer, std::destroying_delete_t);
	static void operator delete(Layer* layer, std::destroying_delete_t, std::align_val_t alignment);
	// Those hide the usual ones, which a constructor that throws needs.
	static void* operator new(size_t bytes);
	static void* operator new(size_t bytes, std::align_val_t alignment);
	static void* operator new(size_t, void* place) { return place; }
	static void operator delete(void*, void*) {}
	static void operator delete(void* memory);
	static void operator delete(void* memory, std::align_val_t alignment);
	/// @endcond

private:
	friend class LayerStack;

	/// Returns its memory, or null if a stack has yet to detach it and will delete it afterwards.
	void* Destroy();

	std::string m_Name;
	LayerStack* m_Owner = nullptr;
};

}
