// The shading of a scene that has no lights: a sun and a sky, worked out at each vertex.
layout(location = 0) in vec3 a_Position;
layout(location = 1) in vec3 a_Normal;
layout(location = 2) in vec2 a_TexCoord;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
uniform vec4 u_Color;
out vec4 v_Color;
out vec2 v_TexCoord;
void main()
{
	// The cofactors keep a normal right under any scale, and the determinant's sign under a mirror.
	vec3 x = u_Transform[0].xyz, y = u_Transform[1].xyz, z = u_Transform[2].xyz;
	vec3 normal = mat3(cross(y, z), cross(z, x), cross(x, y)) * a_Normal * (dot(cross(x, y), z) < 0.0 ? -1.0 : 1.0);
	normal /= max(length(normal), 1e-20);
	vec3 sky = mix(vec3(0.30, 0.36, 0.56), vec3(0.46, 0.46, 0.54), normal.y * 0.5 + 0.5);
	vec3 sun = vec3(0.66, 0.62, 0.54) * max(dot(normal, vec3(-0.33, 0.79, 0.51)), 0.0);
	v_Color = vec4(u_Color.rgb * (sky + sun), u_Color.a);
#ifdef TEXTURED
	v_TexCoord = a_TexCoord;
#endif
	gl_Position = u_ViewProjection * (u_Transform * vec4(a_Position, 1.0));
}
