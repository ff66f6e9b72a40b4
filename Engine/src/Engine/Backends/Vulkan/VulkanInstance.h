#pragma once

#include "Engine/Gpu/Device.h"

#include <volk.h>

namespace Engine::Vulkan {

/// Throws Error for a failure, saying what was being done.
void Check(VkResult result, const char* action);

/// Runs one of Vulkan's count-then-fill queries.
template<typename T, typename Query, typename... Args>
std::vector<T> Enumerate(Query query, Args... args)
{
	uint32_t count = 0;
	query(args..., &count, nullptr);
	std::vector<T> items(count);
	query(args..., &count, items.data());
	items.resize(count);
	return items;
}

bool HasExtension(const std::vector<VkExtensionProperties>& extensions, std::string_view name);

/// The loader, the validation layer and the window's surface.
class Instance : Pinned
{
public:
	explicit Instance(const Gpu::DeviceDesc& desc);
	~Instance();

	VkInstance Handle = VK_NULL_HANDLE;
	VkSurfaceKHR Surface = VK_NULL_HANDLE;

private:
	Instance() = default;

	VkDebugUtilsMessengerEXT m_Messenger = VK_NULL_HANDLE;
};

}
