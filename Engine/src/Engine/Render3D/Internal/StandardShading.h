#pragma once

#include "Engine/Math/Camera.h"
#include "Engine/Models/StandardMaterial.h"
#include "Engine/Render3D/Lights.h"
#include "Engine/Renderer/RenderCommand.h"

#include <map>

namespace Engine {

/// All of a mesh and its material that objects must share to be one draw.
struct Look
{
	Look(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform);
	bool operator==(const Look&) const = default;

	struct Hash
	{
		size_t operator()(const Look& look) const;
	};

	const VertexArray* Mesh;
	std::array<const Texture2D*, MaterialMaps.size()> Maps;
	AlphaMode Alpha;
	bool DoubleSided, Unlit, CastsShadow, Mirrored;
};

/// The rest of a material, as the shader takes it.
struct SurfaceValues
{
	glm::vec4 Color, Surface, Emissive;
};

/// Works out SurfaceValues, sparing the powers for a colour that it has met lately.
class SurfaceConverter
{
public:
	SurfaceValues Convert(const StandardMaterial& material);

private:
	const glm::vec3& Linearize(const glm::vec3& color);

	std::array<std::pair<glm::vec3, glm::vec3>, 64> m_Known{};
};

/// Where the sun's shadow map lies in the world.
struct ShadowLookup
{
	Ref<Texture2D> Map;
	glm::mat4 ToMap{1.0f};
	glm::vec3 TexelSizes{0.0f};
	glm::vec4 Fade{0.0f};
};

/// What lights one picture.
struct Illumination
{
	static constexpr size_t MostLights = 32, RowsPerLight = 3;

	Camera View;
	Sky Surroundings;
	glm::vec3 ToSun{0.0f, 1.0f, 0.0f}, SunColor{0.0f};
	ShadowLookup Shadow;
	/// Every light but the sun.
	std::vector<glm::vec4> LightRows;
};

/// The standard material's shaders, each made when a mesh and a material first need it, and the sky's.
class StandardShading : Pinned
{
public:
	explicit StandardShading(const Illumination& illumination) : m_Illumination(illumination) {}

	/// Call when the illumination or the target has changed.
	void Refresh();
	/// The shader for a look, ready to Submit with.
	const Ref<Shader>& Select(const Look& look, const StandardMaterial& material, bool depthOnly);
	/// The faces that a look leaves out.
	CullMode GetCullMode(const Look& look) const;
	void DrawSky();

	static void Apply(Shader& shader, const SurfaceValues& values)
	{
		shader.SetFloat4("u_Color", values.Color);
		shader.SetFloat4("u_Surface", values.Surface);
		shader.SetFloat4("u_Emissive", values.Emissive);
	}

private:
	struct Variant
	{
		Ref<Shader> Program;
		bool IsFresh = false;
	};

	void SetSky(Shader& shader) const;
	void SetLights(Shader& shader, uint32_t lights) const;

	const Illumination& m_Illumination;
	/// By their features and their number of lights.
	std::map<std::pair<uint32_t, uint32_t>, Variant> m_Variants;
	bool m_ViewIsMirrored = false;
	Ref<Shader> m_SkyShader;
	Ref<VertexArray> m_SkyMesh;
};

}
