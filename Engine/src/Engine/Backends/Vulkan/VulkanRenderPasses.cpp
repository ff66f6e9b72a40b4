#include "Engine/Backends/Vulkan/VulkanRenderPasses.h"

#include "Engine/Backends/Vulkan/VulkanEnums.h"

#include <algorithm>

namespace Engine::Vulkan {

/// Orders a pass against every other way in which its attachments are used.
static VkSubpassDependency2 Dependency(uint32_t from, uint32_t to)
{
	constexpr VkPipelineStageFlags stages =
	    VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
	    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
	    VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
	constexpr VkAccessFlags writes =
	    VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
	constexpr VkAccessFlags reads =
	    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
	return {.sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
	        .srcSubpass = from,
	        .dstSubpass = to,
	        .srcStageMask = stages,
	        .dstStageMask = stages,
	        .srcAccessMask = writes,
	        .dstAccessMask = reads | writes};
}

static VkRenderPass CreateRenderPass(VkDevice device, const Gpu::TargetFormats& formats, uint32_t cleared)
{
	std::vector<VkAttachmentDescription2> attachments;
	std::vector<VkAttachmentReference2> references;
	const auto add = [&](uint32_t index, uint32_t samples, VkAttachmentLoadOp load) {
		const ImageFormat format = index < formats.ColorCount ? formats.Colors[index] : ImageFormat::Depth;
		references.push_back({.sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
		                      .attachment = uint32_t(attachments.size()),
		                      .layout = GetAttachmentLayout(format)});
		attachments.push_back({.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
		                       .format = ToVk(format, formats.ForWindow),
		                       .samples = VkSampleCountFlagBits(samples),
		                       .loadOp = load,
		                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
		                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
		                       .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
		                       .initialLayout = GetRestingLayout(format, samples),
		                       .finalLayout = GetRestingLayout(format, samples)});
	};
	const uint32_t count = formats.ColorCount + uint32_t(formats.HasDepth);
	const uint32_t resolves = formats.CountResolves();
	for (uint32_t i = 0; i < count; i++)
		add(i, formats.Samples, cleared >> i & 1 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD);
	for (uint32_t i = 0; i < resolves; i++)
		add(i, 1, VK_ATTACHMENT_LOAD_OP_DONT_CARE);

	const VkSubpassDescriptionDepthStencilResolve depthResolve{
	    .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
	    .depthResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
	    .stencilResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
	    .pDepthStencilResolveAttachment = &references.back()};
	const VkSubpassDescription2 subpass{.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
	                                    .pNext = resolves > formats.ColorCount ? &depthResolve : nullptr,
	                                    .colorAttachmentCount = formats.ColorCount,
	                                    .pColorAttachments = references.data(),
	                                    .pResolveAttachments = resolves > 0 ? &references[count] : nullptr,
	                                    .pDepthStencilAttachment =
	                                        formats.HasDepth ? &references[formats.ColorCount] : nullptr};
	const std::array dependencies = {Dependency(VK_SUBPASS_EXTERNAL, 0), Dependency(0, VK_SUBPASS_EXTERNAL)};
	const VkRenderPassCreateInfo2 info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
	                                   .attachmentCount = uint32_t(attachments.size()),
	                                   .pAttachments = attachments.data(),
	                                   .subpassCount = 1,
	                                   .pSubpasses = &subpass,
	                                   .dependencyCount = uint32_t(dependencies.size()),
	                                   .pDependencies = dependencies.data()};
	return Create(vkCreateRenderPass2, device, info, "making a render pass");
}

RenderPasses::~RenderPasses()
{
	for (const auto& [views, framebuffer] : m_Framebuffers)
		vkDestroyFramebuffer(m_Context.Device, framebuffer, nullptr);
	for (const auto& [key, pass] : m_Passes)
		vkDestroyRenderPass(m_Context.Device, pass, nullptr);
}

VkRenderPass RenderPasses::Get(const Gpu::TargetFormats& formats, uint32_t cleared)
{
	VkRenderPass& pass = m_Passes[{formats, cleared}];
	if (!pass)
		pass = CreateRenderPass(m_Context.Device, formats, cleared);
	return pass;
}

VkFramebuffer RenderPasses::GetFramebuffer(const Gpu::TargetFormats& formats, const Views& views, VkExtent2D size)
{
	VkFramebuffer& framebuffer = m_Framebuffers[views];
	if (framebuffer)
		return framebuffer;
	const VkFramebufferCreateInfo info{
	    .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
	    .renderPass = Get(formats, 0),
	    .attachmentCount = uint32_t(std::find(views.begin(), views.end(), VkImageView()) - views.begin()),
	    .pAttachments = views.data(),
	    .width = size.width,
	    .height = size.height,
	    .layers = 1};
	framebuffer = Create(vkCreateFramebuffer, m_Context.Device, info, "making a framebuffer");
	for (VkImageView view : std::span(views).first(info.attachmentCount))
		m_AttachedIn.emplace(view, views);
	return framebuffer;
}

void RenderPasses::Forget(VkImageView view)
{
	while (const auto use = m_AttachedIn.extract(view))
		if (const auto entry = m_Framebuffers.extract(use.mapped()))
			m_Context.Retire([device = m_Context.Device, framebuffer = entry.mapped()] {
				vkDestroyFramebuffer(device, framebuffer, nullptr);
			});
}

}
