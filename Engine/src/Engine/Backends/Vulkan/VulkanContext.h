#pragma once

#include "Engine/Backends/Vulkan/VulkanInstance.h"

#include <deque>
#include <functional>

namespace Engine::Vulkan {

/// A GPU that can run the engine.
struct Adapter
{
	VkPhysicalDevice Handle = VK_NULL_HANDLE;
	VkPhysicalDeviceProperties Properties{};
	VkPhysicalDeviceFeatures Features{};
	uint32_t GraphicsFamily = 0, PresentFamily = 0;
	bool HasTimestamps = false;

	bool Supports(VkFormat format, VkFormatFeatureFlags features) const;
	Gpu::DeviceInfo Describe() const;
};

/// The best one: discrete, then integrated, then software. Throws Error if none will do.
Adapter ChooseAdapter(const Instance& instance);

/// The logical device and its queues, and the objects that wait to be destroyed.
class Context : Pinned
{
public:
	explicit Context(const Instance& instance);
	~Context();

	/// Runs `destroy` once the frame being recorded, and `extraFrames` after it, have finished on the GPU.
	void Retire(std::function<void()> destroy, uint32_t extraFrames = 0);
	/// Call when the oldest frame in flight has finished and a new one begins.
	void AdvanceFrame();
	/// Waits for the GPU and destroys all that is retired.
	void Drain();

	Adapter Physical;
	VkDevice Device = VK_NULL_HANDLE;
	VkQueue GraphicsQueue = VK_NULL_HANDLE, PresentQueue = VK_NULL_HANDLE;
	/// Extensions that give OpenGL's rules for flat varyings and for lines.
	bool HasLastProvokingVertex = false, HasBresenhamLines = false;
	uint64_t FrameNumber = 0;

private:
	std::deque<std::pair<uint64_t, std::function<void()>>> m_Retired;
};

}
