// A sun, a sky and a highlight along the edges.
#type vertex
#version 330 core
layout(location = 0) in vec3 a_Position;
layout(location = 1) in vec3 a_Normal;
layout(location = 2) in vec2 a_TexCoord;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
out vec3 v_Normal;
out vec2 v_TexCoord;

void main()
{
	v_Normal = mat3(u_Transform) * a_Normal; // Enough for a cube, whose normals lie along its axes.
	v_TexCoord = a_TexCoord;
	gl_Position = u_ViewProjection * u_Transform * vec4(a_Position, 1.0);
}

#type fragment
#version 330 core
in vec3 v_Normal;
in vec2 v_TexCoord;
uniform vec4 u_Color;
uniform sampler2D u_Texture;
out vec4 o_Color;

void main()
{
	const vec3 toSun = normalize(vec3(-0.35, 0.85, 0.55));
	vec3 normal = v_Normal / max(length(v_Normal), 1e-6);
	vec4 albedo = texture(u_Texture, v_TexCoord) * u_Color;

	vec3 sky = mix(vec3(0.30, 0.36, 0.56), vec3(0.46, 0.46, 0.54), normal.y * 0.5 + 0.5);
	vec3 sun = vec3(0.66, 0.62, 0.54) * max(dot(normal, toSun), 0.0);
	vec2 toEdge = min(v_TexCoord, 1.0 - v_TexCoord);
	float edge = 1.0 - smoothstep(0.0, 0.04, min(toEdge.x, toEdge.y));
	o_Color = vec4(albedo.rgb * (sky + sun) * (1.0 + 0.25 * edge), albedo.a);
}
