#pragma once

#include "Engine/Text/Font.h"

// 2D shapes as components. They lie in their entity's xy plane, and are drawn after the opaque meshes, from back to
// front.
namespace Engine {

/// A unit square.
struct SpriteRendererComponent
{
	glm::vec4 Color{1.0f};
	Ref<Texture2D> Texture;
	float TilingFactor = 1.0f;
};

/// One unit across. Below 1, the thickness makes a ring.
struct CircleRendererComponent
{
	glm::vec4 Color{1.0f};
	float Thickness = 1.0f, Fade = 0.005f;
};

/// One unit to the em.
struct TextComponent
{
	std::string TextString = "Text";
	/// Null is the default font.
	Ref<Font> FontAsset;
	glm::vec4 Color{1.0f};
	float Kerning = 0.0f, LineSpacing = 0.0f;
	TextAlignment Alignment = TextAlignment::Left;

	TextStyle GetStyle() const { return {Alignment, Kerning, LineSpacing}; }
};

void RegisterRender2D();

}
