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
}
