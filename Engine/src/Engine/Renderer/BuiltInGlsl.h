#pragma once

#include <string>
#include <string_view>

namespace Engine {

/// The text of NAME.glsl, from any module's Shaders folder. The build puts those files in the library.
std::string GetBuiltInGlsl(std::string_view name);

}
