// Twenty triangles go in. Tessellation divides them and raises the land, and the geometry stage lifts each facet off.
#version 410 core
uniform mat4 u_ViewProjection, u_Transform;
uniform float u_Detail, u_Burst, u_Time;
// Above 0, the planet is drawn that much larger, in one colour.
uniform float u_Outline;

#type vertex
in vec3 a_Position;
out vec3 v_Corner;

void main()
{
	v_Corner = a_Position;
}

#type tess_control
layout(vertices = 3) out;
in vec3 v_Corner[];
out vec3 c_Corner[];

void main()
{
	c_Corner[gl_InvocationID] = v_Corner[gl_InvocationID];
	gl_TessLevelOuter[gl_InvocationID] = u_Detail;
	gl_TessLevelInner[0] = u_Detail;
}

#type tess_evaluation
layout(triangles, fractional_odd_spacing, ccw) in;
in vec3 c_Corner[];
out vec3 e_Place;
out float e_Height;

void main()
{
	vec3 up = normalize(mat3(c_Corner[0], c_Corner[1], c_Corner[2]) * gl_TessCoord);
	e_Height = 0.0;
	vec3 wave = up * 2.8;
	for (float size = 0.3; size > 0.03; size *= 0.55, wave = wave.yzx * 1.9 + 1.7)
		e_Height += size * dot(sin(wave), cos(wave.zxy * 1.3));
	e_Place = mat3(u_Transform) * up * (1.0 + 0.11 * max(e_Height, 0.0) + u_Outline);
}

#type geometry
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in vec3 e_Place[];
in float e_Height[];
out vec3 g_Color;

void main()
{
	// Only this stage sees a whole triangle, and so its middle and its normal.
	vec3 middle = (e_Place[0] + e_Place[1] + e_Place[2]) / 3.0;
	vec3 normal = normalize(cross(e_Place[1] - e_Place[0], e_Place[2] - e_Place[0]));
	float height = (e_Height[0] + e_Height[1] + e_Height[2]) / 3.0;
	float lift = u_Burst * smoothstep(0.8, 1.0, sin(2.5 * middle.y - 1.2 * middle.x + u_Time + 2.6));

	vec3 sea = mix(vec3(0.16, 0.62, 0.85), vec3(0.06, 0.22, 0.6), min(-height * 2.5, 1.0));
	vec3 land = mix(vec3(0.36, 0.72, 0.3), vec3(0.5, 0.42, 0.36), smoothstep(0.2, 0.45, height));
	vec3 ground = height < 0.0 ? sea : height < 0.06 ? vec3(0.93, 0.84, 0.58) : height < 0.52 ? land : vec3(1.0);
	vec3 light = vec3(0.24, 0.27, 0.42) + vec3(0.9, 0.85, 0.72) * max(dot(normal, vec3(-0.48, 0.6, 0.64)), 0.0);
	g_Color = u_Outline > 0.0 ? vec3(1.0, 0.62, 0.2) : ground * light;
	for (int i = 0; i < 3; i++)
	{
		vec3 place = u_Outline > 0.0 ? e_Place[i] : mix(e_Place[i], middle, 0.4 * lift) + 0.12 * lift * normalize(middle);
		gl_Position = u_ViewProjection * vec4(place, 1.0);
		EmitVertex();
	}
}

#type fragment
in vec3 g_Color;
out vec4 o_Color;

void main()
{
	o_Color = vec4(g_Color, 1.0);
}
