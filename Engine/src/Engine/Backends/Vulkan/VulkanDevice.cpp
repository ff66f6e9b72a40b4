#include "Engine/Backends/Vulkan/VulkanBackend.h"
#include "Engine/Backends/Vulkan/VulkanCommands.h"
#include "Engine/Backends/Vulkan/VulkanSwapchain.h"
#include "Engine/Backends/Vulkan/Worker.h"
#include "Engine/Core/Log.h"

#include <algorithm>
#include <cstring>

namespace Engine::Vulkan {

namespace {

/// A frame's last command list may be translated, submitted and presented on a worker thread, while the app makes the
/// next. Every other call first waits for the worker, so no two threads ever share an object.
class VulkanDevice final : public Gpu::Device
{
public:
	VulkanDevice(const Gpu::DeviceDesc& desc, Ref<Instance> instance, const Adapter& adapter)
	    : m_Instance(std::move(instance)), m_Context(*m_Instance, adapter), m_Objects(m_Context),
	      m_PipelineCache(m_Context), m_Translator(m_Context, m_Objects), m_Surface(desc.Surface)
	{
		for (Scope<Frame>& frame : m_Frames)
			frame = CreateScope<Frame>(m_Context);
		if (m_Surface)
		{
			const auto [width, height] = m_Surface->GetPixelSize();
			m_Swapchain.emplace(m_Context, m_Instance->Surface, Swapchain::Request{width, height, desc.VSync});
		}
		m_Info = m_Context.Physical.Describe();
		m_Info.Features[size_t(GpuFeature::BorderColors)] = m_Context.HasBorderColors;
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
		texture->Transition(GetFrame().GetCommands(), texture->GetAll(), VK_IMAGE_LAYOUT_UNDEFINED,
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
		                                                   m_Objects.Passes, m_PipelineCache.Handle));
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

	void ReadPixels(const Gpu::TextureView& view, Rect area, std::span<std::byte> pixels) override
	{
		CatchUp();
		const Texture& texture = *m_Objects.Textures[view.Texture];
		const auto regions = texture.GetCopyRegions(0, view, area);
		const VkImageSubresourceRange range = texture.GetLayers(view.Layer, view.Layers);
		ReadBack(pixels, [&](VkCommandBuffer commands, VkBuffer target) {
			texture.Transition(commands, range, texture.GetLayout(), AsSource);
			vkCmdCopyImageToBuffer(commands, texture.Image, AsSource, target, uint32_t(regions.size()), regions.data());
			texture.Transition(commands, range, AsSource, texture.GetLayout());
		});
		if (texture.Desc.Format == ImageFormat::DepthStencil)
			JoinStencil(pixels);
		if (ToVk(texture.Desc.Format, texture.Desc.ForWindow) == WindowFormat)
			for (size_t i = 0; i < pixels.size(); i += 4)
				std::swap(pixels[i], pixels[i + 2]);
	}

	void ReadBuffer(Gpu::BufferHandle buffer, size_t offset, std::span<std::byte> bytes) override
	{
		CatchUp();
		ReadBack(bytes, [&](VkCommandBuffer commands, VkBuffer target) {
			const VkBufferCopy region{offset, 0, bytes.size()};
			vkCmdCopyBuffer(commands, m_Objects.Buffers[buffer]->Handle, target, 1, &region);
		});
	}

	void Present(Gpu::TextureHandle picture, bool vsync) override
	{
		RunVital([&] {
			WaitForWorker();
			std::swap(m_Ending.List, m_Waiting);
			m_Ending.Picture = picture;
			m_Ending.VSync = vsync;
			m_FrameEnded = true;
			// Running a frame ahead of the screen would only make input older by the time that it shows.
			const bool isPaced = m_Surface && vsync;
			if (isPaced || (m_Surface && !m_Surface->AllowsOtherThreads()))
				EndFrame();
			else
				m_Worker->Start();
			Frame& before = *m_Frames[(m_Context.FrameNumber + 1) % Gpu::FramesInFlight];
			before.Finish();
			m_Info.GpuMilliseconds = before.GpuMilliseconds;
			if (isPaced && m_Swapchain)
				m_Swapchain->AcquireAhead();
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

	/// `copy` records a copy to the start of the buffer that it is given.
	template<typename Copy>
	void ReadBack(std::span<std::byte> bytes, const Copy& copy)
	{
		const auto readback = CreateRef<Buffer>(m_Context, m_Objects.Heap, bytes.size(), MemoryUse::Readback);
		m_Context.Retire([readback] {}); // If the wait fails, the GPU may still be writing to it.
		VkCommandBuffer commands = GetFrame().GetCommands();
		copy(commands, readback->Handle);
		GlobalBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
		              VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
		WaitIdle();
		std::memcpy(bytes.data(), readback->Storage.Mapped, bytes.size());
	}

	void Record(Gpu::CommandList& list)
	{
		if (!list.Commands.empty())
			m_Translator.Record(list, GetFrame());
		list.Clear();
	}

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

	Ref<Instance> m_Instance;
	Context m_Context;
	Objects m_Objects;
	PipelineCache m_PipelineCache;
	Translator m_Translator;
	std::array<Scope<Frame>, Gpu::FramesInFlight> m_Frames;
	NativeSurface* m_Surface;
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
	const auto instance = CreateRef<Instance>(desc);
	std::vector<Adapter> adapters = ListAdapters(*instance, desc.Gpu);
	// A software driver is no stand-in for a GPU that has failed: OpenGL on that GPU is.
	const auto isSoftware = [](const Adapter& adapter) {
		return adapter.Properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
	};
	if (!isSoftware(adapters.front()))
		std::erase_if(adapters, isSoftware);
	// On some laptops the fast GPU says that it can draw to a window, and then cannot.
	for (const Adapter& adapter : std::span(adapters).first(adapters.size() - 1))
		try
		{
			return CreateScope<VulkanDevice>(desc, instance, adapter);
		}
		catch (const Error& error)
		{
			ENGINE_WARN("Vulkan cannot start on {}, so the next GPU is tried: {}",
			            std::data(adapter.Properties.deviceName), error.what());
		}
	return CreateScope<VulkanDevice>(desc, instance, adapters.back());
}

std::optional<GpuIdentity> FindGpu(std::string_view part)
{
	try
	{
		const Instance instance{Gpu::DeviceDesc()};
		const Adapter adapter = ListAdapters(instance, part).front();
		VkPhysicalDevicePCIBusInfoPropertiesEXT bus{.sType =
		                                                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
		const bool onBus = HasExtension(adapter.Extensions, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME);
		VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
		                                        onBus ? &bus : nullptr};
		VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
		vkGetPhysicalDeviceProperties2(adapter.Handle, &properties);
		GpuIdentity gpu{adapter.Properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
		                driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY};
		if (onBus)
			gpu.BusAddress = {bus.pciDomain, bus.pciBus, bus.pciDevice, bus.pciFunction};
		return gpu;
	}
	catch (const Error&)
	{
		return std::nullopt;
	}
}

bool HasHardwareDevice()
{
	const std::optional<GpuIdentity> best = FindGpu("");
	return best && !best->IsSoftware;
}

}
