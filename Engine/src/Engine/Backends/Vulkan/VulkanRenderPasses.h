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

	/// What may differ between passes that take the same pipelines and framebuffers.
	struct Usage
	{
		/// A bit for each of the Views: whether it starts cleared, and whether it is of a storage image.
		uint32_t Cleared = 0, Storage = 0;
		bool ClearsStencil = false, DiscardsDepth = false, IgnoresDepth = false;

		auto operator<=>(const Usage&) const = default;
	};

	explicit RenderPasses(Context& context) : m_Context(context) {}

	~RenderPasses();

	VkRenderPass Get(const Gpu::TargetFormats& formats, const Usage& usage);
	/// The depth of `size` is the number of layers.
	VkFramebuffer GetFramebuffer(const Gpu::TargetFormats& formats, const Views& views, VkExtent3D size);
	/// Drops the framebuffers that use a view.
	void Forget(VkImageView view);

private:
	Context& m_Context;
	std::map<std::pair<Gpu::TargetFormats, Usage>, VkRenderPass> m_Passes;
	std::map<Views, VkFramebuffer> m_Framebuffers;
	std::multimap<VkImageView, Views> m_AttachedIn;
};

}
