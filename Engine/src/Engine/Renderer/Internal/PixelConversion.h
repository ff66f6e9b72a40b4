#pragma once

#include "Engine/Gpu/Descriptors.h"

#include <filesystem>
#include <span>
#include <vector>

namespace Engine {

using Bytes = std::vector<std::byte>;

/// RGB8 and 16-bit floats are stored in another form than users give them in. Depth is held to 0..1, and given without
/// its stencil.
bool IsStoredAsGiven(ImageFormat format);
ImageFormat GetStoredFormat(ImageFormat format);
uint32_t GetUserPixelBytes(ImageFormat format);
Bytes ToStored(std::span<const std::byte> pixels, ImageFormat format);
Bytes FromStored(Bytes pixels, ImageFormat format);

struct DecodedImage
{
	uint32_t Width, Height;
	/// Never Automatic.
	ImageFormat Format;
	/// In the form that users give.
	Bytes Pixels;
};

/// Decodes an image file's bytes, in the order of rows that the shape has. Throws Error, starting with `name`.
DecodedImage DecodeImage(std::string_view file, std::string_view name, ImageFormat format, Gpu::TextureShape shape);
/// A magenta and black checker board.
DecodedImage MakePlaceholderImage();

}
