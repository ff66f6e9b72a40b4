#include "Engine/Renderer/Framebuffer.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Internal/PixelConversion.h"
#include "Engine/Renderer/Internal/RenderContext.h"
#include "Engine/Renderer/RenderCommand.h"

#include <bit>
#include <cstring>

namespace Engine {

Framebuffer::Framebuffer(const FramebufferSpecification& specification) : m_Specification(specification)
{
	std::vector<ImageFormat> formats = specification.Attachments;
	const auto colors = size_t(std::stable_partition(formats.begin(), formats.end(),
	                                                 [](ImageFormat format) { return format != ImageFormat::Depth; }) -
	                           formats.begin());
	if (formats.empty() || colors > Gpu::MaxColorAttachments || formats.size() > colors + 1)
		throw Error("Framebuffer::Create: it has {} colour and {} depth attachments. It needs at least one attachment, "
		            "with at most {} of colour and 1 of depth.",
		            colors, formats.size() - colors, Gpu::MaxColorAttachments);

	for (const ImageFormat format : formats)
	{
		CheckEnum("Framebuffer::Create: a format", format, ImageFormat::Depth);
		const ImageFormat stored = format == ImageFormat::Automatic ? ImageFormat::RGBA8 : GetStoredFormat(format);
		m_Formats.Add(stored);
		m_Attachments.push_back(Texture2D::Create({.Width = specification.Width,
		                                           .Height = specification.Height,
		                                           .Format = stored,
		                                           .GenerateMips = false,
		                                           .Wrap = TextureWrap::ClampToEdge}));
		m_Attachments.back()->LeaveFamily();
		m_Attachments.back()->m_RenderTarget = true;
		m_Attachments.back()->m_Owner = this;
	}
}

Framebuffer::~Framebuffer()
{
	BeforeDestruction();
	DiscardSamples();
	for (const Ref<Texture2D>& attachment : m_Attachments)
		attachment->m_Owner = nullptr;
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
	if (RenderContext* context = RenderContext::Find(); context && &context->GetTarget() == this)
		context->EndPass();
	// All or none: attachments of different sizes must never reach a driver.
	for (const Ref<Texture2D>& attachment : m_Attachments)
		attachment->CheckSize(width, height, attachment->GetSpecification().Format);
	for (const Ref<Texture2D>& attachment : m_Attachments)
	{
		TextureSpecification specification = attachment->GetSpecification();
		specification.Width = width;
		specification.Height = height;
		attachment->Replace(specification, {});
	}
	DiscardSamples();
	m_Specification.Width = width;
	m_Specification.Height = height;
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

Gpu::Pass Framebuffer::MakePass(CommandRecorder& recorder, const Clears& clears)
{
	Gpu::Pass pass{.Formats = GetFormats(recorder.GetDevice().GetInfo()), .Area = GetArea()};
	const bool multisampled = pass.Formats.Samples > 1;
	for (size_t i = 0; i < m_Attachments.size(); i++)
		if (!multisampled || i < pass.Formats.CountResolves())
		{
			m_Attachments[i]->Use(recorder);
			(multisampled ? pass.Attachments[i].Resolve : pass.Attachments[i].Texture) =
			    m_Attachments[i]->m_Seat.Handle;
		}

	// Some may be left from a try that ran out of memory, and none of those has been cleared.
	const bool newSamples = multisampled && m_Multisampled.size() < m_Attachments.size();
	for (size_t i = 0; multisampled && i < m_Attachments.size(); i++)
	{
		Gpu::TextureDesc desc = m_Attachments[i]->Describe();
		desc.Samples = pass.Formats.Samples;
		if (i == m_Multisampled.size())
			m_Multisampled.push_back(recorder.GetDevice().CreateTexture(desc));
		pass.Attachments[i].Texture = m_Multisampled[i];
		pass.Attachments[i].Clear = Gpu::GetBlankValue(desc.Format);
	}
	if (newSamples)
		recorder.List.Commands.emplace_back(pass);
	for (size_t i = 0; i < m_Attachments.size(); i++)
		pass.Attachments[i].Clear = clears[i];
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
	for (size_t i = 0; i < m_Attachments.size(); i++)
	{
		const ImageFormat format = m_Attachments[i]->GetSpecification().Format;
		clears[i] = format < ImageFormat::R32I ? ToClearValue(color) : Gpu::GetBlankValue(format);
	}
	return clears;
}

void Framebuffer::ClearOne(uint32_t index, const Gpu::ClearValue& value)
{
	Clears clears;
	clears[index] = value;
	RenderContext::Get("Framebuffer::ClearAttachment").Clear(*this, clears, GetArea());
}

void Framebuffer::ClearAttachment(uint32_t index, int value)
{
	if (GetColorAttachment(index)->GetSpecification().Format < ImageFormat::R32I)
		ClearAttachment(index, glm::vec4(float(value)));
	else
		ClearOne(index, {uint32_t(value)});
}

void Framebuffer::ClearAttachment(uint32_t index, const glm::vec4& color)
{
	if (GetColorAttachment(index)->GetSpecification().Format >= ImageFormat::R32I)
		throw Error("Framebuffer::ClearAttachment: attachment {} holds integers. Clear it with an int.", index);
	ClearOne(index, ToClearValue(color));
}

const Ref<Texture2D>& Framebuffer::GetColorAttachment(uint32_t index) const
{
	if (index >= m_Formats.ColorCount)
		throw Error("Framebuffer: there is no colour attachment {}; it has {}", index, m_Formats.ColorCount);
	return m_Attachments[index];
}

const Ref<Texture2D>& Framebuffer::GetDepthAttachment() const
{
	if (!m_Formats.HasDepth)
		throw Error("Framebuffer: it has no depth attachment. Add ImageFormat::Depth to its Attachments.");
	return m_Attachments.back();
}

Bytes Framebuffer::ReadOne(Texture2D& attachment, int x, int y) const
{
	const Rect pixel{x, y, 1, 1};
	if (Intersect(pixel, GetArea()) != pixel)
		throw Error("Framebuffer: pixel ({}, {}) is outside its {}x{}. Check the position before reading.", x, y,
		            m_Specification.Width, m_Specification.Height);
	return attachment.Read(0, pixel);
}

template<typename T>
static T OverwriteStart(T value, const Bytes& bytes)
{
	std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
	return value;
}

int Framebuffer::ReadPixel(uint32_t index, int x, int y)
{
	const ImageFormat format = GetColorAttachment(index)->GetSpecification().Format;
	if (format >= ImageFormat::RGBA16F && format < ImageFormat::R32I)
		throw Error("Framebuffer::ReadPixel: attachment {} holds floats. Use ReadColor.", index);
	return OverwriteStart(0, ReadOne(*m_Attachments[index], x, y));
}

glm::vec4 Framebuffer::ReadColor(uint32_t index, int x, int y)
{
	const ImageFormat format = GetColorAttachment(index)->GetSpecification().Format;
	if (format >= ImageFormat::R32I)
		throw Error("Framebuffer::ReadColor: attachment {} holds integers. Use ReadPixel.", index);
	const Bytes pixel = ReadOne(*m_Attachments[index], x, y);
	return format >= ImageFormat::RGBA16F ? OverwriteStart(glm::vec4(0, 0, 0, 1), pixel)
	                                      : glm::vec4(OverwriteStart(Image::Pixel(0, 0, 0, 255), pixel)) / 255.0f;
}

float Framebuffer::ReadDepth(int x, int y)
{
	return OverwriteStart(0.0f, ReadOne(*GetDepthAttachment(), x, y));
}

Image Framebuffer::ReadImage(uint32_t index)
{
	const ImageFormat format = GetColorAttachment(index)->GetSpecification().Format;
	if (format != ImageFormat::RGBA8 && format != ImageFormat::SRGBA8)
		throw Error("Framebuffer::ReadImage: attachment {} is {}, not RGBA8. Use its GetData.", index,
		            Gpu::GetInfo(format).Name);
	const Bytes bytes = m_Attachments[index]->GetData();
	const auto* pixels = reinterpret_cast<const Image::Pixel*>(bytes.data());
	Image image{m_Specification.Width, m_Specification.Height, {pixels, pixels + bytes.size() / sizeof *pixels}};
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
	std::string declarations, statements;
	std::vector<Ref<Texture2D>> copies;
	for (const Ref<Texture2D>& attachment : m_Attachments)
	{
		const ImageFormat format = attachment->GetSpecification().Format;
		const char* prefix = std::array{"", "i", "u"}.at(size_t(Gpu::GetInfo(format).Kind));
		declarations += fmt::format("uniform {}sampler2D source{};", prefix, copies.size());
		if (format != ImageFormat::Depth)
			declarations += fmt::format("layout(location = {1}) out {0}vec4 color{1};", prefix, copies.size());
		statements +=
		    fmt::format(fmt::runtime(format == ImageFormat::Depth ? "gl_FragDepth = texelFetch(source{0}, pixel, 0).r;"
		                                                          : "color{0} = texelFetch(source{0}, pixel, 0);"),
		                copies.size());
		copies.push_back(Texture2D::Create(attachment->GetSpecification()));
		copies.back()->m_StoredPixels = std::exchange(attachment->m_StoredPixels, {});
	}
	const Ref<Shader> shader = Shader::Create(
	    "restoring samples",
	    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
	    fmt::format("{} void main() {{ ivec2 pixel = ivec2(gl_FragCoord.xy); {} }}", declarations, statements));
	for (size_t i = 0; i < copies.size(); i++)
		shader->SetTexture(fmt::format("source{}", i), copies[i]);

	const ScopedRenderState defaults;
	RenderCommand::SetState({.Blend = BlendMode::None, .Depth = DepthTest::Always});
	Bind();
	RenderCommand::Draw(shader, VertexArray::Create(), {.Count = 3});
	Unbind();
}

}
