#pragma once

#include "Engine/Backends/Vulkan/VulkanPipeline.h"
#include "Engine/Backends/Vulkan/VulkanRenderPasses.h"
#include "Engine/Backends/Vulkan/VulkanResources.h"
#include "Engine/Gpu/HandlePool.h"

namespace Engine::Vulkan {

/// All that a command list can refer to.
class Objects : Pinned
{
public:
	explicit Objects(Context& context) : Heap(context), Passes(context), m_Context(context) {}

	~Objects();

	void Destroy(Gpu::BufferHandle handle) { Retire(Buffers.Remove(handle)); }

	void Destroy(Gpu::TextureHandle handle);

	void Destroy(Gpu::ProgramHandle handle) { Retire(Programs.Remove(handle)); }

	void Destroy(Gpu::PipelineHandle handle) { Retire(Pipelines.Remove(handle)); }

	VkDescriptorImageInfo Describe(const Gpu::TextureBinding& binding, bool asImage);

	Memory Heap;
	RenderPasses Passes;
	Gpu::HandlePool<Gpu::BufferHandle, Ref<Buffer>> Buffers;
	Gpu::HandlePool<Gpu::TextureHandle, Ref<Texture>> Textures;
	Gpu::HandlePool<Gpu::ProgramHandle, Ref<Program>> Programs;
	Gpu::HandlePool<Gpu::PipelineHandle, Ref<Pipeline>> Pipelines;

private:
	VkSampler GetSampler(const Gpu::SamplerDesc& desc);
	void RetireSamplers();
	void Retire(Ref<void> object)
	{
		m_Context.Retire([kept = std::move(object)] {});
	}

	Context& m_Context;
	std::map<Gpu::SamplerDesc, VkSampler> m_Samplers;
};

}
