#include "Engine/Core/ImageHeader.h"

#include <array>

namespace Engine {

size_t CountLeastImageBytes(std::string_view file, size_t pixels)
{
	const auto byte = [&](size_t at) { return at < file.size() ? size_t(uint8_t(file[at])) : 0; };
	if (file.starts_with("\x89PNG"))
	{
		constexpr size_t bestDeflateRatio = 1032, bitDepth = 24, colorType = 25;
		constexpr std::array<size_t, 8> channels = {1, 1, 3, 1, 2, 1, 4, 1};
		return pixels * byte(bitDepth) * channels[byte(colorType) % 8] / 8 / bestDeflateRatio;
	}
	if (file.starts_with('\xFF'))
		return pixels / 64 / 8; // JPEG spends at least a bit on each 8x8 block.
	if (file.starts_with("#?"))
		return pixels / 127 * 8; // HDR: a run of 127 takes two bytes in each of four channels.
	if (file.starts_with("BM"))
	{
		constexpr size_t headerSize = 14, oldHeader = 12;
		return pixels * byte(byte(headerSize) == oldHeader ? 24 : 28) / 8;
	}
	constexpr size_t tgaHeader = 18, tgaType = 2, firstRunLengthType = 9, longestRun = 128;
	const size_t pixelBytes = (byte(16) + 7) / 8;
	return tgaHeader + byte(0) +
	       (byte(tgaType) >= firstRunLengthType ? pixels / longestRun * (1 + pixelBytes) : pixels * pixelBytes);
}

}
