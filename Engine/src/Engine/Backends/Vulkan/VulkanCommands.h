#pragma once

#include "Engine/Backends/Vulkan/VulkanFrame.h"
#include "Engine/Backends/Vulkan/VulkanObjects.h"

namespace Engine::Vulkan {

/// Records command lists into a frame's command buffer.
class Translator
{
public:
	Translator(const Context& context, Objects& objects) : m_Context(context), m_Objects(objects) {}

	void Record(const Gpu::CommandList& list, Frame& frame);

private:
	void Record(const Gpu::UploadBuffer& upload);
	void Record(const Gpu::UploadTexture& upload);
	void Record(const Gpu::GenerateMips& mips);
	void Record(const Gpu::CopyLayers& copy);
	void Record(const Gpu::Pass& pass);
	void Record(const Gpu::Dispatch& dispatch);
	/// Lets later commands read what the last series of buffer uploads wrote.
	void EndUploads();
	/// Makes all later work wait for what shaders in these stages have written.
	void PublishWrites(VkPipelineStageFlags stages);
	void BeginPass(const Gpu::Pass& pass);
	void BindPipeline(Gpu::PipelineHandle handle);
	void Bind(const Gpu::Draw& draw, const Gpu::Draw& previous);
	void SetOutputValues(const Gpu::OutputState& output);
	void BindSets(const Gpu::Bindings& now, Gpu::BufferHandle records, const Gpu::Draw& previous);
	VkDescriptorSet WriteBufferSet(uint32_t set, Gpu::Range buffers, Gpu::BufferHandle records);
	VkDescriptorSet WriteTextureSet(uint32_t set, Gpu::Range textures);
	VkDescriptorSet WriteSet(uint32_t set, VkWriteDescriptorSet write);

	const Context& m_Context;
	Objects& m_Objects;
	const Gpu::CommandList* m_List = nullptr;
	Frame* m_Frame = nullptr;
	VkCommandBuffer m_Commands = VK_NULL_HANDLE;
	const Program* m_Program = nullptr;
	bool m_Uploading = false;
	/// Draws that share a range of the list share its set. These are indexed by the range's start.
	std::vector<VkDescriptorSet> m_UniformSets, m_TextureSets;
	std::pair<Gpu::BufferHandle, VkDescriptorSet> m_RecordSet;
};

/// Orders the transfers and other work on either side of it.
void GlobalBarrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkAccessFlags writes, VkPipelineStageFlags to,
                   VkAccessFlags accesses);

}
