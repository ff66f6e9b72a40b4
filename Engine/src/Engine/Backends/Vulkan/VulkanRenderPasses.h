#pragma once

#include "Engine/Backends/Vulkan/VulkanContext.h"

#include <map>

namespace Engine::Vulkan {

/// Render passes and framebuffers, made when first asked for.
class RenderPasses : Pinned
{
public:
	/// The attachments, then their resolve targets.
	using Views = std::array<VkImageView, size_t(2) * (Gpu::MaxColorAttachments + 1)>;

	explicit RenderPasses(Context& context) : m_Context(context) {}

	~RenderPasses();

	/// `cleared` has a bit for each attachment that starts cleared.
	VkRenderPass Get(const Gpu::TargetFormats& formats, uint32_t cleared);
	VkFramebuffer GetFramebuffer(const Gpu::TargetFormats& formats, const Views& views, VkExtent2D size);
	/// Drops the framebuffers that use a view.
	void Forget(VkImageView view);

private:
	Context& m_Context;
	std::map<std::pair<Gpu::TargetFormats, uint32_t>, VkRenderPass> m_Passes;
	std::map<Views, VkFramebuffer> m_Framebuffers;
	std::multimap<VkImageView, Views> m_AttachedIn;
};

}
