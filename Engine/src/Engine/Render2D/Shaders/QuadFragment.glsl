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
}
