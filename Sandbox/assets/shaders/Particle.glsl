// What MoveParticles.glsl writes and DrawParticles.glsl reads.
struct Particle
{
	vec3 Position;
	float Age;
	vec3 Velocity;
	float Lifetime;
};

layout(std430, binding = 0) buffer Particles
{
	Particle b_Particles[];
};
