#pragma once

#include "Engine/Assets/AssetPaths.h"
#include "Engine/Core/Base.h"
#include "Engine/Core/Files.h"

#include <concepts>
#include <typeindex>

namespace Engine {

/// A type that is loaded from one file, and knows which.
template<typename T>
concept FileAsset = requires(const T& asset, const std::filesystem::path& path)
{
	{
		T::Create(path)
		} -> std::same_as<Ref<T>>;
	{
		asset.GetFullPath()
		} -> std::convertible_to<std::filesystem::path>;
};

}

namespace Engine::Assets {

/// One asset's place in the cache, which keeps nothing alive.
struct Entry
{
	std::weak_ptr<void> Asset;
	Files::Stamp Stamp;
};

/// `variant` tells apart the ways of loading one file.
Ref<Entry> FindEntry(std::type_index type, const std::filesystem::path& fullPath, std::string_view variant = {});

/// The asset that is loaded from this file already, or else what `load` makes of the file's full path.
template<typename T, typename Load>
Ref<T> Get(const std::filesystem::path& path, std::string_view variant, const Load& load)
{
	const std::filesystem::path fullPath = Locate(path);
	const Ref<Entry> entry = FindEntry(typeid(T), fullPath, variant);
	Ref<T> asset = std::static_pointer_cast<T>(entry->Asset.lock());
	const Files::Stamp stamp = Files::ReadStamp(fullPath);
	if constexpr (requires { asset->ReloadIfChanged(); })
	{
		if (asset)
			asset->ReloadIfChanged();
	}
	else if (stamp != entry->Stamp)
		asset = nullptr;
	if (!asset)
		*entry = {asset = load(fullPath), stamp};
	return asset;
}

/// As `T::Create(path)`, but all who ask for one file share one asset, for as long as any of them keeps it.
template<typename T>
Ref<T> Get(const std::filesystem::path& path)
{
	return Get<T>(path, {}, [](const std::filesystem::path& fullPath) { return T::Create(fullPath); });
}

}
