#include "Engine/Scene/SceneLighting.h"

namespace Engine {

static bool HasLightOrSky(Scene& scene)
{
	return scene.GetPool<DirectionalLight>().GetSize() + scene.GetPool<PointLight>().GetSize() +
	           scene.GetPool<SpotLight>().GetSize() + scene.GetPool<Sky>().GetSize() >
	       0;
}

bool IsLit(Scene& scene)
{
	return HasLightOrSky(scene) || scene.GetPool<StandardMaterial>().GetSize() > 0;
}

void BeginLitScene(Scene& scene, LitRenderer& renderer, const Camera& camera)
{
	std::optional<Sky> sky;
	scene.Each<Sky>([&](Entity, const Sky& candidate) { sky = sky.value_or(candidate); });
	renderer.BeginScene(camera, sky.value_or(Sky{.Visible = false}));
	if (!HasLightOrSky(scene))
		renderer.AddLight(DirectionalLight(), {0.33f, -0.79f, -0.51f});

	scene.Each<DirectionalLight>(
	    [&](Entity entity, const DirectionalLight& light) { renderer.AddLight(light, -entity.GetWorldMatrix()[2]); });
	scene.Each<PointLight>(
	    [&](Entity entity, const PointLight& light) { renderer.AddLight(light, entity.GetWorldMatrix()[3]); });
	scene.Each<SpotLight>([&](Entity entity, const SpotLight& light) {
		const glm::mat4 world = entity.GetWorldMatrix();
		renderer.AddLight(light, world[3], -world[2]);
	});
}

const StandardMaterial& Imitate(const MaterialComponent& simple, StandardMaterial& standard)
{
	standard.BaseColor = simple.Color;
	standard.BaseColorMap = simple.Texture;
	standard.Alpha = simple.Color.a < 1.0f ? AlphaMode::Blend : simple.Texture ? AlphaMode::Mask : AlphaMode::Opaque;
	standard.DoubleSided = true;
	return standard;
}

}
