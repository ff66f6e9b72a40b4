#pragma once

#include "Engine/Renderer/Texture.h"

#include <glm/glm.hpp>

namespace Engine {

/// What a material's alpha does.
enum class AlphaMode : uint8_t
{
	Opaque,
	/// Nothing is drawn where it is below the cutoff.
	Mask,
	/// Drawn after the others, from back to front. It casts no shadow.
	Blend
};

/// glTF's metallic-roughness material. Colours are sRGB, as in a colour picker, and each map scales its values.
struct StandardMaterial
{
	/// A mesh's `a_Color`, which is linear, scales it too.
	glm::vec4 BaseColor{1.0f};
	float Metallic = 0.0f, Roughness = 0.5f;
	glm::vec3 Emissive{0.0f};
	float EmissiveStrength = 1.0f;
	float NormalScale = 1.0f, OcclusionStrength = 1.0f;
	AlphaMode Alpha = AlphaMode::Opaque;
	float AlphaCutoff = 0.5f;
	bool DoubleSided = false;
	/// Shows the base colour as it is.
	bool Unlit = false;
	bool CastsShadow = true;

	Ref<Texture2D> BaseColorMap;
	/// Roughness in green, and metal in blue.
	Ref<Texture2D> MetallicRoughnessMap;
	/// With green up. It follows the mesh's `a_Tangent`, or else its UVs.
	Ref<Texture2D> NormalMap;
	/// Red scales the sky's light. It follows the mesh's `a_TexCoord1`, if there is one.
	Ref<Texture2D> OcclusionMap;
	Ref<Texture2D> EmissiveMap;
};

/// A material's five maps, for loops over them.
inline constexpr std::array MaterialMaps = {&StandardMaterial::BaseColorMap, &StandardMaterial::MetallicRoughnessMap,
                                            &StandardMaterial::NormalMap, &StandardMaterial::OcclusionMap,
                                            &StandardMaterial::EmissiveMap};
inline constexpr std::array MaterialMapNames = {"Color map", "Metal map", "Normal map", "AO map", "Glow map"};

/// From sRGB to the linear values that light adds up in, and back.
glm::vec3 ToLinear(const glm::vec3& color);
glm::vec3 ToSRGB(const glm::vec3& linear);

}
