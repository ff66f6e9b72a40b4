#include "Engine/Scripting/Script.h"

#include "Engine/Core/Log.h"

namespace Engine {

namespace {

/// While one lives, scripts that end are kept, since a script may end itself and then go on to its last line.
class ScriptCall : Pinned
{
public:
	ScriptCall() : m_Outer(std::exchange(s_Innermost, this)) {}
	~ScriptCall() { s_Innermost = m_Outer; }

	static void Discard(Scope<ScriptableEntity> script)
	{
		ScriptCall* outermost = s_Innermost;
		while (outermost && outermost->m_Outer)
			outermost = outermost->m_Outer;
		if (outermost)
			outermost->m_Ended.push_back(std::move(script));
	}

private:
	static inline constinit thread_local ScriptCall* s_Innermost = nullptr;
	ScriptCall* m_Outer;
	std::vector<Scope<ScriptableEntity>> m_Ended;
};

std::vector<std::string> ListScriptNames()
{
	std::vector<std::string> names;
	for (const auto& [name, type] : GetNamedScripts())
		names.push_back(name);
	return names;
}

}

std::map<std::string, const ScriptType*>& GetNamedScripts()
{
	static auto* const scripts =
	    new std::map<std::string, const ScriptType*>; // Never destroyed: users keep scenes in statics.
	return *scripts;
}

NativeScriptComponent::NativeScriptComponent(const NativeScriptComponent& other)
    : m_Type(other.m_Type), m_Name(other.m_Name), m_Values(other.CaptureValues())
{
}

NativeScriptComponent& NativeScriptComponent::operator=(NativeScriptComponent other) noexcept
{
	Swap(other);
	return *this;
}

void NativeScriptComponent::Swap(NativeScriptComponent& other) noexcept
{
	std::swap(m_Type, other.m_Type);
	std::swap(m_Script, other.m_Script);
	std::swap(m_Started, other.m_Started);
	std::swap(m_Name, other.m_Name);
	std::swap(m_Values, other.m_Values);
}

Ref<const FieldValues> NativeScriptComponent::CaptureValues() const
{
	if (!m_Script || !m_Type->HasFields)
		return m_Values;
	return CreateRef<FieldValues>(CaptureFields([&](Fields& fields) { m_Script->ListFields(fields); }));
}

void NativeScriptComponent::Bind(const ScriptType* type, const std::string& name)
{
	Drop();
	m_Type = type;
	m_Name = name;
	m_Values = nullptr;
}

std::string NativeScriptComponent::GetName() const
{
	if (m_Name.empty())
		for (const auto& [name, type] : GetNamedScripts())
			if (type == m_Type)
				return name;
	return m_Name;
}

const ScriptType* NativeScriptComponent::FindType()
{
	if (!m_Type)
		if (const auto named = GetNamedScripts().find(m_Name); named != GetNamedScripts().end())
			m_Type = named->second;
	return m_Type;
}

ScriptableEntity* NativeScriptComponent::GetScript()
{
	if (!m_Script && FindType())
	{
		m_Script = m_Type->Make();
		if (m_Values)
			ApplyFields([&](Fields& fields) { m_Script->ListFields(fields); }, *m_Values);
	}
	return m_Script.get();
}

void NativeScriptComponent::ListFields(Fields& fields)
{
	const std::string before = GetName();
	if (IsBound() && before.empty())
		fields.RefuseToSave("its script has no name. Give it one with RegisterScript.");
	std::string name = before;
	fields.Choice("Script", name, ListScriptNames);
	if (name != before)
		Bind(name);
	if (!FindType() && !name.empty())
		fields.WarnOfUnknown("script", name, ListScriptNames);
	if (m_Type && m_Type->HasFields)
		fields({"Fields", ""}, *GetScript());
}

void NativeScriptComponent::Start(Entity entity)
{
	ScriptableEntity* const script = m_Script.get();
	script->m_Entity = entity;
	m_Started = true;
	try
	{
		script->OnCreate();
	}
	catch (...)
	{
		// It never started, so it gets no other call. The next update makes a new one.
		if (m_Script.get() == script)
		{
			m_Started = false;
			m_Values = CaptureValues();
			Drop();
		}
		throw;
	}
}

void NativeScriptComponent::Run(Entity entity, void (ScriptableEntity::*hook)(Timestep), Timestep step)
{
	const ScriptCall call;
	ScriptableEntity* const script = m_Script ? m_Script.get() : GetScript();
	if (script && !m_Started) [[unlikely]]
		Start(entity);
	if (script && script == m_Script.get())
		(script->*hook)(step);
}

void NativeScriptComponent::Stop()
{
	if (!m_Started)
		return;
	m_Values = CaptureValues();
	Drop();
}

void NativeScriptComponent::Drop()
{
	Scope<ScriptableEntity> script = std::move(m_Script);
	if (!script)
		return;
	// This runs in destructors and half-way through a load, where nothing can be undone.
	try
	{
		if (std::exchange(m_Started, false))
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
	ScriptCall::Discard(std::move(script));
}

}
