#pragma once

#include "Engine/Assets/AssetWatch.h"
#include "Engine/World/Entity.h"

#include <optional>

namespace Engine {

struct PrefabContent;

/// A scene file, to be placed in other scenes by Scene::Instantiate. It is read when it is first needed, and again
/// whenever it is saved, which updates its instances.
class Prefab : Pinned
{
public:
	/// Prefabs within prefabs.
	static constexpr size_t MostDepth = 32;

	~Prefab();

	/// All who ask for one file share one prefab.
	static Ref<Prefab> Create(const std::filesystem::path& path);
	/// The root of the instance that an entity is, or is a part of. False if there is none.
	static Entity FindInstance(Entity entity);
	/// Null unless the entity is the root of an instance.
	static Ref<Prefab> Of(Entity root);
	/// Makes an instance's entities ordinary ones, which no longer follow its prefab.
	static void Unpack(Entity root);

	const std::filesystem::path& GetFullPath() const { return m_FullPath; }
	/// Reads its files again now, if one has been saved. This also happens by itself, a moment later.
	void ReloadIfChanged();

	/// @cond
	/// Null until it has been read without error. Given the ID of one of its entities, that is made the root.
	const Ref<const PrefabContent>& GetContent(std::optional<uint64_t> rootID = {});
	/// These read it unless that is done. A prefab that contains the file being read throws from both.
	void LoadOrThrow();
	void LoadOrLog();
	/// Whether that file is its own or a nested prefab's. The path comes from Assets::Identify.
	bool Includes(const std::filesystem::path& file) const;
	static void ReloadAllThatInclude(const std::filesystem::path& file);
	/// Brings up to date the instances that have missed a reload.
	static void UpdateInstances(Scene& scene);
	// For an editor that brings back a part which it removed: the version that the instance had then, and a call that
	// updates the instance from that version once more.
	static Ref<const PrefabContent> GetVersion(Entity root);
	static void UpdateFrom(Entity root, const Ref<const PrefabContent>& version);
	/// For an editor to undo Unpack by.
	static ComponentType GetInstanceType();
	/// @endcond

private:
	Prefab(std::filesystem::path asked, std::filesystem::path fullPath);

	void Read(AssetWatch& watch);

	std::filesystem::path m_Asked, m_FullPath, m_Identity;
	Ref<const PrefabContent> m_Content;
	/// The same under other roots, by their IDs.
	std::map<uint64_t, Ref<const PrefabContent>> m_Rerooted;
	bool m_Stale = false, m_Reading = false;
	AssetWatch m_Watch;
};

}
