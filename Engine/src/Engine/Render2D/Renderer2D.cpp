#include "Engine/Render2D/Renderer2D.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Image.h"
#include "Engine/Math/Transform.h"
#include "Engine/Render2D/Internal/SpriteCopy.h"
#include "Engine/Renderer/BuiltInGlsl.h"
#include "Engine/Renderer/DrawState.h"
#include "Engine/Renderer/Geometry/Mesh.h"

namespace Engine {

namespace {

enum class Kind2D : uint8_t
{
	Flat,
	Textured,
	Trimmed,
	Circle,
	Line,
	Text,
	Count
};

/// What keeps a quad from reading past its part of a texture.
enum class Edges : uint8_t
{
	Nothing,
	/// For a whole texture. It holds at every mipmap.
	Sampler,
	/// For a part, the shader stays half a texel inside. Mipmaps would reach further, so it uses none.
	Inset,
	Count
};

/// What decides a quad's shader.
struct Style2D
{
	static constexpr size_t Count = size_t(Kind2D::Count) * size_t(Edges::Count) * 2;

	size_t GetIndex() const
	{
		return (size_t(Kind) * size_t(Edges::Count) + size_t(Guard)) * 2 + size_t(Premultiplied);
	}

	Kind2D Kind;
	bool Premultiplied = false;
	Edges Guard = Edges::Nothing;
};

/// None of it belongs to a device, so it lasts from one backend, and one Application, to the next.
struct State2D
{
	State2D() { Quad->SetBounds(Bounds{{-0.5f, -0.5f, 0.0f}, {0.5f, 0.5f, 0.0f}}); }

	struct Painter
	{
		Ref<Shader> Program;
		int EntityID = -1;
	};

	std::array<Painter, Style2D::Count> Painters;
	/// A line's width reaches past any box in the world, so its quad promises none.
	Ref<VertexArray> Quad = Mesh::Quad().Upload(), LineQuad = Mesh::Quad().Upload();

	float LineWidth = 2.0f;
	/// Whether this scene has drawn from an atlas with the shader that clamps.
	bool HasClampedAtlas = false;
	uint32_t DrawCalls = 0, DrawsAtBegin = 0;
	std::optional<std::pair<glm::mat4, DrawOrder>> OuterScene;
};

State2D& GetState()
{
	MainThread::Check("Using Renderer2D");
	static State2D state;
	return state;
}

bool IsPremultiplied()
{
	return DrawState::Get("Using Renderer2D").Settings.State.Blend == BlendMode::Premultiplied;
}

[[gnu::noinline]] Ref<Shader> Make2DShader(Style2D style)
{
	constexpr std::array kinds = {"FLAT", "TEXTURED", "TRIMMED", "CIRCLE", "LINE", "TEXT"};
	const std::string start = fmt::format("#define {}\n{}{}", kinds.at(size_t(style.Kind)),
	                                      style.Premultiplied ? "#define PREMULTIPLIED\n" : "",
	                                      style.Guard == Edges::Inset ? "#define INSET\n" : "");
	Ref<Shader> shader =
	    Shader::Create("Renderer2D", start + GetBuiltInGlsl("QuadVertex"), start + GetBuiltInGlsl("QuadFragment"));
	DrawState::ReadSpriteSlot(*shader);
	if (style.Guard == Edges::Sampler)
		shader->OverrideSampling({.Wrap = TextureWrap::ClampToEdge});
	else if (style.Guard == Edges::Inset)
		shader->OverrideSampling({.SkipsMipmaps = true});
	return shader;
}

/// Counts a quad, and gives its style's shader the colour and the ID.
[[gnu::always_inline]] inline State2D::Painter& StartQuad(State2D& state, Style2D style, const glm::vec4& color,
                                                          int entityID)
{
	State2D::Painter& painter = state.Painters[style.GetIndex()];
	if (!painter.Program) [[unlikely]]
		painter.Program = Make2DShader(style);
	if (painter.EntityID != entityID) [[unlikely]]
		painter.Program->SetInt("u_EntityID", painter.EntityID = entityID);
	painter.Program->SetFloat4("u_Color", color);
	Detail::g_QuadCount++;
	return painter;
}

[[gnu::always_inline]] inline void UseTexture(const Texture& texture)
{
	DrawState::Get("Using Renderer2D").BindSprite(texture);
}

/// An empty third column tells the shaders that the matrix is to be used as it is.
glm::mat4 PackMatrix(const glm::mat4& transform)
{
	return {transform[0], transform[1], glm::vec4(0.0f), transform[3]};
}

glm::vec4 MapCorners(const glm::vec4& corners, const glm::vec4& region)
{
	const glm::vec2 from(region), size = glm::vec2(region.z, region.w) - from;
	return glm::vec4(from, from) + corners * glm::vec4(size, size);
}

/// A whole sprite in an atlas can skip clamping, and its quad can leave out a transparent margin. Multisampling and
/// wireframes shade pixels whose centres are outside the quad, and a premultiplied margin may glow.
bool CanTrim(const State2D& state)
{
	const DrawState& context = DrawState::Get("Using Renderer2D");
	// Going back and forth between two shaders would cost a draw each time.
	return !state.HasClampedAtlas && context.GetTargetFormats().Samples <= 1 && !context.Settings.State.Wireframe &&
	       !IsPremultiplied();
}

/// `edge` is the thickness and the fade.
[[gnu::always_inline]] inline void DrawPackedCircle(const glm::mat4& packed, const glm::vec4& color, glm::vec2 edge,
                                                    int entityID)
{
	State2D& state = GetState();
	const Ref<Shader>& shader = StartQuad(state, {Kind2D::Circle, IsPremultiplied()}, color, entityID).Program;
	shader->SetFloat2("u_Detail", {edge.x, std::max(edge.y, 1e-6f)});
	Renderer::Submit(shader, state.Quad, packed);
}

void DrawTrimmed(State2D& state, const glm::mat4& packed, const SpriteCopy& copy, const glm::vec4& tint, int entityID)
{
	State2D::Painter& painter = StartQuad(state, {Kind2D::Trimmed}, tint, entityID);
	UseTexture(*copy.Place.Page);
	painter.Program->SetFloat4("u_Trim", copy.Visible);
	painter.Program->SetFloat4("u_Region", copy.Place.Region);
	Renderer::Submit(painter.Program, state.Quad, packed);
}

void DrawSprite(const glm::mat4& packed, SpriteSource sprite, float tiling, const glm::vec4& tint, int entityID)
{
	if (!sprite.Region && !(sprite.Whole && *sprite.Whole))
		throw Error("Renderer2D: the texture is null. Make it with Texture2D::Create, or pass a colour.");
	if (sprite.Region && tiling != 1.0f)
		throw Error("Renderer2D: a SubTexture2D cannot be tiled. Give the tile a Texture2D of its own.");
	State2D& state = GetState();
	const Ref<Texture2D>& texture = sprite.Region ? sprite.Region->GetTexture() : *sprite.Whole;
	const SpriteCopy* copy = SpriteCopy::Of(*texture);
	if (copy && !sprite.Region && tiling == 1.0f && CanTrim(state))
	{
		DrawTrimmed(state, packed, *copy, tint, entityID);
		return;
	}

	const glm::vec2 from = sprite.Region ? sprite.Region->GetMin() : glm::vec2(0.0f),
	                to = sprite.Region ? sprite.Region->GetMax() : glm::vec2(tiling);
	const glm::vec2 inset =
	    glm::min(0.5f / glm::vec2(texture->GetWidth(), texture->GetHeight()), glm::abs(to - from) * 0.5f);
	glm::vec4 region(from, to), limits(glm::min(from, to) + inset, glm::max(from, to) - inset);

	const bool inAtlas = copy && tiling == 1.0f && glm::clamp(limits, 0.0f, 1.0f) == limits;
	const Style2D style{Kind2D::Textured, IsPremultiplied(),
	                    tiling != 1.0f          ? Edges::Nothing
	                    : sprite.Region || copy ? Edges::Inset
	                                            : Edges::Sampler};
	State2D::Painter& painter = StartQuad(state, style, tint, entityID);
	UseTexture(inAtlas ? *copy->Place.Page : *texture);
	if (inAtlas)
	{
		state.HasClampedAtlas = true;
		region = MapCorners(region, copy->Place.Region);
		limits = MapCorners(limits, copy->Place.Region);
	}
	painter.Program->SetFloat4("u_Region", region);
	if (style.Guard == Edges::Inset)
		painter.Program->SetFloat4("u_Limits", limits);
	Renderer::Submit(painter.Program, state.Quad, packed);
}

}

void Renderer2D::BeginScene(const Camera& camera)
{
	DrawState& context = DrawState::Get("Renderer2D::BeginScene");
	State2D& state = GetState();
	if (context.Scene.Is2D)
		throw Error("Renderer2D::BeginScene: a 2D scene is already open. Call Renderer2D::EndScene first.");
	state.OuterScene.reset();
	if (context.Scene.Open)
	{
		state.OuterScene = {context.Scene.ViewProjection, context.Scene.Order};
		Renderer::EndScene();
	}
	Renderer::BeginScene(camera);
	context.Scene.Is2D = true;
	state.DrawsAtBegin = context.CountDraws();
}

void Renderer2D::EndScene()
{
	DrawState& context = DrawState::Get("Renderer2D::EndScene");
	State2D& state = GetState();
	if (!context.Scene.Is2D)
		throw Error("Renderer2D::EndScene: no 2D scene is open. Call Renderer2D::BeginScene first.");
	Renderer::EndScene();
	state.DrawCalls += context.CountDraws() - state.DrawsAtBegin;
	state.HasClampedAtlas = false;
	if (state.OuterScene)
		Renderer::BeginScene(state.OuterScene->first, state.OuterScene->second);
}

void Renderer2D::DrawFlatSlowly(const glm::mat4& packed, const glm::vec4& color, int entityID)
{
	State2D& state = GetState();
	if (color.a <= 0.0f && !(IsPremultiplied() && glm::vec3(color) != glm::vec3(0.0f)))
		return; // It would still write its depth.
	const Ref<Shader>& shader = StartQuad(state, {Kind2D::Flat}, color, entityID).Program;
	Detail::g_FlatQuads.Program = entityID == -1 ? &shader : nullptr;
	Detail::g_FlatQuads.Mesh = &state.Quad;
	Renderer::Submit(shader, state.Quad, packed);
}

void Renderer2D::DrawQuad(const glm::mat4& transform, const glm::vec4& color, int entityID)
{
	DrawFlat(PackMatrix(transform), color, entityID);
}
void Renderer2D::DrawQuad(const glm::mat4& transform, SpriteSource sprite, float tiling, const glm::vec4& tint,
                          int entityID)
{
	DrawSprite(PackMatrix(transform), sprite, tiling, tint, entityID);
}

void Renderer2D::DrawRotatedQuad(const Point2D& position, const glm::vec2& size, float degrees, SpriteSource sprite,
                                 float tiling, const glm::vec4& tint)
{
	DrawSprite(Detail::PackTurned(position, size, degrees), sprite, tiling, tint, -1);
}

void Renderer2D::DrawCircle(const glm::mat4& transform, const glm::vec4& color, float thickness, float fade,
                            int entityID)
{
	DrawPackedCircle(PackMatrix(transform), color, {thickness, fade}, entityID);
}

void Renderer2D::DrawCircle(const Point2D& center, float radius, const glm::vec4& color, float thickness, float fade)
{
	DrawPackedCircle({2.0f * radius, 0, 0, 0, 0, 2.0f * radius, 0, 0, 0, 0, 0, 0, center.x, center.y, center.z, 1},
	                 color, {thickness, fade}, -1);
}

void Renderer2D::DrawLine(const Point2D& from, const Point2D& to, const glm::vec4& color, int entityID)
{
	State2D& state = GetState();
	const Rect viewport = RenderCommand::GetViewport();
	const Ref<Shader>& shader = StartQuad(state, {Kind2D::Line, IsPremultiplied()}, color, entityID).Program;
	shader->SetFloat2("u_Viewport", {viewport.Width, viewport.Height});
	Renderer::Submit(shader, state.LineQuad,
	                 {to.x - from.x, to.y - from.y, to.z - from.z, 0, 0, 0, 0, 0, state.LineWidth, 0, 0, 0, from.x,
	                  from.y, from.z, 1});
}

void Renderer2D::DrawRect(const Point2D& position, const glm::vec2& size, const glm::vec4& color, int entityID)
{
	DrawRect(Translate(position) * Scale({size, 1.0f}), color, entityID);
}

void Renderer2D::DrawRect(const glm::mat4& transform, const glm::vec4& color, int entityID)
{
	const auto getCorner = [&](int i) {
		return glm::vec3(transform *
		                 glm::vec4(((i + 1) & 2) != 0 ? 0.5f : -0.5f, (i & 2) != 0 ? 0.5f : -0.5f, 0.0f, 1.0f));
	};
	for (int side = 0; side < 4; side++)
		DrawLine(getCorner(side), getCorner(side + 1), color, entityID);
}

void Renderer2D::SetLineWidth(float width)
{
	if (!(width >= 0.0f && width <= float(MaxImageSide)))
		throw Error("Renderer2D::SetLineWidth: the width is {}, but must be 0 to {} pixels", width, MaxImageSide);
	GetState().LineWidth = width;
}

float Renderer2D::GetLineWidth()
{
	return GetState().LineWidth;
}

void Renderer2D::DrawString(std::string_view text, const Ref<Font>& font, const glm::mat4& transform,
                            const TextParams& params, int entityID)
{
	State2D& state = GetState();
	// Neighbouring glyphs overlap at almost the same depth, and the soft edge of one must not cut into the next.
	const DrawScope scope("Renderer2D::DrawString");
	RenderCommand::SetDepthWrite(false);
	const Style2D style{Kind2D::Text, IsPremultiplied()};
	for (const PlacedGlyph& glyph : (font ? font : Font::GetDefault())->Place(text, params))
	{
		State2D::Painter& painter = StartQuad(state, style, params.Color, entityID);
		UseTexture(**glyph.Page);
		painter.Program->SetFloat4("u_Region", glyph.Region);
		painter.Program->SetFloat2("u_Detail", {Font::FieldRange, 0.0f});
		Renderer::Submit(painter.Program, state.Quad,
		                 {transform[0] * glyph.Size.x, transform[1] * glyph.Size.y, glm::vec4(0.0f),
		                  transform[3] + transform[0] * glyph.Center.x + transform[1] * glyph.Center.y});
	}
}

void Renderer2D::DrawString(std::string_view text, const Point2D& position, float size, const glm::vec4& color,
                            TextAlignment alignment)
{
	DrawString(text, nullptr, Translate(position) * Scale(size), {{.Alignment = alignment}, color});
}

Renderer2D::Statistics Renderer2D::GetStats()
{
	return {GetState().DrawCalls, Detail::g_QuadCount};
}
void Renderer2D::ResetStats()
{
	GetState().DrawCalls = Detail::g_QuadCount = 0;
}

}
