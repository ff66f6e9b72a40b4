#include "Engine/Editor/SceneHistory.h"

#include "Engine/Editor/Internal/StoredTree.h"
#include "Engine/World/Components.h"
#include "Engine/World/Fields/FieldValues.h"
#include "Engine/World/Prefab.h"

namespace Engine {

/// Changes in an entity's component just what differs between `from` and `to`, either of which may be null. With
/// `mayReplace`, a component that is as `from` is replaced whole, so that members which are not fields change too.
static void Merge(Entity entity, ComponentType type, void* from, void* to, bool mayReplace)
{
	if (!entity)
		return;
	Scene& scene = entity.GetScene();
	void* const own = scene.GetPool(type).FindUntyped(entity.GetSlot());
	if (from && to && !own)
		return; // Something else has removed it.
	if (from && to && type == GetComponentType<Transform>())
	{
		const Transform &before = *static_cast<Transform*>(from), &after = *static_cast<Transform*>(to);
		for (const auto member : {&Transform::Translation, &Transform::Rotation, &Transform::Scale})
			entity.GetTransform().*member =
			    glm::mix(entity.GetTransform().*member, after.*member, glm::notEqual(before.*member, after.*member));
		return;
	}
	const ComponentInfo* info = from && to ? FindRegisteredComponent(type) : nullptr;
	if (!info)
	{
		scene.SetComponent(entity, type, to);
		return;
	}
	const FieldValues before = CaptureFields(info->Bind(from)), after = CaptureFields(info->Bind(to)),
	                  present = CaptureFields(info->Bind(own));
	// An edit that changed no field has changed some other member.
	if (before == after || (mayReplace && present == before))
		scene.SetComponent(entity, type, to);
	if (void* const merged = entity ? scene.GetPool(type).FindUntyped(entity.GetSlot()) : nullptr)
		ApplyFields(info->Bind(merged), CarryChanges(before, after, present));
}

SceneHistory::SceneHistory(Scene& scene) : m_Scene(scene)
{
	const auto followLoad = [this] {
		const bool wasPlaying = IsPlaying();
		m_Snapshot.reset();
		Clear();
		if (wasPlaying)
			StartPlaying();
	};
	m_Connections = {scene.BeforeSystem.Connect([this] { StartPlaying(); }), scene.AfterLoad.Connect(followLoad)};
}

void SceneHistory::StartPlaying()
{
	if (!m_Snapshot)
		m_Snapshot.emplace(m_Scene);
}

void SceneHistory::StopPlaying()
{
	if (!m_Snapshot)
		return;
	m_Snapshot->Restore();
	m_Snapshot.reset();
	EndGesture();
}

bool SceneHistory::KeepsEditsOf(Entity entity)
{
	for (; m_Snapshot && entity && !GetAuthored().GetEntityByUUID(entity.GetUUID()); entity = entity.GetParent())
		if (m_Scene.WasMadeBySystem(entity))
			return false;
	return true;
}

Entity SceneHistory::FindAuthored(Entity entity, Entity created)
{
	Scene& authored = GetAuthored();
	if (!entity || !KeepsEditsOf(entity))
		return {};
	if (!authored.GetEntityByUUID(entity.GetUUID()))
	{
		Entity top = entity;
		while (top.GetParent() && !authored.GetEntityByUUID(top.GetParent().GetUUID()))
			top = top.GetParent();
		for (const Entity added : StoredTree(top, StoredTree::SystemsWork::LeftOut).AddTo(authored, false))
			m_Snapshot->KeepUncopied(m_Scene.GetEntityByUUID(added.GetUUID()));
		if (top != created)
			MarkUnsaved(); // No step takes it out again.
	}
	return authored.GetEntityByUUID(entity.GetUUID());
}

void SceneHistory::KeepTargets(ComponentType type, void* before, void* after)
{
	const ComponentInfo* info = FindRegisteredComponent(type);
	if (!m_Snapshot || !info || !after)
		return;
	FieldValues changes =
	    FindChanges(before ? CaptureFields(info->Bind(before)) : FieldValues(), CaptureFields(info->Bind(after)));
	RedirectReferences(changes, [&](Entity target) { return FindAuthored(m_Scene.FollowReference(target)); });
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

void SceneHistory::Remove(UUID id, StoredTree& stored)
{
	if (const Entity running = m_Scene.GetEntityByUUID(id))
		m_Scene.RunRemovedHooks(m_Scene.ListTree(running));
	Scene& authored = GetAuthored();
	const Entity root = authored.GetEntityByUUID(id);
	stored = root ? StoredTree(root) : StoredTree();
	if (!root)
		return;
	stored.TakeUncopyable(m_Scene);
	std::vector<UUID> ids;
	for (const Entity entity : authored.ListTree(root))
	{
		authored.KeepHandle(entity);
		ids.push_back(entity.GetUUID());
	}
	authored.DestroyEntity(root);
	// A script may have moved some of them elsewhere.
	for (const UUID member : ids)
		if (const Entity running = m_Scene.GetEntityByUUID(member))
			m_Scene.DestroyEntity(running);
}

void SceneHistory::Restore(StoredTree& stored)
{
	if (m_Snapshot)
		stored.AddTo(GetAuthored(), false);
	for (const Entity added : stored.AddTo(m_Scene, true))
		if (m_Snapshot && added)
			m_Snapshot->KeepUncopied(added);
	for (Scene* scene : {&m_Scene, &GetAuthored()})
		stored.CatchUpWithPrefab(*scene);
}

void SceneHistory::PushExistenceStep(UUID id, bool creates)
{
	Push({id, [this, id, creates, stored = StoredTree()](bool forward) mutable {
		      if (forward == creates)
			      Restore(stored);
		      else
			      Remove(id, stored);
	      }});
}

void SceneHistory::NoteCreated(Entity entity)
{
	Check(entity);
	if (FindAuthored(entity, entity))
		PushExistenceStep(entity.GetUUID(), true);
}

Entity SceneHistory::Duplicate(Entity entity)
{
	Check(entity);
	const Entity authored = FindAuthored(entity);
	const Entity copy = authored ? GetAuthored().DuplicateEntity(authored) : m_Scene.DuplicateEntity(entity);
	copy.GetComponent<TagComponent>().Tag += " copy";
	if (authored && m_Snapshot)
		StoredTree(copy).AddTo(m_Scene, true);
	const Entity running = m_Scene.GetEntityByUUID(copy.GetUUID());
	if (running)
		NoteCreated(running);
	return running;
}

void SceneHistory::Delete(Entity entity)
{
	Check(entity);
	if (!FindAuthored(entity))
	{
		m_Scene.DestroyEntity(entity);
		return;
	}
	PushExistenceStep(entity.GetUUID(), false);
	m_Steps.back().Apply(true);
}

void SceneHistory::Reparent(Entity entity, Entity parent)
{
	Check(entity);
	if (parent != Entity())
		Check(parent);
	if (KeepsEditsOf(entity) && !KeepsEditsOf(parent))
		throw Error("'{}' cannot go under '{}': a script made that, and it will be gone after Stop.", entity.GetName(),
		            parent.GetName());
	const Entity authored = FindAuthored(entity);
	if (!authored)
	{
		entity.SetParent(parent);
		return;
	}

	using Pose = std::pair<TreePosition, Transform>;
	const auto measure = [](Entity subject) { return Pose(TreePosition(subject), subject.GetTransform()); };
	const auto restore = [](Entity subject, const Pose& pose) {
		pose.first.Restore(subject);
		subject.GetTransform() = pose.second;
	};
	const Entity authoredParent = FindAuthored(parent);
	const Pose before = measure(authored);
	authored.SetParent(authoredParent);
	try
	{
		if (m_Snapshot)
			entity.SetParent(parent);
	}
	catch (const Error&)
	{
		restore(authored, before);
		throw;
	}
	Push({entity.GetUUID(), [this, id = entity.GetUUID(), before, after = measure(authored), restore](bool forward) {
		      for (Scene* scene : {&GetAuthored(), &m_Scene})
			      if (const Entity subject = scene->GetEntityByUUID(id))
				      restore(subject, forward ? after : before);
	      }});
}

void SceneHistory::PushChange(const Ref<Change>& change)
{
	Push({change->Subject, [this, change](bool forward) {
		      void *const from = (forward ? change->Before : change->After).get(),
		                  *const to = (forward ? change->After : change->Before).get();
		      Merge(GetAuthored().GetEntityByUUID(change->Subject), change->Type, from, to, true);
		      if (m_Snapshot)
			      Merge(m_Scene.GetEntityByUUID(change->Subject), change->Type, from, to, false);
	      }});
}

static void CheckEditable(Scene& scene, ComponentType type, bool isThere)
{
	if (!scene.GetPool(type).CanCopy())
		throw Error("SceneHistory: a {} cannot be copied, so a change to it could not be undone",
		            GetComponentTypeName(type));
	if (!isThere && (type == GetComponentType<Transform>() || type == GetComponentType<TagComponent>()))
		throw Error("SceneHistory: every entity keeps its transform and its name");
}

void SceneHistory::SetComponent(Entity entity, ComponentType type, const Ref<void>& component)
{
	Check(entity);
	CheckEditable(m_Scene, type, component != nullptr);
	if (const Entity authored = FindAuthored(entity))
	{
		KeepTargets(type, nullptr, component.get());
		ComponentPool& pool = GetAuthored().GetPool(type);
		const auto change = CreateRef<Change>(Change{entity.GetUUID(), type, pool.Copy(authored.GetSlot()), component});
		if (m_Snapshot)
			GetAuthored().SetComponent(authored, type, component.get());
		if (change->Before || change->After)
			PushChange(change);
	}
	m_Scene.SetComponent(entity, type, component.get());
}

void SceneHistory::NoteChanged(Entity entity, ComponentType type, const Ref<void>& before)
{
	Check(entity);
	CheckEditable(m_Scene, type, before != nullptr);
	const bool wasAuthored = bool(GetAuthored().GetEntityByUUID(entity.GetUUID()));
	const Entity authored = FindAuthored(entity);
	if (!authored)
		return;
	m_Version++;
	KeepTargets(type, before.get(), m_Scene.GetPool(type).FindUntyped(entity.GetSlot()));
	ComponentPool& pool = GetAuthored().GetPool(type);
	if (!m_Gesture || m_Gesture->Authored->Subject != entity.GetUUID() || m_Gesture->Authored->Type != type)
	{
		// An entity that has only now joined the authored scene came with the change made.
		const auto change = CreateRef<Change>(
		    Change{entity.GetUUID(), type, m_Snapshot && wasAuthored ? pool.Copy(authored.GetSlot()) : before});
		PushChange(change);
		m_Gesture = {change, before};
	}
	if (m_Snapshot)
		Merge(authored, type, pool.Has(authored.GetSlot()) ? before.get() : nullptr,
		      m_Scene.GetPool(type).FindUntyped(entity.GetSlot()), false);
	m_Gesture->Authored->After = pool.Copy(authored.GetSlot());
}

void SceneHistory::CancelGesture()
{
	if (!m_Gesture)
		return;
	const Gesture gesture = *m_Gesture;
	if (const Entity subject = Undo(); subject && m_Snapshot)
		Merge(subject, gesture.Authored->Type, gesture.Authored->Before.get(), gesture.Start.get(), false);
	m_Steps.pop_back();
}

void SceneHistory::Apply(Step& step, bool forward)
{
	step.Apply(forward);
	// An instance that the step has brought back may have missed a save of its prefab.
	for (Scene* scene : {&m_Scene, &GetAuthored()})
		Prefab::UpdateInstances(*scene);
}

Entity SceneHistory::Undo()
{
	if (!CanUndo())
		return {};
	EndGesture();
	m_Version++;
	Apply(m_Steps[--m_Done], false);
	return m_Scene.GetEntityByUUID(m_Steps[m_Done].Subject);
}

Entity SceneHistory::Redo()
{
	if (!CanRedo())
		return {};
	m_Version++;
	Apply(m_Steps[m_Done], true);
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
