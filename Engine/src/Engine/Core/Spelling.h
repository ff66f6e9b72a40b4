#pragma once

#include <span>
#include <string>
#include <string_view>

namespace Engine {

/// The candidate that takes the fewest edits to reach from `name`, ignoring case. Empty if there are none.
std::string FindNearestName(std::string_view name, std::span<const std::string> candidates);

}
