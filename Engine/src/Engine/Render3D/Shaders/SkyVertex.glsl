// A sphere around the eye, at the far plane. Its colour depends only on height, so its vertices can carry it.
layout(location = 0) in vec3 a_Position;
uniform mat4 u_Turn;
out vec3 v_Color;
void main()
{
	float up = 4.0 * a_Position.y * abs(a_Position.y); // Crowds the rings at the horizon.
	vec2 around = a_Position.xz / max(length(a_Position.xz), 1e-6) * sqrt(max(1.0 - up * up, 0.0));
	v_Color = Develop(SkyRadiance(up));
	gl_Position = (u_Turn * vec4(around.x, up, around.y, 0.0)).xyww;
}
