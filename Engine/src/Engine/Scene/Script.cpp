#include "Engine/Scene/Script.h"

#include "Engine/Core/Log.h"

namespace Engine {

std::map<std::string, ScriptMaker>& GetNamedScripts()
{
	static std::map<std::string, ScriptMaker> scripts;
	return scripts;
}

NativeScriptComponent& NativeScriptComponent::operator=(NativeScriptComponent other) noexcept
{
	std::swap(m_Make, other.m_Make);
	std::swap(m_Name, other.m_Name);
	std::swap(m_Running, other.m_Running);
	return *this;
}

void NativeScriptComponent::Bind(ScriptMaker make, const std::string& name)
{
	Stop();
	m_Make = make;
	m_Name = name;
}

std::string NativeScriptComponent::GetName() const
{
	for (const auto& [name, make] : GetNamedScripts())
		if (make == m_Make)
			return name;
	return m_Name;
}

void NativeScriptComponent::Update(Entity entity, Timestep step)
{
	if (const auto named = m_Make ? GetNamedScripts().end() : GetNamedScripts().find(m_Name);
	    named != GetNamedScripts().end())
		m_Make = named->second;
	if (!m_Make)
		return;
	// The local Ref keeps a script alive that destroys its own entity.
	const bool starting = !m_Running;
	const Ref<ScriptableEntity> script = starting ? m_Running = m_Make() : m_Running;
	script->m_Entity = entity;
	try
	{
		if (starting)
			script->OnCreate();
	}
	catch (...)
	{
		if (m_Running == script)
			m_Running.reset(); // It never started, so it gets no other call. The next Update makes a new one.
		throw;
	}
	if (m_Running == script)
		script->OnUpdate(step);
}

void NativeScriptComponent::Stop()
{
	// This runs in destructors and half-way through a load, where nothing can be undone.
	try
	{
		if (const Ref<ScriptableEntity> script = std::exchange(m_Running, nullptr))
			script->OnDestroy();
	}
	catch (const std::exception& error)
	{
		ENGINE_ERROR("A script's OnDestroy threw: {}", error.what());
	}
	catch (...)
	{
		ENGINE_ERROR("A script's OnDestroy threw something that is not a std::exception");
	}
}

}
