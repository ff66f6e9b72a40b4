// Builds the model and view matrices from five vectors. GLSL's constructors take columns.
#version 330 core
layout(location = 0) in vec3 a_Position;
uniform mat4 u_Projection;
uniform vec3 u_Translate;
uniform vec3 u_Rotation; // Radians.
uniform vec3 u_Scale;
uniform vec3 u_ViewPosition;
uniform vec3 u_ViewTarget;
uniform bool u_TranslateFirst;
out vec3 v_Color;

mat4 Translation(vec3 offset)
{
	mat4 matrix = mat4(1.0);
	matrix[3].xyz = offset;
	return matrix;
}

mat4 Model()
{
	vec3 c = cos(u_Rotation), s = sin(u_Rotation);
	mat3 rx = mat3(vec3(1, 0, 0), vec3(0, c.x, s.x), vec3(0, -s.x, c.x));
	mat3 ry = mat3(vec3(c.y, 0, -s.y), vec3(0, 1, 0), vec3(s.y, 0, c.y));
	mat3 rz = mat3(vec3(c.z, s.z, 0), vec3(-s.z, c.z, 0), vec3(0, 0, 1));
	mat3 scale = mat3(vec3(u_Scale.x, 0, 0), vec3(0, u_Scale.y, 0), vec3(0, 0, u_Scale.z));
	mat4 turnAndScale = mat4(rz * ry * rx * scale);
	// Translating first lets the scale and the turn act on the offset too.
	return u_TranslateFirst ? turnAndScale * Translation(u_Translate) : Translation(u_Translate) * turnAndScale;
}

mat4 View()
{
	// A camera looks along its own -z, so its z axis points back from the target.
	vec3 back = u_ViewPosition - u_ViewTarget;
	back = length(back) > 1e-6 ? normalize(back) : vec3(0, 0, 1);
	// Straight up or down, the world's up gives no right, so -z stands in for it.
	vec3 right = cross(vec3(0, 1, 0), back);
	right = normalize(length(right) > 1e-6 ? right : cross(vec3(0, 0, -1), back));
	vec3 up = cross(back, right);
	// The basis takes the camera's space to the world's. Being orthonormal, its transpose goes the other way.
	return mat4(transpose(mat3(right, up, back))) * Translation(-u_ViewPosition);
}

void main()
{
	v_Color = a_Position + 0.5;
	gl_Position = u_Projection * View() * Model() * vec4(a_Position, 1.0);
}
