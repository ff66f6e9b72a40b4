#pragma once

#include "Engine/World/Fields/Fields.h"
#include "Engine/World/Scene.h"

#include <deque>

namespace Engine {

/// The marker that the editor shows for an entity that draws nothing.
struct EditorIcon
{
	glm::vec3 Color{1.0f};
	/// A letter or two. Without any, it is a shining light.
	std::string Text;
	/// Adds a line along the entity's -z.
	bool ShowsDirection = false;
};

/// What a type of component does, besides having fields. All of it is optional.
template<typename Reference, typename ConstReference>
struct ComponentBehavior
{
	/// What the editor calls it, if not by its name in files.
	std::string Label;

	/// Runs when one is added, loaded, copied or put back, once its entity and those that came with it are whole.
	std::function<void(Entity, Reference)> OnAdded;
	/// Runs once, however it goes, while its entity is still whole. What it throws is logged.
	std::function<void(Entity, Reference)> OnRemoved;

	/// Draws one, given its world matrix, by Renderer::Submit or Renderer2D. A scene is open.
	std::function<void(ConstReference, const glm::mat4&)> Draw;
	/// Draws it after all that is opaque, from back to front, without writing depth.
	bool Translucent = false;
	/// Its box in its entity's space, by which it is picked, outlined and framed.
	std::function<Bounds(ConstReference)> Measure;
	/// For finer picking than by that box: how many of the ray's directions away it is hit, in its entity's space.
	std::function<std::optional<float>(ConstReference, const Ray&)> Hit;

	std::function<EditorIcon(ConstReference)> Icon;
	/// Puts it in the editor's Create menu, which makes an entity there.
	std::optional<Transform> CreateAt;
};

template<typename T>
using ComponentOptions = ComponentBehavior<T&, const T&>;

/// A registered type of component, for code that does not know the type.
struct ComponentInfo : ComponentBehavior<void*, const void*>
{
	/// The fields of one such component.
	FieldList Bind(void* component) const
	{
		return [this, component](Fields& fields) { ListFields(component, fields); };
	}

	/// Its key in files.
	std::string Name;
	ComponentType Type;
	std::function<Ref<void>()> MakeDefault;
	std::function<void(void*, Fields&)> ListFields;
};

/// The engine's own, then the app's.
const std::deque<ComponentInfo>& GetRegisteredComponents();
/// Null for a type that is not registered.
const ComponentInfo* FindRegisteredComponent(ComponentType type);
void RegisterComponent(ComponentInfo info);

/// Makes one of your component types editable and savable, and does what `options` asks. Only what `listFields` lists
/// is saved. Register a type before any scene has one.
template<typename T>
void RegisterComponent(std::string name, std::function<void(T&, Fields&)> listFields, ComponentOptions<T> options = {})
{
	static_assert(Detail::IsCopyable<T>(), "Undo needs to copy a component that the inspector edits");
	const auto untypeHook = [](const auto& hook) -> std::function<void(Entity, void*)> {
		if (!hook)
			return nullptr;
		return [hook](Entity entity, void* component) { hook(entity, *static_cast<T*>(component)); };
	};
	const auto untype =
	    []<typename Result, typename... Args>(
	        const std::function<Result(const T&, Args...)>& function) -> std::function<Result(const void*, Args...)> {
		if (!function)
			return nullptr;
		return [function](const void* component, Args... args) {
			return function(*static_cast<const T*>(component), args...);
		};
	};
	RegisterComponent({{options.Label.empty() ? name : options.Label, untypeHook(options.OnAdded),
	                    untypeHook(options.OnRemoved), untype(options.Draw), options.Translucent,
	                    untype(options.Measure), untype(options.Hit), untype(options.Icon), options.CreateAt},
	                   name,
	                   GetComponentType<T>(),
	                   [] { return CreateRef<T>(); },
	                   [list = std::move(listFields)](void* component, Fields& fields) {
		                   if (list)
			                   list(*static_cast<T*>(component), fields);
	                   }});
}

/// The box of all that an entity itself draws, in its own space.
Bounds MeasureEntity(Entity entity);

/// What a file had that this app does not know, kept to be saved again.
struct UnknownData
{
	/// The JSON of whole components, by their names.
	std::map<std::string, std::string> Components;
	/// The JSON members of known components, by the name of the component and of each group or item around them.
	std::map<std::vector<std::string>, std::map<std::string, std::string>> Members;
};

/// Registers the engine's own features. App defines it, so that the World need not know them.
void RegisterBuiltInFeatures();

}
