#include "Engine/Backends/Vulkan/VulkanBackend.h"
#include "Engine/Backends/Vulkan/VulkanCommands.h"
#include "Engine/Backends/Vulkan/VulkanSwapchain.h"

#include <algorithm>
#include <cstring>

namespace Engine::Vulkan {

namespace {

class VulkanDevice final : public Gpu::Device
{
public:
	explicit VulkanDevice(const Gpu::DeviceDesc& desc)
	    : m_Instance(desc), m_Context(m_Instance), m_Objects(m_Context), m_PipelineCache(m_Context),
	      m_Translator(m_Context, m_Objects)
	{
		for (Scope<Frame>& frame : m_Frames)
			frame = CreateScope<Frame>(m_Context);
		if (m_Instance.Surface)
			m_Swapchain.emplace(m_Context, m_Instance.Surface);

		const VkPhysicalDeviceProperties& properties = m_Context.Physical.Properties;
		const VkPhysicalDeviceLimits& limits = properties.limits;
		m_Info.Api = Backend::Vulkan;
		m_Info.Name = std::data(properties.deviceName);
		m_Info.Software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
		m_Info.MaxTextureSize =
		    std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
		m_Info.TextureSlots = std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages);
		m_Info.SampleCounts = limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts;
	}

	~VulkanDevice() override { m_Context.Drain(); }

	Gpu::Buffer CreateBuffer(size_t bytes, Gpu::BufferMemory memory) override
	{
		const auto buffer =
		    CreateRef<Buffer>(m_Context, m_Objects.Heap, bytes,
		                      memory == Gpu::BufferMemory::Mapped ? MemoryUse::Upload : MemoryUse::DeviceBuffer);
		return {m_Objects.Buffers.Add(buffer), buffer->Storage.Mapped};
	}

	Gpu::TextureHandle CreateTexture(const Gpu::TextureDesc& desc) override
	{
		const auto texture = CreateRef<Texture>(m_Context, m_Objects.Heap, desc);
		Transition(GetFrame().GetCommands(), texture->Image, texture->GetLevels(), VK_IMAGE_LAYOUT_UNDEFINED,
		           texture->GetLayout());
		return m_Objects.Textures.Add(texture);
	}

	Gpu::ProgramHandle CreateProgram(const Gpu::ProgramDesc& desc) override
	{
		return m_Objects.Programs.Add(CreateRef<Program>(m_Context, desc));
	}

	Gpu::PipelineHandle CreatePipeline(const Gpu::PipelineDesc& desc) override
	{
		return m_Objects.Pipelines.Add(CreateRef<Pipeline>(m_Context, desc, m_Objects.Programs[desc.Program],
		                                                   m_Objects.Passes.Get(desc.Formats, 0),
		                                                   m_PipelineCache.Handle));
	}

	void Destroy(Gpu::AnyHandle handle) override
	{
		std::visit([&](auto typed) { m_Objects.Destroy(typed); }, handle);
	}

	void Execute(const Gpu::CommandList& list) override { m_Translator.Record(list, GetFrame()); }

	void ReadPixels(Gpu::TextureHandle handle, uint32_t face, Rect area, std::span<std::byte> pixels) override
	{
		constexpr VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
		const Texture& texture = *m_Objects.Textures[handle];
		const Buffer readback(m_Context, m_Objects.Heap, pixels.size(), MemoryUse::Readback);
		const VkBufferImageCopy region = texture.GetCopyRegion(0, face, area);
		VkCommandBuffer commands = GetFrame().GetCommands();
		Transition(commands, texture.Image, texture.GetLevels(), texture.GetLayout(), source);
		vkCmdCopyImageToBuffer(commands, texture.Image, source, readback.Handle, 1, &region);
		Transition(commands, texture.Image, texture.GetLevels(), source, texture.GetLayout());
		GlobalBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
		              VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
		WaitIdle();
		std::memcpy(pixels.data(), readback.Storage.Mapped, pixels.size());
	}

	void Present(Gpu::TextureHandle picture, bool vsync) override
	{
		m_Context.Presents.Wait();
		if (m_Swapchain && picture)
			m_Swapchain->Present(GetFrame(), *m_Objects.Textures[picture], vsync);
		else
			GetFrame().Submit();
		Frame& next = *m_Frames[(m_Context.FrameNumber + 1) % Gpu::FramesInFlight];
		next.Finish();
		m_Info.GpuMilliseconds = next.GpuMilliseconds;
		m_Context.AdvanceFrame();
	}

	void WaitIdle() override
	{
		m_Context.Presents.Wait();
		GetFrame().Submit();
		for (const Scope<Frame>& frame : m_Frames)
			frame->Finish();
		m_Context.Drain();
	}

private:
	Frame& GetFrame() { return *m_Frames[m_Context.FrameNumber % Gpu::FramesInFlight]; }

	Instance m_Instance;
	Context m_Context;
	Objects m_Objects;
	PipelineCache m_PipelineCache;
	Translator m_Translator;
	std::array<Scope<Frame>, Gpu::FramesInFlight> m_Frames;
	std::optional<Swapchain> m_Swapchain;
};

}

Scope<Gpu::Device> CreateDevice(const Gpu::DeviceDesc& desc)
{
	return CreateScope<VulkanDevice>(desc);
}

bool HasHardwareDevice()
{
	try
	{
		return ChooseAdapter(Instance(Gpu::DeviceDesc())).Properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
	}
	catch (const Error&)
	{
		return false;
	}
}

}
