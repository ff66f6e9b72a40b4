#include "Engine/Render2D/Render2D.h"

#include "Engine/Render2D/Renderer2D.h"
#include "Engine/World/Components.h"
#include "Engine/World/SceneView.h"

namespace Engine {

namespace {

/// Makes a scene's translucent part a 2D scene, so that Renderer2D counts its draws.
class FlatDrawer final : public SceneDrawer
{
	void BeginTranslucent(ScenePicture& picture) override { Renderer2D::BeginScene(picture.View); }
	void EndTranslucent() override { Renderer2D::EndScene(); }
};

void ListSpriteFields(SpriteRendererComponent& sprite, Fields& fields)
{
	fields.Color("Color", sprite.Color);
	fields("Texture", sprite.Texture);
	fields("Tiling", sprite.TilingFactor);
}

void DrawSpriteComponent(const SpriteRendererComponent& sprite, const glm::mat4& world)
{
	if (sprite.Texture)
		Renderer2D::DrawQuad(world, sprite.Texture, sprite.TilingFactor, sprite.Color);
	else
		Renderer2D::DrawQuad(world, sprite.Color);
}

void ListCircleFields(CircleRendererComponent& circle, Fields& fields)
{
	fields.Color("Color", circle.Color);
	fields("Thickness", circle.Thickness, Fields::Range{0.0f, 1.0f});
	fields("Fade", circle.Fade, Fields::Range{0.0f, 1.0f});
}

void DrawCircleComponent(const CircleRendererComponent& circle, const glm::mat4& world)
{
	Renderer2D::DrawCircle(world, circle.Color, circle.Thickness, circle.Fade);
}

void ListTextFields(TextComponent& text, Fields& fields)
{
	fields.Paragraph("Text", text.TextString);
	fields("Font", text.FontAsset);
	fields.Color("Color", text.Color);
	fields("Kerning", text.Kerning);
	fields("Line spacing", text.LineSpacing);
	fields.Choice("Alignment", text.Alignment, std::array{"left", "center", "right"});
}

void DrawTextComponent(const TextComponent& text, const glm::mat4& world)
{
	Renderer2D::DrawString(text.TextString, text.FontAsset, world, {text.GetStyle(), text.Color});
}

Bounds MeasureText(const TextComponent& text)
{
	return (text.FontAsset ? text.FontAsset : Font::GetDefault())->Measure(text.TextString, text.GetStyle());
}

}

void RegisterRender2D()
{
	const auto unitSquare = [](const auto&) { return Bounds{{-0.5f, -0.5f, 0.0f}, {0.5f, 0.5f, 0.0f}}; };
	RegisterComponent<SpriteRendererComponent>(
	    "Sprite", ListSpriteFields,
	    {.Draw = DrawSpriteComponent, .Translucent = true, .Measure = unitSquare, .CreateAt = Transform()});
	RegisterComponent<CircleRendererComponent>(
	    "Circle", ListCircleFields,
	    {.Draw = DrawCircleComponent, .Translucent = true, .Measure = unitSquare, .CreateAt = Transform()});
	RegisterComponent<TextComponent>(
	    "Text", ListTextFields,
	    {.Draw = DrawTextComponent, .Translucent = true, .Measure = MeasureText, .CreateAt = Transform()});
	RegisterDrawer<FlatDrawer>();
}

}
