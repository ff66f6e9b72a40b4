#pragma once

#include "Engine/Scene/Scene.h"

// The 2D components, which all lie in their entity's xy plane.
namespace Engine {

/// Calls `visit` for each entity that has one or more of them.
template<typename Visit>
void ForEachFlatEntity(Scene& scene, const Visit& visit)
{
	scene.Each<SpriteRendererComponent>([&](Entity entity, const auto&) { visit(entity); });
	scene.Each<CircleRendererComponent>([&](Entity entity, const auto&) {
		if (!entity.HasComponent<SpriteRendererComponent>())
			visit(entity);
	});
	scene.Each<TextComponent>([&](Entity entity, const auto&) {
		if (!entity.HasComponent<SpriteRendererComponent>() && !entity.HasComponent<CircleRendererComponent>())
			visit(entity);
	});
}

/// Its sprite, then its circle, then its text. A Renderer2D scene must be open.
void DrawFlatShapes(Entity entity, const glm::mat4& world);
/// The rectangle that they take, in the entity's own space. Empty if it has none.
Bounds MeasureFlatShapes(Entity entity);

}
