// The grid fades out towards its edge, which is CELLS from its middle.
in vec2 v_Place;
in vec4 v_Color;
out vec4 o_Color;
void main() { o_Color = vec4(v_Color.rgb, v_Color.a * max(1.0 - length(v_Place) / CELLS, 0.0)); }
