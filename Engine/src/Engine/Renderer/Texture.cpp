#include "Engine/Renderer/Texture.h"

#include "Engine/Assets/Assets.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Hash.h"
#include "Engine/Core/Image.h"
#include "Engine/Renderer/Internal/PixelConversion.h"
#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/Internal/Storage/TextureFamily.h"

#include <bit>
#include <unordered_map>

namespace Engine {

// Never destroyed: users keep textures in statics.
static std::unordered_map<uint32_t, Texture*>& GetTexturesByID()
{
	static auto* const textures = new std::unordered_map<uint32_t, Texture*>;
	return *textures;
}

Texture::Texture(const TextureSpecification& specification, Gpu::TextureShape shape, uint32_t layers)
    : m_Shape(shape), m_Layers(layers)
{
	static uint32_t lastID = 0;
	m_ID = ++lastID;
	Replace(specification, {});
	GetTexturesByID()[m_ID] = this;
}

Texture::~Texture()
{
	BeforeDestruction();
	LeaveDevice();
	LeaveFamily();
	GetTexturesByID().erase(m_ID);
}

Texture* Texture::FromRendererID(uint32_t id)
{
	MainThread::Check("Texture::FromRendererID");
	const auto found = GetTexturesByID().find(id);
	return found == GetTexturesByID().end() ? nullptr : found->second;
}

uint64_t TextureSpecification::HashSampling() const
{
	uint64_t hash = MixHash(1, uint64_t(Anisotropy) << 16 | uint64_t(MinFilter) << 8 | uint64_t(MagFilter));
	for (const TextureWrap wrap : GetWraps())
		hash = MixHash(hash, uint64_t(wrap) + 1);
	for (const uint32_t channel : std::bit_cast<std::array<uint32_t, 4>>(BorderColor))
		hash = MixHash(hash, channel);
	return hash;
}

static void CheckSampling(const TextureSpecification& sampling)
{
	for (const TextureFilter filter : {sampling.MinFilter, sampling.MagFilter})
		CheckEnum("A texture's filter", filter, TextureFilter::Nearest);
	for (const TextureWrap wrap : sampling.GetWraps())
		CheckEnum("A texture's wrap", wrap, TextureWrap::ClampToBorder);
	if (glm::any(glm::isnan(sampling.BorderColor)) || glm::any(glm::isinf(sampling.BorderColor)))
		throw Error("A texture's border colour must be finite");
	if (constexpr uint32_t most = 16; sampling.Anisotropy > most)
		throw Error("A texture's anisotropy is {}, but must be 0 to {}", sampling.Anisotropy, most);
}

void Texture::CheckSize(uint32_t width, uint32_t height, ImageFormat format) const
{
	using enum Gpu::TextureShape;
	uint32_t limit = m_Shape == Volume ? MaxVolumeSide : MaxImageSide;
	if (const RenderContext* context = RenderContext::Find())
	{
		const Gpu::DeviceInfo& device = context->GetDeviceInfo();
		if (m_Shape == CubeArray)
			device.Require(GpuFeature::CubeArrays, "A texture");
		if (format == ImageFormat::DepthStencil)
			device.Require(GpuFeature::Stencil, "A texture");
		limit = std::min(limit, m_Shape == Volume ? device.MaxVolumeSize : device.MaxTextureSize);
		if (const uint32_t most = m_Shape == Volume ? limit : device.MaxTextureLayers; m_Layers > most)
			throw Error("A texture has {} layers, and this GPU allows {}", m_Layers, most);
	}
	if (width == 0 || height == 0 || width > limit || height > limit)
		throw Error("A texture cannot be {}x{}: each side must be 1 to {}", width, height, limit);
	if (size_t(width) * height * m_Layers * Gpu::GetInfo(GetStoredFormat(format)).PixelBytes > MaxImageBytes)
		throw Error("A {}x{} {} texture is over the limit of {} MiB", width, height, Gpu::GetInfo(format).Name,
		            MaxImageBytes >> 20);
	if ((m_Shape == Cube || m_Shape == CubeArray) && width != height)
		throw Error("A cube map cannot be {}x{}: its faces must be square", width, height);
	if (m_Shape == Volume && IsDepth(format))
		throw Error("A Texture3D cannot be {}. Use R32F, or a TextureArray.", Gpu::GetInfo(format).Name);
}

void Texture::CheckPart(const TexturePart& part) const
{
	const uint32_t level = part.Level.value_or(0);
	if (level >= GetMipLevels())
		throw Error("The mip level is {}, but the texture has only 0 to {}", level, GetMipLevels() - 1);
	if (const uint32_t layers = Describe().CountLayers(level); part.Layer >= layers)
		throw Error("The face or layer is {}, but must be 0 to {}", part.Layer.value_or(0), layers - 1);
}

void Texture::Replace(const TextureSpecification& specification, Bytes storedPixels)
{
	const ImageFormat format = specification.Format == ImageFormat::Automatic
	                               ? ImageFormat::RGBA8
	                               : CheckEnum("A texture's format", specification.Format, ImageFormat::DepthStencil);
	CheckSampling(specification);
	CheckSize(specification.Width, specification.Height, format);

	BeforeChange();
	m_Version++;
	LeaveDevice();
	LeaveFamily();
	m_Specification = specification;
	m_Specification.Format = format;
	m_Specification.GenerateMips &= format < ImageFormat::R32I;
	m_SamplingHash = specification.HashSampling();
	m_StoredPixels = std::move(storedPixels);
	m_HasOwnMips = false;
	if (m_Shape == Gpu::TextureShape::Flat && !m_RenderTarget && !IsDepth(format))
		m_Family = TextureFamily::Join(Describe());
}

void Texture::Watch(std::function<DecodedImage(AssetWatch&)> decode)
{
	const auto show = [this](const DecodedImage& image) {
		TextureSpecification specification = m_Specification;
		specification.Width = image.Width;
		specification.Height = image.Height;
		specification.Format = image.Format;
		Replace(specification, ToStored(image.Pixels, image.Format));
	};
	m_Loaded = false;
	m_Watch.Start([this, show, load = std::move(decode)](AssetWatch& watch) {
		show(load(watch));
		m_Loaded = true;
	});
	if (m_Loaded)
		return;
	DecodedImage placeholder = MakePlaceholderImage();
	const Bytes face = placeholder.Pixels;
	for (uint32_t i = 1; i < m_Layers; i++)
		placeholder.Pixels.insert(placeholder.Pixels.end(), face.begin(), face.end());
	show(placeholder);
}

void Texture::BindAnew(uint32_t slot) const
{
	RenderContext& context = RenderContext::Get("Texture::Bind");
	if (slot >= Gpu::MaxTextureSlots)
		throw Error("Texture::Bind: the slot is {}, but must be 0 to {}", slot, Gpu::MaxTextureSlots - 1);
	context.BindTexture(*this, slot);
}

void Texture::BindImage(uint32_t slot, const TexturePart& part) const
{
	RenderContext& context = RenderContext::Get("Texture::BindImage");
	if (slot >= Gpu::MaxTextureSlots)
		throw Error("Texture::BindImage: the slot is {}, but must be 0 to {}", slot, Gpu::MaxTextureSlots - 1);
	CheckPart(part);
	MakeWritable(true);
	if (context.Bound.Images[slot] != std::pair(this, part))
		context.Batches.Flush();
	context.Bound.Images[slot] = {this, part};
}

void Texture::SetSampling(const TextureSpecification& sampling)
{
	CheckSampling(sampling);
	BeforeChange();
	m_Version++;
	const TextureSpecification old = std::exchange(m_Specification, sampling);
	m_Specification.Width = old.Width;
	m_Specification.Height = old.Height;
	m_Specification.Format = old.Format;
	m_Specification.GenerateMips = old.GenerateMips;
	m_SamplingHash = sampling.HashSampling();
}

void Texture::SetFilter(TextureFilter minFilter, TextureFilter magFilter)
{
	TextureSpecification sampling = m_Specification;
	sampling.MinFilter = minFilter;
	sampling.MagFilter = magFilter;
	SetSampling(sampling);
}

void Texture::SetWrap(TextureWrap wrap, std::optional<TextureWrap> wrapV, std::optional<TextureWrap> wrapW)
{
	TextureSpecification sampling = m_Specification;
	sampling.Wrap = wrap;
	sampling.WrapV = wrapV;
	sampling.WrapW = wrapW;
	SetSampling(sampling);
}

void Texture::SetBorderColor(const glm::vec4& color)
{
	TextureSpecification sampling = m_Specification;
	sampling.BorderColor = color;
	SetSampling(sampling);
}

void Texture::SetAnisotropy(uint32_t samples)
{
	TextureSpecification sampling = m_Specification;
	sampling.Anisotropy = samples;
	SetSampling(sampling);
}

uint32_t Texture::GetMipLevels() const
{
	const uint32_t longest = std::max({GetWidth(), GetHeight(), m_Shape == Gpu::TextureShape::Volume ? m_Layers : 1});
	return m_Specification.GenerateMips ? uint32_t(std::bit_width(longest)) : 1;
}

Gpu::TextureDesc Texture::Describe() const
{
	return {GetWidth(),
	        GetHeight(),
	        GetStoredFormat(m_Specification.Format),
	        GetMipLevels(),
	        1,
	        m_Shape,
	        m_Layers,
	        m_RenderTarget,
	        m_ForWindow,
	        m_Storage};
}

size_t Texture::GetStoredBytes(const Rect& area) const
{
	return size_t(area.Width) * area.Height * Gpu::GetInfo(GetStoredFormat(m_Specification.Format)).PixelBytes;
}

/// The specification for a texture whose size will come from an image.
static TextureSpecification WithoutSize(TextureSpecification specification)
{
	specification.Width = specification.Height = 1;
	return specification;
}

Ref<Texture2D> Texture2D::Create(const std::filesystem::path& path, const TextureSpecification& specification)
{
	Ref<Texture2D> texture = Create(WithoutSize(specification));
	texture->m_Path = path;
	texture->Watch([path, format = specification.Format](AssetWatch& watch) {
		return DecodeImage(ReadImageFile(watch.Track(path)), path.string(), format, Gpu::TextureShape::Flat);
	});
	return texture;
}

Ref<Texture2D> Texture2D::GetShared(const std::filesystem::path& path, const TextureSpecification& specification)
{
	// The default settings have no name, so that Assets::Get finds the same texture.
	const auto describe = [](const TextureSpecification& settings) {
		return fmt::format("{},{},{}", int(settings.Format), settings.GenerateMips, settings.HashSampling());
	};
	const std::string variant = describe(specification) == describe({}) ? "" : describe(specification);
	const auto load = [&](const std::filesystem::path& fullPath) { return Create(fullPath, specification); };
	Ref<Texture2D> texture = Assets::Get<Texture2D>(path, variant, load);
	// One of those who share it may have changed its sampling.
	if (texture->GetSpecification().HashSampling() != specification.HashSampling())
		Assets::FindEntry(typeid(Texture2D), texture->GetFullPath(), variant)->Asset = texture =
		    load(texture->GetFullPath());
	return texture;
}

Ref<Texture2D> Texture2D::Decode(std::string_view fileBytes, std::string_view name,
                                 const TextureSpecification& specification)
{
	Ref<Texture2D> texture = Create(WithoutSize(specification));
	// It tracks no file, so it runs only now, while the views are valid.
	texture->Watch(
	    [=](AssetWatch&) { return DecodeImage(fileBytes, name, specification.Format, Gpu::TextureShape::Flat); });
	return texture;
}

}
