#pragma once

#include "Engine/Render3D/Internal/StandardShading.h"
#include "Engine/Renderer/Framebuffer.h"

namespace Engine {

/// The sun's depth map, fitted each frame to where the casters and the view overlap.
class SunShadow : Pinned
{
public:
	void Begin(const Camera& camera, const DirectionalLight& sun, const glm::vec3& toSun);
	void AddCaster(const Bounds& bounds, const glm::mat4& transform);

	/// Binds and clears the map, and fills in `lookup`. Returns the sun's view, or nothing if no shadow can be seen.
	std::optional<glm::mat4> Bind(ShadowLookup& lookup);

private:
	Framebuffer& FindMap(uint32_t side);

	DirectionalLight m_Sun;
	/// To the sun's space, with z towards it, and on to the distance along the camera's view in w.
	glm::mat4 m_Measure{1.0f};
	/// The view's four edges in the same terms: where each starts, and how it goes on for a unit of distance.
	std::array<glm::vec4, 4> m_EdgeStarts{}, m_EdgeSteps{};
	glm::vec4 m_Low{}, m_High{};
	/// With the frame that each was last used in. Scenes that share a view may want different sizes.
	std::vector<std::pair<Ref<Framebuffer>, uint64_t>> m_Maps;
};

}
