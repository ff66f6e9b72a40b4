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
	/// Up to 8 colour formats and at most one of depth. Fragment output N goes to the Nth colour attachment.
	std::vector<ImageFormat> Attachments = {ImageFormat::RGBA8, ImageFormat::Depth};
	/// More than 1 smooths edges; the nearest count that the device has is used. Attachments are resolved unasked.
	uint32_t Samples = 1;
};

/// A texture of your own for Framebuffer::CreateFor.
struct FramebufferTarget
{
	Ref<Texture> Image;
	/// Without a layer, a layered texture is drawn to whole, and a geometry stage chooses with gl_Layer.
	TexturePart Part;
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

	/// Draws into textures that exist already, which keep their contents. They must agree in size, at their levels, and
	/// in how many layers are drawn to. Another Framebuffer's attachment can be shared this way.
	static Ref<Framebuffer> CreateFor(std::vector<FramebufferTarget> targets)
	{
		return MainThread::Own(new Framebuffer(std::move(targets)));
	}

	/// Sends draws and clears here, with a viewport that covers it, until Unbind or the end of the frame.
	void Bind();
	/// Goes back to the window and its viewport.
	void Unbind();
	/// Null while draws go to the window.
	static Framebuffer* GetBound();
	/// Blanks the attachments, which stay the same objects. The present size, or a side of 0, changes nothing.
	/// In OnImGuiRender, colours that were drawn in this frame are stretched instead, so that the frame shows them.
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
	int ReadStencil(int x, int y);
	/// The whole of an RGBA8 or SRGBA8 attachment.
	Image ReadImage(uint32_t index = 0);

	/// A sampler2DMS that is given one of these reads its samples.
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
	friend class Blitter;
	friend class DrawResolver;
	friend class RenderContext;

	explicit Framebuffer(const FramebufferSpecification& specification);
	explicit Framebuffer(std::vector<FramebufferTarget> targets);

	struct Clears
	{
		/// By attachment.
		std::array<std::optional<Gpu::ClearValue>, Gpu::MaxColorAttachments + 1> Values;
		std::optional<uint8_t> Stencil;
	};

	/// Takes its size and formats from its targets, which others may have changed. Throws Error if they disagree.
	void FollowTargets();
	bool OwnsTargets() const { return m_Targets[0].Image->m_Owner == this; }
	/// Since FollowTargets.
	bool HasChanged(size_t target) const;
	bool DrawsTo(const Texture& texture, const TexturePart& part) const;
	const FramebufferTarget& GetColorTarget(uint32_t index) const;
	const FramebufferTarget& GetDepthTarget(bool withStencil = false) const;
	ImageFormat GetColorFormat(uint32_t index) const { return GetColorTarget(index).Image->GetSpecification().Format; }

	Gpu::TargetFormats GetFormats(const Gpu::DeviceInfo& device) const;
	/// A pass over all of it, making its textures on the device if they are not there.
	Gpu::Pass MakePass(CommandRecorder& recorder, const Clears& clears);
	/// Makes the multisampled textures if they are not there.
	void MakeSamples(CommandRecorder& recorder);
	/// The samples of one of its attachments.
	Gpu::TextureHandle UseSamples(CommandRecorder& recorder, const Texture& attachment);
	void DiscardSamples();

	Clears GetClears(const glm::vec4& color) const;
	void ClearOne(uint32_t index, const Gpu::ClearValue& value);
	/// Throws Error if it is outside.
	static Rect CheckPixel(const FramebufferTarget& target, int x, int y);
	static std::vector<std::byte> ReadOne(const FramebufferTarget& target, int x, int y);
	void Evict(CommandRecorder& recorder) override;
	void Restore() override;

	FramebufferSpecification m_Specification;
	Gpu::TargetFormats m_Formats;
	/// The colour attachments, then depth.
	std::vector<FramebufferTarget> m_Targets;
	/// The same, but null for any that is not a Texture2D.
	std::vector<Ref<Texture2D>> m_Attachments;
	/// What is drawn to in their place when multisampling.
	std::vector<Gpu::TextureHandle> m_Multisampled;
	bool m_LostSamples = false;
	uint64_t m_DrawnInFrame = 0;
	/// A clear costs least as the start of a pass, so it waits for one.
	Clears m_PendingClears;
};

}
