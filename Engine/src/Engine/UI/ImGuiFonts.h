#pragma once

#include "Engine/Text/Font.h"

#include <imgui.h>

#include <list>
#include <set>

namespace Engine {

/// The UI's font atlas: at the screen's density, and with a fallback font's glyphs added as they are needed.
///
/// ImGui cannot ask for a glyph, so each one that is not loaded yet gets a stand-in whose U is minus its character.
/// Seeing one in the vertices loads the real glyph for the next frame.
class ImGuiFonts
{
public:
	explicit ImGuiFonts(float scale);

	void AddFallback(const Font& font);
	/// Call before each frame.
	void Update(float scale);
	/// Hides the stand-ins in a frame, and notes their characters.
	void CollectStandIns(const ImDrawData& data);

private:
	struct Fallback
	{
		std::string Bytes;
		std::vector<char32_t> Characters;
		std::optional<int> ConfigIndex;
	};

	void PrepareFallbacks();
	void AddStandIns() const;

	float m_Scale;
	Ref<Texture2D> m_Texture;
	std::list<Fallback> m_Fallbacks;
	std::set<ImWchar> m_Wanted = {' '};
	std::vector<ImWchar> m_Ranges;
	bool m_Changed = true;
};

}
