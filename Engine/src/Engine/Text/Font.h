#pragma once

#include "Engine/Math/Bounds.h"
#include "Engine/Renderer/Texture.h"

namespace Engine {

class FontFace;

/// Where each line lies against the origin.
enum class TextAlignment : uint8_t
{
	Left,
	Center,
	Right
};

/// How lines of text are laid out.
struct TextStyle
{
	TextAlignment Alignment = TextAlignment::Left;
	/// Ems added between letters, and between lines, on top of the font's own.
	float Kerning = 0.0f, LineSpacing = 0.0f;
};

/// A quad of text, in ems, and its part of a distance field.
struct PlacedGlyph
{
	glm::vec2 Center, Size;
	glm::vec4 Region;
	const Ref<const Texture>* Page;
};

/// A TrueType or OpenType font, drawn from distance fields so that it is sharp at any size. A glyph is made when it
/// is first drawn. Invalid UTF-8, and characters that the font lacks, show as a replacement glyph.
class Font : Pinned
{
public:
	static constexpr uint32_t PixelsPerEm = 64, Spread = 8, PageSide = 1024;
	/// How far, in UV, a field runs between its 0 and its 1.
	static constexpr float FieldRange = 2.0f * Spread / PageSide;

	~Font();

	/// A bad file is logged, and the built-in font stands in. It loads again when saved.
	static Ref<Font> Create(const std::filesystem::path& path) { return MainThread::Own(new Font(path)); }
	static const Ref<Font>& GetDefault();

	bool IsLoaded() const { return m_Loaded; }
	const std::filesystem::path& GetPath() const { return m_Path; }
	/// Where that path led when it was loaded.
	std::filesystem::path GetFullPath() const { return m_Watch.GetFullPath(m_Path); }
	/// Loads its file again now, if that has been saved. This also happens by itself, a moment later.
	void ReloadIfChanged() { m_Watch.ReloadIfChanged(); }
	/// The box of the lines, in ems: from the top of the first to the bottom of the last.
	Bounds Measure(std::string_view text, const TextStyle& style = {});
	/// The result lasts until the next call.
	std::span<const PlacedGlyph> Place(std::string_view text, const TextStyle& style);

	/// For the UI, which draws glyphs its own way.
	std::string_view GetFileBytes() const;
	std::vector<char32_t> ListCharacters() const;
	static std::string_view GetBuiltInBytes();

private:
	explicit Font(std::filesystem::path path);

	/// The built-in font.
	Font();

	template<typename Visit>
	Bounds Lay(std::string_view text, const TextStyle& style, const Visit& visit);

	std::filesystem::path m_Path;
	Scope<FontFace> m_Face;
	bool m_Loaded = false;
	std::vector<PlacedGlyph> m_Placed;
	AssetWatch m_Watch;
};

}
