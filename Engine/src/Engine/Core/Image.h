#pragma once

#include <glm/vec4.hpp>

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace Engine {

/// The longest side of an image, a texture or a window, in pixels.
constexpr uint32_t MaxImageSide = 16384;

/// RGBA pixels in memory, top row first as in an image file.
template<typename Channel>
struct BasicImage
{
	using Pixel = glm::vec<4, Channel>;

	uint32_t Width = 0, Height = 0;
	std::vector<Pixel> Pixels;

	/// The pixel at (x, y) from the top left, as the mouse counts.
	Pixel At(uint32_t x, uint32_t y) const { return Pixels.at(x < Width ? size_t(y) * Width + x : Pixels.size()); }

	void FlipRows();

	/// Decodes PNG, JPEG, BMP, TGA or Radiance HDR. Throws Error, starting with `name`.
	static BasicImage Decode(std::string_view bytes, std::string_view name);
	static BasicImage Load(const std::filesystem::path& path);

	bool operator==(const BasicImage&) const = default;
};

using Image = BasicImage<uint8_t>;
using FloatImage = BasicImage<float>;

std::string ReadImageFile(const std::filesystem::path& path);
bool IsHdrImage(std::string_view bytes);
void SavePng(const Image& image, const std::filesystem::path& path);

}
