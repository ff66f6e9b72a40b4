#pragma once

#include "Engine/Math/Camera.h"
#include "Engine/Models/StandardMaterial.h"
#include "Engine/Render3D/Lights.h"
#include "Engine/Renderer/Geometry/VertexArray.h"

namespace Engine {

/// Draws meshes with the standard material, under lights and a sky. Keep one as a member: it holds its shaders and its
/// shadow map. A mesh needs a position, a normal and, for maps, a UV, in that order.
class LitRenderer : Pinned
{
public:
	/// Besides the sun.
	static constexpr size_t MostLights = 32;

	LitRenderer();
	~LitRenderer();

	/// Starts a picture with no lights but the sky.
	void BeginScene(const Camera& camera, const Sky& sky = {});
	/// `direction` is the way that the light travels. Lights past the limit are left out, and logged once.
	void AddLight(const DirectionalLight& light, const glm::vec3& direction);
	void AddLight(const PointLight& light, const glm::vec3& position);
	void AddLight(const SpotLight& light, const glm::vec3& position, const glm::vec3& direction);
	/// Objects and lights may come in any order. Those with the same mesh and maps become one draw.
	void Submit(const Ref<VertexArray>& mesh, const StandardMaterial& material,
	            const glm::mat4& transform = glm::mat4(1.0f));
	/// The same, but it is drawn after the other opaque objects, in call order. So of two in one plane the later shows.
	void SubmitInOrder(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform);
	/// Casts the shadow of a mesh that you draw with a shader of your own.
	void SubmitShadow(const Ref<VertexArray>& mesh, const glm::mat4& transform);
	/// Draws it all to the bound target. No Renderer scene may be open.
	void EndScene();

	/// After EndScene and inside a Renderer scene, draws one more object in the same light. It is not sorted, casts
	/// no shadow, and writes depth as RenderCommand says.
	void Draw(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform);

	/// What blended objects are sorted by: the z of the middle of the mesh in the camera's space.
	static float GetSortingDepth(const Camera& camera, const VertexArray& mesh, const glm::mat4& transform);

private:
	class Implementation;
	Implementation& GetOpen(const char* call);

	Scope<Implementation> m_Implementation;
};

}
