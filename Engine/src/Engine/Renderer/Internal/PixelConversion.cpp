#include "Engine/Renderer/Internal/PixelConversion.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Image.h"

#include <glm/gtc/packing.hpp>

#include <cstring>

namespace Engine {

/// Reads `pixels` as From values and writes what `convert` makes of each.
template<typename From, typename Convert>
static Bytes ConvertEach(std::span<const std::byte> pixels, const Convert& convert)
{
	using To = std::invoke_result_t<Convert, From>;
	const size_t count = pixels.size() / sizeof(From);
	Bytes result(count * sizeof(To));
	for (size_t i = 0; i < count; i++)
	{
		From from;
		std::memcpy(&from, &pixels[i * sizeof(From)], sizeof from);
		const To to = convert(from);
		std::memcpy(&result[i * sizeof(To)], &to, sizeof to);
	}
	return result;
}

static bool HoldsHalves(ImageFormat format)
{
	return format >= ImageFormat::RGBA16F && format <= ImageFormat::R16F;
}

bool IsStoredAsGiven(ImageFormat format)
{
	return format != ImageFormat::RGB8 && !HoldsHalves(format) && !IsDepth(format);
}

ImageFormat GetStoredFormat(ImageFormat format)
{
	return format == ImageFormat::RGB8 ? ImageFormat::RGBA8 : format;
}

uint32_t GetUserPixelBytes(ImageFormat format)
{
	return IsDepth(format) ? uint32_t(sizeof(float)) : Gpu::GetInfo(format).PixelBytes * (HoldsHalves(format) ? 2 : 1);
}

Bytes ToStored(std::span<const std::byte> pixels, ImageFormat format)
{
	constexpr float largestHalf = 65504.0f; // Beyond it lies infinity, which filtering spreads as NaN.
	if (format == ImageFormat::RGB8)
		return ConvertEach<glm::u8vec3>(pixels, [](glm::u8vec3 rgb) { return glm::u8vec4(rgb, 255); });
	if (HoldsHalves(format))
		return ConvertEach<float>(
		    pixels, [&](float value) { return glm::packHalf1x16(glm::clamp(value, -largestHalf, largestHalf)); });
	const auto clampDepth = [](float depth) {
		return depth > 0.0f ? std::min(depth, 1.0f) : 0.0f;
	}; // As Vulkan demands.
	if (format == ImageFormat::Depth)
		return ConvertEach<float>(pixels, clampDepth);
	if (format == ImageFormat::DepthStencil)
		return ConvertEach<float>(pixels, [&](float depth) { return Gpu::DepthStencilPixel{clampDepth(depth)}; });
	return {pixels.begin(), pixels.end()};
}

Bytes FromStored(Bytes pixels, ImageFormat format)
{
	if (format == ImageFormat::RGB8)
		return ConvertEach<glm::u8vec4>(pixels, [](glm::u8vec4 rgba) { return glm::u8vec3(rgba); });
	if (HoldsHalves(format))
		return ConvertEach<uint16_t>(pixels, glm::unpackHalf1x16);
	if (format == ImageFormat::DepthStencil)
		return ConvertEach<Gpu::DepthStencilPixel>(pixels, [](Gpu::DepthStencilPixel pixel) { return pixel.Depth; });
	return pixels;
}

template<typename Channel>
static DecodedImage Convert(BasicImage<Channel> image, ImageFormat format, bool flip)
{
	using Pixel = typename BasicImage<Channel>::Pixel;
	constexpr float one = std::is_same_v<Channel, float> ? 1.0f : 255.0f;
	if (flip)
		image.FlipRows();
	const auto as = [&](const auto& convert) {
		return DecodedImage{image.Width, image.Height, format,
		                    ConvertEach<Pixel>(std::as_bytes(std::span(image.Pixels)), convert)};
	};
	switch (format)
	{
	case ImageFormat::R8: return as([](Pixel pixel) { return uint8_t(pixel.r); });
	case ImageFormat::RG8: return as([](Pixel pixel) { return glm::u8vec2(pixel); });
	case ImageFormat::RGB8: return as([](Pixel pixel) { return glm::u8vec3(pixel); });
	case ImageFormat::RG16F:
	case ImageFormat::RG32F: return as([&](Pixel pixel) { return glm::vec2(pixel) / one; });
	case ImageFormat::R16F:
	case ImageFormat::R32F: return as([&](Pixel pixel) { return float(pixel.r) / one; });
	case ImageFormat::RGBA16F:
	case ImageFormat::RGBA32F: return as([&](Pixel pixel) { return glm::vec4(pixel) / one; });
	default: return as([](Pixel pixel) { return glm::u8vec4(pixel); });
	}
}

DecodedImage DecodeImage(std::string_view file, std::string_view name, ImageFormat format, Gpu::TextureShape shape)
{
	if (format >= ImageFormat::R32I)
		throw Error("{}: an image file cannot be loaded as {}", name, Gpu::GetInfo(format).Name);
	const bool hdr = IsHdrImage(file);
	if (format == ImageFormat::Automatic)
		format = hdr ? ImageFormat::RGBA32F : ImageFormat::RGBA8;
	const bool bottomRowFirst = shape != Gpu::TextureShape::Cube;
	CheckImageHeader(file, name, Gpu::GetInfo(GetStoredFormat(format)).PixelBytes * size_t(bottomRowFirst ? 1 : 6));
	if (hdr && format >= ImageFormat::RGBA16F)
		return Convert(FloatImage::Decode(file, name), format, bottomRowFirst);
	return Convert(Image::Decode(file, name), format, bottomRowFirst);
}

DecodedImage MakePlaceholderImage()
{
	constexpr uint32_t side = 64, square = 8;
	Image image{side, side, {}};
	for (uint32_t i = 0; i < side * side; i++)
		image.Pixels.push_back((i / square + i / side / square) % 2 == 0 ? Image::Pixel(255, 0, 255, 255)
		                                                                 : Image::Pixel(0, 0, 0, 255));
	return Convert(std::move(image), ImageFormat::RGBA8, false);
}

}
