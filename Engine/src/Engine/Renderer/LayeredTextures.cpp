#include "Engine/Renderer/LayeredTextures.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Image.h"
#include "Engine/Renderer/Internal/PixelConversion.h"

namespace Engine {

static uint32_t CheckCount(const char* kind, uint32_t count, const char* what, uint32_t most)
{
	if (count == 0 || count > most)
		throw Error("{}::Create: it cannot have {} {}, only 1 to {}", kind, count, what, most);
	return count;
}

Ref<TextureArray> TextureArray::Create(const TextureSpecification& specification, uint32_t layers)
{
	return MainThread::Own(new TextureArray(specification, CheckCount("TextureArray", layers, "layers", 256)));
}

Ref<TextureCubeArray> TextureCubeArray::Create(const TextureSpecification& specification, uint32_t cubes)
{
	return MainThread::Own(
	    new TextureCubeArray(specification, 6 * CheckCount("TextureCubeArray", cubes, "cubes", 256)));
}

Ref<Texture3D> Texture3D::Create(const TextureSpecification& specification, uint32_t depth)
{
	return MainThread::Own(new Texture3D(specification, CheckCount("Texture3D", depth, "slices", MaxVolumeSide)));
}

void Texture3D::SetData(const void* pixels, size_t bytes)
{
	const ImageFormat format = GetSpecification().Format;
	const size_t sliceBytes = size_t(GetWidth()) * GetHeight() * GetUserPixelBytes(format);
	if (bytes != sliceBytes * GetDepth())
		throw Error("Texture3D::SetData: {}x{}x{} {} texels take {} bytes, but {} were given", GetWidth(), GetHeight(),
		            GetDepth(), Gpu::GetInfo(format).Name, sliceBytes * GetDepth(), bytes);
	for (uint32_t slice = 0; slice < GetDepth(); slice++)
		SetData(slice, static_cast<const std::byte*>(pixels) + slice * sliceBytes, sliceBytes);
}

Ref<TextureCube> TextureCube::Create(const TextureSpecification& specification)
{
	return MainThread::Own(new TextureCube(specification));
}

Ref<TextureCube> TextureCube::Create(const std::array<std::filesystem::path, 6>& faces,
                                     const TextureSpecification& specification)
{
	TextureSpecification unsized = specification;
	unsized.Width = unsized.Height = 1;
	Ref<TextureCube> texture = Create(unsized);
	texture->Watch([faces, format = specification.Format](AssetWatch& watch) {
		const auto load = [&](const std::filesystem::path& path, ImageFormat as) {
			return DecodeImage(ReadImageFile(watch.Track(path)), path.string(), as, Gpu::TextureShape::Cube);
		};
		DecodedImage all = load(faces[0], format);
		for (const std::filesystem::path& path : std::span(faces).subspan(1))
		{
			const DecodedImage face = load(path, all.Format);
			if (face.Width != all.Width || face.Height != all.Width)
				throw Error(
				    "{}: this face is {}x{} and the first is {}x{}, but a cube map's faces must be equal squares",
				    path.string(), face.Width, face.Height, all.Width, all.Height);
			all.Pixels.insert(all.Pixels.end(), face.Pixels.begin(), face.Pixels.end());
		}
		return all;
	});
	return texture;
}

}
