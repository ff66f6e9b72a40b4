#include "Engine/UI/Widgets.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Hash.h"
#include "Engine/Core/MainThread.h"
#include "Engine/UI/Theme.h"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <bit>

namespace Engine::UI {

void RequireFrame(const char* call)
{
	MainThread::Check(call);
	if (!ImGui::GetCurrentContext() || !ImGui::GetCurrentContext()->WithinFrameScope)
		throw Error("{} needs an open UI frame. Call it from OnImGuiRender.", call);
}

bool BeginDialog(const char* id)
{
	RequireFrame("UI::BeginDialog");
	if (!ImGui::IsPopupOpen(id))
		return false;
	const ImVec2 display = ImGui::GetIO().DisplaySize;
	ImGui::SetNextWindowPos({display.x / 2.0f, display.y / 2.0f}, ImGuiCond_Always, {0.5f, 0.5f});
	ImGui::SetNextWindowSize({std::min(display.x, 480.0f), 0.0f});
	return ImGui::BeginPopupModal(id, nullptr, ImGuiWindowFlags_NoDecoration);
}

static void Text(std::string_view text)
{
	ImGui::TextUnformatted(text.data(), text.data() + text.size());
}

/// The label with nothing in it that ImGui would take as markup.
static const char* MakeID(std::string_view prefix, std::string_view label)
{
	static std::string id;
	id = prefix;
	for (const char letter : label)
		id.append(letter == '#' ? "\\#\\" : std::string_view(&letter, 1));
	return id.c_str();
}

static void StartRow(std::string_view label)
{
	// Where the line starts, so that a row that follows a button still lines up.
	const ImGuiWindow& window = *ImGui::GetCurrentWindow();
	const float start = window.DC.Indent.x + window.DC.ColumnsOffset.x + window.Scroll.x;
	ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
	Text(label);
	ImGui::PopStyleColor();
	ImGui::SameLine();
	ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + ImGui::GetFontSize() * 5.25f));
}

const char* Row(std::string_view label)
{
	RequireFrame("UI::Row");
	ImGui::AlignTextToFramePadding();
	StartRow(label);
	ImGui::SetNextItemWidth(-FLT_MIN);
	return MakeID("##", label);
}

void Value(std::string_view label, std::string_view text)
{
	RequireFrame("UI::Value");
	StartRow(label);
	Text(text);
}

void Hint(std::string_view text)
{
	RequireFrame("UI::Hint");
	ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
	ImGui::PushTextWrapPos();
	Text(text);
	ImGui::PopTextWrapPos();
	ImGui::PopStyleColor();
}

bool ToolButton(const char* label, const char* tip, bool active)
{
	RequireFrame("UI::ToolButton");
	ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(active ? ImGuiCol_ButtonActive : ImGuiCol_Button));
	ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
	                      ImGui::GetStyleColorVec4(active ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
	const bool clicked = ImGui::Button(label);
	ImGui::PopStyleColor(2);
	if (ImGui::IsItemHovered())
		ImGui::SetTooltip("%s", tip);
	return clicked;
}

bool SelectableText(std::string_view id, std::string_view text, bool selected, float indent)
{
	RequireFrame("UI::SelectableText");
	ImGuiWindow& window = *ImGui::GetCurrentWindow();
	const ImVec2 corner(ImGui::GetCursorScreenPos().x + indent, ImGui::GetCursorScreenPos().y);
	text = text.substr(0, text.find('\n'));
	ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_HeaderActive));
	const bool clicked = ImGui::Selectable(MakeID("##", id), selected);
	ImGui::PopStyleColor();
	window.DrawList->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), text.data(), text.data() + text.size());
	window.DC.CursorMaxPos.x =
	    std::max(window.DC.CursorMaxPos.x, corner.x + ImGui::CalcTextSize(text.data(), text.data() + text.size()).x);
	return clicked;
}

void PushID(std::string_view id)
{
	RequireFrame("UI::PushID");
	ImGui::PushID(MakeID("", id));
}

bool InputText(const char* label, std::string& text, const char* hint, ImGuiInputTextFlags flags)
{
	RequireFrame("UI::InputText");
	return ImGui::InputTextWithHint(label, hint, &text, flags);
}

bool InputParagraph(const char* label, std::string& text)
{
	RequireFrame("UI::InputParagraph");
	return ImGui::InputTextMultiline(label, &text, {0.0f, 3.5f * ImGui::GetFontSize()});
}

static bool ResetButton(int axis, ImVec2 size)
{
	const bool clicked = ImGui::InvisibleButton("Reset", size);
	const ImVec2 min = ImGui::GetItemRectMin(), max = ImGui::GetItemRectMax();
	const char* letter = std::array{"X", "Y", "Z"}.at(size_t(axis));
	const ImVec2 textSize = ImGui::CalcTextSize(letter);
	ImDrawList& list = *ImGui::GetWindowDrawList();
	list.AddRectFilled(min, {max.x + ImGui::GetStyle().FrameRounding, max.y},
	                   ImGui::GetColorU32(AxisColors.at(size_t(axis))), ImGui::GetStyle().FrameRounding,
	                   ImDrawFlags_RoundCornersLeft);
	list.AddText({std::round((min.x + max.x - textSize.x) / 2.0f), (min.y + max.y - textSize.y) / 2.0f},
	             ImGui::IsItemHovered() ? IM_COL32_WHITE : IM_COL32(16, 18, 24, 255), letter);
	if (ImGui::IsItemHovered())
		ImGui::SetTooltip("Reset");
	return clicked;
}

bool EditVector(std::string_view label, glm::vec3& value, float speed, const glm::vec3& resetTo, const char* format)
{
	RequireFrame("UI::EditVector");
	const glm::vec3 before = value;
	Row(label);
	PushID(label);
	const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
	const ImVec2 button(ImGui::GetFontSize() * 0.9f, ImGui::GetFrameHeight());
	const float width =
	    std::max((ImGui::GetContentRegionAvail().x - 2.0f * gap) / 3.0f - button.x, ImGui::GetFontSize() * 2.5f);
	for (int axis = 0; axis < 3; axis++)
	{
		ImGui::PushID(std::array{"X", "Y", "Z"}.at(size_t(axis)));
		if (axis > 0)
			ImGui::SameLine(0.0f, gap);
		if (ResetButton(axis, button))
			value[axis] = resetTo[axis];
		ImGui::SameLine(0.0f, 0.0f);
		ImGui::SetNextItemWidth(width);
		ImGui::DragFloat("##Value", &value[axis], speed, 0.0f, 0.0f, format, ImGuiSliderFlags_NoRoundToFormat);
		if (!std::isfinite(value[axis]))
			value[axis] = std::isfinite(before[axis]) ? before[axis] : resetTo[axis];
		ImGui::PopID();
	}
	ImGui::PopID();
	return value != before;
}

bool EditAngles(std::string_view label, glm::vec3& radians)
{
	const glm::vec3 before = glm::degrees(radians);
	glm::vec3 degrees = before;
	if (!EditVector(label, degrees, 0.5f, glm::vec3(0.0f), "%.1f°"))
		return false;
	for (int axis = 0; axis < 3; axis++)
		if (degrees[axis] != before[axis])
			radians[axis] = glm::radians(degrees[axis]); // The others keep their bits.
	return true;
}

Signal<const Transform&, const Transform&>& GetTransformEdits()
{
	static Signal<const Transform&, const Transform&> edits;
	return edits;
}

bool EditTransform(std::string_view label, Transform& transform)
{
	RequireFrame("UI::EditTransform");
	if (!label.empty())
	{
		PushID(label);
		Text(label);
	}
	const Transform before = transform;
	bool changed = EditVector("Position", transform.Translation);
	changed |= EditAngles("Rotation", transform.Rotation);
	changed |= EditVector("Scale", transform.Scale, 0.01f, glm::vec3(1.0f));
	if (!label.empty())
		ImGui::PopID();
	if (changed)
		GetTransformEdits().Emit(transform, before);
	return changed;
}

void ShowMatrix(std::string_view label, const glm::mat4& matrix)
{
	Hint(label);
	const ImVec2 corner = ImGui::GetCursorScreenPos();
	const float width = std::max(ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() * 12.0f),
	            line = ImGui::GetFontSize() + 1.0f, padding = ImGui::GetStyle().FramePadding.y;
	ImGui::Dummy({width, 4.0f * line + 2.0f * padding});
	ImDrawList& list = *ImGui::GetWindowDrawList();
	list.AddRectFilled(corner, ImGui::GetItemRectMax(), ImGui::GetColorU32(ImGuiCol_FrameBg),
	                   ImGui::GetStyle().FrameRounding);
	for (int column = 0; column < 4; column++)
		for (int row = 0; row < 4; row++)
		{
			const bool zero = std::abs(matrix[column][row]) < 0.005f;
			const std::string text = fmt::format("{:.2f}", zero ? 0.0f : matrix[column][row]);
			const float right = corner.x + width * (float(column) + 0.8f) / 4.0f;
			list.AddText({right - ImGui::CalcTextSize(text.c_str()).x, corner.y + padding + float(row) * line},
			             ImGui::GetColorU32(zero ? ImGuiCol_TextDisabled : ImGuiCol_Text), text.c_str());
		}
}

ImTextureID GetTextureID(const Texture& texture)
{
	return std::bit_cast<ImTextureID>(uintptr_t(texture.GetRendererID()));
}

void Image(const Ref<Texture2D>& texture, glm::vec2 size)
{
	RequireFrame("UI::Image");
	if (!texture)
		throw Error("UI::Image: the texture is null");
	if (size == glm::vec2(0.0f))
		size = {texture->GetWidth(), texture->GetHeight()};
	ImGui::Image(GetTextureID(*texture), {size.x, size.y}, {0.0f, 1.0f}, {1.0f, 0.0f});
}

}
