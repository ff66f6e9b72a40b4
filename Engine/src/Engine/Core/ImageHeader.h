#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace Engine {

/// No file of this one's format can hold that many pixels in fewer bytes. The header must be known to be sound.
size_t CountLeastImageBytes(std::string_view file, size_t pixels);

}
