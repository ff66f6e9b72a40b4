#pragma once

#include "Engine/Renderer/Texture.h"

namespace Engine {

/// What the textures of several layers share. Their specification gives the size of one.
class LayeredTexture : public Texture
{
public:
	/// A cube has 6.
	uint32_t GetLayerCount() const { return CountLayers(); }

	void SetData(uint32_t layer, const void* pixels, size_t bytes) { Write(pixels, bytes, layer, GetWholeArea()); }
	/// Reads a layer back in the form that SetData takes. It waits for the GPU.
	std::vector<std::byte> GetData(uint32_t layer, uint32_t level = 0) { return Read({layer, level}); }

protected:
	LayeredTexture(const TextureSpecification& specification, Gpu::TextureShape shape, uint32_t layers)
	    : Texture(specification, shape, layers)
	{
	}
};

/// Up to 256 images of one size, for a sampler2DArray.
class TextureArray final : public LayeredTexture
{
public:
	static Ref<TextureArray> Create(const TextureSpecification& specification, uint32_t layers);

private:
	TextureArray(const TextureSpecification& specification, uint32_t layers)
	    : LayeredTexture(specification, Gpu::TextureShape::Array, layers)
	{
	}
};

/// Six square faces in the order +x, -x, +y, -y, +z, -z. As in OpenGL, a face has its top row first.
class TextureCube final : public LayeredTexture
{
public:
	static Ref<TextureCube> Create(const std::array<std::filesystem::path, 6>& faces,
	                               const TextureSpecification& specification = {});
	static Ref<TextureCube> Create(const TextureSpecification& specification);

private:
	explicit TextureCube(const TextureSpecification& specification)
	    : LayeredTexture(specification, Gpu::TextureShape::Cube, 6)
	{
	}
};

/// Up to 256 cube maps of one size, for a samplerCubeArray. A face is layer 6 * cube + face.
class TextureCubeArray final : public LayeredTexture
{
public:
	static Ref<TextureCubeArray> Create(const TextureSpecification& specification, uint32_t cubes);

private:
	TextureCubeArray(const TextureSpecification& specification, uint32_t layers)
	    : LayeredTexture(specification, Gpu::TextureShape::CubeArray, layers)
	{
	}
};

/// A block of texels, for a sampler3D. Its layers are its slices, and halve with each mip level as its sides do.
class Texture3D final : public LayeredTexture
{
public:
	static Ref<Texture3D> Create(const TextureSpecification& specification, uint32_t depth);

	uint32_t GetDepth() const { return GetLayerCount(); }

	using LayeredTexture::GetData;
	using LayeredTexture::SetData;
	/// All the slices, one after another.
	void SetData(const void* pixels, size_t bytes);
	std::vector<std::byte> GetData() { return Read({}); }

private:
	Texture3D(const TextureSpecification& specification, uint32_t layers)
	    : LayeredTexture(specification, Gpu::TextureShape::Volume, layers)
	{
	}
};

}
