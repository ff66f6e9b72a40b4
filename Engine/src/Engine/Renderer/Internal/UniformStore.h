#pragma once

#include "Engine/Core/Hash.h"
#include "Engine/Renderer/Internal/CommandRecorder.h"
#include "Engine/Renderer/UniformCache.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"

#include <glm/mat4x4.hpp>

#include <set>

namespace Engine {

class Shader;
class Texture;

/// The values of one compiled shader's uniforms.
///
/// A uniform starts out shared by a whole draw. The first time that it changes between two draws that are waiting to
/// be merged, it moves for good into the per-object record, so records hold only what really varies.
class UniformStore : Pinned
{
public:
	static constexpr uint32_t TransformBytes = sizeof(glm::mat4), MaxRecordBytes = 320;

	struct SamplerState
	{
		int Slot = 0;
		/// Overrides the slot.
		Ref<const Texture> Direct;
		bool WarnedEmpty = false;
	};

	/// With `quiet`, a wrong name is not reported: the placeholder has none of the user's uniforms.
	UniformStore(const Shader& shader, const Glsl::ShaderInterface& interface, Detail::UniformCache& cache, bool quiet);

	/// `values` holds `count` tightly packed values.
	void Set(std::string_view name, Detail::SetterType type, const std::byte* values, size_t count);
	void SetTexture(std::string_view name, const Ref<const Texture>& texture);
	void SetBlockBinding(std::string_view name, uint32_t binding);

	bool Has(std::string_view name) { return Find(name) != nullptr; }

	/// Carries over, by name, all that the user has set in the version before a reload.
	void TakeValuesFrom(UniformStore& old);

	void SetViewProjection(const glm::mat4& matrix);
	/// Null if the shader has none.
	const glm::mat4* GetViewProjection() const;

	/// The next object's record: its transform, whether or not the shader reads it, and its other values.
	std::byte* GetRecord() { return m_Record.data(); }

	uint32_t GetRecordBytes() const { return AlignUp(m_RecordEnd, 16u); }

	const std::vector<Glsl::RecordField>& GetFields() const { return m_Fields; }

	/// Changes when a shared value does.
	uint32_t GetSharedVersion() const { return m_SharedVersion; }

	/// The block of loose uniforms as it is now. Without `withRecord`, its per-object values may be stale.
	Gpu::BufferSlice StageBlock(CommandRecorder& recorder, bool withRecord);

	std::vector<SamplerState> Samplers;
	std::vector<uint32_t> BlockBindings;
	/// Equals the Batcher's window while draws with this shader are waiting in it.
	uint64_t WaitingWindow = 0;

private:
	/// What a name refers to: elements from `Element` on, of a value or else of consecutive samplers.
	struct Target
	{
		const Glsl::UniformValue* Value;
		uint32_t Element, Count;
		/// How many of them have been set.
		uint32_t SetCount = 0;
	};

	struct Unmatched
	{
		Detail::SetterType Type;
		std::vector<std::byte> Values;
		size_t Count;
	};

	std::pair<const std::string, Target>* Find(std::string_view name);
	std::byte* Locate(const Target& target, uint32_t index);
	void Write(const Target& target, uint32_t index, const std::byte* value, size_t bytes);
	bool TryMoveToRecord(uint32_t uniform);
	void AddField(uint32_t uniform, uint32_t offset);
	void Remember(const std::string& name, Detail::SetterType type, const Target& target);
	void Report(std::string_view name, const std::string& problem);
	std::string ExplainUnknown(std::string_view name) const;

	const Shader& m_Shader;
	const Glsl::ShaderInterface& m_Interface;
	Detail::UniformCache& m_Cache;
	bool m_Quiet;
	StringMap<Target> m_Targets;

	alignas(64) std::array<std::byte, MaxRecordBytes> m_Record{};
	uint32_t m_RecordEnd = TransformBytes;
	std::vector<Glsl::RecordField> m_Fields;
	/// For each loose uniform, its place in the record if it has one.
	std::vector<std::optional<uint32_t>> m_RecordOffsets;
	std::vector<std::byte> m_Block;
	std::optional<uint32_t> m_Transform, m_ViewProjection;
	uint32_t m_SharedVersion = 0;
	Gpu::BufferSlice m_Staged;
	std::pair<uint64_t, uint32_t> m_StagedFor;

	// What was set under names that this version lacks, in case the next has them.
	StringMap<Unmatched> m_Unmatched;
	StringMap<Ref<const Texture>> m_TexturesByName;
	StringMap<uint32_t> m_BindingsByName;
	std::set<std::string, std::less<>> m_Reported;
};

}
