in vec2 a_Position;
in vec4 a_Color;
uniform mat4 u_Matrix;
out vec2 v_Place;
out vec4 v_Color;
void main()
{
	v_Place = a_Position;
	v_Color = a_Color;
	gl_Position = u_Matrix * vec4(a_Position.x, 0.0, a_Position.y, 1.0);
}
