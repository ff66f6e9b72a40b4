// Blitter defines SAMPLER, VALUE, SAMPLE, SMOOTH, and one of TO_COLOR (an attachment), TO_DEPTH and TO_STENCIL.
#type vertex
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }

#type fragment
uniform SAMPLER u_Source;
uniform ivec4 u_From, u_To;
uniform uint u_Bit;
#ifdef TO_COLOR
layout(location = TO_COLOR) out VALUE o_Color;
#endif

VALUE Fetch(vec2 at) { return texelFetch(u_Source, u_From.xy + clamp(ivec2(floor(at)), ivec2(0), u_From.zw - 1), SAMPLE); }

void main()
{
	vec2 at = (floor(gl_FragCoord.xy) + 0.5 - vec2(u_To.xy)) * (vec2(u_From.zw) / vec2(u_To.zw));
#if defined(TO_DEPTH)
	gl_FragDepth = Fetch(at).r;
#elif defined(TO_STENCIL)
	if ((Fetch(at).r & u_Bit) == 0u)
		discard;
#elif SMOOTH
	// By hand, since not every GPU can filter every format, and the texture has a filter of its own.
	vec2 low = at - 0.5, share = fract(low);
	o_Color = mix(mix(Fetch(low), Fetch(low + vec2(1, 0)), share.x), mix(Fetch(low + vec2(0, 1)), Fetch(low + 1.0), share.x), share.y);
#else
	o_Color = Fetch(at);
#endif
}
