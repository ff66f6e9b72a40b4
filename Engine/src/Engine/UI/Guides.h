#pragma once

#include "Engine/Scene/Scene.h"

// What an editor draws in the scene. Call these from OnImGuiRender.
namespace Engine::UI {

/// A grid on y = 0 with the x and z axes, hidden behind whatever the scene drew in front of it.
class GroundGrid
{
public:
	void Draw(const Camera& camera);

private:
	Ref<Shader> m_Shader;
	Ref<VertexArray> m_Lines;
};

/// Traces the silhouette of an entity's mesh. A very large mesh gets its box.
void DrawOutline(Entity entity, const Camera& camera);

/// Shows where each light is, and which way it shines.
void DrawLightMarkers(Scene& scene, const Camera& camera);
/// The light whose marker covers a point, given in the UI's units.
Entity PickLightMarker(Scene& scene, const Camera& camera, glm::vec2 point);

/// The box around the meshes of an entity and its descendants or, if they have none, around their origins.
Bounds MeasureWorldBounds(Entity entity);

}
