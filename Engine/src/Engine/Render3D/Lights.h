#pragma once

#include <glm/glm.hpp>

// Colours are sRGB, as in a colour picker. On an entity, each light shines along that entity's -z.
namespace Engine {

/// A light from far away. The first one that casts shadows is the sun; the others cast none.
struct DirectionalLight
{
	glm::vec3 Color{1.0f, 0.96f, 0.88f};
	/// At π, white that faces it shows as white.
	float Intensity = 3.0f;
	bool CastsShadows = true;
	/// From 0, the sharpest, to 1. Softer shadows are also cheaper.
	float Softness = 0.35f;
	/// How far shadows reach into the view. A shorter reach gives finer ones.
	float ShadowDistance = 50.0f;
};

/// A light that shines all around from one place.
struct PointLight
{
	glm::vec3 Color{1.0f};
	/// As a DirectionalLight's, at a distance of 1. It falls with the square of the distance.
	float Intensity = 20.0f;
	/// Where it has faded to nothing. 0 is nowhere.
	float Range = 0.0f;
};

/// A PointLight within a cone.
struct SpotLight
{
	glm::vec3 Color{1.0f};
	float Intensity = 60.0f;
	float Range = 0.0f;
	/// Degrees from its axis, between which it fades.
	float InnerAngle = 20.0f, OuterAngle = 30.0f;
};

/// How light that is too bright for the screen is shown.
enum class ToneMapping : uint8_t
{
	/// Khronos' PBR Neutral: highlights roll off towards white, and other colours keep their hue.
	Neutral,
	/// Each channel stops at 1.
	None
};

/// Light from all around, and the backdrop that it comes from.
struct Sky
{
	glm::vec3 Zenith{0.56f, 0.66f, 0.82f}, Horizon{0.85f, 0.88f, 0.92f}, Ground{0.48f, 0.47f, 0.46f};
	/// Scales the light that it gives, and not the backdrop.
	float Ambient = 0.8f;
	/// Whether it fills what nothing else covers.
	bool Visible = true;
	/// Scales all light before tone mapping.
	float Exposure = 1.0f;
	ToneMapping Tones = ToneMapping::Neutral;
};

}
