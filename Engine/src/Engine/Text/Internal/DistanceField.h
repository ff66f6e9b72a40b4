#pragma once

#include <cstdint>
#include <vector>

namespace Engine {

/// One byte for each pixel, row by row.
struct GreyImage
{
	uint32_t Width = 0, Height = 0;
	std::vector<uint8_t> Pixels;
};

/// The distance to a shape's edge, from how much of each pixel the shape covers. The field is Font::Spread pixels
/// larger on each side. It is 128 on the edge, and reaches 255 that far inside and 0 that far outside.
GreyImage MakeDistanceField(const uint8_t* coverage, uint32_t width, uint32_t height);

}
