#pragma once

#include "Engine/Core/Hash.h"
#include "Engine/Renderer/RowPacker.h"
#include "Engine/Text/Font.h"

#include <deque>

struct FT_LibraryRec_;
struct FT_FaceRec_;
struct hb_font_t;
struct hb_buffer_t;

namespace Engine {

/// One font file: HarfBuzz turns text into glyphs, and FreeType draws those for their distance fields. Sizes are in
/// ems.
class FontFace : Pinned
{
public:
	struct ShapedGlyph
	{
		uint32_t Index;
		glm::vec2 Offset;
		float Advance;
	};

	/// Throws Error, starting with `name`.
	FontFace(std::string bytes, std::string_view name);

	/// One line, kerned. The result lasts until the next call.
	std::span<const ShapedGlyph> Shape(std::string_view line);
	/// Placed at the origin. One that shows nothing has no page.
	const PlacedGlyph& GetGlyph(uint32_t index);
	std::vector<char32_t> ListCharacters() const;
	std::string_view GetBytes() const { return m_Bytes; }

	float Ascender = 0.0f, Descender = 0.0f, LineHeight = 0.0f;

private:
	struct ShapedLine
	{
		std::vector<ShapedGlyph> Glyphs;
		uint64_t LastFrame;
	};

	/// Keeps the line that has just been shaped.
	void Remember(std::string_view line, uint64_t frame);
	PlacedGlyph MakeGlyph(uint32_t index);
	/// Finds room, on a new page if need be.
	Rect Allot(uint32_t width, uint32_t height);

	std::string m_Bytes;
	Ref<FT_LibraryRec_> m_Library;
	Ref<FT_FaceRec_> m_Face;
	Ref<hb_font_t> m_Shaper;
	Ref<hb_buffer_t> m_Buffer;
	/// Most text is the same from one frame to the next.
	StringMap<ShapedLine> m_Lines;
	size_t m_LineBytes = 0, m_BytesAfterSweep = 0;
	uint64_t m_SweepFrame = 0;
	std::vector<ShapedGlyph> m_Shaped;
	std::vector<std::optional<PlacedGlyph>> m_Glyphs;
	std::deque<Ref<const Texture>> m_Pages;
	Ref<Texture2D> m_OpenPage;
	RowPacker m_Packer{0};
};

}
