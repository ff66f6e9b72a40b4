#pragma once

#include "Engine/World/Entity.h"

#include <cstring>
#include <span>

namespace Engine {

/// Every entity's world matrix and its row in the hierarchy, by slot, for systems that go through many entities.
/// Scene::UpdateWorldMatrices gives it. It holds until an entity is made, destroyed or moved.
class WorldMatrices : Pinned
{
public:
	glm::mat4 Get(uint32_t slot)
	{
		const uint32_t index = m_Cache[slot].FamilyIndex;
		return index == ComponentPool::None ? GetLocal(slot) : m_Family[index].World;
	}

	/// Counts from 0, with parents before their children.
	uint32_t GetRow(uint32_t slot) const { return m_Cache[slot].Row; }
	/// By row.
	std::span<const uint32_t> GetSlots() const { return m_Slots; }

private:
	friend class Scene;

	/// Users change transforms in place, so a change is found by comparing. That spares the sines of what only moves.
	struct Cached
	{
		glm::vec3 Rotation{0.0f}, Scale{1.0f};
		glm::mat3 Basis{1.0f};
		/// Its place in m_Family, if it has a parent or a child.
		uint32_t FamilyIndex = ComponentPool::None;
		uint32_t Row = 0;
	};

	struct Relative
	{
		uint32_t Slot, ParentIndex;
		glm::mat4 World;
	};

	glm::mat4 GetLocal(uint32_t slot)
	{
		const Transform& transform = m_Transforms->Get(slot);
		Cached& cached = m_Cache[slot];
		constexpr size_t rotationAndScale = 2 * sizeof(glm::vec3);
		if (std::memcmp(reinterpret_cast<const std::byte*>(&transform) + offsetof(Transform, Rotation),
		                reinterpret_cast<const std::byte*>(&cached), rotationAndScale) != 0)
			cached = {transform.Rotation, transform.Scale, transform.GetTransform(), cached.FamilyIndex, cached.Row};
		return {glm::vec4(cached.Basis[0], 0.0f), glm::vec4(cached.Basis[1], 0.0f), glm::vec4(cached.Basis[2], 0.0f),
		        glm::vec4(transform.Translation, 1.0f)};
	}

	PoolOf<Transform>* m_Transforms = nullptr;
	std::vector<Cached> m_Cache;
	/// Parents come before their children.
	std::vector<Relative> m_Family;
	std::vector<uint32_t> m_Slots;
	uint64_t m_StructureVersion = 0;
};

}
