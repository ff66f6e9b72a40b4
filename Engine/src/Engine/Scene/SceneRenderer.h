#pragma once

#include "Engine/Scene/Scene.h"

#include <cstring>

namespace Engine {

/// Works out where a scene's meshes are, to draw them and to pick them.
class SceneRenderer : Pinned
{
public:
	explicit SceneRenderer(Scene& scene) : m_Scene(scene) {}

	void Render(const Camera& camera, const Scene::DrawMore& drawMore);
	Camera GetPrimaryCamera();
	Entity Pick(const Ray& ray);
	Bounds MeasureMeshes();

private:
	/// Users change transforms in place, so a change is found by comparing. That spares the sines of what only moves.
	struct Cached
	{
		glm::vec3 Rotation{0.0f}, Scale{1.0f};
		glm::mat3 Basis{1.0f};
		/// Its place in m_Family, if it has a parent or a child.
		uint32_t FamilyIndex = ComponentPool::None;
		/// Its row in the hierarchy, which settles ties in depth.
		uint32_t Order = 0;
	};

	struct Relative
	{
		uint32_t Slot, ParentIndex;
		glm::mat4 World;
	};

	struct Translucent
	{
		float Depth;
		uint32_t Slot;
		bool IsFlat, IsLit;
	};

	/// Valid for every slot until the scene changes.
	void UpdateWorldMatrices();
	glm::mat4 GetLocalMatrix(uint32_t slot);
	glm::mat4 GetWorldMatrix(uint32_t slot);
	void DrawOpaque(const Camera& camera);
	void DrawOpaqueLit(const Camera& camera);
	void DrawLater(const Camera& camera, uint32_t slot, const VertexArray* litMesh, bool isFlat = false);
	/// Null for a mesh that a custom shader draws.
	const StandardMaterial* FindLitMaterial(uint32_t slot);
	void UseMaterial(const MaterialComponent& material);
	void Submit(const Ref<VertexArray>& mesh, const MaterialComponent& material, const glm::mat4& world);

	Scene& m_Scene;
	PoolOf<Transform>* m_Transforms = nullptr;
	std::vector<Cached> m_Cache;
	/// Parents come before their children.
	std::vector<Relative> m_Family;
	uint64_t m_FamilyVersion = 0;
	std::vector<Translucent> m_Translucent;

	Ref<Shader> m_Plain, m_Textured;
	Ref<Texture2D> m_White;
	std::optional<LitRenderer> m_Lit;
	StandardMaterial m_Imitation;
	/// What the last material needed.
	const MaterialComponent* m_Material = nullptr;
	const Ref<Shader>* m_Shader = nullptr;
	bool m_TakesColor = false;
};

inline glm::mat4 SceneRenderer::GetLocalMatrix(uint32_t slot)
{
	const Transform& transform = m_Transforms->Get(slot);
	Cached& cached = m_Cache[slot];
	constexpr size_t rotationAndScale = 2 * sizeof(glm::vec3);
	if (std::memcmp(reinterpret_cast<const std::byte*>(&transform) + offsetof(Transform, Rotation),
	                reinterpret_cast<const std::byte*>(&cached), rotationAndScale) != 0)
		cached = {transform.Rotation, transform.Scale, transform.GetTransform(), cached.FamilyIndex, cached.Order};
	return {glm::vec4(cached.Basis[0], 0.0f), glm::vec4(cached.Basis[1], 0.0f), glm::vec4(cached.Basis[2], 0.0f),
	        glm::vec4(transform.Translation, 1.0f)};
}

inline glm::mat4 SceneRenderer::GetWorldMatrix(uint32_t slot)
{
	const uint32_t index = m_Cache[slot].FamilyIndex;
	return index == ComponentPool::None ? GetLocalMatrix(slot) : m_Family[index].World;
}

}
