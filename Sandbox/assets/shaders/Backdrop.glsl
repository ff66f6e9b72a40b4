// Fills the window with a soft glow. It is drawn with a quad, and ignores the camera.
#type vertex
#version 330 core
layout(location = 0) in vec3 a_Position;
out vec2 v_Place;

void main()
{
	v_Place = a_Position.xy * 2.0;
	gl_Position = vec4(v_Place, 0.0, 1.0);
}

#type fragment
#version 330 core
in vec2 v_Place;
out vec4 o_Color;

void main()
{
	vec2 fromCenter = v_Place - vec2(0.25, -0.05);
	float glow = 1.0 / (1.0 + 2.2 * dot(fromCenter, fromCenter));
	o_Color = vec4(mix(vec3(0.02, 0.025, 0.05), vec3(0.11, 0.13, 0.24), glow), 1.0);
}
