// What light does at a surface: the BRDF of the glTF specification's appendix, and the sun's shadow.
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
