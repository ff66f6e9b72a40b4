// One colour, lit at each vertex.
#type vertex
#version 330 core
layout(location = 0) in vec3 a_Position;
layout(location = 1) in vec3 a_Normal;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
uniform vec4 u_Color;
out vec3 v_Color;

void main()
{
	vec3 normal = normalize(mat3(u_Transform) * a_Normal);
	v_Color = u_Color.rgb * (0.6 + 0.4 * dot(normal, vec3(0.36, 0.8, 0.48)));
	gl_Position = u_ViewProjection * u_Transform * vec4(a_Position, 1.0);
}

#type fragment
#include "Color.frag"
