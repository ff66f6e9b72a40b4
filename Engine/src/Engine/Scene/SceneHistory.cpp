#include "Engine/Scene/SceneHistory.h"

#include "Engine/Scene/Script.h"

namespace Engine {

namespace {

/// An entity's place in the hierarchy. 0 stands for none.
struct Position
{
	explicit Position(Entity entity)
	    : Parent(entity.GetParent() ? entity.GetParent().GetUUID() : UUID(0)),
	      Next(entity.GetNextSibling() ? entity.GetNextSibling().GetUUID() : UUID(0))
	{
	}

	void Restore(Entity entity) const
	{
		Scene& scene = entity.GetScene();
		const Entity parent = scene.GetEntityByUUID(Parent), next = scene.GetEntityByUUID(Next);
		if (!entity.Contains(parent))
			scene.Place(entity, parent, next && next.GetParent() == parent ? next : Entity());
	}

	UUID Parent, Next;
};

struct RemovedEntity
{
	UUID ID;
	Position Place;
	std::vector<std::pair<ComponentType, Ref<void>>> Components;
};

/// Destroys a tree, moving its components out first, so that even those that cannot be copied come back.
std::vector<RemovedEntity> RemoveTree(Scene& scene, Entity root)
{
	for (const Entity entity : scene.ListTree(root))
		if (auto* script = entity ? entity.FindComponent<NativeScriptComponent>() : nullptr)
			script->Stop();
	std::vector<RemovedEntity> removed;
	if (!root)
		return removed;
	for (const Entity entity : scene.ListTree(root))
	{
		removed.push_back({entity.GetUUID(), Position(entity), {}});
		for (const ComponentType type : scene.ListComponents(entity))
			scene.GetPool(type).Swap(entity.GetSlot(), removed.back().Components.emplace_back(type, nullptr).second);
	}
	scene.DestroyEntity(root);
	return removed;
}

void RestoreTree(Scene& scene, std::vector<RemovedEntity>&& removed)
{
	for (RemovedEntity& saved : removed)
	{
		const Entity entity = scene.CreateEntityWithUUID(saved.ID);
		saved.Place.Restore(entity);
		for (auto& [type, component] : saved.Components)
			scene.GetPool(type).Swap(entity.GetSlot(), component);
	}
}

}

void SceneHistory::Check(Entity entity) const
{
	MainThread::Check("Using a SceneHistory");
	if (&entity.GetScene() != &m_Scene)
		throw Error("SceneHistory: '{}' belongs to another Scene", entity.GetName());
}

void SceneHistory::Push(Step step)
{
	EndGesture();
	m_Steps.erase(m_Steps.begin() + ptrdiff_t(m_Done), m_Steps.end());
	if (m_Saved > m_Done)
		m_Saved.reset();
	m_Steps.push_back(std::move(step));
	if (m_Steps.size() > MostSteps)
	{
		m_Steps.pop_front();
		m_Saved = m_Saved > 0 ? std::optional(*m_Saved - 1) : std::nullopt;
	}
	m_Done = m_Steps.size();
	m_Version++;
}

SceneHistory::Step SceneHistory::MakeExistenceStep(Entity entity)
{
	Check(entity);
	return {entity.GetUUID(), [this, id = entity.GetUUID(), removed = std::vector<RemovedEntity>()]() mutable {
		        if (const Entity present = m_Scene.GetEntityByUUID(id))
			        removed = RemoveTree(m_Scene, present);
		        else
			        RestoreTree(m_Scene, std::exchange(removed, {}));
	        }};
}

SceneHistory::Step SceneHistory::MakeComponentStep(Entity entity, ComponentType type, Ref<void> other)
{
	Check(entity);
	m_Scene.GetPool(type); // Throws for a type that does not exist.
	if (!other && (type == GetComponentType<Transform>() || type == GetComponentType<TagComponent>()))
		throw Error("SceneHistory: every entity keeps its transform and its name");
	return {entity.GetUUID(), [this, id = entity.GetUUID(), type, held = std::move(other)]() mutable {
		        if (const Entity present = m_Scene.GetEntityByUUID(id))
			        m_Scene.GetPool(type).Swap(present.GetSlot(), held);
	        }};
}

void SceneHistory::NoteCreated(Entity entity)
{
	Push(MakeExistenceStep(entity));
}

void SceneHistory::Delete(Entity entity)
{
	Push(MakeExistenceStep(entity));
	m_Steps.back().Toggle();
}

void SceneHistory::Reparent(Entity entity, Entity parent)
{
	Check(entity);
	const Position position(entity);
	const Transform transform = entity.GetTransform();
	entity.SetParent(parent);
	Push({entity.GetUUID(),
	      [this, id = entity.GetUUID(), otherPosition = position, otherTransform = transform]() mutable {
		      const Entity present = m_Scene.GetEntityByUUID(id);
		      if (!present)
			      return;
		      std::exchange(otherPosition, Position(present)).Restore(present);
		      std::swap(otherTransform, present.GetTransform());
	      }});
}

void SceneHistory::SetComponent(Entity entity, ComponentType type, Ref<void> component)
{
	Push(MakeComponentStep(entity, type, std::move(component)));
	m_Steps.back().Toggle();
}

void SceneHistory::NoteChanged(Entity entity, ComponentType type, Ref<void> before)
{
	m_Version++;
	if (m_Gesture == std::pair(entity, type))
		return;
	Push(MakeComponentStep(entity, type, std::move(before)));
	m_Gesture = {entity, type};
}

void SceneHistory::CancelGesture()
{
	if (!m_Gesture)
		return;
	Undo();
	m_Steps.pop_back();
}

Entity SceneHistory::Undo()
{
	if (!CanUndo())
		return {};
	EndGesture();
	m_Version++;
	m_Steps[--m_Done].Toggle();
	return m_Scene.GetEntityByUUID(m_Steps[m_Done].Subject);
}

Entity SceneHistory::Redo()
{
	if (!CanRedo())
		return {};
	m_Version++;
	m_Steps[m_Done].Toggle();
	return m_Scene.GetEntityByUUID(m_Steps[m_Done++].Subject);
}

void SceneHistory::MarkSaved()
{
	EndGesture();
	m_Saved = m_Done;
}

void SceneHistory::Clear()
{
	m_Steps.clear();
	m_Done = 0;
	m_Version++;
	MarkSaved();
}

}
