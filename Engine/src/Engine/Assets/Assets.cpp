#include "Engine/Assets/Assets.h"

#include "Engine/Core/MainThread.h"

#include <map>

namespace Engine::Assets {

Ref<Entry> FindEntry(std::type_index type, const std::filesystem::path& fullPath, std::string_view variant)
{
	MainThread::Check("Loading an asset");
	using Key = std::tuple<std::type_index, std::filesystem::path::string_type, std::string>;
	static auto* const entries = new std::map<Key, Ref<Entry>>; // Never destroyed: users keep assets in statics.
	static size_t sizeAfterSweep = 0;
	constexpr size_t slack = 16;
	if (entries->size() > 2 * sizeAfterSweep + slack)
	{
		std::erase_if(*entries,
		              [](const auto& item) { return item.second->Asset.expired() && item.second.use_count() == 1; });
		sizeAfterSweep = entries->size();
	}
	Ref<Entry>& entry = (*entries)[{type, Identify(fullPath).native(), std::string(variant)}];
	if (!entry)
		entry = CreateRef<Entry>();
	return entry;
}

}
