#pragma once

#include "Engine/Renderer/Internal/ShaderProgram.h"
#include "Engine/Renderer/Internal/UniformStore.h"

namespace Engine {

/// What two objects must agree on to be in one draw.
struct BatchKey
{
	Shader* Program = nullptr;
	/// Hashes of the buffers that the meshes lie in, of the textures' keys, and of the uniform buffers' versions.
	uint64_t Meshes = 0, Textures = 0, UniformBuffers = 0;
	uint32_t SharedVersion = 0;
	RenderState State;
	bool FromSubmit = false;

	bool operator==(const BatchKey&) const = default;
};

struct Batch
{
	BatchKey Key;
	UniformStore* Uniforms;
	ShaderProgram* Program;
	ShaderProgram::Feed* Feed;
	ShaderProgram::Shapes Shape;
	Gpu::Draw Draw;
	/// The RecordLayout that its textures are bound for. Its pipeline is made only when it is first drawn.
	uint32_t LayoutID;
	/// Which of the RunQueue's cullers it has, if any, and which positions of its meshes they test.
	std::optional<uint32_t> Culler;
	uint32_t BoxSource = 0;
	/// Whether its culler has Submit's transform and camera, for which a mesh's promised box holds.
	bool TakesPromises = false;
	/// Where the culler finds the model matrix in a record.
	uint32_t TransformOffset = 0;
	/// Of the objects that were last drained.
	bool AllInView = true, MostlyInView = true;
	uint32_t FirstTextureKey = 0;

	bool DrawsNothing() const { return !Feed->Usable || Draw.Scissor.Width == 0 || Draw.Scissor.Height == 0; }
};

/// The batches of one window, by their keys. Emptying it takes no time, since a window may hold a single object.
class BatchTable
{
public:
	static constexpr uint32_t MostBatches = 4096;

	/// Returns the batch's number. `make` gives the Batch if there is none yet.
	template<typename Make>
	uint32_t FindOrAdd(const BatchKey& key, std::span<const uint64_t> textureKeys, const Make& make)
	{
		const uint64_t state =
		    uint64_t(key.State.Blend) << 8 | uint64_t(key.State.Depth) << 4 | uint64_t(key.State.Cull);
		const uint64_t hash =
		    MixHash(key.Meshes + key.Textures + key.UniformBuffers + (state << 32 | key.SharedVersion),
		            std::bit_cast<uintptr_t>(key.Program));
		const auto check = uint16_t(hash >> 48);
		for (size_t index = hash;; index++)
		{
			Slot& slot = m_Slots[index % SlotCount];
			if (slot.Window != m_Window)
			{
				m_Batches.push_back(make());
				m_Batches.back().FirstTextureKey = uint32_t(m_TextureKeys.size());
				m_TextureKeys.insert(m_TextureKeys.end(), textureKeys.begin(), textureKeys.end());
				slot = {m_Window, uint16_t(m_Batches.size() - 1), check};
				return slot.Batch;
			}
			if (slot.HashCheck == check && m_Batches[slot.Batch].Key == key &&
			    std::equal(textureKeys.begin(), textureKeys.end(), GetTextureKeys(slot.Batch), std::equal_to()))
				return slot.Batch;
		}
	}

	Batch& operator[](uint32_t batch) { return m_Batches[batch]; }
	/// They last until the next batch is added.
	const uint64_t* GetTextureKeys(uint32_t batch) const
	{
		return m_TextureKeys.data() + m_Batches[batch].FirstTextureKey;
	}
	size_t GetSize() const { return m_Batches.size(); }

	void Clear()
	{
		m_Batches.clear();
		m_TextureKeys.clear();
		if (++m_Window != 0)
			return;
		m_Slots.assign(SlotCount, {});
		m_Window = 1;
	}

private:
	static constexpr size_t SlotCount = size_t(2) * MostBatches;

	/// In use while its window is the present one.
	struct Slot
	{
		uint32_t Window = 0;
		uint16_t Batch = 0, HashCheck = 0;
	};

	std::vector<Batch> m_Batches;
	std::vector<uint64_t> m_TextureKeys;
	std::vector<Slot> m_Slots{SlotCount};
	uint32_t m_Window = 1;
};

}
