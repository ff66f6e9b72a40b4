#include "Engine/Renderer/Texture.h"

#include "Engine/Assets/Assets.h"
#include "Engine/Core/Error.h"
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
	constexpr uint32_t mostLayers = 256;
	if (layers == 0 || layers > mostLayers)
		throw Error("TextureArray::Create: it cannot have {} layers, only 1 to {}", layers, mostLayers);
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

static TextureFilter CheckFilter(TextureFilter filter)
{
	return CheckEnum("A texture's filter", filter, TextureFilter::Nearest);
}

static TextureWrap CheckWrap(TextureWrap wrap)
{
	return CheckEnum("A texture's wrap", wrap, TextureWrap::ClampToBorder);
}

void Texture::CheckSize(uint32_t width, uint32_t height, ImageFormat format) const
{
	const RenderContext* context = RenderContext::Find();
	const uint32_t limit = context ? std::min(MaxImageSide, context->GetDeviceInfo().MaxTextureSize) : MaxImageSide;
	if (width == 0 || height == 0 || width > limit || height > limit)
		throw Error("A texture cannot be {}x{}: each side must be 1 to {}", width, height, limit);
	if (size_t(width) * height * m_Layers * Gpu::GetInfo(GetStoredFormat(format)).PixelBytes > MaxImageBytes)
		throw Error("A {}x{} {} texture is over the limit of {} MiB", width, height, Gpu::GetInfo(format).Name,
		            MaxImageBytes >> 20);
	if (m_Shape == Gpu::TextureShape::Cube && width != height)
		throw Error("A cube map cannot be {}x{}: its faces must be square", width, height);
}

void Texture::Replace(const TextureSpecification& specification, Bytes storedPixels)
{
	const ImageFormat format = specification.Format == ImageFormat::Automatic
	                               ? ImageFormat::RGBA8
	                               : CheckEnum("A texture's format", specification.Format, ImageFormat::Depth);
	CheckFilter(specification.MinFilter);
	CheckFilter(specification.MagFilter);
	CheckWrap(specification.Wrap);
	CheckSize(specification.Width, specification.Height, format);
	if (m_Shape != Gpu::TextureShape::Flat && format >= ImageFormat::R32I)
		throw Error("A cube map or array holds colours, so it cannot be {}", Gpu::GetInfo(format).Name);

	BeforeChange();
	m_Version++;
	LeaveDevice();
	LeaveFamily();
	m_Specification = specification;
	m_Specification.Format = format;
	m_Specification.GenerateMips &= format < ImageFormat::R32I;
	m_StoredPixels = std::move(storedPixels);
	if (m_Shape == Gpu::TextureShape::Flat && !m_RenderTarget && format != ImageFormat::Depth)
		m_Family = TextureFamily::Join(Describe());
}

void Texture::LeaveDevice() const
{
	if (m_Seat.Page)
		m_Family->Unseat(m_Seat, RenderContext::Find()->GetRecorder());
	RenderContext::Discard(m_Seat.Handle);
	m_Seat = {};
}

void Texture::LeaveFamily()
{
	if (m_Family)
		std::exchange(m_Family, nullptr)->Leave();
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
	for (uint32_t i = 1; i < CountFaces(); i++)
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

void Texture::SetFilter(TextureFilter minFilter, TextureFilter magFilter)
{
	CheckFilter(magFilter);
	BeforeChange();
	m_Version++;
	m_Specification.MinFilter = CheckFilter(minFilter);
	m_Specification.MagFilter = magFilter;
}

void Texture::SetWrap(TextureWrap wrap)
{
	BeforeChange();
	m_Version++;
	m_Specification.Wrap = CheckWrap(wrap);
}

Gpu::TextureDesc Texture::Describe() const
{
	const auto levels = uint32_t(m_Specification.GenerateMips ? std::bit_width(std::max(GetWidth(), GetHeight())) : 1);
	return {GetWidth(),     GetHeight(), GetStoredFormat(m_Specification.Format), levels, 1, m_Shape, m_Layers,
	        m_RenderTarget, m_ForWindow};
}

size_t Texture::GetStoredBytes(const Rect& area) const
{
	return size_t(area.Width) * area.Height * Gpu::GetInfo(GetStoredFormat(m_Specification.Format)).PixelBytes;
}

void Texture::Upload(CommandRecorder& recorder, std::span<const std::byte> storedPixels, uint32_t face,
                     const Rect& area) const
{
	recorder.List.Commands.emplace_back(Gpu::UploadTexture{recorder.Stage(storedPixels), m_Seat.Handle, area,
	                                                       m_Seat.Layer + face, Describe().MipLevels > 1});
}

void Texture::Use(CommandRecorder& recorder) const
{
	MarkUsed(recorder.GetPassNumber());
	if (!m_Seat.Handle) [[unlikely]]
		MakeOnDevice(recorder);
}

void Texture::MakeOnDevice(CommandRecorder& recorder) const
{
	if (m_Family)
		m_Family->Seat(m_Seat, recorder);
	else
		m_Seat = {recorder.GetDevice().CreateTexture(Describe()), 0, NextSerialNumber()};
	if (m_StoredPixels.empty() && m_RenderTarget)
	{
		Gpu::Pass clear{.Formats = {.ForWindow = m_ForWindow}, .Area = GetWholeArea()};
		clear.Formats.Add(Describe().Format);
		clear.Attachments[0] = {m_Seat.Handle, {}, Gpu::GetBlankValue(Describe().Format)};
		recorder.List.Commands.emplace_back(clear);
		return;
	}
	const size_t faceBytes = GetStoredBytes(GetWholeArea());
	try
	{
		m_StoredPixels.resize(faceBytes * CountFaces());
		for (uint32_t face = 0; face < CountFaces(); face++)
			Upload(recorder, std::span(m_StoredPixels).subspan(face * faceBytes, faceBytes), face, GetWholeArea());
	}
	catch (...)
	{
		LeaveDevice(); // The pixels are kept for the next try.
		throw;
	}
	m_StoredPixels = Bytes();
}

void Texture::Evict(CommandRecorder& recorder)
{
	// What is discarded lasts until the next commands run, so it can still be read.
	const Detail::TextureSeat seat = m_Seat;
	LeaveDevice();
	if (!seat.Handle || m_ForWindow) // The window starts each frame afresh.
		return;
	const size_t faceBytes = GetStoredBytes(GetWholeArea());
	m_StoredPixels.resize(faceBytes * CountFaces());
	for (uint32_t face = 0; face < CountFaces(); face++)
		recorder.GetDevice().ReadPixels(seat.Handle, seat.Layer + face, GetWholeArea(),
		                                std::span(m_StoredPixels).subspan(face * faceBytes, faceBytes));
}

void Texture::Write(const void* pixels, size_t bytes, uint32_t face, const Rect& area)
{
	const ImageFormat format = m_Specification.Format;
	const size_t expected = size_t(area.Width) * area.Height * GetUserPixelBytes(format);
	if (face >= CountFaces())
		throw Error("Texture::SetData: the face or layer is {}, but must be 0 to {}", face, m_Layers - 1);
	if (Intersect(area, GetWholeArea()) != area || expected == 0)
		throw Error("Texture::SetData: the area {}x{} at ({}, {}) is empty or reaches outside the {}x{} texture",
		            area.Width, area.Height, area.X, area.Y, GetWidth(), GetHeight());
	if (bytes != expected)
		throw Error("Texture::SetData: {}x{} {} pixels take {} bytes, but {} were given", area.Width, area.Height,
		            Gpu::GetInfo(format).Name, expected, bytes);
	if (!pixels)
		throw Error("Texture::SetData: the data is null");
	if (m_Owner && m_Owner->GetSpecification().Samples > 1)
		throw Error("Texture::SetData: this is the resolved image of a multisampled Framebuffer. Draw to the "
		            "Framebuffer instead.");

	BeforeChange();
	m_Version++;
	const std::span given(static_cast<const std::byte*>(pixels), bytes);
	RenderContext* context = RenderContext::Find();
	if (context && (m_Seat.Handle || m_RenderTarget))
	{
		if (IsUsedByOpenPass() || m_RenderTarget)
			context->EndPass();
		context->LimitStagedMemory();
		if (!m_Seat.Handle)
			Use(context->GetRecorder());
		if (IsStoredAsGiven(format))
			Upload(context->GetRecorder(), given, face, area);
		else
			Upload(context->GetRecorder(), ToStored(given, format), face, area);
		return;
	}
	const Bytes stored = ToStored(given, format);
	const size_t pixelBytes = stored.size() / area.Width / area.Height, rowBytes = pixelBytes * area.Width;
	m_StoredPixels.resize(GetStoredBytes(GetWholeArea()) * CountFaces());
	for (size_t row = 0; row < area.Height; row++)
		std::copy_n(
		    &stored[row * rowBytes], rowBytes,
		    &m_StoredPixels[((size_t(face) * GetHeight() + size_t(area.Y) + row) * GetWidth() + size_t(area.X)) *
		                    pixelBytes]);
}

Bytes Texture::Read(uint32_t face, const Rect& area)
{
	MainThread::Check("Reading a texture");
	if (!m_Seat.Handle && !m_RenderTarget && m_StoredPixels.size() == GetStoredBytes(area))
		return FromStored(m_StoredPixels, m_Specification.Format);
	RenderContext& context = RenderContext::Get("Reading a texture");
	CommandRecorder& recorder = context.GetRecorder();
	context.EndPass();
	Use(recorder);
	recorder.Execute();
	Bytes pixels(GetStoredBytes(area));
	recorder.GetDevice().ReadPixels(m_Seat.Handle, m_Seat.Layer + face, area, pixels);
	return FromStored(std::move(pixels), m_Specification.Format);
}

static DecodedImage LoadImageFile(AssetWatch& watch, const std::filesystem::path& path, ImageFormat format,
                                  Gpu::TextureShape shape)
{
	return DecodeImage(ReadImageFile(watch.Track(path)), path.string(), format, shape);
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
		return LoadImageFile(watch, path, format, Gpu::TextureShape::Flat);
	});
	return texture;
}

Ref<Texture2D> Texture2D::GetShared(const std::filesystem::path& path, const TextureSpecification& specification)
{
	// The default settings have no name, so that Assets::Get finds the same texture.
	const auto describe = [](const TextureSpecification& settings) {
		return std::array{int(settings.MinFilter), int(settings.MagFilter), int(settings.Wrap), int(settings.Format),
		                  int(settings.GenerateMips)};
	};
	const auto wanted = describe(specification);
	const std::string variant = wanted == describe({}) ? "" : fmt::format("{}", fmt::join(wanted, ","));
	const auto load = [&](const std::filesystem::path& fullPath) { return Create(fullPath, specification); };
	Ref<Texture2D> texture = Assets::Get<Texture2D>(path, variant, load);
	// One of those who share it may have changed its sampling, which is the first three.
	if (!std::equal(wanted.begin(), wanted.begin() + 3, describe(texture->GetSpecification()).begin()))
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

Ref<TextureCube> TextureCube::Create(const std::array<std::filesystem::path, 6>& faces,
                                     const TextureSpecification& specification)
{
	Ref<TextureCube> texture = Create(WithoutSize(specification));
	texture->Watch([faces, format = specification.Format](AssetWatch& watch) {
		DecodedImage all = LoadImageFile(watch, faces[0], format, Gpu::TextureShape::Cube);
		for (const std::filesystem::path& path : std::span(faces).subspan(1))
		{
			const DecodedImage face = LoadImageFile(watch, path, all.Format, Gpu::TextureShape::Cube);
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
