#include "Engine/Backends/Vulkan/VulkanPipeline.h"

#include "Engine/Backends/Vulkan/VulkanEnums.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/System/DiskCache.h"

namespace Engine::Vulkan {

Program::Program(const Context& context, const Gpu::ProgramDesc& desc) : Program(context)
{
	const std::array stages = {&desc.Vertex.Spirv, &desc.Fragment.Spirv};
	for (size_t i = 0; i < stages.size(); i++)
	{
		const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		                                    .codeSize = stages[i]->size() * sizeof(uint32_t),
		                                    .pCode = stages[i]->data()};
		Modules[i] = Create(vkCreateShaderModule, m_Device, info, "making a shader");
	}

	constexpr VkShaderStageFlags bothStages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
	std::array<std::vector<VkDescriptorSetLayoutBinding>, 3> sets;
	for (uint32_t block = 0; block < desc.UniformBlockCount; block++)
		sets[Gpu::UniformSet].push_back({block, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, bothStages});
	for (uint32_t unit = 0; unit < desc.TextureCount; unit++)
		sets[Gpu::TextureSet].push_back({unit, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, bothStages});
	sets[Gpu::RecordSet].push_back({0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, bothStages});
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
	for (VkShaderModule module : Modules)
		vkDestroyShaderModule(m_Device, module, nullptr);
}

static std::vector<VkPipelineColorBlendAttachmentState> DescribeBlending(const Context& context,
                                                                         const Gpu::PipelineDesc& desc)
{
	constexpr VkColorComponentFlags allChannels = 0xF;
	const Gpu::BlendFactors factors = Gpu::GetFactors(desc.State.Blend);
	std::vector<VkPipelineColorBlendAttachmentState> states;
	for (uint32_t i = 0; i < desc.Formats.ColorCount; i++)
	{
		const bool blends =
		    desc.State.Blend != BlendMode::None &&
		    context.Physical.Supports(ToVk(desc.Formats.Colors[i]), VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
		states.push_back({blends, ToVk(factors.SourceColor), ToVk(factors.DestinationColor), VK_BLEND_OP_ADD,
		                  ToVk(factors.SourceAlpha), ToVk(factors.DestinationAlpha), VK_BLEND_OP_ADD,
		                  desc.WrittenColors >> i & 1 ? allChannels : 0});
	}
	return states;
}

Pipeline::Pipeline(const Context& context, const Gpu::PipelineDesc& desc, Ref<Program> program, VkRenderPass pass,
                   VkPipelineCache cache)
    : Code(std::move(program)), m_Device(context.Device)
{
	const auto stage = [](VkShaderStageFlagBits bit, VkShaderModule module) {
		return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
		                                       .stage = bit,
		                                       .module = module,
		                                       .pName = "main"};
	};
	const std::array stages = {stage(VK_SHADER_STAGE_VERTEX_BIT, Code->Modules[0]),
	                           stage(VK_SHADER_STAGE_FRAGMENT_BIT, Code->Modules[1])};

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
	const VkPipelineViewportStateCreateInfo viewport{
	    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};

	// Row 0 is the bottom of the picture, so what is counter-clockwise to the user is clockwise to Vulkan.
	VkPipelineRasterizationStateCreateInfo raster{.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
	                                              .polygonMode = desc.State.Wireframe ? VK_POLYGON_MODE_LINE
	                                                                                  : VK_POLYGON_MODE_FILL,
	                                              .cullMode = ToVk(desc.State.Cull),
	                                              .frontFace = VK_FRONT_FACE_CLOCKWISE,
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
	                                                  .depthCompareOp = ToVk(desc.State.Depth)};
	const auto blendStates = DescribeBlending(context, desc);
	const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
	                                                .attachmentCount = uint32_t(blendStates.size()),
	                                                .pAttachments = blendStates.data()};
	constexpr std::array dynamicStates = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
	const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
	                                               .dynamicStateCount = uint32_t(dynamicStates.size()),
	                                               .pDynamicStates = dynamicStates.data()};

	const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
	                                        .stageCount = uint32_t(stages.size()),
	                                        .pStages = stages.data(),
	                                        .pVertexInputState = &vertices,
	                                        .pInputAssemblyState = &assembly,
	                                        .pViewportState = &viewport,
	                                        .pRasterizationState = &raster,
	                                        .pMultisampleState = &multisample,
	                                        .pDepthStencilState = &depth,
	                                        .pColorBlendState = &blend,
	                                        .pDynamicState = &dynamic,
	                                        .layout = Code->Layout,
	                                        .renderPass = pass};
	Check(vkCreateGraphicsPipelines(m_Device, cache, 1, &info, nullptr, &Handle), "making a pipeline");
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
