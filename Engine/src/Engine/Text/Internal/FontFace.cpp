#include "Engine/Text/Internal/FontFace.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/DrawState.h"
#include "Engine/Text/Internal/DistanceField.h"

#include <ft2build.h>

#include FT_FREETYPE_H

#include <harfbuzz/hb.h>

namespace Engine {

FontFace::FontFace(std::string bytes, std::string_view name)
    : m_Bytes(std::move(bytes)), m_Buffer(hb_buffer_create(), hb_buffer_destroy)
{
	FT_Library library = nullptr;
	FT_Face face = nullptr;
	if (FT_Init_FreeType(&library) != 0)
		throw Error("{}: FreeType cannot start", name);
	m_Library.reset(library, FT_Done_FreeType);
	if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(m_Bytes.data()), FT_Long(m_Bytes.size()), 0,
	                       &face) != 0)
		throw Error("{}: not a TrueType or OpenType font, or it is damaged", name);
	m_Face.reset(face, FT_Done_Face);

	hb_blob_t* blob =
	    hb_blob_create(m_Bytes.data(), unsigned(m_Bytes.size()), HB_MEMORY_MODE_READONLY, nullptr, nullptr);
	const Ref<hb_face_t> shapingFace(hb_face_create(blob, 0), hb_face_destroy);
	hb_blob_destroy(blob);
	if (!FT_IS_SCALABLE(face) || !face->charmap || hb_face_get_glyph_count(shapingFace.get()) == 0 ||
	    FT_Set_Pixel_Sizes(face, 0, Font::PixelsPerEm) != 0)
		throw Error("{}: the font has no Unicode outlines that can be read. Use a whole .ttf or .otf file.", name);
	m_Shaper.reset(hb_font_create(shapingFace.get()), hb_font_destroy);

	const auto em = float(face->units_per_EM);
	Ascender = float(face->ascender) / em;
	Descender = float(face->descender) / em;
	LineHeight = float(face->height) / em;
	m_Glyphs.resize(size_t(face->num_glyphs) + 1);
}

std::span<const FontFace::ShapedGlyph> FontFace::Shape(std::string_view line)
{
	const uint64_t frame = DrawState::GetFrameNumber();
	if (const auto known = m_Lines.find(line); known != m_Lines.end())
	{
		known->second.LastFrame = frame;
		return known->second.Glyphs;
	}

	std::string spaced;
	for (const char character : line)
		spaced += character == '\t' ? std::string_view("    ") : std::string_view(&character, 1);
	hb_buffer_clear_contents(m_Buffer.get());
	hb_buffer_add_utf8(m_Buffer.get(), spaced.data(), int(spaced.size()), 0, -1);
	hb_buffer_guess_segment_properties(m_Buffer.get());
	hb_shape(m_Shaper.get(), m_Buffer.get(), nullptr, 0);

	unsigned count = 0;
	const hb_glyph_info_t* infos = hb_buffer_get_glyph_infos(m_Buffer.get(), &count);
	const hb_glyph_position_t* positions = hb_buffer_get_glyph_positions(m_Buffer.get(), nullptr);
	const auto em = float(m_Face->units_per_EM);
	m_Shaped.clear();
	for (unsigned i = 0; i < count; i++)
		m_Shaped.push_back({infos[i].codepoint, glm::vec2(positions[i].x_offset, positions[i].y_offset) / em,
		                    float(positions[i].x_advance) / em});
	Remember(line, frame);
	return m_Shaped;
}

void FontFace::Remember(std::string_view line, uint64_t frame)
{
	constexpr size_t leastKept = size_t(1) << 20, mostKept = size_t(16) << 20, costOfALine = 16;
	// What is on show stays, however much that is. Looking only when the cache has doubled keeps this linear.
	if (m_LineBytes > std::clamp(m_BytesAfterSweep * 2, leastKept, mostKept) &&
	    std::exchange(m_SweepFrame, frame) != frame)
	{
		std::erase_if(m_Lines, [&](const auto& entry) {
			const bool isOld = frame - entry.second.LastFrame > 1;
			m_LineBytes -= isOld ? entry.first.size() + costOfALine : 0;
			return isOld;
		});
		m_BytesAfterSweep = m_LineBytes;
	}
	if (m_LineBytes > mostKept)
		return;
	m_Lines.emplace(line, ShapedLine{m_Shaped, frame});
	m_LineBytes += line.size() + costOfALine;
}

const PlacedGlyph& FontFace::GetGlyph(uint32_t index)
{
	std::optional<PlacedGlyph>& glyph = m_Glyphs[std::min<size_t>(index, m_Glyphs.size() - 1)];
	if (!glyph)
		glyph = MakeGlyph(index);
	return *glyph;
}

Rect FontFace::Allot(uint32_t width, uint32_t height)
{
	// One empty texel lies between neighbours.
	if (const std::optional<Rect> room = m_Packer.Allot(width + 1, height + 1))
		return {room->X, room->Y, width, height};
	m_OpenPage = Texture2D::Create({.Width = Font::PageSide,
	                                .Height = Font::PageSide,
	                                .Format = ImageFormat::R8,
	                                .GenerateMips = false,
	                                .Wrap = TextureWrap::ClampToEdge});
	m_Pages.push_back(m_OpenPage);
	m_Packer = RowPacker(Font::PageSide);
	return Allot(width, height);
}

PlacedGlyph FontFace::MakeGlyph(uint32_t index)
{
	FT_GlyphSlot slot = m_Face->glyph;
	constexpr FT_Pos largest = FT_Pos(Font::PageSide / 2) * 64;
	// By way of a bitmap, since a field from the outline itself is wrong where contours overlap.
	if (FT_Load_Glyph(m_Face.get(), index, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0 ||
	    slot->outline.n_points == 0 || std::max(slot->metrics.width, slot->metrics.height) > largest ||
	    FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) != 0)
		return {};
	const FT_Bitmap& bitmap = slot->bitmap;
	if (std::min(bitmap.width, bitmap.rows) == 0 ||
	    std::max(bitmap.width, bitmap.rows) + 2 * Font::Spread >= Font::PageSide || bitmap.pitch != int(bitmap.width))
		return {};

	const GreyImage field = MakeDistanceField(bitmap.buffer, bitmap.width, bitmap.rows);
	const Rect area = Allot(field.Width, field.Height);
	m_OpenPage->SetData(field.Pixels.data(), field.Pixels.size(), area);
	// The field's top row is first, so its region runs downwards.
	const glm::vec2 size(field.Width, field.Height), corner(area.X, area.Y);
	const glm::vec2 center =
	    glm::vec2(slot->bitmap_left, slot->bitmap_top) + glm::vec2(bitmap.width, bitmap.rows) * glm::vec2(0.5f, -0.5f);
	return {center / float(Font::PixelsPerEm), size / float(Font::PixelsPerEm),
	        glm::vec4(corner.x, corner.y + size.y, corner.x + size.x, corner.y) / float(Font::PageSide),
	        &m_Pages.back()};
}

std::vector<char32_t> FontFace::ListCharacters() const
{
	std::vector<char32_t> characters;
	FT_UInt glyph = 0;
	for (FT_ULong character = FT_Get_First_Char(m_Face.get(), &glyph); glyph != 0;
	     character = FT_Get_Next_Char(m_Face.get(), character, &glyph))
		characters.push_back(char32_t(character));
	return characters;
}

}
