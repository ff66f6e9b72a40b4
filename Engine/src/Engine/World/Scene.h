#pragma once

#include "Engine/Core/Error.h"
#include "Engine/Core/Hash.h"
#include "Engine/Core/MainThread.h"
#include "Engine/Core/Signal.h"
#include "Engine/Math/Camera.h"
#include "Engine/World/Storage/DeepPoses.h"
#include "Engine/World/System.h"
#include "Engine/World/WorldMatrices.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <typeindex>

namespace Engine {

class LitRenderer;
class Model;
class Prefab;
class SceneView;

/// Entities in a hierarchy, with components of any movable type. All that they do and look like comes from the
/// components and systems that are registered.
class Scene : Pinned
{
public:
	Scene();
	~Scene();

	/// Another scene with the same entities, IDs and assets. Entity fields lead to its own entities, and scripts start
	/// afresh. Components that cannot be copied are left out.
	static Ref<Scene> Copy(const Ref<Scene>& other);

	Entity CreateEntity(std::string name = "Entity") { return CreateEntityWithUUID(UUID(), std::move(name)); }
	Entity CreateEntityWithUUID(UUID id, std::string name = "Entity");
	/// Destroys its descendants too.
	void DestroyEntity(Entity entity);
	/// Copies it, its descendants and their copyable components, and puts the copy after it. Entity fields that lead
	/// inside the original lead inside the copy.
	Entity DuplicateEntity(Entity entity);
	void Clear();

	/// Adds an instance of a scene file, and returns its root. It follows that file, apart from what you change in it.
	/// A bad file throws Error.
	Entity Instantiate(const std::filesystem::path& path) { return InstantiateFile(path.string()); }
	/// The same. It spares making a path, which would take longer than making a small prefab.
	template<std::convertible_to<std::string_view> Text>
	Entity Instantiate(const Text& path)
	{
		return InstantiateFile(path);
	}
	Entity Instantiate(const Ref<Prefab>& prefab);
	/// Makes an entity for each of a model's nodes, and returns their root. They share its meshes and textures.
	Entity AddModel(const Model& model);

	// Each is false if there is none.
	Entity GetEntityByUUID(UUID id) const;
	/// The first in the hierarchy.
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
		[&](PoolOf<Rest>&... others) {
			ComponentPool::Visit(pool).ForEach([&](uint32_t slot, size_t index) {
				if ((others.Has(slot) && ...))
					visit(Entity(m_Anchor, slot, m_Generations[slot]), pool.At(index), others.Get(slot)...);
			});
		}(GetPool<Rest>()...);
	}

	/// As Each, in the order of the hierarchy.
	template<typename T, typename Visit>
	void EachInOrder(const Visit& visit)
	{
		MainThread::Check("Scene::EachInOrder");
		PoolOf<T>& pool = GetPool<T>();
		const ComponentPool::Visit visiting(pool);
		std::vector<Entity> entities = ListInOrder(pool);
		for (const Entity entity : entities)
			if (entity && pool.Has(entity.m_Slot))
				visit(entity, pool.Get(entity.m_Slot));
		m_SpareList = std::move(entities);
	}

	/// An entity and its descendants, or all for Entity(), with parents before their children.
	std::vector<Entity> ListTree(Entity root = {}) const;
	/// Moves an entity under `parent` and before `next`, leaving its transform alone. Either may be Entity().
	void Place(Entity entity, Entity parent, Entity next);

	/// Runs every system, such as the scripts.
	void OnUpdate(Timestep step);
	void AddSystem(SceneSystem system);
	/// The seconds between fixed steps. It starts at 1/60.
	void SetFixedStep(double seconds);
	double GetFixedStep() const { return m_FixedStep; }
	/// How far time has gone towards the next fixed step, from 0 to 1.
	float GetFixedStepFraction() const { return float(m_FixedTimeOwed / m_FixedStep); }
	/// What a system keeps for this scene. It is made at the first call, and dropped by a load and by the editor's
	/// Stop.
	template<typename T>
	T& GetState()
	{
		if (const auto found = m_States.find(typeid(T)); found != m_States.end())
			return *static_cast<T*>(found->second.get());
		return *static_cast<T*>((m_States[typeid(T)] = CreateRef<T>()).get());
	}

	/// Runs between the opaque and the translucent entities, to call LitRenderer::Draw or Renderer::Submit.
	using DrawMore = std::function<void(LitRenderer&)>;
	/// Draws it, as a Renderer scene of its own, through a SceneView that all scenes share.
	void Render(const Camera& camera, const DrawMore& drawMore = {});
	/// The same through the primary CameraComponent.
	void Render();
	/// The box around all its meshes.
	Bounds MeasureMeshes();
	/// The nearest entity that the ray hits.
	Entity Pick(const Ray& ray);

	/// Writes JSON in one step. A failure throws Error and leaves the old file.
	void Save(const std::filesystem::path& path);
	/// Replaces every entity. A bad file throws Error, with the place in it, and changes nothing.
	void Load(const std::filesystem::path& path);
	/// The absolute path of the file that it was loaded from, if any.
	const std::filesystem::path& GetPath() const { return m_Path; }

	// The rest is for systems and editors.

	Signal<> BeforeSystem, BeforeLoad, AfterLoad;

	WorldMatrices& UpdateWorldMatrices();
	/// Changes when an entity is made, destroyed or moved in the hierarchy.
	uint64_t GetStructureVersion() const { return m_StructureVersion; }
	/// The slot must be an entity's.
	Entity At(uint32_t slot) const { return slot == None ? Entity() : Entity(m_Anchor, slot, m_Generations[slot]); }
	/// Whether it was made during OnUpdate.
	bool WasMadeBySystem(Entity entity) const { return m_Nodes[Check(entity, "Scene::WasMadeBySystem")].MadeBySystem; }
	/// If it is destroyed and an entity with its ID is made again, its handles will lead to that one.
	void KeepHandle(Entity entity) { m_Nodes[Check(entity, "Scene::KeepHandle")].KeepsHandle = true; }
	/// The handle for an entity that a file names, and that is missing for now. A save writes its ID again.
	Entity Await(UUID id);
	/// Nothing for any other handle.
	std::optional<uint64_t> GetAwaitedID(Entity reference) const;
	// An Entity field of a SceneSnapshot's copy holds a handle of the original scene. These two go between the field's
	// value and this scene's entity.
	Entity FollowReference(Entity reference) const;
	Entity MakeReference(Entity entity) const;

	/// A change through a pool runs no hook.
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
	/// Adds, replaces or, with null, removes a component, and runs its hooks.
	void SetComponent(Entity entity, ComponentType type, const void* component);
	// These run the OnAdded or the OnRemoved that each component of these entities is owed.
	void RunAddedHooks(std::span<const Entity> entities);
	void RunRemovedHooks(std::span<const Entity> entities);

private:
	friend class Entity;
	friend class Prefab;
	friend class SceneFile;
	friend class SceneReader;
	friend class SceneSnapshot;

	static constexpr uint32_t None = ComponentPool::None;

	struct Node
	{
		uint64_t ID = 0;
		uint32_t Parent = None, FirstChild = None, LastChild = None, Previous = None, Next = None;
		bool KeepsHandle = false, MadeBySystem = false;
	};

	struct Handle
	{
		uint32_t Slot, Generation;
	};

	static void ForEachScene(const std::function<void(Scene&)>& visit);

	uint32_t Check(Entity entity, const char* call) const;
	void CheckNotRunning(const char* call) const;
	Handle MakeHandle();
	/// The handle that an entity with this ID has, or will have when it is made.
	Handle ReserveHandle(uint64_t id);
	/// Frees an entity's slot and removes its components. It must be out of the hierarchy.
	void Release(uint32_t slot);
	Node& GetNodeOrRoots(uint32_t slot) { return slot == None ? m_Roots : m_Nodes[slot]; }
	void Link(uint32_t slot, uint32_t parent, uint32_t next);
	void Unlink(uint32_t slot);
	/// None after the last under `top`.
	uint32_t GetNextInTree(uint32_t slot, uint32_t top) const;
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
	ComponentPool& AddPool(ComponentType type);
	/// The world matrix of an entity that is, or is about to be, a parent.
	glm::mat4 MeasureParent(uint32_t slot);
	void UpdateRows();
	std::vector<Entity> ListInOrder(ComponentPool& pool);

	/// Copies the components of entities, which may be another scene's, to new ones here.
	void CopyComponents(std::span<const Entity> originals, std::span<const Entity> copies);
	Entity InstantiateFile(std::string_view path);
	void TakeEntitiesOf(Scene& other);

	/// Returns whether there was one to run.
	bool RunAddedHook(ComponentType type, uint32_t slot);
	void RunRemovedHook(ComponentType type, uint32_t slot);
	/// Before all entities are replaced or put back.
	void EndRun();
	/// After that.
	void StartRun();
	void RunSystems(std::function<void(Scene&, Timestep)> SceneSystem::*hook, Timestep step);

	/// First, so that it outlives the components.
	std::unordered_map<std::type_index, Ref<void>> m_States;

	Entity::Anchor* m_Anchor;
	std::vector<Node> m_Nodes;
	/// 0 for a free slot. No two entities of any scenes share one, apart from a snapshot and its original.
	std::vector<uint32_t> m_Generations, m_FreeSlots;
	Node m_Roots;
	std::unordered_map<uint64_t, uint32_t> m_SlotOfID;
	/// Of destroyed entities that may come back.
	std::unordered_map<uint64_t, Handle> m_KeptHandles;
	/// IDs, by the generation of their kept handles.
	std::unordered_map<uint32_t, uint64_t> m_Awaited;
	std::vector<Scope<ComponentPool>> m_Pools;
	uint64_t m_StructureVersion = 1;
	DeepPoses m_DeepPoses;
	WorldMatrices m_Matrices;
	std::vector<Entity> m_SpareList;

	/// A dormant scene only holds data, and runs no hooks.
	bool m_Dormant = false;
	/// The scene that this one is a snapshot of.
	Scene* m_Original = nullptr;

	std::vector<Ref<const SceneSystem>> m_OwnSystems, m_Systems;
	uint64_t m_SystemsVersion = 0;
	double m_FixedStep = 1.0 / 60.0, m_FixedTimeOwed = 0.0;
	bool m_Updating = false;

	std::filesystem::path m_Path;
	uint64_t m_Fingerprint = 0;
	std::set<ComponentType> m_ReportedUnsaved;
	/// So that a prefab whose instances come and go is read once.
	StringMap<Ref<Prefab>> m_Prefabs;
	Ref<SceneView> m_View;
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
		                    GetComponentType<T>());
	return *component;
}

template<typename T, typename... Args>
T& Entity::AddComponent(Args&&... args) const
{
	MainThread::Check("Entity::AddComponent");
	if (HasComponent<T>())
		ThrowAboutComponent("Entity::AddComponent: '{}' already has a {}. Use GetComponent.", GetComponentType<T>());
	Scene& scene = GetScene();
	T& added = scene.GetPool<T>().Add(m_Slot, std::forward<Args>(args)...);
	return scene.RunAddedHook(GetComponentType<T>(), m_Slot) ? GetComponent<T>() : added; // A hook may remove it.
}

template<typename T>
void Entity::RemoveComponent() const
{
	static_assert(!std::is_same_v<T, Transform> && !std::is_same_v<T, TagComponent>,
	              "Every entity keeps its transform and its name");
	GetScene().SetComponent(*this, GetComponentType<T>(), nullptr);
}

}
