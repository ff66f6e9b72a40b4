#pragma once

#include <string_view>

// The lighting's GLSL. StandardShading puts #defines before it.
namespace Engine::LitShaders {

/// The sky's colours, and the way from light to a pixel.
constexpr std::string_view Common = R"(
uniform vec3 u_Zenith, u_Horizon, u_Ground;
uniform float u_Exposure;
uniform bool u_MapsTones, u_Encodes;

vec3 SkyRadiance(float up)
{
	float low = 1.0 - abs(up);
	low *= low;
	return mix(up > 0.0 ? u_Zenith : u_Ground, u_Horizon, low * low);
}

// The same averaged over all that a surface faces, from its first three spherical harmonics.
vec3 SkyIrradiance(float up)
{
	float even = 0.3732 + 0.0804 * up * up, odd = 0.4667 * up;
	return u_Horizon + (u_Zenith - u_Horizon) * (even + odd) + (u_Ground - u_Horizon) * (even - odd);
}

vec3 Decode(vec3 color)
{
	return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

vec3 Encode(vec3 color)
{
	vec3 bright = 1.055 * pow(max(color, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
	return u_Encodes ? mix(color * 12.92, bright, step(0.0031308, color)) : color;
}

vec3 Develop(vec3 light)
{
	const float knee = 0.76;
	light *= u_Exposure;
	float least = min(min(light.r, light.g), min(light.b, 0.08));
	vec3 color = light - least * (1.0 - 6.25 * least);
	float peak = max(max(color.r, color.g), max(color.b, knee));
	float lowered = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
	color = mix(vec3(lowered), color * (lowered / peak), 1.0 / (0.15 * (peak - lowered) + 1.0));
	return Encode(u_MapsTones ? color : light);
}
)";

/// A sphere around the eye, at the far plane. Its colour depends only on height, so its vertices can carry it.
constexpr std::string_view SkyVertex = R"(
layout(location = 0) in vec3 a_Position;
uniform mat4 u_Turn;
out vec3 v_Color;
void main()
{
	float up = 4.0 * a_Position.y * abs(a_Position.y); // Crowds the rings at the horizon.
	vec2 around = a_Position.xz / max(length(a_Position.xz), 1e-6) * sqrt(max(1.0 - up * up, 0.0));
	v_Color = Develop(SkyRadiance(up));
	gl_Position = (u_Turn * vec4(around.x, up, around.y, 0.0)).xyww;
})";

constexpr std::string_view SkyFragment = R"(
in vec3 v_Color;
out vec4 o_Color;
void main() { o_Color = vec4(v_Color, 1.0); })";

constexpr std::string_view Vertex = R"(
layout(location = 0) in vec3 a_Position;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
#ifndef UNLIT
layout(location = 1) in vec3 a_Normal;
out vec3 v_World, v_Normal;
#endif
#ifdef MAPPED
layout(location = 2) in vec2 a_TexCoord;
out vec2 v_TexCoord;
#endif
#ifdef VERTEX_COLOR
in vec4 a_Color;
out vec4 v_Color;
#endif
#if defined(TANGENT)
in vec4 a_Tangent;
out vec4 v_Tangent;
#elif defined(NORMAL_MAP)
out float v_Handedness;
#endif
#ifdef SECOND_UV
in vec2 a_TexCoord1;
out vec2 v_TexCoord1;
#endif

vec3 Unit(vec3 vector)
{
	vector /= max(max(abs(vector.x), abs(vector.y)), max(abs(vector.z), 1e-30));
	return vector * inversesqrt(max(dot(vector, vector), 1e-12));
}

void main()
{
	vec4 world = u_Transform * vec4(a_Position, 1.0);
	gl_Position = u_ViewProjection * world;
#ifndef UNLIT
	// The cofactors keep a normal right under any scale. Under a mirror it follows the triangle's winding, and so
	// points inwards until the fragment stage turns it to the viewer.
	vec3 x = u_Transform[0].xyz, y = u_Transform[1].xyz, z = u_Transform[2].xyz;
	v_Normal = Unit(mat3(cross(y, z), cross(z, x), cross(x, y)) * a_Normal);
	v_World = world.xyz;
	float handedness = dot(cross(x, y), z) < 0.0 ? -1.0 : 1.0;
#endif
#if defined(TANGENT)
	v_Tangent = vec4(Unit(mat3(x, y, z) * a_Tangent.xyz) * handedness, a_Tangent.w);
#elif defined(NORMAL_MAP)
	v_Handedness = handedness;
#endif
#ifdef MAPPED
	v_TexCoord = a_TexCoord;
#endif
#ifdef VERTEX_COLOR
	v_Color = a_Color;
#endif
#ifdef SECOND_UV
	v_TexCoord1 = a_TexCoord1;
#endif
})";

/// What light does at a surface: the BRDF of the glTF specification's appendix, and the sun's shadow.
constexpr std::string_view Light = R"(
struct Surface
{
	vec3 color, normal, view;
	float metallic, roughness;
};

vec3 Unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-30)); }
float Fifth(float x) { return x * x * x * x * x; }

vec3 Reflect(Surface s, vec3 toLight)
{
	const float pi = 3.14159265;
	vec3 halfway = Unit(toLight + s.view), off = cross(s.normal, halfway);
	float nl = max(dot(s.normal, toLight), 0.0), nv = abs(dot(s.normal, s.view)), nh = dot(s.normal, halfway);
	float alpha2 = s.roughness * s.roughness * s.roughness * s.roughness;
	float spread = dot(off, off) + nh * nh * alpha2; // 1 - nh * nh would round away the highlight of a smooth surface.
	float masking = nv * sqrt(mix(nl * nl, 1.0, alpha2)) + nl * sqrt(mix(nv * nv, 1.0, alpha2));
	float specular = alpha2 / max(2.0 * pi * spread * spread * masking, 1e-20);
	float grazing = Fifth(1.0 - abs(dot(s.view, halfway)));
	vec3 fresnel = mix(mix(vec3(0.04), s.color, s.metallic), vec3(1.0), grazing);
	return (s.color * ((1.0 - s.metallic) * 0.96 * (1.0 - grazing) / pi) + fresnel * specular) * nl;
}

vec3 ReflectSky(Surface s)
{
	float nv = abs(dot(s.normal, s.view)), grazing = Fifth(1.0 - nv) * (1.0 - s.roughness);
	float mirrored = 2.0 * nv * s.normal.y - s.view.y;
	vec3 blurred = SkyIrradiance(mix(mirrored, s.normal.y, s.roughness * s.roughness));
	return s.color * ((1.0 - s.metallic) * 0.96 * (1.0 - grazing)) * SkyIrradiance(s.normal.y) +
	       mix(mix(vec3(0.04), s.color, s.metallic), vec3(1.0), grazing) * mix(SkyRadiance(mirrored), blurred, s.roughness);
}

uniform vec3 u_ToSun, u_SunColor;
uniform mat4 u_ToShadow;     // To texels of the map, and its depth.
uniform vec3 u_ShadowTexel;  // A texel's size in the world, in depth and in UV.
uniform vec4 u_ShadowFade;   // A plane, at 0 where shadows end.
uniform sampler2DShadow u_ShadowMap;

float Sunlight(vec3 world)
{
	vec3 normal = Unit(cross(Unit(dFdx(world)), Unit(dFdy(world)))); // The triangle's own, which is what the map holds.
	normal *= dot(normal, u_ToSun) < 0.0 ? -1.0 : 1.0;
	vec3 place = (u_ToShadow * vec4(world + normal * u_ShadowTexel.x, 1.0)).xyz;
	// Each sample is compared with where the surface's own plane lies there, so that a slope does not shade itself.
	vec2 slope = (mat3(u_ToShadow) * normal).xy * (u_ShadowTexel.x * u_ShadowTexel.y / max(dot(normal, u_ToSun), 0.2));
	place.z -= 0.5 * (abs(slope.x) + abs(slope.y) + u_ShadowTexel.y);
	// A cubic B-spline over 4x4 texels, from four bilinear comparisons.
	vec2 t = fract(place.xy - 0.5), u = 1.0 - t;
	vec2 first = u * u * u / 6.0, last = t * t * t / 6.0, lowWeight = first + 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
	vec2 low = -t - first / lowWeight, high = u + last / (1.0 - lowWeight);
#define SAMPLE(x, y) texture(u_ShadowMap, vec3((place.xy + vec2(x, y)) * u_ShadowTexel.z, min(place.z + dot(slope, vec2(x, y)), 1.0)))
	float lit = mix(mix(SAMPLE(high.x, high.y), SAMPLE(low.x, high.y), lowWeight.x),
	                mix(SAMPLE(high.x, low.y), SAMPLE(low.x, low.y), lowWeight.x), lowWeight.y);
	return mix(1.0, lit, clamp(dot(u_ShadowFade, vec4(world, 1.0)), 0.0, 1.0));
}

#if LIGHTS > 0
// Three rows each: a position, or a direction with w = 0; a colour, with 1 / range²; and a cone.
uniform vec4 u_Lights[3 * MOST_LIGHTS];

vec3 ReflectLights(Surface s, vec3 world)
{
	vec3 light = vec3(0.0);
	for (int i = 0; i < LIGHTS; i++)
	{
		vec4 place = u_Lights[3 * i], color = u_Lights[3 * i + 1], cone = u_Lights[3 * i + 2];
		vec3 toLight = place.xyz - world * place.w;
		float squared = max(dot(toLight, toLight), 1e-8), reach = squared * color.w;
		toLight *= inversesqrt(squared);
		float inCone = clamp(dot(cone, vec4(toLight, 1.0)), 0.0, 1.0);
		light += Reflect(s, toLight) * color.rgb * (max(1.0 - reach * reach, 0.0) * inCone * inCone / squared);
	}
	return light;
}
#endif
)";

constexpr std::string_view Fragment = R"(
in vec3 v_World, v_Normal;
in vec2 v_TexCoord, v_TexCoord1;
in vec4 v_Color, v_Tangent;
in float v_Handedness;
uniform vec4 u_Color;
uniform vec4 u_Surface;  // Metallic, roughness, normal scale, occlusion strength.
uniform vec4 u_Emissive; // With the alpha cutoff.
uniform vec4 u_Eye;      // A direction, with w = 0, for an orthographic camera.
uniform float u_Ambient;
uniform bool u_Mirrored;
uniform sampler2D u_Map0, u_Map1, u_Map2, u_Map3, u_Map4;
#ifndef DEPTH_ONLY
out vec4 o_Color;
#endif

#ifdef NORMAL_MAP
vec3 Bend(vec3 normal, float side)
{
#ifdef TANGENT
	vec3 across = Unit(v_Tangent.xyz), up = cross(normal, across) * v_Tangent.w;
#else
	// The directions in which u and v grow. On a back face they turn round with the normal.
	vec2 uvX = dFdx(v_TexCoord), uvY = dFdy(v_TexCoord);
	vec3 x = dFdx(v_World), y = dFdy(v_World);
	float turn = (uvX.x * uvY.y < uvX.y * uvY.x ? -1.0 : 1.0) * v_Handedness;
	vec3 across = (x * uvY.y - y * uvX.y) * turn, up = (y * uvX.x - x * uvY.x) * turn;
	across = Unit(across - normal * dot(normal, across));
	up = cross(normal, across) * (dot(cross(normal, across), up) < 0.0 ? -1.0 : 1.0);
#endif
	vec3 bent = (texture(u_Map2, v_TexCoord).xyz * 2.0 - 1.0) * vec3(u_Surface.zz, 1.0);
	return Unit(mat3(across, up, normal) * bent) * side;
}
#endif

vec4 ReadColor(vec4 texel, bool encoded) { return encoded ? vec4(Decode(texel.rgb), texel.a) : texel; }

void main()
{
	vec4 color = u_Color;
#ifdef COLOR_MAP
	color *= ReadColor(texture(u_Map0, v_TexCoord), DECODES_COLOR);
#endif
#ifdef VERTEX_COLOR
	color *= v_Color;
#endif

#ifdef UNLIT
	vec3 pixel = Encode(color.rgb);
#else
	float side = gl_FrontFacing != u_Mirrored ? 1.0 : -1.0;
	vec3 normal = Unit(v_Normal);
	Surface s = Surface(color.rgb, normal * side, Unit(u_Eye.xyz - v_World * u_Eye.w), u_Surface.x, u_Surface.y);
#ifdef NORMAL_MAP
	s.normal = Bend(normal, side);
#endif
#ifdef METAL_MAP
	vec4 metal = texture(u_Map1, v_TexCoord);
	s.metallic *= metal.b;
	s.roughness *= metal.g;
#endif
	s.roughness = max(s.roughness, 0.04);

	vec3 light = ReflectSky(s) * u_Ambient, glow = u_Emissive.rgb;
#if defined(SECOND_UV)
	light *= mix(1.0, texture(u_Map3, v_TexCoord1).r, u_Surface.w);
#elif defined(OCCLUSION_MAP)
	light *= mix(1.0, texture(u_Map3, v_TexCoord).r, u_Surface.w);
#endif
#ifdef SHADOWED
	light += Reflect(s, u_ToSun) * u_SunColor * Sunlight(v_World);
#else
	light += Reflect(s, u_ToSun) * u_SunColor;
#endif
#if LIGHTS > 0
	light += ReflectLights(s, v_World);
#endif
#ifdef EMISSIVE_MAP
	glow *= ReadColor(texture(u_Map4, v_TexCoord), DECODES_EMISSIVE).rgb;
#endif
	vec3 pixel = Develop(light + glow);
#endif

#ifdef MASKED // Last, since the maps' derivatives need every pixel's neighbours.
	if (color.a < u_Emissive.w)
		discard;
#endif
#if defined(BLENDED)
	o_Color = vec4(pixel, color.a);
#elif !defined(DEPTH_ONLY)
	o_Color = vec4(pixel, 1.0);
#endif
})";

}
