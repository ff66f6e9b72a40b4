#pragma once

#include "Engine/Core/UUID.h"
#include "Engine/Math/Bounds.h"
#include "Engine/Math/Transform.h"
#include "Engine/World/Storage/ComponentPool.h"

namespace Engine {

class Scene;

/// Every entity has one. It is relative to the entity's parent.
using TransformComponent = Transform;

/// Every entity has one: its name.
struct TagComponent
{
	std::string Tag;
};

/// A handle to an entity. It is false once the entity or its scene is gone, and using it then throws Error. If the
/// editor brings the entity back, by Undo or Stop, the handle works again.
/// A reference to a component lasts until that component is removed.
class Entity
{
public:
	Entity() = default;

	explicit operator bool() const;
	bool operator==(const Entity&) const = default;

	template<typename T, typename... Args>
	T& AddComponent(Args&&... args) const;
	template<typename T>
	T& GetComponent() const;
	/// Null if it has none.
	template<typename T>
	T* FindComponent() const;
	template<typename T>
	bool HasComponent() const
	{
		return FindComponent<T>() != nullptr;
	}
	template<typename T>
	void RemoveComponent() const;

	/// It stays the same through saving, loading, and undoing a deletion.
	UUID GetUUID() const;
	const std::string& GetName() const { return GetComponent<TagComponent>().Tag; }
	Transform& GetTransform() const { return GetComponent<Transform>(); }
	Scene& GetScene() const;

	// Its place in the world, as it is at this moment. The setters change its own transform, and throw Error under a
	// parent whose scale is 0. Shear is dropped.
	glm::mat4 GetWorldMatrix() const;
	void SetWorldMatrix(const glm::mat4& world) const;
	Transform GetWorldTransform() const { return Transform::FromMatrix(GetWorldMatrix(), GetTransform()); }
	void SetWorldTransform(const Transform& world) const { SetWorldMatrix(world.GetTransform()); }
	glm::vec3 GetWorldPosition() const { return GetWorldMatrix()[3]; }
	void SetWorldPosition(const glm::vec3& position) const;
	/// The box around all that it and its descendants draw or, if they draw nothing, around their origins.
	Bounds GetWorldBounds() const;

	// Each is false where there is none.
	Entity GetParent() const;
	Entity GetFirstChild() const;
	Entity GetNextSibling() const;
	/// Whether it is `other`, or somewhere above it.
	bool Contains(Entity other) const;
	/// Makes it the last child of `parent`, or a root for Entity(). Throws Error for a cycle. Keeping the pose is exact
	/// unless the new parent is stretched along a slant, which takes a shear that a Transform cannot hold.
	void SetParent(Entity parent, bool keepWorldPose = true) const;

	/// Its place in the component pools.
	uint32_t GetSlot() const { return m_Slot; }

private:
	friend class FieldReader;
	friend class Scene;

	/// Outlives the scene, so that a handle can always ask.
	struct Anchor
	{
		Scene* Owner;
	};

	Entity(const Anchor* anchor, uint32_t slot, uint32_t generation)
	    : m_Anchor(anchor), m_Slot(slot), m_Generation(generation)
	{
	}
	[[noreturn]] void ThrowAboutComponent(const char* problem, ComponentType type) const;
	/// A world matrix, as seen from `parent`.
	glm::mat4 ToLocal(const glm::mat4& world, Entity parent) const;

	const Anchor* m_Anchor = nullptr;
	uint32_t m_Slot = 0, m_Generation = 0;
};

}
