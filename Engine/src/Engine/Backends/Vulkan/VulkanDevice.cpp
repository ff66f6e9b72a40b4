#include "Engine/Backends/Vulkan/VulkanBackend.h"
#include "Engine/Backends/Vulkan/VulkanCommands.h"
#include "Engine/Backends/Vulkan/VulkanSwapchain.h"
#include "Engine/Backends/Vulkan/Worker.h"

#include <algorithm>
#include <cstring>

namespace Engine::Vulkan {

namespace {

/// A frame's last command list is translated, submitted and presented on a worker thread, while the app makes the
/// next. Every other call first waits for the worker, so no two threads ever share an object.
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
		m_Info = m_Context.Physical.Describe();
	}

	~VulkanDevice() override
	{
		m_Worker.reset();
		m_Context.Drain();
	}

	Gpu::Buffer CreateBuffer(size_t bytes, Gpu::BufferMemory memory) override
	{
		CatchUp();
		const auto buffer =
		    CreateRef<Buffer>(m_Context, m_Objects.Heap, bytes,
		                      memory == Gpu::BufferMemory::Mapped ? MemoryUse::Upload : MemoryUse::DeviceBuffer);
		return {m_Objects.Buffers.Add(buffer), buffer->Storage.Mapped};
	}

	Gpu::TextureHandle CreateTexture(const Gpu::TextureDesc& desc) override
	{
		CatchUp();
		const auto texture = CreateRef<Texture>(m_Context, m_Objects.Heap, desc);
		Transition(GetFrame().GetCommands(), texture->Image, texture->GetLevels(), VK_IMAGE_LAYOUT_UNDEFINED,
		           texture->GetLayout());
		return m_Objects.Textures.Add(texture);
	}

	Gpu::ProgramHandle CreateProgram(const Gpu::ProgramDesc& desc) override
	{
		CatchUp();
		return m_Objects.Programs.Add(CreateRef<Program>(m_Context, desc));
	}

	Gpu::PipelineHandle CreatePipeline(const Gpu::PipelineDesc& desc) override
	{
		CatchUp();
		return m_Objects.Pipelines.Add(CreateRef<Pipeline>(m_Context, desc, m_Objects.Programs[desc.Program],
		                                                   m_Objects.Passes.Get(desc.Formats, 0),
		                                                   m_PipelineCache.Handle));
	}

	void Destroy(Gpu::AnyHandle handle) override
	{
		CatchUp();
		std::visit([&](auto typed) { m_Objects.Destroy(typed); }, handle);
	}

	void Execute(Gpu::CommandList& list) override
	{
		if (!m_Waiting.Commands.empty())
			CatchUp();
		std::swap(m_Waiting, list);
	}

	void ReadPixels(Gpu::TextureHandle handle, uint32_t face, Rect area, std::span<std::byte> pixels) override
	{
		CatchUp();
		constexpr VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
		const Texture& texture = *m_Objects.Textures[handle];
		const auto readback = CreateRef<Buffer>(m_Context, m_Objects.Heap, pixels.size(), MemoryUse::Readback);
		m_Context.Retire([readback] {}); // If the wait fails, the GPU may still be writing to it.
		const VkBufferImageCopy region = texture.GetCopyRegion(0, face, area);
		VkCommandBuffer commands = GetFrame().GetCommands();
		Transition(commands, texture.Image, texture.GetLevels(), texture.GetLayout(), source);
		vkCmdCopyImageToBuffer(commands, texture.Image, source, readback->Handle, 1, &region);
		Transition(commands, texture.Image, texture.GetLevels(), source, texture.GetLayout());
		GlobalBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
		              VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
		WaitIdle();
		std::memcpy(pixels.data(), readback->Storage.Mapped, pixels.size());
		if (ToVk(texture.Desc.Format, texture.Desc.ForWindow) == WindowFormat)
			for (size_t i = 0; i < pixels.size(); i += 4)
				std::swap(pixels[i], pixels[i + 2]);
	}

	void Present(Gpu::TextureHandle picture, bool vsync) override
	{
		RunVital([&] {
			WaitForWorker();
			std::swap(m_Ending.List, m_Waiting);
			m_Ending.Picture = picture;
			m_Ending.VSync = vsync;
			m_FrameEnded = true;
			m_Worker->Start();
			Frame& before = *m_Frames[(m_Context.FrameNumber + 1) % Gpu::FramesInFlight];
			before.Finish();
			m_Info.GpuMilliseconds = before.GpuMilliseconds;
		});
	}

	void WaitIdle() override
	{
		CatchUp();
		RunVital([&] {
			GetFrame().Submit();
			for (const Scope<Frame>& frame : m_Frames)
				frame->Finish();
			m_Context.Drain();
		});
	}

private:
	Frame& GetFrame() { return *m_Frames[m_Context.FrameNumber % Gpu::FramesInFlight]; }

	void Record(Gpu::CommandList& list)
	{
		if (!list.Commands.empty())
			m_Translator.Record(list, GetFrame());
		list.Clear();
	}

	/// The worker's job.
	void EndFrame()
	{
		Record(m_Ending.List);
		if (m_Swapchain && m_Ending.Picture)
			m_Swapchain->Present(GetFrame(), *m_Objects.Textures[m_Ending.Picture], m_Ending.VSync);
		else
			GetFrame().Submit();
	}

	void WaitForWorker()
	{
		m_Worker->Wait();
		if (std::exchange(m_FrameEnded, false))
			m_Context.AdvanceFrame();
	}

	/// Makes the device this thread's, with all commands so far recorded.
	void CatchUp()
	{
		RunVital([&] {
			WaitForWorker();
			Record(m_Waiting);
		});
	}

	Instance m_Instance;
	Context m_Context;
	Objects m_Objects;
	PipelineCache m_PipelineCache;
	Translator m_Translator;
	std::array<Scope<Frame>, Gpu::FramesInFlight> m_Frames;
	std::optional<Swapchain> m_Swapchain;

	Gpu::CommandList m_Waiting;
	struct
	{
		Gpu::CommandList List;
		Gpu::TextureHandle Picture;
		bool VSync = false;
	} m_Ending;
	bool m_FrameEnded = false;
	std::optional<Worker> m_Worker{[this] { EndFrame(); }};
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
