#pragma once

#include "Engine/Math/Transform.h"

#include <utility>
#include <vector>

namespace Engine {

/// The world matrices that SetParent has measured in very deep hierarchies, so that it can build a chain of any length
/// without walking up all of it for each link. The ancestors of an entity that it knows are known too.
class DeepPoses
{
public:
	/// One entity, as it was measured.
	struct Pose
	{
		Transform Local;
		glm::mat4 World;
		uint32_t Root = 0;
		bool HasKnownChild = false, WasFetched = false;
		/// It is known while this is the present one.
		uint64_t Epoch = 0;
	};

	Pose* Find(uint32_t slot)
	{
		return slot < m_Poses.size() && m_Poses[slot].Epoch == m_Epoch ? &m_Poses[slot] : nullptr;
	}

	/// `parent` is known, unless the entity is a root.
	void Add(uint32_t slot, uint32_t parent, const Transform& local)
	{
		m_Poses.resize(std::max(m_Poses.size(), slot + size_t(1)));
		Pose* const above = Find(parent);
		m_Poses[slot] = {local,
		                 above ? above->World * local.GetTransform() : local.GetTransform(),
		                 above ? above->Root : slot,
		                 false,
		                 false,
		                 m_Epoch};
		if (above)
			above->HasKnownChild = true;
	}

	/// For an entity whose transform has been handed out, and so may change.
	void NoteFetch(uint32_t slot)
	{
		if (Pose* const pose = Find(slot); pose && !std::exchange(pose->WasFetched, true))
			m_Fetched.push_back(slot);
	}

	/// Forgets the entity if its transform is no longer the one that was measured.
	void Compare(uint32_t slot, const Transform& local)
	{
		if (const Pose* const pose = Find(slot); pose && pose->Local != local)
			Forget(slot);
	}

	template<typename GetLocal>
	void CompareFetched(const GetLocal& getLocal)
	{
		for (const uint32_t slot : m_Fetched)
			if (Pose* const pose = Find(slot))
			{
				pose->WasFetched = false;
				Compare(slot, getLocal(slot));
			}
		m_Fetched.clear();
	}

	/// For an entity that has moved, or is about to.
	void Forget(uint32_t slot)
	{
		if (Pose* const pose = Find(slot); pose && pose->HasKnownChild)
			Clear();
		else if (pose)
			pose->Epoch = 0;
	}

	void Clear() { m_Epoch += m_Poses.empty() ? 0 : 1; }

private:
	/// By slot.
	std::vector<Pose> m_Poses;
	std::vector<uint32_t> m_Fetched;
	uint64_t m_Epoch = 1;
};

}
