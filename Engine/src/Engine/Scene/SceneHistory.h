#pragma once

#include "Engine/Scene/Scene.h"

#include <deque>
#include <functional>

namespace Engine {

/// Edits to a scene that can be undone. Steps find their entities by ID, and skip one that something else destroyed.
class SceneHistory : Pinned
{
public:
	static constexpr size_t MostSteps = 10'000;

	explicit SceneHistory(Scene& scene) : m_Scene(scene) {}

	/// Makes creating or duplicating an entity a step. Call it once the entity is complete.
	void NoteCreated(Entity entity);
	void Delete(Entity entity);
	/// Keeps the world pose. Throws Error for a cycle.
	void Reparent(Entity entity, Entity parent);
	/// Adds, replaces or, with null, removes a component.
	void SetComponent(Entity entity, ComponentType type, Ref<void> component);
	/// Makes a change that has already happened a step, given the component from before it. Further changes to the
	/// same component join that step until EndGesture.
	void NoteChanged(Entity entity, ComponentType type, Ref<void> before);
	void EndGesture() { m_Gesture.reset(); }
	/// Undoes and forgets the open gesture.
	void CancelGesture();

	bool CanUndo() const { return m_Done > 0; }
	bool CanRedo() const { return m_Done < m_Steps.size(); }
	/// Each returns the entity that the step was about, if it exists afterwards.
	Entity Undo();
	Entity Redo();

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
		/// Swaps the scene's state with the one that the step holds, so it both undoes and redoes.
		std::function<void()> Toggle;
	};

	void Check(Entity entity) const;
	void Push(Step step);
	Step MakeComponentStep(Entity entity, ComponentType type, Ref<void> other);
	Step MakeExistenceStep(Entity entity);

	Scene& m_Scene;
	std::deque<Step> m_Steps;
	size_t m_Done = 0;
	/// Empty once the saved state is out of reach.
	std::optional<size_t> m_Saved = 0;
	std::optional<std::pair<Entity, ComponentType>> m_Gesture;
	uint64_t m_Version = 0;
};

}
