#pragma once

#include "Engine/Assets/AssetWatch.h"
#include "Engine/Gpu/CommandList.h"
#include "Engine/Renderer/GpuResource.h"

namespace Engine {

class Framebuffer;
class SpriteCopy;
class Texture;
class TextureFamily;
struct DecodedImage;
struct TexturePage;

namespace Detail {

/// One more texture slot than users have, for Renderer2D.
constexpr uint32_t SpriteSlot = Gpu::MaxTextureSlots;
/// Each slot holds one texture of each shape. On any other thread they stay empty, which sends a stray Bind to the
/// path that reports it.
inline constinit thread_local std::array<std::array<const Texture*, size_t(Gpu::TextureShape::Count)>, SpriteSlot + 1>
    g_TextureSlots{};

/// Where a texture is on the device.
struct TextureSeat
{
	Gpu::TextureHandle Handle;
	uint32_t Layer = 0;
	/// A serial number, equal for layers of one array. Unlike the handle, it stays when the array grows.
	uint64_t Home = 0;
	/// Null for a texture that has no family.
	TexturePage* Page = nullptr;
};

}

/// A texture's size, format and sampling.
struct TextureSpecification
{
	/// A file brings its own size.
	uint32_t Width = 1, Height = 1;
	ImageFormat Format = ImageFormat::Automatic;
	/// Integer and depth formats never have mipmaps.
	bool GenerateMips = true;
	TextureFilter MinFilter = TextureFilter::Linear, MagFilter = TextureFilter::Linear;
	TextureWrap Wrap = TextureWrap::Repeat;
};

/// What 2D textures, cube maps and arrays share.
class Texture : public GpuResource
{
public:
	~Texture() override;

	uint32_t GetWidth() const { return m_Specification.Width; }

	uint32_t GetHeight() const { return m_Specification.Height; }

	const TextureSpecification& GetSpecification() const { return m_Specification; }

	/// False while a placeholder stands in for a file that could not be loaded.
	bool IsLoaded() const { return m_Loaded; }

	/// Loads its file again now, if that has been saved. This also happens by itself, a moment later.
	void ReloadIfChanged() { m_Watch.ReloadIfChanged(); }

	/// Whether it is, or was, a Framebuffer's attachment.
	bool IsRenderTarget() const { return m_RenderTarget; }
	/// Changes with its settings and with each upload.
	uint64_t GetVersion() const { return m_Version; }

	/// Puts it in a slot. A sampler reads slot 0 unless it has a `binding` or is given another with SetInt.
	void Bind(uint32_t slot = 0) const
	{
		if (slot >= Gpu::MaxTextureSlots || Detail::g_TextureSlots[slot][size_t(m_Shape)] != this)
			BindAnew(slot);
	}
	void SetFilter(TextureFilter minFilter, TextureFilter magFilter);
	void SetWrap(TextureWrap wrap);

	/// A number that stands for it in ImGui, on either backend. UI::Image is the easier way to show one.
	uint32_t GetRendererID() const { return m_ID; }

	/// Null if that texture is gone.
	static Texture* FromRendererID(uint32_t id);

	bool operator==(const Texture& other) const { return this == &other; }

protected:
	Texture(const TextureSpecification& specification, Gpu::TextureShape shape, uint32_t layers);

	/// Gives it a new size and format, and the pixels of each face in turn. With none it is zeros.
	void Replace(const TextureSpecification& specification, std::vector<std::byte> storedPixels);
	/// Loads now and after each save. `decode` throws Error, and a placeholder or the last good image stands in.
	void Watch(std::function<DecodedImage(AssetWatch&)> decode);
	void Write(const void* pixels, size_t bytes, uint32_t face, const Rect& area);
	std::vector<std::byte> Read(uint32_t face, const Rect& area);

	const AssetWatch& GetWatch() const { return m_Watch; }
	Rect GetWholeArea() const { return {0, 0, GetWidth(), GetHeight()}; }

private:
	friend class DrawResolver;
	friend class Framebuffer;
	friend class RenderContext;

	void BindAnew(uint32_t slot) const;
	/// Makes it on the device if it is not there.
	void Use(CommandRecorder& recorder) const;
	void MakeOnDevice(CommandRecorder& recorder) const;
	void LeaveDevice() const;
	/// From now on it shares no array. It must not be on the device.
	void LeaveFamily();
	void Upload(CommandRecorder& recorder, std::span<const std::byte> storedPixels, uint32_t face,
	            const Rect& area) const;
	void Evict(CommandRecorder& recorder) override;
	void CheckSize(uint32_t width, uint32_t height, ImageFormat format) const;
	Gpu::TextureDesc Describe() const;

	uint32_t CountFaces() const { return m_Layers; }

	size_t GetStoredBytes(const Rect& area) const;

	mutable Detail::TextureSeat m_Seat;
	TextureSpecification m_Specification;
	Gpu::TextureShape m_Shape;
	uint32_t m_Layers;
	uint64_t m_Version = 0;
	bool m_Loaded = true, m_RenderTarget = false, m_ForWindow = false;
	uint32_t m_ID;
	const Framebuffer* m_Owner = nullptr;
	TextureFamily* m_Family = nullptr;
	/// Held only while the device has no copy.
	mutable std::vector<std::byte> m_StoredPixels;
	AssetWatch m_Watch;
};

/// UV (0, 0) is the lower left of the image, so pixels in memory have the bottom row first.
class Texture2D final : public Texture
{
public:
	/// Loads PNG, JPEG, BMP, TGA or HDR, and again whenever the file is saved. A bad file is logged, and a placeholder
	/// drawn.
	static Ref<Texture2D> Create(const std::filesystem::path& path, const TextureSpecification& specification = {});
	/// The same, but all who ask for one file with the same settings share one texture, as scenes do.
	static Ref<Texture2D> GetShared(const std::filesystem::path& path, const TextureSpecification& specification = {});
	/// As from a file, given the file's bytes. `name` is for messages.
	static Ref<Texture2D> Decode(std::string_view fileBytes, std::string_view name,
	                             const TextureSpecification& specification = {});

	/// Starts as zeros.
	static Ref<Texture2D> Create(const TextureSpecification& specification)
	{
		return MainThread::Own(new Texture2D(specification));
	}

	static Ref<Texture2D> Create(uint32_t width, uint32_t height)
	{
		return Create(TextureSpecification{width, height});
	}

	/// Rows are tightly packed. Draws that were already made keep the old pixels.
	void SetData(const void* pixels, size_t bytes) { Write(pixels, bytes, 0, GetWholeArea()); }

	void SetData(const void* pixels, size_t bytes, const Rect& area) { Write(pixels, bytes, 0, area); }

	/// Reads the pixels back in the form that SetData takes. It waits for the GPU.
	std::vector<std::byte> GetData() { return Read(0, GetWholeArea()); }

	/// The file that it came from, if any.
	const std::filesystem::path& GetPath() const { return m_Path; }
	/// Where that path led when it was loaded.
	std::filesystem::path GetFullPath() const { return GetWatch().GetFullPath(m_Path); }
	/// The format and sampling that it was made with.
	const TextureSpecification& GetFileSettings() const { return m_FileSettings; }

private:
	friend class SpriteCopy;

	explicit Texture2D(const TextureSpecification& specification)
	    : Texture(specification, Gpu::TextureShape::Flat, 1), m_FileSettings(specification)
	{
	}

	Ref<SpriteCopy> m_SpriteCopy;
	std::filesystem::path m_Path;
	TextureSpecification m_FileSettings;
};

/// Up to 256 images of one size, for a sampler2DArray.
class TextureArray final : public Texture
{
public:
	static Ref<TextureArray> Create(const TextureSpecification& specification, uint32_t layers)
	{
		return MainThread::Own(new TextureArray(specification, layers));
	}

	void SetData(uint32_t layer, const void* pixels, size_t bytes) { Write(pixels, bytes, layer, GetWholeArea()); }

private:
	TextureArray(const TextureSpecification& specification, uint32_t layers)
	    : Texture(specification, Gpu::TextureShape::Array, layers)
	{
	}
};

/// Six square faces in the order +x, -x, +y, -y, +z, -z. As in OpenGL, a face has its top row first.
class TextureCube final : public Texture
{
public:
	static Ref<TextureCube> Create(const std::array<std::filesystem::path, 6>& faces,
	                               const TextureSpecification& specification = {});

	static Ref<TextureCube> Create(const TextureSpecification& specification)
	{
		return MainThread::Own(new TextureCube(specification));
	}

	void SetData(uint32_t face, const void* pixels, size_t bytes) { Write(pixels, bytes, face, GetWholeArea()); }

private:
	explicit TextureCube(const TextureSpecification& specification) : Texture(specification, Gpu::TextureShape::Cube, 6)
	{
	}
};

}
