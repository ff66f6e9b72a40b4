#pragma once

#include <string_view>

// Renderer2D's shaders. Each kind is the same source under another #define.
namespace Engine::Shaders2D {

// A quad has no depth, so its transform's third column is free to carry a size and an angle. When it does, the GPU
// does the turning, and the first two columns only bound the quad for culling.
constexpr std::string_view Vertex = R"(
layout(location = 0) in vec3 a_Position;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
uniform vec4 u_Region;
uniform vec4 u_Trim;
uniform vec2 u_Viewport;
#ifdef LINE
noperspective
#endif
out vec2 v_Place;

void main()
{
#ifdef LINE
	// From the last column, along the first, as many pixels wide as the third says.
	vec4 a = u_ViewProjection * u_Transform[3], b = a + u_ViewProjection * u_Transform[0];
	float beyondA = a.z + a.w, beyondB = b.z + b.w;
	if (beyondA < 0.0 && beyondB > 0.0) a = mix(a, b, beyondA / (beyondA - beyondB));
	if (beyondB < 0.0 && beyondA > 0.0) b = mix(a, b, beyondA / (beyondA - beyondB));
	vec2 along = (b.xy / b.w - a.xy / a.w) * u_Viewport;
	along = length(along) > 0.0 ? normalize(along) : vec2(1.0, 0.0);
	float width = u_Transform[2].x;
	gl_Position = a_Position.x < 0.0 ? a : b;
	gl_Position.xy += (along * a_Position.x * width + vec2(-along.y, along.x) * a_Position.y * (width + 1.0)) * 2.0 / u_Viewport * gl_Position.w;
	v_Place = vec2(a_Position.y, 0.5) * (width + 1.0);
#else
	vec2 place = a_Position.xy;
#ifdef TRIMMED
	place = mix(u_Trim.xy, u_Trim.zw, greaterThan(place, vec2(0.0))) - 0.5;
#endif
	vec3 shape = u_Transform[2].xyz;
	vec2 corner = place * shape.xy;
	float angle = radians(mod(shape.z + 180.0, 360.0) - 180.0);
	if (shape.z != 0.0)
		corner = corner * cos(angle) + vec2(-corner.y, corner.x) * sin(angle);
	vec3 offset = shape.xy != vec2(0.0) ? vec3(corner, 0.0) : u_Transform[0].xyz * place.x + u_Transform[1].xyz * place.y;
	gl_Position = u_ViewProjection * vec4(u_Transform[3].xyz + offset, 1.0);
#ifdef CIRCLE
	v_Place = place * 2.0;
#else
	v_Place = mix(u_Region.xy, u_Region.zw, place + 0.5);
#endif
#endif
})";

constexpr std::string_view Fragment = R"(
#ifdef LINE
noperspective
#endif
in vec2 v_Place;
uniform vec4 u_Color;
uniform vec4 u_Limits;
uniform vec2 u_Detail;
uniform int u_EntityID = -1;
uniform sampler2D u_Texture;
layout(location = 0) out vec4 o_Color;
layout(location = 1) out int o_EntityID;

void main()
{
	o_Color = u_Color;
	o_EntityID = u_EntityID;
	float coverage = 1.0;
#ifdef INSET
	vec2 uv = clamp(v_Place, u_Limits.xy, u_Limits.zw);
#else
	vec2 uv = v_Place;
#endif
#if defined(TEXTURED) || defined(TRIMMED)
	o_Color *= texture(u_Texture, uv);
#elif defined(CIRCLE) // u_Detail is the thickness and the fade.
	float inside = 1.0 - length(v_Place);
	float edge = max(u_Detail.y, length(vec2(dFdx(inside), dFdy(inside))));
	coverage = clamp(inside / edge, 0.0, 1.0) * (u_Detail.x < 1.0 ? clamp((u_Detail.x - inside) / edge + 1.0, 0.0, 1.0) : 1.0);
#elif defined(LINE)
	coverage = clamp(v_Place.y - abs(v_Place.x), 0.0, 1.0);
#elif defined(TEXT) // u_Detail.x is how far the field goes, in UV, between 0 and 1.
	float pixels = u_Detail.x / max(length(vec4(dFdx(v_Place), dFdy(v_Place))) * 0.7071, 1e-9);
	coverage = clamp((texture(u_Texture, v_Place).r - 128.0 / 255.0) * max(pixels, 1.0) + 0.5, 0.0, 1.0);
#endif
#ifdef PREMULTIPLIED // Colour with no alpha still adds light.
	o_Color *= coverage;
	float strength = max(max(o_Color.r, o_Color.g), max(o_Color.b, o_Color.a));
#else
	o_Color.a *= coverage;
	float strength = o_Color.a;
#endif
#ifndef FLAT
	// Or it would write its depth, and hide what is drawn behind it later.
	if (strength < 0.5 / 255.0)
		discard;
#endif
})";

}
