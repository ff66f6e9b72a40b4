layout(location = 0) in vec2 a_Position;
layout(location = 1) in vec2 a_TexCoord;
layout(location = 2) in vec4 a_Color;
uniform vec2 u_DisplaySize;
out vec2 v_TexCoord;
out vec4 v_Color;
void main()
{
	v_TexCoord = a_TexCoord;
	v_Color = a_Color;
	gl_Position = vec4(a_Position / u_DisplaySize * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}
