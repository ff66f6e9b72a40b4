// Each invocation moves one star. Stars are born in two turning arms, orbit for a few seconds, and are born again.
#type compute
#version 430 core
#include "Particle.glsl"
layout(local_size_x = 256) in;
uniform float u_Time, u_Step;
// Where the mouse is, and how hard it pulls.
uniform vec4 u_Magnet;

float Random(inout uint seed)
{
	seed = (seed ^ seed >> 15) * 0x2C1B3C6Du + 0x297A2D39u;
	return float(seed >> 8) / 16777216.0;
}

Particle Spawn(uint seed)
{
	Random(seed);
	float radius = 0.03 + 5.5 * Random(seed) * Random(seed);
	float angle = (Random(seed) < 0.5 ? 0.0 : 3.1416) + 0.2 * u_Time - 3.6 * log(radius + 0.3);
	vec3 outward = vec3(cos(angle), 0.0, -sin(angle));
	vec3 scatter = vec3(Random(seed), Random(seed), Random(seed)) + vec3(Random(seed), Random(seed), Random(seed)) - 1.0;
	vec3 position = outward * radius + scatter * vec3(1.0, 0.25, 1.0) * (0.2 + 0.3 * radius) * (0.4 + 1.6 * Random(seed));
	return Particle(position, 0.0, 0.6 * normalize(vec3(position.z, 0.0, -position.x)), 0.5 + 5.0 * Random(seed));
}

void main()
{
	uint index = gl_GlobalInvocationID.x;
	Particle star = b_Particles[index];
	if (star.Age >= star.Lifetime)
		star = Spawn(index * 2654435761u ^ floatBitsToUint(u_Time));

	// A pull of 1 / distance keeps a galaxy's stars at one speed.
	vec3 toMagnet = u_Magnet.xyz - star.Position;
	star.Velocity += u_Step * (-0.36 * star.Position / (dot(star.Position, star.Position) + 0.01) +
	                           u_Magnet.w * toMagnet / (dot(toMagnet, toMagnet) + 0.1));
	star.Position += u_Step * star.Velocity;
	star.Age += u_Step;
	b_Particles[index] = star;
}
