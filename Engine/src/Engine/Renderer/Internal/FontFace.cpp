#include "Engine/Renderer/Internal/FontFace.h"

#include "Engine/Core/Error.h"

#include <ft2build.h>

#include FT_FREETYPE_H
#include FT_MODULE_H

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
	const FT_Int spread = Font::Spread;
	FT_Property_Set(library, "bsdf", "spread", &spread);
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
	if (const auto known = m_Lines.find(line); known != m_Lines.end())
		return known->second;
	constexpr size_t mostLineBytes = size_t(1) << 20, costOfALine = 16;
	if ((m_LineBytes += line.size() + costOfALine) > mostLineBytes)
	{
		m_Lines.clear();
		m_LineBytes = line.size();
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
	std::vector<ShapedGlyph>& glyphs = m_Lines[std::string(line)];
	for (unsigned i = 0; i < count; i++)
		glyphs.push_back({infos[i].codepoint, glm::vec2(positions[i].x_offset, positions[i].y_offset) / em,
		                  float(positions[i].x_advance) / em});
	return glyphs;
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
	// By way of a bitmap: the field from the outline itself is slower, and wrong where contours overlap.
	if (FT_Load_Glyph(m_Face.get(), index, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0 ||
	    slot->outline.n_points == 0 || std::max(slot->metrics.width, slot->metrics.height) > largest ||
	    FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) != 0 || FT_Render_Glyph(slot, FT_RENDER_MODE_SDF) != 0)
		return {};
	const FT_Bitmap& field = slot->bitmap;
	if (std::min(field.width, field.rows) == 0 || std::max(field.width, field.rows) >= Font::PageSide ||
	    field.pitch != int(field.width))
		return {};

	const Rect area = Allot(field.width, field.rows);
	m_OpenPage->SetData(field.buffer, size_t(field.width) * field.rows, area);
	// The field's top row is first, so its region runs downwards.
	const glm::vec2 size(field.width, field.rows), corner(area.X, area.Y);
	return {(glm::vec2(slot->bitmap_left, slot->bitmap_top) + size * glm::vec2(0.5f, -0.5f)) / float(Font::PixelsPerEm),
	        size / float(Font::PixelsPerEm),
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
