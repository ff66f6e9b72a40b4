#pragma once

#include "Engine/Render3D/LitRenderer.h"
#include "Engine/Renderer/Geometry/MeshLibrary.h"
#include "Engine/Renderer/Shader.h"

// Meshes and lights as components.
namespace Engine {

class Scene;

/// What an entity draws. The built-in shading needs a position, a normal and, for a texture, a UV.
struct MeshComponent
{
	Ref<VertexArray> Mesh = MeshLibrary::Get("cube");
};

/// How its mesh looks. With an alpha below 1 it is drawn after the others, from back to front.
struct MaterialComponent
{
	glm::vec4 Color{1.0f};
	Ref<Texture2D> Texture;
	/// Replaces the built-in shading. It gets u_Color and u_Texture if it has them.
	Ref<Shader> CustomShader;
};

// With any of these five in a scene, all its meshes but those with a CustomShader are lit.

/// It takes the place of a MaterialComponent.
using StandardMaterialComponent = StandardMaterial;
using DirectionalLightComponent = DirectionalLight;
using PointLightComponent = PointLight;
using SpotLightComponent = SpotLight;
/// The first in the hierarchy counts.
using SkyComponent = Sky;

/// Whether it has a light, a sky or a standard material. A scene with none keeps its simple shading.
bool IsLit(Scene& scene);

void RegisterRender3D();

}
