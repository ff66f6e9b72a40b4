#pragma once

#include "Engine/Render3D/Internal/FlatMeshes.h"
#include "Engine/Render3D/Render3D.h"
#include "Engine/World/SceneView.h"

namespace Engine {

/// Draws a scene's meshes, under its lights if it has any.
class MeshDrawer final : public SceneDrawer
{
public:
	void DrawOpaque(ScenePicture& picture) override;
	void BeginTranslucent(ScenePicture&) override { m_Material = nullptr; }
	void DrawTranslucent(ScenePicture& picture, uint32_t slot) override;

private:
	void AddLights(ScenePicture& picture);
	void SubmitSolids(ScenePicture& picture);
	void SubmitFlats(ScenePicture& picture, bool inOrder);
	const MaterialComponent& FindMaterial(uint32_t slot) const;
	/// Null in an unlit scene, and for a mesh that a custom shader draws.
	const StandardMaterial* FindLitMaterial(uint32_t slot, const MaterialComponent& simple);
	void UseMaterial(const MaterialComponent& material);
	/// Without lights.
	void Submit(const Ref<VertexArray>& mesh, const MaterialComponent& material, const glm::mat4& world);

	// Of the picture in hand.
	PoolOf<MeshComponent>* m_Meshes = nullptr;
	PoolOf<MaterialComponent>* m_Materials = nullptr;
	/// Null in an unlit scene.
	PoolOf<StandardMaterial>* m_LitMaterials = nullptr;
	FlatMeshes m_Flats;

	Ref<Shader> m_Plain, m_Textured;
	Ref<Texture2D> m_White;
	std::optional<LitRenderer> m_Lit;
	MaterialComponent m_NoMaterial;
	StandardMaterial m_Imitation;
	/// What the last material needed.
	const MaterialComponent* m_Material = nullptr;
	const Ref<Shader>* m_Shader = nullptr;
	bool m_TakesColor = false;
};

}
