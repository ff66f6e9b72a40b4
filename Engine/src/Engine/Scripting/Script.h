#pragma once

#include "Engine/World/Fields/FieldValues.h"
#include "Engine/World/Scene.h"

namespace Engine {

/// Behaviour for one entity. Derive from it, and attach it with NativeScriptComponent::Bind.
class ScriptableEntity
{
public:
	virtual ~ScriptableEntity() = default;

	/// False until OnCreate.
	Entity GetEntity() const { return m_Entity; }
	template<typename T>
	T& GetComponent() const
	{
		return m_Entity.GetComponent<T>();
	}

	/// Lists the members that the inspector edits and files keep. They are set before OnCreate.
	virtual void ListFields(Fields&) {}

protected:
	/// Runs before its first update.
	virtual void OnCreate() {}
	/// Runs at the scene's fixed step, before OnUpdate.
	virtual void OnFixedUpdate(Timestep) {}
	virtual void OnUpdate(Timestep) {}
	/// Runs once, however the script ends. What it throws is logged.
	virtual void OnDestroy() {}

private:
	friend class NativeScriptComponent;
	friend struct ScriptType;

	Entity m_Entity;
};

/// A class of script.
struct ScriptType
{
	template<typename T>
	static const ScriptType& Of()
	{
		// A function that a script does not override is still named as a member of the base.
		constexpr bool lacksFields = requires
		{
			requires std::is_same_v<decltype(&T::ListFields), decltype(&ScriptableEntity::ListFields)>;
		};
		constexpr bool lacksFixedUpdate = requires
		{
			requires std::is_same_v<decltype(&T::OnFixedUpdate), decltype(&ScriptableEntity::OnFixedUpdate)>;
		};
		static constexpr ScriptType type{[]() -> Scope<ScriptableEntity> { return CreateScope<T>(); }, !lacksFields,
		                                 !lacksFixedUpdate};
		AnyHasFixedUpdate |= type.HasFixedUpdate;
		return type;
	}

	Scope<ScriptableEntity> (*Make)();
	/// One without any is not made until it runs.
	bool HasFields;
	/// One without it starts at its first OnUpdate.
	bool HasFixedUpdate;
	/// Until one does, fixed steps need not look at the scripts.
	static inline bool AnyHasFixedUpdate = false;
};

/// The scripts that have names.
std::map<std::string, const ScriptType*>& GetNamedScripts();

/// Names a script, so that scene files keep it and the inspector offers it.
template<std::derived_from<ScriptableEntity> T>
void RegisterScript(const std::string& name)
{
	GetNamedScripts()[name] = &ScriptType::Of<T>();
}

/// A copy has the same script with the same fields, started afresh.
class NativeScriptComponent
{
public:
	NativeScriptComponent() = default;
	NativeScriptComponent(const NativeScriptComponent& other);
	NativeScriptComponent(NativeScriptComponent&& other) noexcept { Swap(other); }
	NativeScriptComponent& operator=(NativeScriptComponent other) noexcept;
	~NativeScriptComponent() { Drop(); }

	template<std::derived_from<ScriptableEntity> T>
	void Bind()
	{
		Bind(&ScriptType::Of<T>(), {});
	}
	/// A name that this app does not know is kept, and does nothing.
	void Bind(const std::string& name) { Bind(nullptr, name); }
	/// Empty for a script that was never registered.
	std::string GetName() const;
	bool IsBound() const { return m_Type || !m_Name.empty(); }
	/// The script itself, to set its fields or to call it. Null unless it is a T. It lasts until the script ends,
	/// as at the editor's Stop, or the component is replaced.
	template<std::derived_from<ScriptableEntity> T>
	T* Find()
	{
		return dynamic_cast<T*>(GetScript());
	}

	/// Each starts the script if it is not running.
	void Update(Entity entity, Timestep step) { Run(entity, &ScriptableEntity::OnUpdate, step); }
	void FixedUpdate(Entity entity, Timestep step)
	{
		if ((m_Type || FindType()) && m_Type->HasFixedUpdate)
			Run(entity, &ScriptableEntity::OnFixedUpdate, step);
	}
	/// Ends the running script. The next update starts it again, with the fields that it had.
	void Stop();

	void ListFields(Fields& fields);

private:
	void Bind(const ScriptType* type, const std::string& name);
	const ScriptType* FindType();
	/// Makes it if need be. Null if there is no such script.
	ScriptableEntity* GetScript();
	void Start(Entity entity);
	void Run(Entity entity, void (ScriptableEntity::*hook)(Timestep), Timestep step);
	Ref<const FieldValues> CaptureValues() const;
	/// Ends the script if it is running, and lets go of it.
	void Drop();
	void Swap(NativeScriptComponent& other) noexcept;

	const ScriptType* m_Type = nullptr;
	Scope<ScriptableEntity> m_Script;
	bool m_Started = false;
	std::string m_Name;
	/// The fields for the next script that is made.
	Ref<const FieldValues> m_Values;
};

void RegisterScripting();

}
