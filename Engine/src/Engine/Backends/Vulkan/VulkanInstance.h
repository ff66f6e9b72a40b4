#pragma once

#include "Engine/Gpu/Device.h"

#include <volk.h>

namespace Engine::Vulkan {

/// Throws Error for a failure, saying what was being done.
void Check(VkResult result, const char* action);

/// Runs one of the vkCreate functions. A failure leaves its output undefined, so that must not be a member.
template<typename Parent, typename Info, typename Handle>
Handle Create(VkResult(VKAPI_PTR* create)(Parent, const Info*, const VkAllocationCallbacks*, Handle*), Parent parent,
              const Info& info, const char* action)
{
	Handle handle = VK_NULL_HANDLE;
	Check(create(parent, &info, nullptr, &handle), action);
	return handle;
}

/// Runs one of Vulkan's count-then-fill queries.
template<typename T, typename Query, typename... Args>
std::vector<T> Enumerate(Query query, Args... args)
{
	uint32_t count = 0;
	const auto ask = [&](T* items) {
		if constexpr (std::is_void_v<decltype(query(args..., &count, items))>)
			query(args..., &count, items);
		else
			Check(query(args..., &count, items), "listing what the driver has");
	};
	ask(nullptr);
	std::vector<T> items(count);
	ask(items.data());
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
