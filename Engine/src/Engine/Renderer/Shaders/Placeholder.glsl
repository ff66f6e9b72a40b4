#type vertex
layout(location = 0) in vec3 a_Position;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
void main() { gl_Position = u_ViewProjection * u_Transform * vec4(a_Position, 1.0); }
#type fragment
out vec4 o_Color;
void main() { o_Color = vec4(1.0, 0.0, 1.0, 1.0); }
