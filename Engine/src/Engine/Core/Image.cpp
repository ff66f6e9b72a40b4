#include "Engine/Core/Image.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"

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

constexpr size_t MaxImageFileBytes = size_t(1) << 30;

static const stbi_uc* AsStbBytes(std::string_view bytes)
{
	return reinterpret_cast<const stbi_uc*>(bytes.data());
}

std::string ReadImageFile(const std::filesystem::path& path)
{
	return Files::Read(path, MaxImageFileBytes);
}

bool IsHdrImage(std::string_view bytes)
{
	return stbi_is_hdr_from_memory(AsStbBytes(bytes), int(std::min(bytes.size(), MaxImageFileBytes))) != 0;
}

template<typename Channel>
BasicImage<Channel> BasicImage<Channel>::Decode(std::string_view bytes, std::string_view name)
{
	if (bytes.size() > MaxImageFileBytes)
		throw Error("{}: the image has {} bytes, over the limit of {} MiB", name, bytes.size(),
		            MaxImageFileBytes >> 20);
	const int size = int(bytes.size());
	int width = 0, height = 0, channels = 0;
	if (!stbi_info_from_memory(AsStbBytes(bytes), size, &width, &height, &channels))
		throw Error("{}: not a PNG, JPEG, BMP, TGA or HDR image, or its header is damaged", name);
	height = std::abs(height); // A top-down BMP reports a negative height.
	if (width < 1 || height < 1 || uint32_t(std::max(width, height)) > MaxImageSide)
		throw Error("{}: the image is {}x{}, but each side must be 1 to {} pixels", name, width, height, MaxImageSide);

	std::unique_ptr<void, void (*)(void*)> decoded(nullptr, stbi_image_free);
	if constexpr (std::is_same_v<Channel, float>)
		decoded.reset(stbi_loadf_from_memory(AsStbBytes(bytes), size, &width, &height, &channels, 4));
	else
		decoded.reset(stbi_load_from_memory(AsStbBytes(bytes), size, &width, &height, &channels, 4));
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
void BasicImage<Channel>::FlipRows()
{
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
	if (image.Pixels.empty() || image.Pixels.size() != size_t(image.Width) * image.Height ||
	    !stbi_write_png_to_func(append, &png, int(image.Width), int(image.Height), 4, image.Pixels.data(), 0))
		throw Error("{}: a {}x{} image with {} pixels cannot be encoded", path.string(), image.Width, image.Height,
		            image.Pixels.size());
	Files::Write(path, png);
}

}
