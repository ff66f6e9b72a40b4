#pragma once

#include "Engine/Backends/Vulkan/VulkanFrame.h"
#include "Engine/Backends/Vulkan/VulkanObjects.h"

namespace Engine::Vulkan {

/// Records command lists into a frame's command buffer.
class Translator
{
public:
	Translator(const Context& context, Objects& objects) : m_Device(context.Device), m_Objects(objects) {}

	void Record(const Gpu::CommandList& list, Frame& frame);

private:
	void Record(const Gpu::UploadBuffer& upload);
	void Record(const Gpu::UploadTexture& upload);
	void Record(const Gpu::CopyLayers& copy);
	void Record(const Gpu::Pass& pass);
	/// Lets later commands read what the last series of buffer uploads wrote.
	void EndUploads();
	void GenerateMips(const Texture& texture, uint32_t layer);
	void BeginPass(const Gpu::Pass& pass);
	void Bind(const Gpu::Draw& draw, const Gpu::Draw& previous);
	void BindSets(const Gpu::Draw& draw, const Gpu::Draw& previous);
	VkDescriptorSet WriteUniformSet(Gpu::Range buffers);
	VkDescriptorSet WriteTextureSet(Gpu::Range textures);
	VkDescriptorSet WriteSet(uint32_t set, VkWriteDescriptorSet write);

	VkDevice m_Device;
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
