#type vertex
#ifndef GUARD
#define JOIN(a, b) a ## b /* two
lines */
#define TWICE(x) x + \
	x
#define ALIAS TWICE
#else
#undef ALIAS
#endif
#if TWICE(1)
const float list[] = {1.5e-3, JOIN(2, .0)};
#endif
void main() { gl_Position = vec4(ALIAS (max(list[0], 1.0))).xyzw; }
#type fragment
void main() {}
