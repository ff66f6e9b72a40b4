// The sky's colours, and the way from light to a pixel.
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
