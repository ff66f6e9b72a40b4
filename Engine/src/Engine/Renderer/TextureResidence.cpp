// How a Texture's pixels get to the device, and back.
#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/PixelConversion.h"
#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/Internal/Storage/TextureFamily.h"

namespace Engine {

void Texture::Use(CommandRecorder& recorder) const
{
	MarkUsed(recorder.GetPassNumber());
	if (!m_Seat.Handle) [[unlikely]]
		MakeOnDevice(recorder);
}

void Texture::MakeOnDevice(CommandRecorder& recorder) const
{
	CheckSize(GetWidth(), GetHeight(), m_Specification.Format); // It may have been made before this device.
	if (m_Family)
		m_Family->Seat(m_Seat, recorder);
	else
		m_Seat = {recorder.GetDevice().CreateTexture(Describe()), 0, NextSerialNumber()};
	m_HasStaleMips = false;
	try
	{
		if (m_StoredPixels.empty() && m_RenderTarget)
			ClearLevels(recorder);
		else
			UploadStoredPixels(recorder);
	}
	catch (...)
	{
		LeaveDevice(); // The pixels are kept for the next try.
		throw;
	}
	m_StoredPixels = Bytes();
}

void Texture::ClearLevels(CommandRecorder& recorder) const
{
	const Gpu::TextureDesc desc = Describe();
	for (uint32_t level = 0; level < desc.MipLevels; level++)
	{
		Gpu::Pass clear{.Formats = {.ForWindow = m_ForWindow}, .Area = desc.GetArea(level)};
		clear.Formats.Add(desc.Format);
		clear.Attachments[0] = {GetLayersView({.Level = level}), {}, Gpu::GetBlankValue(desc.Format)};
		if (clear.Formats.HasStencil)
			clear.ClearStencil = 0;
		recorder.List.Commands.emplace_back(clear);
	}
}

void Texture::UploadStoredPixels(CommandRecorder& recorder) const
{
	const Gpu::TextureDesc desc = Describe();
	m_StoredPixels.resize(std::max(m_StoredPixels.size(), GetStoredBytes(GetWholeArea()) * m_Layers));
	uint32_t level = 0;
	for (std::span<const std::byte> rest = m_StoredPixels; !rest.empty(); level++)
		for (uint32_t layer = 0; layer < desc.CountLayers(level); layer++)
		{
			const size_t bytes = GetStoredBytes(desc.GetArea(level));
			recorder.List.Commands.emplace_back(Gpu::UploadTexture{recorder.Stage(rest.first(bytes)), m_Seat.Handle,
			                                                       desc.GetArea(level), m_Seat.Layer + layer, level});
			rest = rest.subspan(bytes);
		}
	if (level < desc.MipLevels)
		recorder.List.Commands.emplace_back(
		    Gpu::GenerateMips{m_Seat.Handle, m_Family ? std::optional(m_Seat.Layer) : std::nullopt});
}

void Texture::LeaveDevice() const
{
	if (m_Seat.Page)
		m_Family->Unseat(m_Seat, RenderContext::Find()->GetRecorder());
	RenderContext::Discard(m_Seat.Handle);
	m_Seat = {};
}

void Texture::LeaveFamily() const
{
	if (m_Family)
		std::exchange(m_Family, nullptr)->Leave();
}

void Texture::Evict(CommandRecorder& recorder)
{
	if (!m_Seat.Handle)
		return;
	// What is discarded lasts until the next commands run, so it can still be read.
	std::vector<Gpu::TextureView> levels;
	for (uint32_t level = 0; level < (m_HasOwnMips ? GetMipLevels() : 1); level++)
		levels.push_back(GetLayersView({.Level = level}));
	LeaveDevice();
	if (m_ForWindow) // The window starts each frame afresh.
		return;
	for (const Gpu::TextureView& view : levels)
	{
		const Rect area = Describe().GetArea(view.Level);
		const size_t start = m_StoredPixels.size();
		m_StoredPixels.resize(start + GetStoredBytes(area) * view.Layers);
		recorder.GetDevice().ReadPixels(view, area, std::span(m_StoredPixels).subspan(start));
	}
}

void Texture::MakeWritable(bool asImage) const
{
	if (m_RenderTarget && (m_Storage || !asImage))
		return;
	MainThread::Check("Changing a GPU resource");
	Gpu::TextureDesc desc = Describe();
	if (asImage && (IsDepth(desc.Format) || desc.Format == ImageFormat::SRGBA8))
		throw Error("A {} texture cannot be an image. Use {}.", Gpu::GetInfo(desc.Format).Name,
		            IsDepth(desc.Format) ? "R32F" : "RGBA8");
	if (m_Owner && m_Owner->GetSpecification().Samples > 1)
		throw Error("The resolved picture of a multisampled Framebuffer cannot be an image. Blit it to another first.");
	desc.RenderTarget = true;
	desc.Storage = asImage;

	// Most textures are only ever sampled, and a GPU stores those in a faster way. So this one has to move.
	Detail::TextureSeat seat;
	if (m_Seat.Handle)
	{
		RenderContext& context = *RenderContext::Find();
		context.EndPass();
		seat = {context.GetRecorder().GetDevice().CreateTexture(desc), 0, NextSerialNumber()};
		context.GetRecorder().List.Commands.emplace_back(
		    Gpu::CopyLayers{m_Seat.Handle, seat.Handle, m_Seat.Layer, 0, m_Layers});
		LeaveDevice();
	}
	LeaveFamily();
	m_Seat = seat;
	m_RenderTarget = true;
	m_Storage = asImage;
	m_Version++;
}

void Texture::BeforeGpuWrite(CommandRecorder& recorder, uint32_t level) const
{
	if (level > 0)
	{
		RefreshMips(recorder);
		m_HasOwnMips = true;
	}
	else
		m_HasStaleMips = !m_HasOwnMips && GetMipLevels() > 1;
}

void Texture::RefreshMips(CommandRecorder& recorder) const
{
	if (std::exchange(m_HasStaleMips, false))
		recorder.List.Commands.emplace_back(Gpu::GenerateMips{m_Seat.Handle});
}

void Texture::GenerateMips()
{
	MainThread::Check("Texture::GenerateMips");
	if (RenderContext* context = RenderContext::Find(); context && m_RenderTarget)
		context->EndPass();
	if (!std::exchange(m_HasOwnMips, false))
		return;
	m_HasStaleMips = true;
	m_StoredPixels.resize(std::min(m_StoredPixels.size(), GetStoredBytes(GetWholeArea()) * m_Layers));
}

Gpu::TextureView Texture::GetView(const TexturePart& part) const
{
	const bool isOneLayer = part.Layer || m_Shape == Gpu::TextureShape::Flat;
	return {.Texture = m_Seat.Handle,
	        .Shape = isOneLayer ? Gpu::TextureShape::Flat : m_Shape,
	        .Level = uint8_t(part.Level.value_or(0)),
	        .Levels = uint8_t(part.Level ? 1 : 0),
	        .Layer = uint16_t(m_Seat.Layer + part.Layer.value_or(0)),
	        .Layers = uint16_t(isOneLayer ? 1 : 0)};
}

Gpu::TextureView Texture::GetLayersView(const TexturePart& part) const
{
	if (m_Shape == Gpu::TextureShape::Flat) // As for nearly every pass.
		return {.Texture = m_Seat.Handle,
		        .Level = uint8_t(part.Level.value_or(0)),
		        .Levels = 1,
		        .Layer = uint16_t(m_Seat.Layer),
		        .Layers = 1};
	Gpu::TextureView view = GetView({part.Layer, part.Level.value_or(0)});
	if (view.Layers == 0)
	{
		view.Shape = Gpu::TextureShape::Array;
		view.Layers = uint16_t(Describe().CountLayers(view.Level));
	}
	return view;
}

void Texture::Write(const void* pixels, size_t bytes, uint32_t layer, const Rect& area)
{
	const ImageFormat format = m_Specification.Format;
	const size_t expected = size_t(area.Width) * area.Height * GetUserPixelBytes(format);
	if (layer >= m_Layers)
		throw Error("Texture::SetData: the face or layer is {}, but must be 0 to {}", layer, m_Layers - 1);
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
		CommandRecorder& recorder = context->GetRecorder();
		if (!m_Seat.Handle)
			Use(recorder);
		const Gpu::BufferSlice staged =
		    IsStoredAsGiven(format) ? recorder.Stage(given) : recorder.Stage(ToStored(given, format));
		recorder.List.Commands.emplace_back(Gpu::UploadTexture{staged, m_Seat.Handle, area, m_Seat.Layer + layer});
		if (m_Shape == Gpu::TextureShape::Volume) // Its mips mix the slices, so they wait for the last.
			BeforeGpuWrite(recorder, 0);
		else if (!m_HasOwnMips && GetMipLevels() > 1)
			recorder.List.Commands.emplace_back(Gpu::GenerateMips{m_Seat.Handle, m_Seat.Layer + layer});
		return;
	}
	const Bytes stored = ToStored(given, format);
	const size_t pixelBytes = stored.size() / area.Width / area.Height, rowBytes = pixelBytes * area.Width;
	m_StoredPixels.resize(std::max(m_StoredPixels.size(), GetStoredBytes(GetWholeArea()) * m_Layers));
	for (size_t row = 0; row < area.Height; row++)
		std::copy_n(
		    &stored[row * rowBytes], rowBytes,
		    &m_StoredPixels[((size_t(layer) * GetHeight() + size_t(area.Y) + row) * GetWidth() + size_t(area.X)) *
		                    pixelBytes]);
}

Bytes Texture::ReadStored(const TexturePart& part, const Rect& area)
{
	const bool isAll = m_Layers == 1 && part.Level.value_or(0) == 0 && m_StoredPixels.size() == GetStoredBytes(area);
	if (isAll && !m_RenderTarget)
		return m_StoredPixels;
	RenderContext& context = RenderContext::Get("Reading a texture");
	CommandRecorder& recorder = context.GetRecorder();
	context.EndPass();
	Use(recorder);
	if (part.Level > 0u)
		RefreshMips(recorder);
	recorder.Execute();
	const Gpu::TextureView view = GetLayersView(part);
	Bytes pixels(GetStoredBytes(area) * view.Layers);
	recorder.GetDevice().ReadPixels(view, area, pixels);
	return pixels;
}

Bytes Texture::Read(const TexturePart& part, std::optional<Rect> area)
{
	MainThread::Check("Reading a texture");
	CheckPart(part);
	return FromStored(ReadStored(part, area.value_or(Describe().GetArea(part.Level.value_or(0)))),
	                  m_Specification.Format);
}

}
