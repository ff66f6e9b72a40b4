#include "Engine/Backends/Vulkan/VulkanObjects.h"

namespace Engine::Vulkan {

Objects::~Objects()
{
	RetireSamplers();
	m_Context.Drain(); // Retired objects still hold memory from the heap.
}

void Objects::Destroy(Gpu::TextureHandle handle)
{
	for (const auto& [key, view] : Textures[handle]->Views)
		Passes.Forget(view);
	Retire(Textures.Remove(handle));
}

void Objects::RetireSamplers()
{
	m_Context.Retire([device = m_Context.Device, samplers = std::exchange(m_Samplers, {})] {
		for (const auto& [desc, sampler] : samplers)
			vkDestroySampler(device, sampler, nullptr);
	});
}

VkSampler Objects::GetSampler(const Gpu::SamplerDesc& desc)
{
	if (m_Samplers.size() >= Gpu::MostSamplersKept)
		RetireSamplers();
	VkSampler& sampler = m_Samplers[desc];
	if (sampler)
		return sampler;

	constexpr std::array borders = {VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
	                                VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE, VK_BORDER_COLOR_FLOAT_CUSTOM_EXT};
	const VkBorderColor border =
	    borders.at(size_t(std::ranges::find(Gpu::PlainBorders, desc.Border) - Gpu::PlainBorders.begin()));
	const VkSamplerCustomBorderColorCreateInfoEXT custom{
	    .sType = VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT,
	    .customBorderColor = std::bit_cast<VkClearColorValue>(desc.Border)};
	const VkSamplerCreateInfo info{
	    .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
	    .pNext = border == borders.back() ? &custom : nullptr,
	    .magFilter = ToVk(desc.MagFilter),
	    .minFilter = ToVk(desc.MinFilter),
	    .mipmapMode = desc.Mipmaps && desc.MinFilter == TextureFilter::Linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
	                                                                          : VK_SAMPLER_MIPMAP_MODE_NEAREST,
	    .addressModeU = ToVk(desc.Wrap[0]),
	    .addressModeV = ToVk(desc.Wrap[1]),
	    .addressModeW = ToVk(desc.Wrap[2]),
	    .anisotropyEnable = desc.Anisotropy > 1,
	    .maxAnisotropy = float(desc.Anisotropy),
	    .compareEnable = desc.Compare,
	    .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
	    .maxLod = desc.Mipmaps ? VK_LOD_CLAMP_NONE : 0.25f, // The specification's way to say "no mipmaps".
	    .borderColor = border};
	return sampler = Create(vkCreateSampler, m_Context.Device, info, "making a sampler");
}

VkDescriptorImageInfo Objects::Describe(const Gpu::TextureBinding& binding, bool asImage)
{
	Texture& texture = *Textures[binding.View.Texture];
	Gpu::SamplerDesc desc = binding.Sampler;
	if (!texture.Filterable && !desc.Compare) // Comparisons may always be filtered.
	{
		desc.MinFilter = desc.MagFilter = TextureFilter::Nearest;
		desc.Anisotropy = 1;
	}
	return {asImage ? VK_NULL_HANDLE : GetSampler(desc), texture.GetView(binding.View, false), texture.GetLayout()};
}

}
