#include "Engine/Scene/FlatShapes.h"

#include "Engine/Renderer/Renderer2D.h"

namespace Engine {

void DrawFlatShapes(Entity entity, const glm::mat4& world)
{
	if (const auto* sprite = entity.FindComponent<SpriteRendererComponent>())
	{
		if (sprite->Texture)
			Renderer2D::DrawQuad(world, sprite->Texture, sprite->TilingFactor, sprite->Color);
		else
			Renderer2D::DrawQuad(world, sprite->Color);
	}
	if (const auto* circle = entity.FindComponent<CircleRendererComponent>())
		Renderer2D::DrawCircle(world, circle->Color, circle->Thickness, circle->Fade);
	if (const auto* text = entity.FindComponent<TextComponent>())
		Renderer2D::DrawString(text->TextString, text->FontAsset, world, {text->GetStyle(), text->Color});
}

Bounds MeasureFlatShapes(Entity entity)
{
	Bounds bounds;
	if (const auto* text = entity.FindComponent<TextComponent>())
		bounds = (text->FontAsset ? text->FontAsset : Font::GetDefault())->Measure(text->TextString, text->GetStyle());
	if (entity.HasComponent<SpriteRendererComponent>() || entity.HasComponent<CircleRendererComponent>())
		for (const float side : {-0.5f, 0.5f})
			bounds.Include({side, side, 0.0f});
	return bounds;
}

}
