#pragma once

#include "Engine/Core/Error.h"
#include "Engine/Core/MainThread.h"
#include "Engine/Core/Timestep.h"
#include "Engine/Core/UUID.h"
#include "Engine/Math/Camera.h"
#include "Engine/Scene/ComponentPool.h"
#include "Engine/Scene/Components.h"
#include "Engine/Scene/DeepPoses.h"

#include <algorithm>
#include <functional>

namespace Engine {

class Model;
class Scene;
class SceneRenderer;

/// A handle to an entity. It is false once the entity or its scene is gone, and using it then throws Error.
/// A reference to a component lasts until one of that type is removed from the scene.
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
	glm::mat4 GetWorldMatrix() const;
	Scene& GetScene() const;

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
	[[noreturn]] void ThrowAboutComponent(const char* problem, const std::type_info& type) const;

	const Anchor* m_Anchor = nullptr;
	uint32_t m_Slot = 0, m_Generation = 0;
};

/// Entities in a hierarchy, with components of any movable type.
class Scene : Pinned
{
public:
	Scene();
	~Scene();

	Entity CreateEntity(std::string name = "Entity") { return CreateEntityWithUUID(UUID(), std::move(name)); }
	Entity CreateEntityWithUUID(UUID id, std::string name = "Entity");
	/// Destroys its descendants too.
	void DestroyEntity(Entity entity);
	/// Copies it, its descendants and their copyable components, and puts the copy after it.
	Entity DuplicateEntity(Entity entity);
	/// Makes an entity for each of a model's nodes, and returns their root. They share its meshes and textures.
	Entity AddModel(const Model& model);
	void Clear();

	// Each is false if there is none.
	Entity GetEntityByUUID(UUID id) const;
	Entity FindEntityByName(std::string_view name);
	Entity GetFirstRoot() const { return At(m_Roots.FirstChild); }
	size_t GetEntityCount() const { return m_SlotOfID.size(); }

	/// Calls `visit(entity, first, rest...)` for each entity with all these components. Name the rarest first.
	/// It may create and destroy entities and components; new ones are not visited.
	template<typename First, typename... Rest, typename Visit>
	void Each(const Visit& visit)
	{
		MainThread::Check("Scene::Each");
		PoolOf<First>& pool = GetPool<First>();
		const ComponentPool::Visit visiting(pool);
		[&](PoolOf<Rest>&... others) {
			for (size_t i = 0, count = pool.GetSize(); i < count; i++)
				if (const uint32_t slot = pool.GetSlot(i); slot != ComponentPool::None && (others.Has(slot) && ...))
					visit(Entity(m_Anchor, slot, m_Generations[slot]), pool.At(i), others.Get(slot)...);
		}(GetPool<Rest>()...);
	}

	/// An entity and its descendants, or all for Entity(), with parents before their children.
	std::vector<Entity> ListTree(Entity root = {}) const;
	/// Moves an entity under `parent` and before `next`, leaving its transform alone. Either may be Entity().
	void Place(Entity entity, Entity parent, Entity next);

	/// Runs the scripts.
	void OnUpdate(Timestep step);
	/// Runs between the opaque and the translucent entities, to call LitRenderer::Draw or Renderer::Submit.
	using DrawMore = std::function<void(LitRenderer&)>;
	/// Draws the meshes, as a Renderer scene of its own.
	void Render(const Camera& camera, const DrawMore& drawMore = {});
	/// The same through the primary CameraComponent.
	void Render();
	/// The box around all its meshes.
	Bounds MeasureMeshes();
	/// The nearest entity whose mesh the ray hits.
	Entity Pick(const Ray& ray);

	/// Writes JSON in one step. A failure throws Error and leaves the old file.
	void Save(const std::filesystem::path& path);
	/// Replaces every entity. A bad file throws Error, with the place in it, and changes nothing.
	void Load(const std::filesystem::path& path);

	/// Changes when an entity is made, destroyed or moved in the hierarchy.
	uint64_t GetStructureVersion() const { return m_StructureVersion; }
	ComponentPool& GetPool(ComponentType type)
	{
		m_DeepPoses.Clear();
		return FindPool(type);
	}
	template<typename T>
	PoolOf<T>& GetPool()
	{
		if constexpr (std::is_same_v<T, Transform>)
			m_DeepPoses.Clear();
		return FindPool<T>();
	}
	/// The types of the components that an entity has.
	std::vector<ComponentType> ListComponents(Entity entity) const;

private:
	friend class Entity;
	friend class SceneRenderer;

	static constexpr uint32_t None = ComponentPool::None;

	struct Node
	{
		uint64_t ID = 0;
		uint32_t Parent = None, FirstChild = None, LastChild = None, Previous = None, Next = None;
	};

	Entity At(uint32_t slot) const { return slot == None ? Entity() : Entity(m_Anchor, slot, m_Generations[slot]); }
	uint32_t Check(Entity entity, const char* call) const;
	Node& GetNodeOrRoots(uint32_t slot) { return slot == None ? m_Roots : m_Nodes[slot]; }
	void Link(uint32_t slot, uint32_t parent, uint32_t next);
	void Unlink(uint32_t slot);
	// Whoever changes a transform through these tells m_DeepPoses.
	ComponentPool& FindPool(ComponentType type)
	{
		return type < m_Pools.size() && m_Pools[type] ? *m_Pools[type] : AddPool(type);
	}
	template<typename T>
	PoolOf<T>& FindPool()
	{
		return static_cast<PoolOf<T>&>(FindPool(GetComponentType<T>()));
	}
	/// The world matrix of an entity that is about to be a parent.
	glm::mat4 MeasureParent(uint32_t slot);
	ComponentPool& AddPool(ComponentType type);
	void TakeEntitiesOf(Scene& other);
	void StopScripts();

	Entity::Anchor* m_Anchor;
	std::vector<Node> m_Nodes;
	/// 0 for a free slot. No two entities of any scenes share one.
	std::vector<uint32_t> m_Generations, m_FreeSlots;
	Node m_Roots;
	std::unordered_map<uint64_t, uint32_t> m_SlotOfID;
	std::vector<Scope<ComponentPool>> m_Pools;
	uint64_t m_StructureVersion = 1;
	DeepPoses m_DeepPoses;

	Scope<SceneRenderer> m_Renderer;
};

inline Entity::operator bool() const
{
	const Scene* scene = m_Anchor ? m_Anchor->Owner : nullptr;
	return scene && m_Slot < scene->m_Generations.size() && scene->m_Generations[m_Slot] == m_Generation;
}

template<typename T>
T* Entity::FindComponent() const
{
	Scene& scene = GetScene();
	if constexpr (std::is_same_v<T, Transform>)
		scene.m_DeepPoses.NoteFetch(m_Slot);
	return scene.FindPool<T>().Find(m_Slot);
}

template<typename T>
T& Entity::GetComponent() const
{
	T* component = FindComponent<T>();
	if (!component)
		ThrowAboutComponent("Entity::GetComponent: '{}' has no {}. Add it first, or check with HasComponent.",
		                    typeid(T));
	return *component;
}

template<typename T, typename... Args>
T& Entity::AddComponent(Args&&... args) const
{
	MainThread::Check("Entity::AddComponent");
	if (HasComponent<T>())
		ThrowAboutComponent("Entity::AddComponent: '{}' already has a {}. Use GetComponent.", typeid(T));
	return GetScene().GetPool<T>().Add(m_Slot, std::forward<Args>(args)...);
}

template<typename T>
void Entity::RemoveComponent() const
{
	static_assert(!std::is_same_v<T, Transform> && !std::is_same_v<T, TagComponent>,
	              "Every entity keeps its transform and its name");
	MainThread::Check("Entity::RemoveComponent");
	GetScene().GetPool<T>().Remove(m_Slot);
}

}
