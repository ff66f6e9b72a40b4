#pragma once

#include "Engine/Core/Image.h"
#include "Engine/Renderer/Texture.h"

namespace Engine {

namespace Gpu {
struct DeviceInfo;
}

/// Hazel's name for it.
using FramebufferTextureFormat = ImageFormat;

/// What Framebuffer::Create makes.
struct FramebufferSpecification
{
	uint32_t Width = 1280, Height = 720;
	/// Up to 8 colour formats and at most one Depth. Fragment output N goes to the Nth colour attachment.
	std::vector<ImageFormat> Attachments = {ImageFormat::RGBA8, ImageFormat::Depth};
	/// More than 1 smooths edges; the nearest count that the device has is used. Attachments are resolved unasked.
	uint32_t Samples = 1;
};

/// Textures to draw into. They start as zeros, with depth 1. Pixel (0, 0) is the lower left.
class Framebuffer final : public GpuResource
{
public:
	~Framebuffer() override;

	static Ref<Framebuffer> Create(const FramebufferSpecification& specification)
	{
		return MainThread::Own(new Framebuffer(specification));
	}

	/// Sends draws and clears here, with a viewport that covers it, until Unbind or the end of the frame.
	void Bind();
	/// Goes back to the window and its viewport.
	void Unbind();
	/// Null while draws go to the window.
	static Framebuffer* GetBound();
	/// Blanks the attachments, which stay the same objects. The present size, or a side of 0, changes nothing.
	void Resize(uint32_t width, uint32_t height);

	/// Fills one colour attachment, whether or not the Framebuffer is bound.
	void ClearAttachment(uint32_t index, int value);
	void ClearAttachment(uint32_t index, const glm::vec4& color);

	// Reading waits for the GPU.
	/// An integer attachment's value, or an 8-bit one's bytes with red lowest.
	int ReadPixel(uint32_t index, int x, int y);
	/// A colour attachment's value as stored, with 8-bit channels as 0..1.
	glm::vec4 ReadColor(uint32_t index, int x, int y);
	float ReadDepth(int x, int y);
	/// The whole of an RGBA8 or SRGBA8 attachment.
	Image ReadImage(uint32_t index = 0);

	const Ref<Texture2D>& GetColorAttachment(uint32_t index = 0) const;
	const Ref<Texture2D>& GetDepthAttachment() const;

	/// For ImGui. UI::Image is the easier way to show an attachment.
	uint32_t GetColorAttachmentRendererID(uint32_t index = 0) const
	{
		return GetColorAttachment(index)->GetRendererID();
	}

	const FramebufferSpecification& GetSpecification() const { return m_Specification; }

	Rect GetArea() const { return {0, 0, m_Specification.Width, m_Specification.Height}; }

private:
	friend class RenderContext;

	explicit Framebuffer(const FramebufferSpecification& specification);

	using Clears = std::array<std::optional<Gpu::ClearValue>, Gpu::MaxColorAttachments + 1>;

	Gpu::TargetFormats GetFormats(const Gpu::DeviceInfo& device) const;
	/// A pass over all of it, making its textures on the device if they are not there.
	Gpu::Pass MakePass(CommandRecorder& recorder, const Clears& clears);
	Clears GetClears(const glm::vec4& color) const;
	void ClearOne(uint32_t index, const Gpu::ClearValue& value);
	std::vector<std::byte> ReadOne(Texture2D& attachment, int x, int y) const;
	void DiscardSamples();
	void Evict(CommandRecorder& recorder) override;
	void Restore() override;

	FramebufferSpecification m_Specification;
	Gpu::TargetFormats m_Formats;
	/// The colour attachments, then depth.
	std::vector<Ref<Texture2D>> m_Attachments;
	/// What is drawn to in their place when multisampling.
	std::vector<Gpu::TextureHandle> m_Multisampled;
	bool m_LostSamples = false;
	/// A clear costs least as the start of a pass, so it waits for one.
	Clears m_PendingClears;
};

}
