#version 330 core
layout(location = 0) in vec3 a_Position;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
out vec3 v_Color;

void main()
{
	v_Color = a_Position + 0.5;
	gl_Position = u_ViewProjection * u_Transform * vec4(a_Position, 1.0);
}
