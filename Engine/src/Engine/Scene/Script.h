#pragma once

#include "Engine/Scene/Scene.h"

namespace Engine {

/// Behaviour for one entity. Derive from it, and attach it with NativeScriptComponent::Bind.
class ScriptableEntity
{
public:
	virtual ~ScriptableEntity() = default;

	Entity GetEntity() const { return m_Entity; }
	template<typename T>
	T& GetComponent() const
	{
		return m_Entity.GetComponent<T>();
	}

protected:
	/// Runs before its first OnUpdate.
	virtual void OnCreate() {}
	virtual void OnUpdate(Timestep) {}
	/// Runs once, however the script ends. What it throws is logged.
	virtual void OnDestroy() {}

private:
	friend class NativeScriptComponent;

	Entity m_Entity;
};

using ScriptMaker = Ref<ScriptableEntity> (*)();

template<typename T>
Ref<ScriptableEntity> MakeScript()
{
	return CreateRef<T>();
}

/// The scripts that have names.
std::map<std::string, ScriptMaker>& GetNamedScripts();

/// Names a script, so that scene files keep it and the inspector offers it.
template<std::derived_from<ScriptableEntity> T>
void RegisterScript(const std::string& name)
{
	GetNamedScripts()[name] = MakeScript<T>;
}

/// A copy has the same script, started afresh.
class NativeScriptComponent
{
public:
	NativeScriptComponent() = default;
	NativeScriptComponent(const NativeScriptComponent& other) : m_Make(other.m_Make), m_Name(other.m_Name) {}
	NativeScriptComponent(NativeScriptComponent&&) noexcept = default;
	NativeScriptComponent& operator=(NativeScriptComponent other) noexcept;
	~NativeScriptComponent() { Stop(); }

	template<std::derived_from<ScriptableEntity> T>
	void Bind()
	{
		Bind(MakeScript<T>, {});
	}
	/// A name that this app does not know is kept, and does nothing.
	void Bind(const std::string& name) { Bind(nullptr, name); }
	/// Empty for a script that was never registered.
	std::string GetName() const;
	bool IsBound() const { return m_Make || !m_Name.empty(); }

	void Update(Entity entity, Timestep step);
	/// Ends the running script. The next Update starts it again.
	void Stop();

private:
	void Bind(ScriptMaker make, const std::string& name);

	ScriptMaker m_Make = nullptr;
	std::string m_Name;
	Ref<ScriptableEntity> m_Running;
};

}
