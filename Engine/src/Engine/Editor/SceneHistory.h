#pragma once

#include "Engine/World/SceneSnapshot.h"

#include <deque>
#include <functional>

namespace Engine {

class StoredTree;

/// The user's edits to a scene: it can undo them, and it keeps them apart from what systems do.
///
/// Before the first system runs it takes a snapshot, the authored scene. From then on each edit goes to both, until
/// StopPlaying. An edit to an entity that a system made goes only to the running scene, and is no step.
/// Steps find their entities by ID, and skip one that something else destroyed. A load forgets them all.
class SceneHistory : Pinned
{
public:
	static constexpr size_t MostSteps = 10'000;

	explicit SceneHistory(Scene& scene);

	/// Makes creating an entity a step. Call it once the entity is complete.
	void NoteCreated(Entity entity);
	/// Returns the copy, which is of the entity as it was authored.
	Entity Duplicate(Entity entity);
	void Delete(Entity entity);
	/// Keeps the world pose. Throws Error for a cycle.
	void Reparent(Entity entity, Entity parent);
	/// Adds, replaces or, with null, removes a component.
	void SetComponent(Entity entity, ComponentType type, const Ref<void>& component);
	/// Makes a change that has already happened a step, given the component from before it. Further changes to the
	/// same component join that step until EndGesture.
	void NoteChanged(Entity entity, ComponentType type, const Ref<void>& before);
	/// For widgets of your own: `edit` gets the component, and returns whether it changed it.
	template<typename T, typename Function>
	bool Edit(Entity entity, const Function& edit)
	{
		const Ref<void> before = CreateRef<T>(entity.GetComponent<T>());
		const bool changed = edit(entity.GetComponent<T>());
		if (changed)
			NoteChanged(entity, GetComponentType<T>(), before);
		return changed;
	}
	void EndGesture() { m_Gesture.reset(); }
	/// Undoes and forgets the open gesture.
	void CancelGesture();

	bool CanUndo() const { return m_Done > 0; }
	bool CanRedo() const { return m_Done < m_Steps.size(); }
	/// Each returns the entity that the step was about, if it exists afterwards.
	Entity Undo();
	Entity Redo();

	/// Takes the snapshot now, unless there is one.
	void StartPlaying();
	/// Makes the scene the authored one again.
	void StopPlaying();
	bool IsPlaying() const { return m_Snapshot.has_value(); }
	/// What a save writes: the scene with every edit, and with nothing that systems did.
	Scene& GetAuthored() { return m_Snapshot ? m_Snapshot->GetCopy() : m_Scene; }
	/// False for an entity that StopPlaying will take away whatever is done to it.
	bool KeepsEditsOf(Entity entity);

	bool HasUnsavedEdits() const { return m_Saved != m_Done; }
	void MarkSaved();
	/// For a scene that differs from its file in a way that no step undoes.
	void MarkUnsaved() { m_Saved.reset(); }
	void Clear();
	/// Changes with every edit, undo and redo.
	uint64_t GetVersion() const { return m_Version; }

private:
	struct Step
	{
		UUID Subject;
		/// Redoes it, or with false undoes it.
		std::function<void(bool)> Apply;
	};

	/// One component of the authored scene, on either side of a step. Null where there was none.
	struct Change
	{
		UUID Subject;
		ComponentType Type;
		Ref<void> Before, After;
	};

	struct Gesture
	{
		Ref<Change> Authored;
		/// The running scene's own value from before it.
		Ref<void> Start;
	};

	void Check(Entity entity) const;
	void Push(Step step);
	void Apply(Step& step, bool forward);
	/// The entity in the authored scene. One that the app's own code made during play joins it here.
	/// `created` is one whose creation is about to be a step.
	Entity FindAuthored(Entity entity, Entity created = {});
	/// Keeps the entities that an edit has put in Entity fields.
	void KeepTargets(ComponentType type, void* before, void* after);
	void Remove(UUID id, StoredTree& stored);
	void Restore(StoredTree& stored);
	void PushExistenceStep(UUID id, bool creates);
	void PushChange(const Ref<Change>& change);

	Scene& m_Scene;
	std::optional<SceneSnapshot> m_Snapshot;
	std::deque<Step> m_Steps;
	size_t m_Done = 0;
	/// Empty once the saved state is out of reach.
	std::optional<size_t> m_Saved = 0;
	std::optional<Gesture> m_Gesture;
	uint64_t m_Version = 0;
	std::array<Ref<void>, 2> m_Connections;
};

}
