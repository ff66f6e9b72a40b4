// A tile with rounded corners, darkened beneath the cubes.
#type vertex
#version 330 core
layout(location = 0) in vec3 a_Position;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
out vec2 v_Local;
out vec3 v_World;

void main()
{
	v_Local = a_Position.xy;
	v_World = vec3(u_Transform * vec4(a_Position, 1.0));
	gl_Position = u_ViewProjection * vec4(v_World, 1.0);
}

#type fragment
#version 330 core
in vec2 v_Local;
in vec3 v_World;
uniform vec4 u_Color;
uniform vec4 u_Casters[4]; // Each cube's centre and size.
out vec4 o_Color;

float Shadow(vec4 caster)
{
	float height = max(caster.y - v_World.y, 0.0);
	float reach = caster.w * 1.1 + height * 0.2 + 0.01;
	vec2 fromCenter = (v_World.xz - caster.xz - vec2(0.25, -0.2) * height) / reach;
	float cover = max(1.0 - dot(fromCenter, fromCenter), 0.0);
	return 1.0 - cover * cover * min(caster.w / reach, 0.85);
}

void main()
{
	const float radius = 0.14;
	float inside = radius - length(max(abs(v_Local) - 0.5 + radius, 0.0));
	float alpha = clamp(inside / length(fwidth(v_Local)) * 1.5, 0.0, 1.0);
	float light = Shadow(u_Casters[0]) * Shadow(u_Casters[1]) * Shadow(u_Casters[2]) * Shadow(u_Casters[3]);
	o_Color = vec4(u_Color.rgb * light, u_Color.a * alpha);
}
