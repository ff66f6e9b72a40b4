#pragma once

#include "Engine/Scene/Scene.h"

// How a scene's components become a LitRenderer's calls.
namespace Engine {

/// Whether it has a light, a sky or a standard material. A scene with none keeps its simple shading.
bool IsLit(Scene& scene);
/// Begins with the scene's sky and lights. One that has neither gets a sun, and one without a sky gets ambient light.
void BeginLitScene(Scene& scene, LitRenderer& renderer, const Camera& camera);
/// Gives a standard material the look of a simple one, reusing what it can.
const StandardMaterial& Imitate(const MaterialComponent& simple, StandardMaterial& standard);

}
