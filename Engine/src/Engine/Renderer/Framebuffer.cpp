#include "Engine/Renderer/Framebuffer.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/PixelConversion.h"
#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/RenderCommand.h"

#include <bit>
#include <cstring>

namespace Engine {

static bool Overlaps(const FramebufferTarget& target, const Texture& texture, const TexturePart& part)
{
	const uint32_t level = target.Part.Level.value_or(0);
	return target.Image.get() == &texture && part.Level.value_or(level) == level &&
	       (!part.Layer || !target.Part.Layer || part.Layer == target.Part.Layer);
}

static std::vector<FramebufferTarget> MakeTargets(const FramebufferSpecification& specification)
{
	std::vector<FramebufferTarget> targets;
	for (const ImageFormat format : specification.Attachments)
	{
		CheckEnum("Framebuffer::Create: a format", format, ImageFormat::DepthStencil);
		targets.push_back({Texture2D::Create({.Width = specification.Width,
		                                      .Height = specification.Height,
		                                      .Format = GetStoredFormat(format),
		                                      .GenerateMips = false,
		                                      .Wrap = TextureWrap::ClampToEdge})});
	}
	return targets;
}

Framebuffer::Framebuffer(const FramebufferSpecification& specification) : Framebuffer(MakeTargets(specification))
{
	m_Specification = specification;
	for (const FramebufferTarget& target : m_Targets)
		target.Image->m_Owner = this;
}

Framebuffer::Framebuffer(std::vector<FramebufferTarget> targets) : m_Targets(std::move(targets))
{
	for (const auto& [image, part] : m_Targets)
	{
		if (!image)
			throw Error("Framebuffer::CreateFor: a texture is null");
		if (image->m_Owner && image->m_Owner->GetSpecification().Samples > 1)
			throw Error(
			    "Framebuffer::CreateFor: the attachments of a multisampled Framebuffer cannot be shared. Blit them.");
	}
	const auto isColor = [](const FramebufferTarget& target) {
		return !IsDepth(target.Image->GetSpecification().Format);
	};
	const auto colors = size_t(std::stable_partition(m_Targets.begin(), m_Targets.end(), isColor) - m_Targets.begin());
	if (m_Targets.empty() || colors > Gpu::MaxColorAttachments || m_Targets.size() > colors + 1)
		throw Error("Framebuffer::Create: it has {} colour and {} depth attachments. It needs at least one attachment, "
		            "with at most {} of colour and 1 of depth.",
		            colors, m_Targets.size() - colors, Gpu::MaxColorAttachments);
	FollowTargets();
	for (auto target = m_Targets.begin(); target != m_Targets.end(); ++target)
	{
		if (std::any_of(m_Targets.begin(), target, [&](const FramebufferTarget& other) {
			    return Overlaps(other, *target->Image, {target->Part.Layer, target->Part.Level.value_or(0)});
		    }))
			throw Error("Framebuffer::CreateFor: the same part of a texture is given twice");
		target->Image->MakeWritable(false);
		m_Attachments.push_back(std::dynamic_pointer_cast<Texture2D>(target->Image));
	}
}

Framebuffer::~Framebuffer()
{
	BeforeDestruction();
	DiscardSamples();
	for (const FramebufferTarget& target : m_Targets)
		if (target.Image->m_Owner == this)
			target.Image->m_Owner = nullptr;
}

void Framebuffer::FollowTargets()
{
	if (OwnsTargets())
		return;
	const auto describe = [](const FramebufferTarget& target) {
		target.Image->CheckPart(target.Part);
		const Gpu::TextureView view = target.Image->GetLayersView(target.Part);
		return std::tuple(target.Image->Describe().GetArea(view.Level), view.Shape != Gpu::TextureShape::Flat,
		                  view.Layers);
	};
	const auto [area, layered, layers] = describe(m_Targets[0]);
	m_Formats = {.Layered = layered};
	m_Specification.Attachments.clear();
	for (const FramebufferTarget& target : m_Targets)
		m_Formats.Add(m_Specification.Attachments.emplace_back(target.Image->Describe().Format));
	for (const FramebufferTarget& target : m_Targets)
		if (const auto [otherArea, otherLayered, otherLayers] = describe(target);
		    describe(target) != describe(m_Targets[0]))
			throw Error("Framebuffer: one of its textures is {}x{}{}, and another is {}x{}{}. Make them agree.",
			            area.Width, area.Height, layered ? fmt::format(" in {} layers", layers) : "", otherArea.Width,
			            otherArea.Height, otherLayered ? fmt::format(" in {} layers", otherLayers) : "");
	m_Specification.Width = area.Width;
	m_Specification.Height = area.Height;
}

bool Framebuffer::DrawsTo(const Texture& texture, const TexturePart& part) const
{
	return std::ranges::any_of(m_Targets,
	                           [&](const FramebufferTarget& target) { return Overlaps(target, texture, part); });
}

void Framebuffer::Bind()
{
	RenderContext::Get("Framebuffer::Bind").SetTarget(this);
}

void Framebuffer::Unbind()
{
	RenderContext::Get("Framebuffer::Unbind").SetTarget(nullptr);
}

Framebuffer* Framebuffer::GetBound()
{
	const RenderContext& context = RenderContext::Get("Framebuffer::GetBound");
	return context.IsDrawingToWindow() ? nullptr : &context.GetTarget();
}

void Framebuffer::DiscardSamples()
{
	for (Gpu::TextureHandle& handle : m_Multisampled)
		RenderContext::Discard(handle);
	m_Multisampled.clear();
}

void Framebuffer::Resize(uint32_t width, uint32_t height)
{
	if (width == 0 || height == 0 || GetArea() == Rect{0, 0, width, height})
		return;
	if (!OwnsTargets())
		throw Error("Framebuffer::Resize: it was made by CreateFor, and has the size of its textures");
	// All or none: attachments of different sizes must never reach a driver.
	for (const Ref<Texture2D>& attachment : m_Attachments)
		attachment->CheckSize(width, height, attachment->GetSpecification().Format);
	RenderContext* context = RenderContext::Find();
	if (context)
		context->EndPass();

	// By now it is too late to draw this frame's picture again.
	const bool keepsColors = context && context->IsBuildingUI && m_DrawnInFrame == DrawState::GetFrameNumber();
	std::vector<Ref<Texture2D>> old;
	for (const Ref<Texture2D>& attachment : m_Attachments)
	{
		TextureSpecification specification = attachment->GetSpecification();
		if (keepsColors && !IsDepth(specification.Format))
		{
			old.push_back(Texture2D::Create(specification));
			old.back()->LeaveFamily();
			std::swap(old.back()->m_Seat, attachment->m_Seat);
		}
		specification.Width = width;
		specification.Height = height;
		attachment->Replace(specification, {});
	}
	DiscardSamples();
	m_Specification.Width = width;
	m_Specification.Height = height;
	if (!keepsColors)
		return;
	for (uint32_t i = 0; i < old.size(); i++)
		context->Blits.CopyColor({old[i]}, *this, {.ToAttachment = i});
}

Gpu::TargetFormats Framebuffer::GetFormats(const Gpu::DeviceInfo& device) const
{
	Gpu::TargetFormats formats = m_Formats;
	if (formats.ColorCount > device.ColorAttachments)
		throw Error("Framebuffer: it has {} colour attachments, and this GPU allows {}", formats.ColorCount,
		            device.ColorAttachments);
	uint32_t counts = device.SampleCounts;
	for (const ImageFormat format : std::span(formats.Colors).first(formats.ColorCount))
		if (Gpu::GetInfo(format).Kind != NumberKind::Float)
			counts &= device.IntegerSampleCounts;
	for (uint32_t count = 2; count <= counts && formats.Samples < m_Specification.Samples; count *= 2)
		if (counts & count)
			formats.Samples = uint8_t(count);
	return formats;
}

void Framebuffer::MakeSamples(CommandRecorder& recorder)
{
	if (m_Multisampled.size() == m_Targets.size())
		return;
	// Some may be left from a try that ran out of memory, and none of those has been cleared.
	for (size_t i = m_Multisampled.size(); i < m_Targets.size(); i++)
	{
		Gpu::TextureDesc desc = m_Targets[i].Image->Describe();
		desc.Samples = GetFormats(recorder.GetDevice().GetInfo()).Samples;
		desc.Storage = false;
		m_Multisampled.push_back(recorder.GetDevice().CreateTexture(desc));
	}
	try
	{
		recorder.List.Commands.emplace_back(MakePass(recorder, GetClears(glm::vec4(0.0f))));
	}
	catch (...)
	{
		DiscardSamples();
		throw;
	}
}

Gpu::TextureHandle Framebuffer::UseSamples(CommandRecorder& recorder, const Texture& attachment)
{
	MarkUsed(recorder.GetPassNumber());
	MakeSamples(recorder);
	return m_Multisampled.at(
	    size_t(std::ranges::find(m_Attachments, &attachment, &Ref<Texture2D>::get) - m_Attachments.begin()));
}

bool Framebuffer::HasChanged(size_t target) const
{
	const auto& [image, part] = m_Targets[target];
	const Gpu::TextureDesc desc = image->Describe();
	return desc.GetArea(part.Level.value_or(0)) != GetArea() || desc.Format != m_Formats.Get(target);
}

Gpu::Pass Framebuffer::MakePass(CommandRecorder& recorder, const Clears& clears)
{
	Gpu::Pass pass{
	    .Formats = GetFormats(recorder.GetDevice().GetInfo()), .Area = GetArea(), .ClearStencil = clears.Stencil};
	const bool multisampled = pass.Formats.Samples > 1;
	if (multisampled)
		MakeSamples(recorder);
	for (size_t i = 0; i < m_Targets.size(); i++)
	{
		const auto& [image, part] = m_Targets[i];
		if (image->m_Owner != this && HasChanged(i))
			throw Error(
			    "Framebuffer: one of its textures changed its size or format while it was bound. Bind it again.");
		Gpu::Attachment& attachment = pass.Attachments[i];
		attachment.Clear = clears.Values[i];
		if (!multisampled || i < pass.Formats.CountResolves())
		{
			image->Use(recorder);
			image->BeforeGpuWrite(recorder, part.Level.value_or(0));
			attachment.View = image->GetLayersView(part);
		}
		if (multisampled)
			attachment.Resolve = std::exchange(attachment.View, {.Texture = m_Multisampled[i], .Layers = 1}).Texture;
	}
	m_DrawnInFrame = recorder.GetFrameNumber();
	return pass;
}

/// Drivers differ over what NaN becomes in an 8-bit channel.
static Gpu::ClearValue ToClearValue(const glm::vec4& color)
{
	return std::bit_cast<Gpu::ClearValue>(glm::mix(color, glm::vec4(0.0f), glm::isnan(color)));
}

Framebuffer::Clears Framebuffer::GetClears(const glm::vec4& color) const
{
	Clears clears;
	for (size_t i = 0; i < m_Targets.size(); i++)
		clears.Values[i] =
		    m_Formats.Get(i) < ImageFormat::R32I ? ToClearValue(color) : Gpu::GetBlankValue(m_Formats.Get(i));
	if (m_Formats.HasStencil)
		clears.Stencil = 0;
	return clears;
}

void Framebuffer::ClearOne(uint32_t index, const Gpu::ClearValue& value)
{
	RenderContext& context = RenderContext::Get("Framebuffer::ClearAttachment");
	if (&context.GetTarget() != this)
		FollowTargets();
	Clears clears;
	clears.Values[index] = value;
	context.Clear(*this, clears, GetArea());
}

void Framebuffer::ClearAttachment(uint32_t index, int value)
{
	if (GetColorFormat(index) < ImageFormat::R32I)
		ClearAttachment(index, glm::vec4(float(value)));
	else
		ClearOne(index, {uint32_t(value)});
}

void Framebuffer::ClearAttachment(uint32_t index, const glm::vec4& color)
{
	if (GetColorFormat(index) >= ImageFormat::R32I)
		throw Error("Framebuffer::ClearAttachment: attachment {} holds integers. Clear it with an int.", index);
	ClearOne(index, ToClearValue(color));
}

const FramebufferTarget& Framebuffer::GetColorTarget(uint32_t index) const
{
	if (index >= m_Formats.ColorCount)
		throw Error("Framebuffer: there is no colour attachment {}; it has {}", index, m_Formats.ColorCount);
	return m_Targets[index];
}

const FramebufferTarget& Framebuffer::GetDepthTarget(bool withStencil) const
{
	if (withStencil && !m_Formats.HasStencil)
		throw Error("Framebuffer: it has no stencil. Give it ImageFormat::DepthStencil as its depth attachment.");
	if (!m_Formats.HasDepth)
		throw Error("Framebuffer: it has no depth attachment. Add ImageFormat::Depth to its Attachments.");
	return m_Targets.back();
}

static const Ref<Texture2D>& RequireFlat(const Ref<Texture2D>& attachment)
{
	if (!attachment)
		throw Error("Framebuffer: that attachment is not a Texture2D. Use the texture that CreateFor was given.");
	return attachment;
}

const Ref<Texture2D>& Framebuffer::GetColorAttachment(uint32_t index) const
{
	GetColorTarget(index);
	return RequireFlat(m_Attachments[index]);
}

const Ref<Texture2D>& Framebuffer::GetDepthAttachment() const
{
	GetDepthTarget();
	return RequireFlat(m_Attachments.back());
}

/// Of a layered target, the first layer is read.
static TexturePart GetReadPart(const FramebufferTarget& target)
{
	return {target.Part.Layer.value_or(0), target.Part.Level};
}

Rect Framebuffer::CheckPixel(const FramebufferTarget& target, int x, int y)
{
	const Rect pixel{x, y, 1, 1}, area = target.Image->Describe().GetArea(target.Part.Level.value_or(0));
	if (Intersect(pixel, area) != pixel)
		throw Error("Framebuffer: pixel ({}, {}) is outside its {}x{}. Check the position before reading.", x, y,
		            area.Width, area.Height);
	return pixel;
}

Bytes Framebuffer::ReadOne(const FramebufferTarget& target, int x, int y)
{
	return target.Image->Read(GetReadPart(target), CheckPixel(target, x, y));
}

template<typename T>
static T OverwriteStart(T value, const Bytes& bytes)
{
	std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
	return value;
}

int Framebuffer::ReadPixel(uint32_t index, int x, int y)
{
	const ImageFormat format = GetColorFormat(index);
	if (format >= ImageFormat::RGBA16F && format < ImageFormat::R32I)
		throw Error("Framebuffer::ReadPixel: attachment {} holds floats. Use ReadColor.", index);
	return OverwriteStart(0, ReadOne(m_Targets[index], x, y));
}

glm::vec4 Framebuffer::ReadColor(uint32_t index, int x, int y)
{
	const ImageFormat format = GetColorFormat(index);
	if (format >= ImageFormat::R32I)
		throw Error("Framebuffer::ReadColor: attachment {} holds integers. Use ReadPixel.", index);
	const Bytes pixel = ReadOne(m_Targets[index], x, y);
	return format >= ImageFormat::RGBA16F ? OverwriteStart(glm::vec4(0, 0, 0, 1), pixel)
	                                      : glm::vec4(OverwriteStart(Image::Pixel(0, 0, 0, 255), pixel)) / 255.0f;
}

float Framebuffer::ReadDepth(int x, int y)
{
	return OverwriteStart(0.0f, ReadOne(GetDepthTarget(), x, y));
}

int Framebuffer::ReadStencil(int x, int y)
{
	const FramebufferTarget& target = GetDepthTarget(true);
	const Bytes pixel = target.Image->ReadStored(GetReadPart(target), CheckPixel(target, x, y));
	return int(pixel[offsetof(Gpu::DepthStencilPixel, Stencil)]);
}

Image Framebuffer::ReadImage(uint32_t index)
{
	const ImageFormat format = GetColorFormat(index);
	if (format != ImageFormat::RGBA8 && format != ImageFormat::SRGBA8)
		throw Error("Framebuffer::ReadImage: attachment {} is {}, not RGBA8. Use its GetData.", index,
		            Gpu::GetInfo(format).Name);
	const Bytes bytes = m_Targets[index].Image->Read(GetReadPart(m_Targets[index]));
	const Rect area = m_Targets[index].Image->Describe().GetArea(m_Targets[index].Part.Level.value_or(0));
	const auto* pixels = reinterpret_cast<const Image::Pixel*>(bytes.data());
	Image image{area.Width, area.Height, {pixels, pixels + bytes.size() / sizeof *pixels}};
	image.FlipRows();
	return image;
}

void Framebuffer::Evict(CommandRecorder&)
{
	m_LostSamples |= !m_Multisampled.empty() && !m_Formats.ForWindow;
	DiscardSamples();
}

/// Samples cannot be read back or uploaded, so each is drawn again from its pixel's resolved value.
void Framebuffer::Restore()
{
	if (!std::exchange(m_LostSamples, false))
		return;
	std::vector<Ref<Texture2D>> copies;
	for (const Ref<Texture2D>& attachment : m_Attachments)
	{
		copies.push_back(Texture2D::Create(attachment->GetSpecification()));
		copies.back()->m_StoredPixels = std::exchange(attachment->m_StoredPixels, {});
	}
	Blitter& blits = RenderContext::Find()->Blits;
	for (uint32_t i = 0; i < m_Formats.ColorCount; i++)
		blits.CopyColor({copies[i]}, *this, {.ToAttachment = i});
	if (m_Formats.HasDepth)
		blits.CopyDepth({copies.back()}, *this, {});
	if (m_Formats.HasStencil)
		blits.CopyStencil({copies.back()}, *this, {});
}

}
