#include "Engine/World/Scene.h"

#include "Engine/World/Internal/Registry.h"

#include <deque>
#include <mutex>

namespace Engine {

namespace {

/// Anchors are never freed, so that a handle can outlive its scene.
template<typename Anchor>
struct Anchors
{
	static Anchors& Get()
	{
		static auto* const anchors = new Anchors; // Never destroyed: users keep scenes in statics.
		return *anchors;
	}

	/// A scene may be destroyed on any thread.
	std::recursive_mutex Mutex;
	std::deque<Anchor> All;
	std::vector<Anchor*> Spare;
};

}

Scene::Scene()
{
	MainThread::Check("Making or loading a Scene");
	Registry::Get();
	auto& anchors = Anchors<Entity::Anchor>::Get();
	const std::lock_guard lock(anchors.Mutex);
	if (anchors.Spare.empty())
		anchors.Spare.push_back(&anchors.All.emplace_back());
	m_Anchor = anchors.Spare.back();
	anchors.Spare.pop_back();
	m_Anchor->Owner = this;
}

Scene::~Scene()
{
	EndRun();
	auto& anchors = Anchors<Entity::Anchor>::Get();
	const std::lock_guard lock(anchors.Mutex);
	m_Anchor->Owner = nullptr;
	anchors.Spare.push_back(m_Anchor);
}

void Scene::ForEachScene(const std::function<void(Scene&)>& visit)
{
	auto& anchors = Anchors<Entity::Anchor>::Get();
	const std::lock_guard lock(anchors.Mutex);
	for (size_t i = 0; i < anchors.All.size(); i++) // NOLINT(modernize-loop-convert): `visit` may make a scene.
		if (Scene* const scene = anchors.All[i].Owner)
			visit(*scene);
}

uint32_t Scene::Check(Entity entity, const char* call) const
{
	MainThread::Check(call);
	if (&entity.GetScene() != this)
		throw Error("{}: '{}' belongs to another Scene", call, entity.GetName());
	return entity.m_Slot;
}

void Scene::CheckNotRunning(const char* call) const
{
	if (m_Updating || std::ranges::any_of(m_Pools, [](const auto& pool) { return pool && pool->IsBeingVisited(); }))
		throw Error("{} cannot run inside a script or Scene::Each. Hand it to Application::SubmitToMainThread.", call);
}

ComponentPool& Scene::AddPool(ComponentType type)
{
	Scope<ComponentPool> pool = MakeComponentPool(type);
	if (type >= m_Pools.size())
		m_Pools.resize(type + size_t(1));
	return *(m_Pools[type] = std::move(pool));
}

void Scene::Link(uint32_t slot, uint32_t parent, uint32_t next)
{
	Node &node = m_Nodes[slot], &above = GetNodeOrRoots(parent);
	node.Parent = parent;
	node.Next = next;
	node.Previous = std::exchange(next == None ? above.LastChild : m_Nodes[next].Previous, slot);
	(node.Previous == None ? above.FirstChild : m_Nodes[node.Previous].Next) = slot;
	m_StructureVersion++;
}

void Scene::Unlink(uint32_t slot)
{
	m_DeepPoses.Forget(slot);
	const Node& node = m_Nodes[slot];
	Node& above = GetNodeOrRoots(node.Parent);
	(node.Previous == None ? above.FirstChild : m_Nodes[node.Previous].Next) = node.Next;
	(node.Next == None ? above.LastChild : m_Nodes[node.Next].Previous) = node.Previous;
	m_StructureVersion++;
}

Scene::Handle Scene::MakeHandle()
{
	static uint32_t lastGeneration = 0;
	lastGeneration = std::max(lastGeneration + 1, 1u);
	if (m_FreeSlots.empty())
	{
		m_Nodes.emplace_back();
		m_Generations.push_back(0);
		return {uint32_t(m_Nodes.size() - 1), lastGeneration};
	}
	const uint32_t slot = m_FreeSlots.back();
	m_FreeSlots.pop_back();
	return {slot, lastGeneration};
}

Scene::Handle Scene::ReserveHandle(uint64_t id)
{
	if (const Entity entity = GetEntityByUUID(id))
	{
		KeepHandle(entity);
		return {entity.m_Slot, entity.m_Generation};
	}
	if (!m_KeptHandles.contains(id))
		m_KeptHandles[id] = MakeHandle();
	return m_KeptHandles[id];
}

Entity Scene::CreateEntityWithUUID(UUID id, std::string name)
{
	MainThread::Check("Scene::CreateEntity");
	if (id == 0 || m_SlotOfID.contains(id))
		throw Error("the ID {:016x} is {}", uint64_t(id), id == 0 ? "not allowed" : "used twice");
	const auto kept = m_KeptHandles.empty() ? decltype(m_KeptHandles)::node_type() : m_KeptHandles.extract(id);
	const auto [slot, generation] = m_Original ? m_Original->ReserveHandle(id) : kept ? kept.mapped() : MakeHandle();
	if (m_Original)
	{
		m_Nodes.resize(m_Original->m_Nodes.size());
		m_Generations.resize(m_Nodes.size());
	}
	if (kept)
		m_Awaited.erase(generation);
	m_Generations[slot] = generation;
	m_Nodes[slot] = {.ID = id, .KeepsHandle = m_Original || kept, .MadeBySystem = m_Updating && !kept};
	m_SlotOfID[id] = slot;
	Link(slot, None, None);
	GetPool<TagComponent>().Add(slot, TagComponent{std::move(name)});
	FindPool<Transform>().Add(slot);
	return At(slot);
}

uint32_t Scene::GetNextInTree(uint32_t slot, uint32_t top) const
{
	if (m_Nodes[slot].FirstChild != None)
		return m_Nodes[slot].FirstChild;
	while (slot != top && m_Nodes[slot].Next == None)
		slot = m_Nodes[slot].Parent;
	return slot == top ? None : m_Nodes[slot].Next;
}

std::vector<Entity> Scene::ListTree(Entity root) const
{
	const uint32_t top = root == Entity() ? None : Check(root, "Scene::ListTree");
	std::vector<Entity> entities;
	for (uint32_t slot = top == None ? m_Roots.FirstChild : top; slot != None; slot = GetNextInTree(slot, top))
		entities.push_back(At(slot));
	return entities;
}

void Scene::Release(uint32_t slot)
{
	const Node& node = m_Nodes[slot];
	const uint32_t generation = std::exchange(m_Generations[slot], 0);
	if (node.KeepsHandle)
		m_KeptHandles[node.ID] = {slot, generation};
	else
		m_FreeSlots.push_back(slot);
	m_SlotOfID.erase(node.ID);
	for (const Scope<ComponentPool>& pool : m_Pools)
		if (pool)
			pool->Remove(slot);
}

void Scene::DestroyEntity(Entity entity)
{
	Check(entity, "Scene::DestroyEntity");
	// Hooks run while the entities are whole. One may destroy any of them itself.
	std::vector<Entity> tree = ListTree(entity);
	const uint64_t version = m_StructureVersion;
	RunRemovedHooks(tree);
	if (!entity)
		return;
	if (m_StructureVersion != version)
		tree = ListTree(entity);

	// The components are destroyed when these end, so a destructor that uses the scene finds it in order.
	std::deque<ComponentPool::Visit> visits;
	for (const Scope<ComponentPool>& pool : m_Pools)
		if (pool && pool->GetSize() > 0)
			visits.emplace_back(*pool);
	Unlink(entity.m_Slot);
	for (const Entity doomed : tree)
		Release(doomed.m_Slot);
}

void Scene::Clear()
{
	while (m_Roots.LastChild != None)
		DestroyEntity(At(m_Roots.LastChild));
}

void Scene::Place(Entity entity, Entity parent, Entity next)
{
	const char* const call = "Scene::Place";
	const uint32_t slot = Check(entity, call), parentSlot = parent == Entity() ? None : Check(parent, call),
	               nextSlot = next == Entity() ? None : Check(next, call);
	if (entity.Contains(parent))
		throw Error("'{}' cannot go under '{}': that would make a cycle", entity.GetName(), parent.GetName());
	if (next && (next == entity || next.GetParent() != parent))
		throw Error("{}: '{}' is not another child of that parent", call, next.GetName());
	Unlink(slot);
	Link(slot, parentSlot, nextSlot);
}

glm::mat4 Scene::MeasureParent(uint32_t slot)
{
	// A reference that was kept can change a transform without a word, so the nearest and the root are compared.
	constexpr uint32_t comparedAncestors = 256;
	PoolOf<Transform>& transforms = FindPool<Transform>();
	const auto compare = [&](uint32_t ancestor) { m_DeepPoses.Compare(ancestor, transforms.Get(ancestor)); };
	m_DeepPoses.CompareFetched([&](uint32_t fetched) { return transforms.Get(fetched); });
	uint32_t above = slot;
	for (uint32_t steps = 0; steps < comparedAncestors && above != None; steps++, above = m_Nodes[above].Parent)
		compare(above);
	if (above == None)
		return At(slot).GetWorldMatrix();
	while (above != None && !m_DeepPoses.Find(above))
		above = m_Nodes[above].Parent;
	if (above != None)
		compare(m_DeepPoses.Find(above)->Root);

	std::vector<uint32_t> unknown;
	for (above = slot; above != None && !m_DeepPoses.Find(above); above = m_Nodes[above].Parent)
		unknown.push_back(above);
	for (; !unknown.empty(); unknown.pop_back())
		m_DeepPoses.Add(unknown.back(), m_Nodes[unknown.back()].Parent, transforms.Get(unknown.back()));
	return m_DeepPoses.Find(slot)->World;
}

Entity Scene::GetEntityByUUID(UUID id) const
{
	const auto found = m_SlotOfID.find(id);
	return found == m_SlotOfID.end() ? Entity() : At(found->second);
}

Entity Scene::FindEntityByName(std::string_view name)
{
	MainThread::Check("Scene::FindEntityByName");
	PoolOf<TagComponent>& tags = FindPool<TagComponent>();
	uint32_t slot = m_Roots.FirstChild;
	while (slot != None && tags.Get(slot).Tag != name)
		slot = GetNextInTree(slot, None);
	return At(slot);
}

std::vector<ComponentType> Scene::ListComponents(Entity entity) const
{
	const uint32_t slot = Check(entity, "Scene::ListComponents");
	std::vector<ComponentType> types;
	for (ComponentType type = 0; type < m_Pools.size(); type++)
		if (m_Pools[type] && m_Pools[type]->Has(slot))
			types.push_back(type);
	return types;
}

Entity Scene::Await(UUID id)
{
	if (m_Original)
		return m_Original->Await(id);
	const auto [slot, generation] = ReserveHandle(id);
	m_Awaited[generation] = id;
	return {m_Anchor, slot, generation};
}

std::optional<uint64_t> Scene::GetAwaitedID(Entity reference) const
{
	const auto& awaited = (m_Original ? m_Original : this)->m_Awaited;
	const auto found = awaited.find(reference.m_Generation);
	return found == awaited.end() ? std::nullopt : std::optional(found->second);
}

Entity Scene::FollowReference(Entity reference) const
{
	const Entity own(m_Anchor, reference.m_Slot, reference.m_Generation);
	return reference.m_Anchor && own ? own : Entity();
}

Entity Scene::MakeReference(Entity entity) const
{
	return m_Original && entity ? Entity(m_Original->m_Anchor, entity.m_Slot, entity.m_Generation) : entity;
}

void Scene::TakeEntitiesOf(Scene& other)
{
	EndRun();
	// Their handles come with them.
	std::swap(m_Anchor, other.m_Anchor);
	std::swap(m_Anchor->Owner, other.m_Anchor->Owner);
	std::swap(m_Nodes, other.m_Nodes);
	std::swap(m_Generations, other.m_Generations);
	std::swap(m_FreeSlots, other.m_FreeSlots);
	std::swap(m_Roots, other.m_Roots);
	std::swap(m_SlotOfID, other.m_SlotOfID);
	std::swap(m_KeptHandles, other.m_KeptHandles);
	std::swap(m_Awaited, other.m_Awaited);
	std::swap(m_Pools, other.m_Pools);
	std::swap(m_States, other.m_States);
	std::swap(m_Prefabs, other.m_Prefabs);
	m_DeepPoses.Clear();
	other.m_DeepPoses.Clear();
	m_StructureVersion++;
}

}
