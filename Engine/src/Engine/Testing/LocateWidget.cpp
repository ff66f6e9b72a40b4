#include "Engine/Testing/LocateWidget.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <string>

namespace Engine {

std::optional<std::pair<glm::vec2, glm::vec2>> LocateWidget(std::string_view path,
                                                            const std::function<void()>& runFrame)
{
	size_t slash = path.find('/');
	ImGuiWindow* window = ImGui::FindWindowByName(std::string(path.substr(0, slash)).c_str());
	ImGuiContext& context = *ImGui::GetCurrentContext();
	if (slash == 0 && !context.OpenPopupStack.empty())
		window = context.OpenPopupStack.back().Window;
	if (!window)
		return std::nullopt;
	ImGuiID id = window->ID;
	while (slash != std::string_view::npos)
	{
		path.remove_prefix(slash + 1);
		slash = path.find('/');
		id = ImHashStr(std::string(path.substr(0, slash)).c_str(), 0, id);
		for (ImGuiWindow* child : context.Windows)
			if (child->ParentWindow == window && child->ChildId == id)
				id = (window = child)->ID;
	}
	const auto corners = [](const ImRect& area) {
		return std::optional(std::pair(glm::vec2(area.Min.x, area.Min.y), glm::vec2(area.Max.x, area.Max.y)));
	};
	if (id == window->ID && window->ChildId != 0) // A text field of several lines is a window of its own.
		return corners(window->Rect());

	// ImGui notes the rectangle of the widget that has the keyboard focus.
	ImGui::FocusWindow(window);
	context.NavId = id;
	runFrame();
	const bool found = context.NavId == id && context.NavIdIsAlive;
	return found ? corners(ImGui::WindowRectRelToAbs(window, window->NavRectRel[context.NavLayer])) : std::nullopt;
}

}
