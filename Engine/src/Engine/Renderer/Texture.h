#pragma once

#include "Engine/Assets/AssetWatch.h"
#include "Engine/Gpu/CommandList.h"
#include "Engine/Renderer/GpuResource.h"

#include <glm/vec4.hpp>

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

/// The longest side of a Texture3D.
constexpr uint32_t MaxVolumeSide = 2048;

/// A texture's size, format and sampling.
struct TextureSpecification
{
	/// A file brings its own size.
	uint32_t Width = 1, Height = 1;
	ImageFormat Format = ImageFormat::Automatic;
	/// Integer and depth formats never have mipmaps.
	bool GenerateMips = true;
	TextureFilter MinFilter = TextureFilter::Linear, MagFilter = TextureFilter::Linear;
	/// For each axis that has none of its own below.
	TextureWrap Wrap = TextureWrap::Repeat;
	/// For the second and the third coordinate.
	std::optional<TextureWrap> WrapV, WrapW;
	/// What ClampToBorder reads outside. White suits shadow maps.
	glm::vec4 BorderColor{1.0f};
	/// How many samples may keep a slanted surface sharp, up to 16 or what the GPU has. 1 is off.
	/// 0 means 8 for a smooth 2D texture with mipmaps on a real GPU, and otherwise 1.
	uint32_t Anisotropy = 0;

	std::array<TextureWrap, 3> GetWraps() const { return {Wrap, WrapV.value_or(Wrap), WrapW.value_or(Wrap)}; }
	/// Equal for those that filter and wrap alike.
	uint64_t HashSampling() const;
};

/// What all kinds of texture share.
class Texture : public GpuResource
{
public:
	~Texture() override;

	uint32_t GetWidth() const { return m_Specification.Width; }

	uint32_t GetHeight() const { return m_Specification.Height; }

	uint32_t GetMipLevels() const;

	const TextureSpecification& GetSpecification() const { return m_Specification; }

	/// False while a placeholder stands in for a file that could not be loaded.
	bool IsLoaded() const { return m_Loaded; }

	/// Loads its file again now, if that has been saved. This also happens by itself, a moment later.
	void ReloadIfChanged() { m_Watch.ReloadIfChanged(); }

	/// Whether the GPU may write to it, since it has been a Framebuffer's attachment or a shader's image.
	bool IsRenderTarget() const { return m_RenderTarget; }
	/// Changes with its settings and with each upload.
	uint64_t GetVersion() const { return m_Version; }

	/// Puts it in a slot. A sampler reads slot 0 unless it has a `binding` or is given another with SetInt.
	void Bind(uint32_t slot = 0) const
	{
		if (slot >= Gpu::MaxTextureSlots || Detail::g_TextureSlots[slot][size_t(m_Shape)] != this)
			BindAnew(slot);
	}
	/// Puts one level in a slot for images, which are apart from those for samplers.
	void BindImage(uint32_t slot = 0, const TexturePart& part = {}) const;

	void SetFilter(TextureFilter minFilter, TextureFilter magFilter);
	/// An axis that is left out wraps as the first does.
	void SetWrap(TextureWrap wrap, std::optional<TextureWrap> wrapV = {}, std::optional<TextureWrap> wrapW = {});
	void SetBorderColor(const glm::vec4& color);
	void SetAnisotropy(uint32_t samples);
	/// All of those at once. The size and format are ignored.
	void SetSampling(const TextureSpecification& sampling);

	/// Mip levels follow level 0 by themselves, until something draws or stores to another. This makes them follow it
	/// again.
	void GenerateMips();

	/// A number that stands for it in ImGui, on either backend. UI::Image is the easier way to show one.
	uint32_t GetRendererID() const { return m_ID; }

	/// Null if that texture is gone.
	static Texture* FromRendererID(uint32_t id);

	bool operator==(const Texture& other) const { return this == &other; }

protected:
	Texture(const TextureSpecification& specification, Gpu::TextureShape shape, uint32_t layers);

	/// Gives it a new size and format, and the pixels of each layer in turn. With none it is zeros.
	void Replace(const TextureSpecification& specification, std::vector<std::byte> storedPixels);
	/// Loads now and after each save. `decode` throws Error, and a placeholder or the last good image stands in.
	void Watch(std::function<DecodedImage(AssetWatch&)> decode);
	void Write(const void* pixels, size_t bytes, uint32_t layer, const Rect& area);
	/// In the form that Write takes. Without an area, all of the level.
	std::vector<std::byte> Read(const TexturePart& part, std::optional<Rect> area = {});

	uint32_t CountLayers() const { return m_Layers; }
	const AssetWatch& GetWatch() const { return m_Watch; }
	Rect GetWholeArea() const { return {0, 0, GetWidth(), GetHeight()}; }

private:
	friend class Blitter;
	friend class DrawResolver;
	friend class Framebuffer;
	friend class RenderContext;
	friend class UniformStore;

	void BindAnew(uint32_t slot) const;
	/// Throws Error if it, or the present GPU, cannot have that size or format.
	void CheckSize(uint32_t width, uint32_t height, ImageFormat format) const;
	void CheckPart(const TexturePart& part) const;
	Gpu::TextureDesc Describe() const;
	size_t GetStoredBytes(const Rect& area) const;

	// Its life on the device, in TextureResidence.cpp.
	/// Makes it on the device if it is not there.
	void Use(CommandRecorder& recorder) const;
	void MakeOnDevice(CommandRecorder& recorder) const;
	void ClearLevels(CommandRecorder& recorder) const;
	void UploadStoredPixels(CommandRecorder& recorder) const;
	void LeaveDevice() const;
	/// From now on it shares no array. It must not be on the device.
	void LeaveFamily() const;
	/// Lets the GPU draw to it from now on and, with `asImage`, use it as an image. It may end the open pass.
	void MakeWritable(bool asImage) const;
	/// Call before recording a command that writes to that level.
	void BeforeGpuWrite(CommandRecorder& recorder, uint32_t level) const;
	/// Call before recording one that reads other levels than 0.
	void RefreshMips(CommandRecorder& recorder) const;
	/// It must be on the device.
	Gpu::TextureView GetView(const TexturePart& part) const;
	/// One level, as it is drawn to or read back.
	Gpu::TextureView GetLayersView(const TexturePart& part) const;
	std::vector<std::byte> ReadStored(const TexturePart& part, const Rect& area);
	void Evict(CommandRecorder& recorder) override;

	mutable Detail::TextureSeat m_Seat;
	uint64_t m_SamplingHash = 0;
	TextureSpecification m_Specification;
	Gpu::TextureShape m_Shape;
	uint32_t m_Layers;
	mutable uint64_t m_Version = 0;
	bool m_Loaded = true, m_ForWindow = false;
	mutable bool m_RenderTarget = false, m_Storage = false;
	/// Whether the user fills the mip levels and, if not, whether level 0 has changed since we did.
	mutable bool m_HasOwnMips = false, m_HasStaleMips = false;
	uint32_t m_ID;
	Framebuffer* m_Owner = nullptr;
	mutable TextureFamily* m_Family = nullptr;
	/// Held only while the device has no copy: the layers of level 0, and then those of any levels of the user's own.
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
	std::vector<std::byte> GetData(uint32_t level = 0) { return Read({.Level = level}); }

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

}
