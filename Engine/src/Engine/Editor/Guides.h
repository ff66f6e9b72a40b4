#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Shader.h"
#include "Engine/World/Scene.h"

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

/// Traces the silhouette of an entity's mesh. A very large mesh, and any other shape, gets its box.
void DrawOutline(Entity entity, const Camera& camera);

/// Marks the entities that draw nothing, such as lights.
void DrawIcons(Scene& scene, const Camera& camera);
/// The entity whose icon covers a point, given in the UI's units.
Entity PickIcon(Scene& scene, const Camera& camera, glm::vec2 point);

}
