#pragma once

#include "Engine/Render2D/SubTexture2D.h"
#include "Engine/Renderer/Renderer.h"
#include "Engine/Text/Font.h"

namespace Engine {

/// A position with or without a depth.
struct Point2D : glm::vec3
{
	Point2D(const glm::vec2& point) : glm::vec3(point, 0.0f) {}
	Point2D(const glm::vec3& point) : glm::vec3(point) {}
	template<typename X, typename Y, typename Z = float>
	requires std::is_arithmetic_v<X> && std::is_arithmetic_v<Y> Point2D(X across, Y up, Z depth = 0.0f)
	    : glm::vec3(across, up, depth)
	{
	}
};

/// A texture, or a region of one, as an argument.
struct SpriteSource
{
	SpriteSource(const Ref<Texture2D>& texture) : Whole(&texture) {}
	SpriteSource(const Ref<SubTexture2D>& region) : Region(region.get()) {}

	const Ref<Texture2D>* Whole = nullptr;
	const SubTexture2D* Region = nullptr;
};

namespace Detail {

/// What a coloured quad needs, so that drawing one can be inline. Null while it needs setting up.
struct FlatQuads
{
	const Ref<Shader>* Program;
	const Ref<VertexArray>* Mesh;
};

/// On any other thread it stays null, which sends a stray quad to the path that reports it.
inline constinit thread_local FlatQuads g_FlatQuads{};
inline constinit uint32_t g_QuadCount = 0;

/// A quad that the GPU turns, in the form that the 2D shaders take.
[[gnu::always_inline]] inline glm::mat4 PackTurned(const glm::vec3& position, glm::vec2 size, float degrees)
{
	const float reach = std::abs(size.x) + std::abs(size.y);
	return {reach, 0, 0, 0, 0, reach, 0, 0, size.x, size.y, degrees, 0, position.x, position.y, position.z, 1};
}

}

/// Quads, circles, lines and text. They are Submits, so they mix with your own in call order, merge, and follow the
/// render state. Positions are centres, and a transform places a unit square. `entityID` goes to colour attachment 1,
/// which must be R32I if there is one.
class Renderer2D
{
public:
	/// A TextStyle with a colour.
	struct TextParams : TextStyle
	{
		glm::vec4 Color{1.0f};
	};

	/// What GetStats returns. Renderer::GetStats tells more.
	struct Statistics
	{
		/// Of the 2D scenes that have ended.
		uint32_t DrawCalls = 0;
		/// Each circle, line and glyph is a quad.
		uint32_t QuadCount = 0;

		uint32_t GetTotalVertexCount() const { return QuadCount * 4; }
		uint32_t GetTotalIndexCount() const { return QuadCount * 6; }
	};

	/// It may be inside a Renderer scene, which goes on after EndScene.
	static void BeginScene(const Camera& camera);
	/// For a camera placed by a transform.
	static void BeginScene(const Camera& camera, const glm::mat4& transform)
	{
		BeginScene(Camera(camera.GetProjectionMatrix(), glm::inverse(transform)));
	}
	static void EndScene();

	static void DrawQuad(const Point2D& position, const glm::vec2& size, const glm::vec4& color)
	{
		DrawRotatedQuad(position, size, 0.0f, color);
	}
	static void DrawQuad(const Point2D& position, const glm::vec2& size, SpriteSource sprite, float tiling = 1.0f,
	                     const glm::vec4& tint = glm::vec4(1.0f))
	{
		DrawRotatedQuad(position, size, 0.0f, sprite, tiling, tint);
	}
	static void DrawQuad(const glm::mat4& transform, const glm::vec4& color, int entityID = -1);
	/// Only a whole texture can be tiled.
	static void DrawQuad(const glm::mat4& transform, SpriteSource sprite, float tiling = 1.0f,
	                     const glm::vec4& tint = glm::vec4(1.0f), int entityID = -1);
	/// Turned counter-clockwise about its centre.
	[[gnu::always_inline]] static void DrawRotatedQuad(const Point2D& position, const glm::vec2& size, float degrees,
	                                                   const glm::vec4& color)
	{
		DrawFlat(Detail::PackTurned(position, size, degrees), color, -1);
	}
	static void DrawRotatedQuad(const Point2D& position, const glm::vec2& size, float degrees, SpriteSource sprite,
	                            float tiling = 1.0f, const glm::vec4& tint = glm::vec4(1.0f));

	/// `thickness` and `fade` are parts of the radius. Below 1, the thickness makes a ring. The edge is always smooth.
	static void DrawCircle(const glm::mat4& transform, const glm::vec4& color, float thickness = 1.0f,
	                       float fade = 0.005f, int entityID = -1);
	static void DrawCircle(const Point2D& center, float radius, const glm::vec4& color, float thickness = 1.0f,
	                       float fade = 0.0f);

	/// As wide as SetLineWidth says.
	static void DrawLine(const Point2D& from, const Point2D& to, const glm::vec4& color, int entityID = -1);
	/// An outline.
	static void DrawRect(const Point2D& position, const glm::vec2& size, const glm::vec4& color, int entityID = -1);
	static void DrawRect(const glm::mat4& transform, const glm::vec4& color, int entityID = -1);
	/// In pixels. It starts at 2.
	static void SetLineWidth(float width);
	static float GetLineWidth();

	/// UTF-8 text, one unit to the em, with its first baseline through the origin. A null font is the default one.
	static void DrawString(std::string_view text, const Ref<Font>& font, const glm::mat4& transform,
	                       const TextParams& params, int entityID = -1);
	/// The same in the default font, with `size` units to the em.
	static void DrawString(std::string_view text, const Point2D& position, float size,
	                       const glm::vec4& color = glm::vec4(1.0f), TextAlignment alignment = TextAlignment::Left);

	/// Counts since ResetStats.
	static Statistics GetStats();
	static void ResetStats();

private:
	[[gnu::always_inline]] static void DrawFlat(const glm::mat4& packed, const glm::vec4& color, int entityID)
	{
		Detail::FlatQuads& quads = Detail::g_FlatQuads;
		if (!quads.Program || entityID != -1 || color.a <= 0.0f) [[unlikely]]
		{
			DrawFlatSlowly(glm::mat4(packed), glm::vec4(color), entityID);
			return;
		}
		const Ref<Shader>& shader = *quads.Program;
		const Ref<VertexArray>& mesh = *quads.Mesh;
		Detail::g_QuadCount++;
		shader->SetFloat4("u_Color", color);
		Renderer::Submit(shader, mesh, packed);
	}

	static void DrawFlatSlowly(const glm::mat4& packed, const glm::vec4& color, int entityID);
};

}
