#pragma once

#include <glm/vec2.hpp>

#include <functional>
#include <optional>
#include <string_view>

namespace Engine {

/// Where ImGui draws a widget, in its own units. `runFrame` is called once to find out.
/// The path is the window's name, each pushed ID and the widget's label, joined by '/'.
std::optional<std::pair<glm::vec2, glm::vec2>> LocateWidget(std::string_view path,
                                                            const std::function<void()>& runFrame);

}
