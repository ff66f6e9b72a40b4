#include "Engine/Backends/Vulkan/VulkanObjects.h"

namespace Engine::Vulkan {

Objects::~Objects()
{
	m_Context.Drain(); // Retired objects still hold memory from the heap.
	for (const auto& [desc, sampler] : m_Samplers)
		vkDestroySampler(m_Context.Device, sampler, nullptr);
}

void Objects::Destroy(Gpu::TextureHandle handle)
{
	Passes.Forget(Textures[handle]->View);
	Retire(Textures.Remove(handle));
}

VkDescriptorImageInfo Objects::Describe(const Gpu::TextureBinding& binding)
{
	Texture& texture = *Textures[binding.Texture];
	Gpu::SamplerDesc desc = binding.Sampler;
	if (!texture.Filterable && !desc.Compare) // Comparisons may always be filtered.
		desc.MinFilter = desc.MagFilter = TextureFilter::Nearest;

	VkSampler& sampler = m_Samplers[desc];
	if (!sampler)
	{
		const VkSamplerAddressMode wrap = ToVk(desc.Wrap);
		const VkSamplerCreateInfo info{
		    .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
		    .magFilter = ToVk(desc.MagFilter),
		    .minFilter = ToVk(desc.MinFilter),
		    .mipmapMode = desc.Mipmaps && desc.MinFilter == TextureFilter::Linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
		                                                                          : VK_SAMPLER_MIPMAP_MODE_NEAREST,
		    .addressModeU = wrap,
		    .addressModeV = wrap,
		    .addressModeW = wrap,
		    .compareEnable = desc.Compare,
		    .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
		    .maxLod = desc.Mipmaps ? VK_LOD_CLAMP_NONE : 0.25f, // The specification's way to say "no mipmaps".
		    .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
		sampler = Create(vkCreateSampler, m_Context.Device, info, "making a sampler");
	}
	return {sampler, texture.GetView(binding.Shape, binding.Layer), texture.GetLayout()};
}

}
