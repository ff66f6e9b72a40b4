#pragma once

#include <imgui.h>

#include <array>

namespace Engine::UI {

constexpr ImU32 AccentColor = IM_COL32(82, 148, 255, 255);
constexpr ImU32 ErrorColor = IM_COL32(255, 122, 112, 255);
constexpr ImU32 PrefabColor = IM_COL32(150, 205, 255, 255);
constexpr ImU32 SelectionColor = IM_COL32(255, 176, 56, 255);
/// Red, green and blue for x, y and z.
constexpr std::array<ImU32, 3> AxisColors = {IM_COL32(232, 88, 94, 255), IM_COL32(126, 196, 74, 255),
                                             IM_COL32(74, 144, 240, 255)};

void ApplyTheme();

}
