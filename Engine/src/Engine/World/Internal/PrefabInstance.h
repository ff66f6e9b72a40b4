#pragma once

#include "Engine/World/Components.h"
#include "Engine/World/Fields/FieldValues.h"
#include "Engine/World/Prefab.h"

// An instance stores no list of what it overrides. That is whatever differs from the content that it was built from.
namespace Engine {

struct KeptOverrides;

/// A prefab's root goes by this ID, whatever its file calls it.
constexpr uint64_t RootPartID = 0;
/// Stands for the parent that a file of several roots is given.
constexpr uint64_t AddedRootID = 0;

/// A transform's keys in files. An instance overrides each as a whole.
inline constexpr std::array<std::pair<const char*, glm::vec3 Transform::*>, 3> TransformKeys = {
    {{"translation", &Transform::Translation}, {"rotation", &Transform::Rotation}, {"scale", &Transform::Scale}}};

/// One entity of a prefab.
struct PrefabPart
{
	struct Component
	{
		const ComponentInfo* Info;
		void* Value;
		bool HasReferences;
	};

	/// Null if it has none.
	const Component* Find(ComponentType type) const;

	uint64_t ID;
	/// Places in PrefabContent::Parts.
	size_t Parent;
	std::vector<size_t> Children;
	std::string Name;
	Transform Local;
	std::vector<Component> Components;
};

/// One version of a prefab, with its nested prefabs built, as a tree under one root. It never changes.
struct PrefabContent
{
	/// It holds the components.
	Ref<Scene> Source;
	/// Its own file and those of its nested prefabs, from Assets::Identify.
	std::set<std::filesystem::path> Files;
	size_t Depth = 1;

	/// The ID that its root has in the file, or AddedRootID.
	uint64_t RootID = AddedRootID;
	/// The root is first, and parents come before their children.
	std::vector<PrefabPart> Parts;
	std::unordered_map<uint64_t, size_t> IndexOfID;
	/// By slot in Source.
	std::unordered_map<uint32_t, size_t> IndexOfSlot;
};

/// The component of an instance's root.
struct PrefabInstance
{
	Ref<Prefab> Source;
	/// Null while the prefab cannot be read.
	Ref<const PrefabContent> Built;
	/// What a file said about parts that are not built. Null if nothing.
	Ref<const KeptOverrides> Kept;
	/// The RootID that it was first built with. Its pose and its root's overrides mean that entity, whatever roots the
	/// prefab gains or loses.
	std::optional<uint64_t> RootID;
};

/// For an entity that waits under an instance's root, since the part that it belongs under is not built.
struct MissingParent
{
	uint64_t Parent, Root;
};

/// For what no file can mend by being found later: a prefab within itself, or past a limit.
class PrefabRefusal : public Error
{
public:
	using Error::Error;
};

/// While one lives, its file is being read.
class PrefabNesting : Pinned
{
public:
	explicit PrefabNesting(const std::filesystem::path& file);
	~PrefabNesting();

	/// Throws PrefabRefusal if a prefab with these files, and this depth, cannot go in those that are being read.
	static void Check(const std::set<std::filesystem::path>& files, size_t depth);
};

/// The ID of a part's entity in an instance. Scene files depend on this formula.
uint64_t GetMemberID(uint64_t root, uint64_t part);

/// An instance's entities, beside the parts of one version of its prefab.
class InstanceMembers
{
public:
	/// A part is a member for as long as its entity lies under its parent's.
	InstanceMembers(Entity root, const PrefabContent& content);
	InstanceMembers(const PrefabContent& content, std::vector<Entity> entities)
	    : Entities(std::move(entities)), m_Content(content)
	{
	}

	/// What an Entity field of the prefab holds in this instance.
	Entity Translate(Entity source) const;
	/// The values that a part's component would have in this instance.
	FieldValues Capture(const PrefabPart::Component& component) const;
	/// The fields in which a member's component differs from those.
	FieldValues FindOverrides(const PrefabPart::Component& component, void* own) const;
	/// Whether a member's children are its part's, in their order, with none added.
	bool HasUsualChildren(size_t index) const;

	/// By part. False for one that was removed or moved away.
	std::vector<Entity> Entities;

private:
	const PrefabContent& m_Content;
};

}
