// A point for each star. There is no vertex buffer: gl_VertexID says which one to read.
#type vertex
#version 430 core
#include "Particle.glsl"
uniform mat4 u_ViewProjection;
uniform float u_Brightness;
out vec4 v_Color;

void main()
{
	Particle star = b_Particles[gl_VertexID];
	vec3 arms = gl_VertexID % 9 == 0 ? vec3(1.0, 0.3, 0.6) : vec3(0.2, 0.42, 1.0);
	vec3 color = mix(vec3(1.0, 0.55, 0.25) * 0.5, arms, smoothstep(0.2, 1.8, length(star.Position)));
	v_Color = vec4(color, u_Brightness * (gl_VertexID % 499 == 0 ? 9.0 : 1.0));
	gl_Position = u_ViewProjection * vec4(star.Position, 1.0);
}

#type fragment
#version 430 core
in vec4 v_Color;
out vec4 o_Color;

void main()
{
	o_Color = v_Color;
}
