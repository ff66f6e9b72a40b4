#include "Engine/Core/Image.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/ImageHeader.h"

#include <cstdlib>

/// A PNG's data can inflate to a thousand times the file, however few pixels it has.
static thread_local size_t s_LargestStbBlock = 0;
#define STBI_MALLOC(bytes) std::malloc(bytes)
#define STBI_REALLOC(block, bytes) (size_t(bytes) > s_LargestStbBlock ? nullptr : std::realloc(block, bytes))
#define STBI_FREE(block) std::free(block)

// A private copy of stb, so that its global flags are not shared with a user's own.
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <memory>

namespace Engine {

namespace {

/// Feeds stb, and notes a read past the end, which stb itself takes for zeros.
struct StbReader
{
	static int Read(void* self, char* target, int wanted)
	{
		StbReader& reader = *static_cast<StbReader*>(self);
		if (reader.Rest.empty())
		{
			reader.CutShort = true;
			*target = 1; // On zeros, its HDR decoder would never end.
			return reader.IsHdr ? 1 : 0;
		}
		const size_t count = reader.Rest.copy(target, size_t(wanted));
		reader.Rest.remove_prefix(count);
		return int(count);
	}

	static void Skip(void* self, int count)
	{
		std::string_view& rest = static_cast<StbReader*>(self)->Rest;
		rest.remove_prefix(std::min(size_t(count), rest.size()));
	}

	static int IsAtEnd(void* self) { return static_cast<StbReader*>(self)->Rest.empty(); }

	static constexpr stbi_io_callbacks Callbacks{Read, Skip, IsAtEnd};

	std::string_view Rest;
	bool IsHdr, CutShort = false;
};

}

static const stbi_uc* AsStbBytes(std::string_view bytes)
{
	return reinterpret_cast<const stbi_uc*>(bytes.data());
}

std::string ReadImageFile(const std::filesystem::path& path)
{
	return Files::Read(path, MaxImageBytes);
}

bool IsHdrImage(std::string_view bytes)
{
	return stbi_is_hdr_from_memory(AsStbBytes(bytes), int(std::min(bytes.size(), MaxImageBytes))) != 0;
}

/// Returns the number of pixels.
static size_t ReadImageHeader(std::string_view bytes, std::string_view name, size_t pixelBytes)
{
	if (bytes.size() > MaxImageBytes)
		throw Error("{}: the image has {} bytes, over the limit of {} MiB", name, bytes.size(), MaxImageBytes >> 20);
	const int size = int(bytes.size());
	int width = 0, height = 0, channels = 0;
	if (!stbi_info_from_memory(AsStbBytes(bytes), size, &width, &height, &channels))
		throw Error("{}: not a PNG, JPEG, BMP, TGA or HDR image, or its header is damaged", name);
	height = std::abs(std::max(height, -INT32_MAX)); // A top-down BMP reports a negative height.
	if (width < 1 || height < 1 || uint32_t(std::max(width, height)) > MaxImageSide)
		throw Error("{}: the image is {}x{}, but each side must be 1 to {} pixels", name, width, height, MaxImageSide);

	const size_t pixels = size_t(width) * size_t(height);
	if (bytes.size() < CountLeastImageBytes(bytes, pixels))
		throw Error("{}: it claims {}x{} pixels, which its {} bytes cannot hold. It is damaged or cut short.", name,
		            width, height, bytes.size());
	if (pixels * pixelBytes > MaxImageBytes)
		throw Error("{}: its {}x{} pixels would take {} MiB, over the limit of {}", name, width, height,
		            pixels * pixelBytes >> 20, MaxImageBytes >> 20);
	return pixels;
}

void CheckImageHeader(std::string_view bytes, std::string_view name, size_t pixelBytes)
{
	ReadImageHeader(bytes, name, pixelBytes);
}

template<typename Channel>
BasicImage<Channel> BasicImage<Channel>::Decode(std::string_view bytes, std::string_view name)
{
	// stb decodes HDR to floats whatever is asked for, and grows a block by doubling it.
	constexpr size_t widestPngPixel = 8, slack = 1 << 20;
	StbReader reader{bytes, IsHdrImage(bytes)};
	const size_t count = ReadImageHeader(bytes, name, reader.IsHdr ? sizeof(FloatImage::Pixel) : sizeof(Pixel));
	s_LargestStbBlock = 2 * (bytes.size() + count * widestPngPixel + slack);

	int width = 0, height = 0, channels = 0;
	std::unique_ptr<void, void (*)(void*)> decoded(nullptr, stbi_image_free);
	if constexpr (std::is_same_v<Channel, float>)
		decoded.reset(stbi_loadf_from_callbacks(&StbReader::Callbacks, &reader, &width, &height, &channels, 4));
	else
		decoded.reset(stbi_load_from_callbacks(&StbReader::Callbacks, &reader, &width, &height, &channels, 4));
	if (reader.CutShort)
		throw Error("{}: the image cannot be decoded (the file is cut short)", name);
	if (!decoded)
		throw Error("{}: the image cannot be decoded ({})", name,
		            stbi_failure_reason() ? stbi_failure_reason() : "damaged");

	const auto* pixels = static_cast<const Pixel*>(decoded.get());
	return {uint32_t(width), uint32_t(height), {pixels, pixels + size_t(width) * size_t(height)}};
}

template<typename Channel>
BasicImage<Channel> BasicImage<Channel>::Load(const std::filesystem::path& path)
{
	return Decode(ReadImageFile(Files::FindAsset(path)), path.string());
}

template<typename Channel>
typename BasicImage<Channel>::Pixel BasicImage<Channel>::At(uint32_t x, uint32_t y) const
{
	if (x >= Width || y >= Height || size_t(y) * Width + x >= Pixels.size())
		throw Error("Image::At: there is no pixel ({}, {}) in a {}x{} image", x, y, Width, Height);
	return Pixels[size_t(y) * Width + x];
}

template<typename Channel>
void BasicImage<Channel>::FlipRows()
{
	if (Pixels.size() != size_t(Width) * Height)
		throw Error("Image::FlipRows: a {}x{} image cannot have {} pixels", Width, Height, Pixels.size());
	const auto row = [&](size_t y) { return Pixels.data() + y * Width; };
	for (size_t y = 0; y < Height / 2; y++)
		std::swap_ranges(row(y), row(y + 1), row(Height - 1 - y));
}

template struct BasicImage<uint8_t>;
template struct BasicImage<float>;

void SavePng(const Image& image, const std::filesystem::path& path)
{
	std::string png;
	const auto append = [](void* target, void* data, int size) {
		static_cast<std::string*>(target)->append(static_cast<const char*>(data), size_t(size));
	};
	if (image.Pixels.empty() || std::max(image.Width, image.Height) > MaxImageSide ||
	    image.Pixels.size() != size_t(image.Width) * image.Height ||
	    !stbi_write_png_to_func(append, &png, int(image.Width), int(image.Height), 4, image.Pixels.data(), 0))
		throw Error("{}: a {}x{} image with {} pixels cannot be encoded", path.string(), image.Width, image.Height,
		            image.Pixels.size());
	Files::Write(path, png);
}

}
