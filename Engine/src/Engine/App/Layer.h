#pragma once

#include "Engine/Core/Base.h"
#include "Engine/Core/Timestep.h"
#include "Engine/Events/Event.h"

#include <string>

namespace Engine {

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

private:
	std::string m_Name;
};

}
