#pragma once

#include "Engine/Lighting/LitRenderer.h"
#include "Engine/Math/Transform.h"
#include "Engine/Renderer/Font.h"
#include "Engine/Renderer/Shader.h"
#include "Engine/Renderer/Texture.h"
#include "Engine/Renderer/VertexArray.h"

#include <map>

namespace Engine {

/// Every entity has one. It is relative to the entity's parent.
using TransformComponent = Transform;

/// Every entity has one: its name.
struct TagComponent
{
	std::string Tag;
};

/// Meshes by name, which is how a scene file refers to them. It starts with cube, cylinder, plane, quad and sphere.
namespace MeshLibrary {

void Add(const std::string& name, const Ref<VertexArray>& mesh);
/// Throws Error if there is none.
const Ref<VertexArray>& Get(const std::string& name);
const std::map<std::string, Ref<VertexArray>>& GetAll();
/// Empty for a mesh that was never added.
std::string_view GetName(const Ref<VertexArray>& mesh);

}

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
/// The first one counts.
using SkyComponent = Sky;

// These three lie in their entity's xy plane, and are drawn after the opaque meshes, from back to front.
/// A unit square.
struct SpriteRendererComponent
{
	glm::vec4 Color{1.0f};
	Ref<Texture2D> Texture;
	float TilingFactor = 1.0f;
};

/// One unit across. Below 1, the thickness makes a ring.
struct CircleRendererComponent
{
	glm::vec4 Color{1.0f};
	float Thickness = 1.0f, Fade = 0.005f;
};

/// One unit to the em.
struct TextComponent
{
	std::string TextString = "Text";
	/// Null is the default font.
	Ref<Font> FontAsset;
	glm::vec4 Color{1.0f};
	float Kerning = 0.0f, LineSpacing = 0.0f;
	TextAlignment Alignment = TextAlignment::Left;

	TextStyle GetStyle() const { return {Alignment, Kerning, LineSpacing}; }
};

/// It looks along its entity's -z.
struct CameraComponent
{
	bool Orthographic = false;
	/// Vertical, in degrees.
	float FieldOfView = 60.0f;
	/// The height of an orthographic view.
	float Size = 10.0f;
	float Near = 0.1f, Far = 1000.0f;
	/// Scene::Render uses the first primary camera.
	bool Primary = true;
};

}
