// The standard material. StandardShading puts #defines before each of its stages.
layout(location = 0) in vec3 a_Position;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
#ifndef UNLIT
layout(location = 1) in vec3 a_Normal;
out vec3 v_World, v_Normal;
#endif
#ifdef MAPPED
layout(location = 2) in vec2 a_TexCoord;
out vec2 v_TexCoord;
#endif
#ifdef VERTEX_COLOR
in vec4 a_Color;
out vec4 v_Color;
#endif
#if defined(TANGENT)
in vec4 a_Tangent;
out vec4 v_Tangent;
#elif defined(NORMAL_MAP)
out float v_Handedness;
#endif
#ifdef SECOND_UV
in vec2 a_TexCoord1;
out vec2 v_TexCoord1;
#endif

vec3 Unit(vec3 vector)
{
	vector /= max(max(abs(vector.x), abs(vector.y)), max(abs(vector.z), 1e-30));
	return vector * inversesqrt(max(dot(vector, vector), 1e-12));
}

void main()
{
	vec4 world = u_Transform * vec4(a_Position, 1.0);
	gl_Position = u_ViewProjection * world;
#ifndef UNLIT
	// The cofactors keep a normal right under any scale. Under a mirror it follows the triangle's winding, and so
	// points inwards until the fragment stage turns it to the viewer.
	vec3 x = u_Transform[0].xyz, y = u_Transform[1].xyz, z = u_Transform[2].xyz;
	v_Normal = Unit(mat3(cross(y, z), cross(z, x), cross(x, y)) * a_Normal);
	v_World = world.xyz;
	float handedness = dot(cross(x, y), z) < 0.0 ? -1.0 : 1.0;
#endif
#if defined(TANGENT)
	v_Tangent = vec4(Unit(mat3(x, y, z) * a_Tangent.xyz) * handedness, a_Tangent.w);
#elif defined(NORMAL_MAP)
	v_Handedness = handedness;
#endif
#ifdef MAPPED
	v_TexCoord = a_TexCoord;
#endif
#ifdef VERTEX_COLOR
	v_Color = a_Color;
#endif
#ifdef SECOND_UV
	v_TexCoord1 = a_TexCoord1;
#endif
}
