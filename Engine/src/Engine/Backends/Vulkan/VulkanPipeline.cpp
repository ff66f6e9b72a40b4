#include "Engine/Backends/Vulkan/VulkanPipeline.h"

#include "Engine/Backends/Vulkan/VulkanEnums.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/System/DiskCache.h"

namespace Engine::Vulkan {

Program::Program(const Context& context, const Gpu::ProgramDesc& desc) : Program(context)
{
	for (const Gpu::StageCode& stage : desc.Stages)
	{
		const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		                                    .codeSize = stage.Spirv.size() * sizeof(uint32_t),
		                                    .pCode = stage.Spirv.data()};
		Stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
		                  .stage = ToVk(stage.Kind),
		                  .module = Create(vkCreateShaderModule, m_Device, info, "making a shader"),
		                  .pName = "main"});
	}
	const bool computes = desc.Stages[0].Kind == Gpu::Stage::Compute;
	if (computes)
		BindPoint = VK_PIPELINE_BIND_POINT_COMPUTE;

	std::array<std::vector<VkDescriptorSetLayoutBinding>, 4> sets;
	const auto fill = [&](uint32_t set, VkDescriptorType type, uint32_t count) {
		for (uint32_t binding = 0; binding < count; binding++)
			sets.at(set).push_back(
			    {binding, type, 1,
			     VkShaderStageFlags(computes ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_ALL_GRAPHICS)});
	};
	fill(Gpu::UniformSet, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, desc.UniformBlockCount);
	fill(Gpu::TextureSet, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, desc.TextureCount);
	fill(Gpu::StorageSet, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, desc.StorageBlockCount + 1);
	fill(Gpu::ImageSet, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, desc.ImageCount);
	for (size_t i = 0; i < sets.size(); i++)
	{
		const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
		                                           .bindingCount = uint32_t(sets[i].size()),
		                                           .pBindings = sets[i].data()};
		SetLayouts[i] = Create(vkCreateDescriptorSetLayout, m_Device, info, "making a shader");
	}

	const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
	                                      .setLayoutCount = uint32_t(SetLayouts.size()),
	                                      .pSetLayouts = SetLayouts.data()};
	Layout = Create(vkCreatePipelineLayout, m_Device, info, "making a shader");
}

Program::~Program()
{
	vkDestroyPipelineLayout(m_Device, Layout, nullptr);
	for (VkDescriptorSetLayout layout : SetLayouts)
		vkDestroyDescriptorSetLayout(m_Device, layout, nullptr);
	for (const VkPipelineShaderStageCreateInfo& stage : Stages)
		vkDestroyShaderModule(m_Device, stage.module, nullptr);
}

static std::vector<VkPipelineColorBlendAttachmentState> DescribeBlending(const Context& context,
                                                                         const Gpu::PipelineDesc& desc)
{
	constexpr VkColorComponentFlags allChannels = 0xF;
	std::vector<VkPipelineColorBlendAttachmentState> states;
	for (uint32_t i = 0; i < desc.Formats.ColorCount; i++)
	{
		const bool blends =
		    desc.State.Blend != BlendMode::None &&
		    context.Physical.Supports(ToVk(desc.Formats.Colors[i]), VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
		const auto [color, alpha] = desc.Output.GetBlending(desc.State.Blend, i);
		states.push_back({blends, ToVk(color.Source), ToVk(color.Destination), ToVk(color.Equation), ToVk(alpha.Source),
		                  ToVk(alpha.Destination), ToVk(alpha.Equation),
		                  desc.WrittenColors >> i & 1 ? allChannels ^ desc.Output.KeptChannels[i] : 0});
	}
	return states;
}

static VkPipeline CreateComputePipeline(VkDevice device, const Program& program, VkPipelineCache cache)
{
	const VkComputePipelineCreateInfo info{
	    .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = program.Stages[0], .layout = program.Layout};
	VkPipeline pipeline = VK_NULL_HANDLE;
	Check(vkCreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline), "making a pipeline");
	return pipeline;
}

static VkPipeline CreateGraphicsPipeline(const Context& context, const Gpu::PipelineDesc& desc, const Program& program,
                                         VkRenderPass pass, VkPipelineCache cache)
{
	std::vector<VkVertexInputBindingDescription> streams;
	std::vector<VkVertexInputAttributeDescription> attributes;
	for (const Gpu::VertexStream& stream : desc.Vertices.Streams)
		streams.push_back({uint32_t(streams.size()), stream.Stride,
		                   stream.PerInstance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
	for (const Gpu::VertexAttribute& attribute : desc.Vertices.Attributes)
		attributes.push_back({attribute.Location, attribute.Stream, ToVk(attribute), attribute.Offset});
	const VkPipelineVertexInputStateCreateInfo vertices{.sType =
	                                                        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
	                                                    .vertexBindingDescriptionCount = uint32_t(streams.size()),
	                                                    .pVertexBindingDescriptions = streams.data(),
	                                                    .vertexAttributeDescriptionCount = uint32_t(attributes.size()),
	                                                    .pVertexAttributeDescriptions = attributes.data()};
	const VkPipelineInputAssemblyStateCreateInfo assembly{
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = ToVk(desc.Shape)};
	// OpenGL's origin. Vulkan's own would wind the new triangles the other way.
	const VkPipelineTessellationDomainOriginStateCreateInfo origin{
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO,
	    .domainOrigin = VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT};
	const VkPipelineTessellationStateCreateInfo tessellation{
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
	    .pNext = &origin,
	    .patchControlPoints = desc.PatchSize};
	const VkPipelineViewportStateCreateInfo viewport{
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};

	// Row 0 is the bottom of the picture, so what is counter-clockwise to the user is clockwise to Vulkan.
	VkPipelineRasterizationStateCreateInfo raster{.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
	                                              .polygonMode = desc.State.Wireframe ? VK_POLYGON_MODE_LINE
	                                                                                  : VK_POLYGON_MODE_FILL,
	                                              .cullMode = ToVk(desc.State.Cull),
	                                              .frontFace = VK_FRONT_FACE_CLOCKWISE,
	                                              .depthBiasEnable = desc.Output.UsesDepthBias(),
	                                              .lineWidth = 1.0f};
	VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking{
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
	    .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT};
	VkPipelineRasterizationLineStateCreateInfoEXT lines{
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
	    .lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT};
	if (context.HasLastProvokingVertex)
		provoking.pNext = std::exchange(raster.pNext, &provoking);
	if (context.HasBresenhamLines && desc.Formats.Samples == 1)
		lines.pNext = std::exchange(raster.pNext, &lines);

	const VkPipelineMultisampleStateCreateInfo multisample{
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
	    .rasterizationSamples = VkSampleCountFlagBits(desc.Formats.Samples)};
	const bool testsDepth = desc.State.Depth != DepthTest::Off;
	const VkPipelineDepthStencilStateCreateInfo depth{.sType =
	                                                      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
	                                                  .depthTestEnable = testsDepth,
	                                                  .depthWriteEnable = testsDepth && desc.State.DepthWrite,
	                                                  .depthCompareOp = ToVk(desc.State.Depth),
	                                                  .stencilTestEnable = desc.Output.UsesStencil(),
	                                                  .front = ToVk(desc.Output.Stencil[0]),
	                                                  .back = ToVk(desc.Output.Stencil[1])};
	const auto blendStates = DescribeBlending(context, desc);
	const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
	                                                .attachmentCount = uint32_t(blendStates.size()),
	                                                .pAttachments = blendStates.data()};
	constexpr std::array dynamicStates = {VK_DYNAMIC_STATE_VIEWPORT,           VK_DYNAMIC_STATE_SCISSOR,
	                                      VK_DYNAMIC_STATE_STENCIL_REFERENCE,  VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
	                                      VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, VK_DYNAMIC_STATE_BLEND_CONSTANTS,
	                                      VK_DYNAMIC_STATE_DEPTH_BIAS};
	const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
	                                               .dynamicStateCount = uint32_t(dynamicStates.size()),
	                                               .pDynamicStates = dynamicStates.data()};

	const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
	                                        .stageCount = uint32_t(program.Stages.size()),
	                                        .pStages = program.Stages.data(),
	                                        .pVertexInputState = &vertices,
	                                        .pInputAssemblyState = &assembly,
	                                        .pTessellationState = desc.PatchSize > 0 ? &tessellation : nullptr,
	                                        .pViewportState = &viewport,
	                                        .pRasterizationState = &raster,
	                                        .pMultisampleState = &multisample,
	                                        .pDepthStencilState = &depth,
	                                        .pColorBlendState = &blend,
	                                        .pDynamicState = &dynamic,
	                                        .layout = program.Layout,
	                                        .renderPass = pass};
	VkPipeline pipeline = VK_NULL_HANDLE;
	Check(vkCreateGraphicsPipelines(context.Device, cache, 1, &info, nullptr, &pipeline), "making a pipeline");
	return pipeline;
}

Pipeline::Pipeline(const Context& context, const Gpu::PipelineDesc& desc, Ref<Program> program, RenderPasses& passes,
                   VkPipelineCache cache)
    : Code(std::move(program)), m_Device(context.Device)
{
	Handle = Code->BindPoint == VK_PIPELINE_BIND_POINT_COMPUTE
	             ? CreateComputePipeline(m_Device, *Code, cache)
	             : CreateGraphicsPipeline(context, desc, *Code, passes.Get(desc.Formats, {}), cache);
}

Pipeline::~Pipeline()
{
	vkDestroyPipeline(m_Device, Handle, nullptr);
}

PipelineCache::PipelineCache(const Context& context) : m_Device(context.Device)
{
	const VkPhysicalDeviceProperties& device = context.Physical.Properties;
	m_Key = fmt::format("Vulkan pipelines {} {} {} {:02x}\n", device.vendorID, device.deviceID, device.driverVersion,
	                    fmt::join(device.pipelineCacheUUID, ""));
	const std::string saved = DiskCache::Load(m_Key).value_or("");
	m_LoadedBytes = saved.size();
	const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
	                                     .initialDataSize = saved.size(),
	                                     .pInitialData = saved.data()};
	Handle = Create(vkCreatePipelineCache, m_Device, info, "opening the pipeline cache");
}

PipelineCache::~PipelineCache()
{
	size_t bytes = 0;
	if (vkGetPipelineCacheData(m_Device, Handle, &bytes, nullptr) != VK_SUCCESS)
		bytes = m_LoadedBytes;
	std::string data(bytes, '\0');
	if (bytes != m_LoadedBytes && vkGetPipelineCacheData(m_Device, Handle, &bytes, data.data()) == VK_SUCCESS)
		DiskCache::Store(m_Key, std::string_view(data).substr(0, bytes));
	vkDestroyPipelineCache(m_Device, Handle, nullptr);
}

}
