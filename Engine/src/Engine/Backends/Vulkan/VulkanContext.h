#pragma once

#include "Engine/Backends/Vulkan/VulkanAdapter.h"

#include <deque>
#include <functional>

namespace Engine::Vulkan {

/// The logical device and its queues, and the objects that wait to be destroyed.
class Context : Pinned
{
public:
	Context(const Instance& instance, Adapter adapter);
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
	bool HasBorderColors = false;
	/// The shader stages that this GPU has: those of a draw, and all of them.
	VkPipelineStageFlags DrawStages = VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
	VkPipelineStageFlags ShaderStages = 0;
	uint64_t FrameNumber = 0;

private:
	std::deque<std::pair<uint64_t, std::function<void()>>> m_Retired;
};

}
