#include "Engine/UI/Theme.h"

namespace Engine::UI {

void ApplyTheme()
{
	ImGuiStyle& style = ImGui::GetStyle();
	style.WindowPadding = {12.0f, 10.0f};
	style.FramePadding = {7.0f, 3.0f};
	style.ItemSpacing = {8.0f, 5.0f};
	style.ItemInnerSpacing = {4.0f, 4.0f};
	style.IndentSpacing = 14.0f;
	style.WindowRounding = 7.0f;
	style.PopupRounding = style.ChildRounding = 5.0f;
	style.FrameRounding = style.GrabRounding = style.TabRounding = 4.0f;
	style.ScrollbarSize = style.GrabMinSize = 10.0f;

	const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
		for (const ImGuiCol part : parts)
			style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
	};
	paint(IM_COL32(226, 230, 238, 255), {ImGuiCol_Text});
	paint(IM_COL32(143, 152, 170, 255), {ImGuiCol_TextDisabled});
	paint(IM_COL32(24, 27, 35, 246), {ImGuiCol_WindowBg});
	paint(IM_COL32(30, 34, 44, 255),
	      {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed});
	paint(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg, ImGuiCol_ResizeGrip});
	paint(IM_COL32(38, 43, 56, 255), {ImGuiCol_FrameBg, ImGuiCol_TitleBgActive, ImGuiCol_Tab, ImGuiCol_TableHeaderBg});
	paint(IM_COL32(48, 55, 72, 255),
	      {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered, ImGuiCol_Border, ImGuiCol_Separator});
	paint(IM_COL32(62, 72, 95, 255), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive,
	                                  ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab});
	paint(IM_COL32(52, 96, 172, 255), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabActive,
	                                   ImGuiCol_TextSelectedBg, ImGuiCol_ResizeGripHovered});
	paint(IM_COL32(52, 96, 172, 170), {ImGuiCol_SliderGrab}); // Faint, since the number is drawn over it.
	paint(AccentColor, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotLines, ImGuiCol_PlotHistogram,
	                    ImGuiCol_DragDropTarget, ImGuiCol_NavHighlight, ImGuiCol_ResizeGripActive});
	paint(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
}

}
