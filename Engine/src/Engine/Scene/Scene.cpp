#include "Engine/Scene/Scene.h"

#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Scene/SceneRenderer.h"
#include "Engine/Scene/Script.h"

#include <deque>
#include <mutex>

namespace Engine {

/// A scene may be destroyed on any thread.
static std::mutex s_AnchorMutex;

template<typename Anchor>
static std::vector<Anchor*>& GetSpareAnchors()
{
	static auto* const anchors = new std::vector<Anchor*>; // Never destroyed: users keep scenes in statics.
	return *anchors;
}

Scene::Scene() : m_Renderer(CreateScope<SceneRenderer>(*this))
{
	MainThread::Check("Making or loading a Scene");
	const std::lock_guard lock(s_AnchorMutex);
	auto& spare = GetSpareAnchors<Entity::Anchor>();
	if (spare.empty())
		spare.push_back(new Entity::Anchor);
	m_Anchor = spare.back();
	spare.pop_back();
	m_Anchor->Owner = this;
}

Scene::~Scene()
{
	StopScripts();
	m_Anchor->Owner = nullptr;
	const std::lock_guard lock(s_AnchorMutex);
	GetSpareAnchors<Entity::Anchor>().push_back(m_Anchor);
}

void Scene::StopScripts()
{
	const ComponentType type = GetComponentType<NativeScriptComponent>();
	if (type >= m_Pools.size() || !m_Pools[type])
		return;
	auto& scripts = static_cast<PoolOf<NativeScriptComponent>&>(*m_Pools[type]);
	const ComponentPool::Visit visiting(scripts);
	for (size_t i = 0; i < scripts.GetSize(); i++)
		scripts.At(i).Stop();
}

uint32_t Scene::Check(Entity entity, const char* call) const
{
	MainThread::Check(call);
	if (&entity.GetScene() != this)
		throw Error("{}: '{}' belongs to another Scene", call, entity.GetName());
	return entity.m_Slot;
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

Entity Scene::CreateEntityWithUUID(UUID id, std::string name)
{
	static uint32_t lastGeneration = 0;
	MainThread::Check("Scene::CreateEntity");
	if (id == 0 || m_SlotOfID.contains(id))
		throw Error("the ID {:016x} is {}", uint64_t(id), id == 0 ? "not allowed" : "used twice");
	if (m_FreeSlots.empty())
	{
		m_FreeSlots.push_back(uint32_t(m_Nodes.size()));
		m_Nodes.emplace_back();
		m_Generations.push_back(0);
	}
	const uint32_t slot = m_FreeSlots.back();
	m_FreeSlots.pop_back();
	lastGeneration = std::max(lastGeneration + 1, 1u);
	m_Generations[slot] = lastGeneration;
	m_Nodes[slot] = {id};
	m_SlotOfID[id] = slot;
	Link(slot, None, None);
	GetPool<TagComponent>().Add(slot, TagComponent{std::move(name)});
	FindPool<Transform>().Add(slot);
	return At(slot);
}

std::vector<Entity> Scene::ListTree(Entity root) const
{
	const uint32_t top = root == Entity() ? None : Check(root, "Scene::ListTree");
	std::vector<Entity> entities;
	for (uint32_t slot = top == None ? m_Roots.FirstChild : top; slot != None;)
	{
		entities.push_back(At(slot));
		if (m_Nodes[slot].FirstChild != None)
		{
			slot = m_Nodes[slot].FirstChild;
			continue;
		}
		while (slot != top && m_Nodes[slot].Next == None)
			slot = m_Nodes[slot].Parent;
		slot = slot == top ? None : m_Nodes[slot].Next;
	}
	return entities;
}

void Scene::DestroyEntity(Entity entity)
{
	Check(entity, "Scene::DestroyEntity");
	// Scripts end while their entities are whole. One may destroy any of them itself.
	for (const Entity doomed : ListTree(entity))
		if (auto* script = doomed ? doomed.FindComponent<NativeScriptComponent>() : nullptr)
			script->Stop();
	if (!entity)
		return;

	// The components are destroyed when these end, so a destructor that uses the scene finds it in order.
	std::deque<ComponentPool::Visit> visits;
	for (const Scope<ComponentPool>& pool : m_Pools)
		if (pool)
			visits.emplace_back(*pool);
	const std::vector<Entity> tree = ListTree(entity);
	Unlink(entity.m_Slot);
	for (const Entity doomed : tree)
	{
		m_Generations[doomed.m_Slot] = 0;
		m_SlotOfID.erase(m_Nodes[doomed.m_Slot].ID);
		for (const Scope<ComponentPool>& pool : m_Pools)
			if (pool)
				pool->Remove(doomed.m_Slot);
		m_FreeSlots.push_back(doomed.m_Slot);
	}
}

void Scene::Clear()
{
	while (m_Roots.LastChild != None)
		DestroyEntity(At(m_Roots.LastChild));
}

Entity Scene::DuplicateEntity(Entity entity)
{
	Check(entity, "Scene::DuplicateEntity");
	std::unordered_map<uint32_t, Entity> copies;
	for (const Entity original : ListTree(entity))
	{
		const Entity copy = copies[original.m_Slot] = CreateEntity();
		if (original == entity)
			Place(copy, entity.GetParent(), entity.GetNextSibling() == copy ? Entity() : entity.GetNextSibling());
		else
			Place(copy, copies[original.GetParent().m_Slot], {});
		for (const ComponentType type : ListComponents(original))
			if (Ref<void> component = m_Pools[type]->Copy(original.m_Slot))
				m_Pools[type]->Swap(copy.m_Slot, component);
	}
	return copies[entity.m_Slot];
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
	Entity found;
	Each<TagComponent>([&](Entity entity, const TagComponent& tag) {
		if (found == Entity() && tag.Tag == name)
			found = entity;
	});
	return found;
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

void Scene::TakeEntitiesOf(Scene& other)
{
	if (std::any_of(m_Pools.begin(), m_Pools.end(), [](const auto& pool) { return pool && pool->IsBeingVisited(); }))
		throw Error(
		    "Scene::Load cannot run inside a script or Scene::Each. Hand it to Application::SubmitToMainThread.");
	StopScripts();
	std::swap(m_Nodes, other.m_Nodes);
	std::swap(m_Generations, other.m_Generations);
	std::swap(m_FreeSlots, other.m_FreeSlots);
	std::swap(m_Roots, other.m_Roots);
	std::swap(m_SlotOfID, other.m_SlotOfID);
	std::swap(m_Pools, other.m_Pools);
	m_DeepPoses.Clear();
	other.m_DeepPoses.Clear();
	m_StructureVersion++;
}

void Scene::OnUpdate(Timestep step)
{
	Each<NativeScriptComponent>([&](Entity entity, NativeScriptComponent& script) { script.Update(entity, step); });
}

void Scene::Render(const Camera& camera, const DrawMore& drawMore)
{
	const DrawScope scope("Scene::Render");
	m_Renderer->Render(camera, drawMore);
}
void Scene::Render()
{
	Render(m_Renderer->GetPrimaryCamera());
}
Bounds Scene::MeasureMeshes()
{
	return m_Renderer->MeasureMeshes();
}

Entity Scene::Pick(const Ray& ray)
{
	MainThread::Check("Scene::Pick");
	return m_Renderer->Pick(ray);
}

}
