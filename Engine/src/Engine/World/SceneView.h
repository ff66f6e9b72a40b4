#pragma once

#include "Engine/World/Scene.h"

namespace Engine {

class SceneDrawer;

/// One picture of a scene, while it is being drawn.
class ScenePicture : Pinned
{
public:
	/// Has the present drawer's DrawTranslucent called for this entity, in its turn. `depth` is z in the camera's
	/// space.
	void DrawLater(uint32_t slot, float depth)
	{
		if (!std::isnan(depth))
			m_Later.push_back({depth, Matrices.GetRow(slot), m_Painter});
	}
	/// The same at the depth of the entity's origin.
	void DrawLater(uint32_t slot) { DrawLater(slot, (View.GetViewMatrix() * Matrices.Get(slot)[3]).z); }
	/// Throws Error if the app's own drawing has made, moved or destroyed an entity.
	void CheckUnchanged() const;

	Scene& Subject;
	const Camera& View;
	WorldMatrices& Matrices;
	const Scene::DrawMore& More;

private:
	friend class SceneView;

	struct Later
	{
		float Depth;
		uint32_t Row;
		/// A place among the drawers, or past them among the registered components.
		uint32_t Painter;
	};

	ScenePicture(Scene& scene, const Camera& camera, const Scene::DrawMore& more, std::vector<Later>& later)
	    : Subject(scene), View(camera), Matrices(scene.UpdateWorldMatrices()), More(more), m_Later(later)
	{
	}

	std::vector<Later>& m_Later;
	uint32_t m_Painter = 0;
	uint64_t m_StructureVersion = Subject.GetStructureVersion();
};

/// Draws a whole feature, where a Draw for each component would not do. Each SceneView has one of its own.
class SceneDrawer : Pinned
{
public:
	virtual ~SceneDrawer() = default;

	/// No Renderer scene is open.
	virtual void DrawOpaque(ScenePicture&) {}
	// These three run in one Renderer scene, which writes no depth.
	virtual void BeginTranslucent(ScenePicture&) {}
	virtual void DrawTranslucent(ScenePicture&, uint32_t /*slot*/) {}
	virtual void EndTranslucent() {}
};

/// Drawers run in the order that they are registered.
void RegisterDrawer(Scope<SceneDrawer> (*make)());

template<std::derived_from<SceneDrawer> T>
void RegisterDrawer()
{
	RegisterDrawer([]() -> Scope<SceneDrawer> { return CreateScope<T>(); });
}

/// Holds what drawing a scene takes, such as shaders and shadow maps. It can draw any scene, through any camera.
class SceneView : Pinned
{
public:
	/// As Scene::Render.
	void Render(Scene& scene, const Camera& camera, const Scene::DrawMore& drawMore = {});
	bool IsDrawing() const { return m_Drawing; }

private:
	void DrawComponents(ScenePicture& picture);
	void DrawTranslucent(ScenePicture& picture);

	std::vector<Scope<SceneDrawer>> m_Drawers;
	std::vector<ScenePicture::Later> m_Later;
	bool m_Drawing = false;
};

}
