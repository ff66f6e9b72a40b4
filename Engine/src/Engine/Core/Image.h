#pragma once

#include <glm/vec4.hpp>

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace Engine {

/// The longest side of an image, a texture or a window, in pixels.
constexpr uint32_t MaxImageSide = 16384;
/// The most that an image file, a decoded image or a texture may take.
constexpr size_t MaxImageBytes = size_t(1) << 30;

/// RGBA pixels in memory, top row first as in an image file.
template<typename Channel>
struct BasicImage
{
	using Pixel = glm::vec<4, Channel>;

	uint32_t Width = 0, Height = 0;
	std::vector<Pixel> Pixels;

	/// The pixel at (x, y) from the top left, as the mouse counts.
	Pixel At(uint32_t x, uint32_t y) const;

	void FlipRows();

	/// Decodes PNG, JPEG, BMP, TGA or Radiance HDR. Throws Error, starting with `name`.
	static BasicImage Decode(std::string_view bytes, std::string_view name);
	/// Decodes the file that Files::FindAsset finds. Throws Error.
	static BasicImage Load(const std::filesystem::path& path);

	bool operator==(const BasicImage&) const = default;
};

/// 8 bits a channel.
using Image = BasicImage<uint8_t>;
/// A float a channel, for HDR.
using FloatImage = BasicImage<float>;

std::string ReadImageFile(const std::filesystem::path& path);
bool IsHdrImage(std::string_view bytes);
/// Reads only the header. Throws Error, starting with `name`, unless the file could hold the image that it claims and
/// that is within the limits at `pixelBytes` a pixel.
void CheckImageHeader(std::string_view bytes, std::string_view name, size_t pixelBytes);
/// Throws Error if the file cannot be written.
void SavePng(const Image& image, const std::filesystem::path& path);

}
