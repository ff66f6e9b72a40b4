#include "Engine/Backends/Vulkan/VulkanRenderPasses.h"

#include "Engine/Backends/Vulkan/VulkanEnums.h"

#include <algorithm>

namespace Engine::Vulkan {

/// Orders a pass against every other way in which its attachments are used. Transfers wait for the shaders.
static VkSubpassDependency2 Dependency(const Context& context, bool onEntry)
{
	constexpr VkPipelineStageFlags attachmentStages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
	                                                  VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
	                                                  VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
	constexpr VkAccessFlags writes = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT |
	                                 VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_SHADER_WRITE_BIT;
	constexpr VkAccessFlags reads =
	    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
	const VkPipelineStageFlags inside = attachmentStages | context.DrawStages,
	                           outside = attachmentStages | context.ShaderStages;
	return {.sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
	        .srcSubpass = onEntry ? VK_SUBPASS_EXTERNAL : 0,
	        .dstSubpass = onEntry ? 0 : VK_SUBPASS_EXTERNAL,
	        .srcStageMask = onEntry ? outside : inside,
	        .dstStageMask = onEntry ? inside : outside,
	        .srcAccessMask = writes,
	        .dstAccessMask = reads | writes};
}

static VkRenderPass CreateRenderPass(const Context& context, const Gpu::TargetFormats& formats,
                                     const RenderPasses::Usage& usage)
{
	std::vector<VkAttachmentDescription2> attachments;
	std::vector<VkAttachmentReference2> references;
	const auto add = [&](uint32_t index, bool isResolve) {
		const ImageFormat format = formats.Get(index);
		const auto load = [&](bool cleared) {
			if (isResolve || (IsDepth(format) && usage.IgnoresDepth))
				return VK_ATTACHMENT_LOAD_OP_DONT_CARE;
			return cleared ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
		};
		const VkAttachmentStoreOp store =
		    IsDepth(format) && usage.DiscardsDepth ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE;
		const bool hasStencil = format == ImageFormat::DepthStencil;
		const VkImageLayout resting = GetRestingLayout(usage.Storage >> attachments.size() & 1);
		references.push_back({.sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
		                      .attachment = uint32_t(attachments.size()),
		                      .layout = GetAttachmentLayout(format)});
		attachments.push_back(
		    {.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
		     .format = ToVk(format, formats.ForWindow),
		     .samples = VkSampleCountFlagBits(isResolve ? 1 : formats.Samples),
		     .loadOp = load(usage.Cleared >> index & 1),
		     .storeOp = store,
		     .stencilLoadOp = hasStencil ? load(usage.ClearsStencil) : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
		     .stencilStoreOp = hasStencil ? store : VK_ATTACHMENT_STORE_OP_DONT_CARE,
		     .initialLayout = resting,
		     .finalLayout = resting});
	};
	const uint32_t count = formats.ColorCount + uint32_t(formats.HasDepth);
	const uint32_t resolves = formats.CountResolves();
	for (uint32_t i = 0; i < count; i++)
		add(i, false);
	for (uint32_t i = 0; i < resolves; i++)
		add(i, true);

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
	const std::array dependencies = {Dependency(context, true), Dependency(context, false)};
	const VkRenderPassCreateInfo2 info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
	                                   .attachmentCount = uint32_t(attachments.size()),
	                                   .pAttachments = attachments.data(),
	                                   .subpassCount = 1,
	                                   .pSubpasses = &subpass,
	                                   .dependencyCount = uint32_t(dependencies.size()),
	                                   .pDependencies = dependencies.data()};
	return Create(vkCreateRenderPass2, context.Device, info, "making a render pass");
}

RenderPasses::~RenderPasses()
{
	for (const auto& [views, framebuffer] : m_Framebuffers)
		vkDestroyFramebuffer(m_Context.Device, framebuffer, nullptr);
	for (const auto& [key, pass] : m_Passes)
		vkDestroyRenderPass(m_Context.Device, pass, nullptr);
}

VkRenderPass RenderPasses::Get(const Gpu::TargetFormats& formats, const Usage& usage)
{
	VkRenderPass& pass = m_Passes[{formats, usage}];
	if (!pass)
		pass = CreateRenderPass(m_Context, formats, usage);
	return pass;
}

VkFramebuffer RenderPasses::GetFramebuffer(const Gpu::TargetFormats& formats, const Views& views, VkExtent3D size)
{
	VkFramebuffer& framebuffer = m_Framebuffers[views];
	if (framebuffer)
		return framebuffer;
	const VkFramebufferCreateInfo info{
	    .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
	    .renderPass = Get(formats, {}),
	    .attachmentCount = uint32_t(std::find(views.begin(), views.end(), VkImageView()) - views.begin()),
	    .pAttachments = views.data(),
	    .width = size.width,
	    .height = size.height,
	    .layers = size.depth};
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
