// The system that runs a scene's scripts.
#include "Engine/Events/InputState.h"
#include "Engine/Scripting/Script.h"
#include "Engine/World/Components.h"

namespace Engine {

namespace {

/// The input that a scene's fixed steps have yet to see, so that each press reaches exactly one of them.
struct UnseenInput
{
	void TakeInThisUpdate()
	{
		if (!std::exchange(HasThisUpdate, true))
			Changes.Add(InputState::Get().GetChanges());
	}

	InputState::Changes Changes;
	bool HasThisUpdate = false;
};

/// While one lives, Input reports these changes.
class FixedStepInput : Pinned
{
public:
	explicit FixedStepInput(const InputState::Changes& changes)
	    : m_Outer(std::exchange(m_Input.SinceFixedStep, changes))
	{
	}
	~FixedStepInput() { m_Input.SinceFixedStep = m_Outer; }

private:
	InputState& m_Input = InputState::Get();
	InputState::Changes m_Outer;
	ScopedFlag m_InFixedStep{m_Input.InFixedStep};
};

void RunFixedUpdates(Scene& scene, Timestep step)
{
	auto& unseen = scene.GetState<UnseenInput>();
	unseen.TakeInThisUpdate();
	const FixedStepInput input(std::exchange(unseen.Changes, {}));
	if (!ScriptType::AnyHasFixedUpdate)
		return;
	scene.Each<NativeScriptComponent>(
	    [&](Entity entity, NativeScriptComponent& script) { script.FixedUpdate(entity, step); });
}

void RunUpdates(Scene& scene, Timestep step)
{
	auto& unseen = scene.GetState<UnseenInput>();
	unseen.TakeInThisUpdate();
	unseen.HasThisUpdate = false;
	scene.Each<NativeScriptComponent>(
	    [&](Entity entity, NativeScriptComponent& script) { script.Update(entity, step); });
}

}

void RegisterScripting()
{
	RegisterComponent<NativeScriptComponent>(
	    "Script", &NativeScriptComponent::ListFields,
	    {.OnRemoved = [](Entity, NativeScriptComponent& script) { script.Stop(); }});
	RegisterSystem(
	    {"Scripts", SystemOrder::Scripts, RunFixedUpdates, RunUpdates, GetComponentType<NativeScriptComponent>()});
}

}
