#type vertex
#version 330 core
layout(location = 0) in vec3 a_Position;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
out vec2 v_World;

void main()
{
	vec4 world = u_Transform * vec4(a_Position, 1.0);
	v_World = world.xy;
	gl_Position = u_ViewProjection * world;
}

#type fragment
#version 330 core
in vec2 v_World;
uniform float u_Time;
out vec4 o_Color;

void main()
{
	// One star in each cell of a drifting grid, at a place and of a size that the cell decides.
	vec2 point = v_World + vec2(0.0, u_Time * 0.5);
	vec3 random = fract(sin(dot(floor(point), vec2(37.0, 91.0)) + vec3(1.0, 2.0, 3.0)) * 913.0);
	float away = distance(fract(point), 0.1 + 0.8 * random.xy);
	float star = 1.0 - smoothstep(0.0, 0.015 + 0.035 * random.z, away);
	o_Color = vec4(vec3(0.03, 0.04, 0.12) + star, 1.0);
}
