#pragma once

#include "Engine/Backends/Vulkan/VulkanRenderPasses.h"

namespace Engine::Vulkan {

class Program : Pinned
{
public:
	Program(const Context& context, const Gpu::ProgramDesc& desc);
	~Program();

	std::vector<VkPipelineShaderStageCreateInfo> Stages;
	VkPipelineBindPoint BindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS;
	/// By set number: uniform blocks, textures, storage blocks, images.
	std::array<VkDescriptorSetLayout, 4> SetLayouts{};
	VkPipelineLayout Layout = VK_NULL_HANDLE;

private:
	explicit Program(const Context& context) : m_Device(context.Device) {}

	VkDevice m_Device;
};

class Pipeline : Pinned
{
public:
	Pipeline(const Context& context, const Gpu::PipelineDesc& desc, Ref<Program> program, RenderPasses& passes,
	         VkPipelineCache cache);
	~Pipeline();

	VkPipeline Handle = VK_NULL_HANDLE;
	Ref<Program> Code;

private:
	VkDevice m_Device;
};

/// The driver's compiled pipelines, kept between runs.
class PipelineCache : Pinned
{
public:
	explicit PipelineCache(const Context& context);
	~PipelineCache();

	VkPipelineCache Handle = VK_NULL_HANDLE;

private:
	VkDevice m_Device;
	std::string m_Key;
	size_t m_LoadedBytes = 0;
};

}
