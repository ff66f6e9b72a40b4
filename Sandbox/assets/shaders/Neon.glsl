// Written as a Vulkan tutorial would write it. It runs on OpenGL too.
#type vertex
#version 400
#extension GL_ARB_separate_shader_objects : enable
layout(push_constant) uniform Constants
{
	mat4 mvp;
} constants;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 0) out vec3 outColor;
layout(location = 1) out vec2 outClip;

void main()
{
	gl_Position = constants.mvp * vec4(position, 1.0);
	outColor = color;
	outClip = gl_Position.xy;
}

#type fragment
#version 400
#extension GL_ARB_separate_shader_objects : enable
layout(location = 0) in vec3 color;
layout(location = 1) in vec2 clip;
layout(location = 0) out vec4 outColor;

void main()
{
	float along = clip.x * cos(radians(20.0)) + clip.y * sin(radians(20.0));
	outColor = vec4(color, 0.0);
	if (mod(along + 50.0, 8.0) > 6.0)
		outColor += vec4(0.4, 0.0, 0.0, 1.0);
}
