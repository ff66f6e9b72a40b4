#include "Engine/UI/ImGuiFonts.h"

#include "Engine/UI/Widgets.h"

#include <imgui_freetype.h>

namespace Engine {

static constexpr float UIFontSize = 16.0f;

static void AddImGuiFont(std::string_view bytes, float scale, const ImWchar* ranges, bool merge)
{
	ImFontConfig config;
	config.FontDataOwnedByAtlas = false;
	config.MergeMode = merge;
	config.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
	// ImGui only reads the data, though it takes a pointer that could write.
	ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), int(bytes.size()), UIFontSize * scale,
	                                           &config, ranges);
}

ImGuiFonts::ImGuiFonts(float scale) : m_Scale(scale)
{
	// Latin, Greek, Cyrillic, punctuation and arrows.
	static constexpr auto ranges = std::to_array<ImWchar>(
	    {0x20, 0x17F, 0x391, 0x3C9, 0x400, 0x45F, 0x2013, 0x2026, 0x20AC, 0x20AC, 0x2190, 0x2193, 0});
	ImGui::GetIO().Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType(); // stb's reader trusts its input.
	AddImGuiFont(Font::GetBuiltInBytes(), scale, ranges.data(), false);
}

void ImGuiFonts::AddFallback(const Font& font)
{
	if (std::any_of(m_Fallbacks.begin(), m_Fallbacks.end(),
	                [&](const Fallback& known) { return known.Bytes == font.GetFileBytes(); }))
		return;
	m_Fallbacks.push_back({std::string(font.GetFileBytes()), font.ListCharacters(), std::nullopt});
	m_Changed = true;
}

void ImGuiFonts::PrepareFallbacks()
{
	ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
	m_Ranges.clear();
	for (const ImWchar character : m_Wanted)
		m_Ranges.insert(m_Ranges.end(), {character, character});
	m_Ranges.push_back(0);
	for (Fallback& fallback : m_Fallbacks)
	{
		if (!fallback.ConfigIndex)
		{
			fallback.ConfigIndex = atlas.ConfigData.Size;
			AddImGuiFont(fallback.Bytes, m_Scale, nullptr, true);
		}
		atlas.ConfigData[*fallback.ConfigIndex].GlyphRanges = m_Ranges.data();
	}
}

void ImGuiFonts::AddStandIns() const
{
	for (const Fallback& fallback : m_Fallbacks)
	{
		ImFont& font = *ImGui::GetIO().Fonts->ConfigData[fallback.ConfigIndex.value_or(0)].DstFont;
		constexpr int mostGlyphs = 0xFFF0;
		for (const char32_t character : fallback.Characters)
			if (character > ' ' && character < IM_UNICODE_CODEPOINT_MAX && font.Glyphs.Size < mostGlyphs &&
			    !m_Wanted.contains(ImWchar(character)) && !font.FindGlyphNoFallback(ImWchar(character)))
				font.AddGlyph(nullptr, ImWchar(character), 0.0f, 0.0f, font.FontSize, font.FontSize, -float(character),
				              0.0f, -float(character), 0.0f, font.FontSize);
		font.BuildLookupTable();
	}
}

void ImGuiFonts::Update(float scale)
{
	ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
	// The UI keeps its own units, and only its glyphs are made at the screen's density.
	ImGui::GetIO().FontGlobalScale = 1.0f / scale;
	if (!std::exchange(m_Changed, false) && scale == m_Scale && atlas.TexPixelsRGBA32)
		return;
	for (ImFontConfig& font : atlas.ConfigData)
		font.SizePixels *= scale / m_Scale;
	m_Scale = scale;
	PrepareFallbacks();

	unsigned char* pixels = nullptr;
	int width = 0, height = 0;
	atlas.ClearTexData();
	atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
	AddStandIns();
	m_Texture = Texture2D::Create({.Width = uint32_t(width), .Height = uint32_t(height), .GenerateMips = false});
	m_Texture->SetData(pixels, size_t(width) * size_t(height) * 4);
	atlas.SetTexID(UI::GetTextureID(*m_Texture));
}

void ImGuiFonts::CollectStandIns(const ImDrawData& data)
{
	for (int list = 0; list < data.CmdListsCount && !m_Fallbacks.empty(); list++)
		for (ImDrawVert& vertex : data.CmdLists[list]->VtxBuffer)
			if (vertex.uv.x < -float(' ') && vertex.uv.x > -float(IM_UNICODE_CODEPOINT_MAX) && vertex.uv.y == 0.0f)
			{
				m_Changed |= m_Wanted.insert(ImWchar(-vertex.uv.x)).second;
				vertex.col = 0;
			}
}

}
