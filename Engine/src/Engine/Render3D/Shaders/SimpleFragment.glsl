in vec4 v_Color;
in vec2 v_TexCoord;
out vec4 o_Color;
#ifdef TEXTURED
uniform sampler2D u_Texture;
#endif
void main()
{
	o_Color = v_Color;
#ifdef TEXTURED
	o_Color *= texture(u_Texture, v_TexCoord);
	if (o_Color.a < 0.01)
		discard;
#endif
}
