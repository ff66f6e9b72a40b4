#pragma once

#include "Engine/Core/Hash.h"
#include "Engine/Renderer/Internal/CommandRecorder.h"
#include "Engine/Renderer/Internal/Merging/RecordLayout.h"
#include "Engine/Renderer/UniformCache.h"

#include <glm/mat4x4.hpp>

#include <set>

namespace Engine {

class Shader;
class Texture;

/// The values of one compiled shader's uniforms. Each lies in the block that a whole draw shares, or else in the next
/// object's record, as the RecordLayout has it.
class UniformStore : Pinned
{
public:
	struct SamplerState
	{
		int Slot = 0;
		/// Overrides the slot.
		Ref<const Texture> Direct;
		TexturePart Part;
		bool WarnedEmpty = false;
	};

	/// All that the binding of a whole texture depends on.
	struct BindingCause
	{
		uint64_t Pass, Version;
		uint32_t TextureID;
		Gpu::TextureHandle Handle;
		bool AsArray;

		bool operator==(const BindingCause&) const = default;
	};

	/// A sampler or an image that the shader uses.
	struct TextureUnit
	{
		const Glsl::Sampler* Declared;
		SamplerState* State;
		Gpu::TextureShape Shape;
		/// Its texture's layer, unless the sampler does not fit layers.
		float* Layer = nullptr;
		bool IsPerObject = false;
		std::optional<BindingCause> LastCause;
		Gpu::TextureBinding LastBinding;
	};

	/// With `quiet`, a wrong name is not reported: the placeholder has none of the user's uniforms.
	UniformStore(const Shader& shader, const Glsl::ShaderInterface& interface, Detail::UniformCache& cache, bool quiet);

	/// `values` holds `count` tightly packed values.
	void Set(std::string_view name, Detail::SetterType type, const std::byte* values, size_t count);
	void SetTexture(std::string_view name, const Ref<const Texture>& texture, TexturePart part);
	void SetLayer(const TextureUnit& unit, float layer);
	void SetBlockBinding(std::string_view name, uint32_t binding);

	bool Has(std::string_view name) { return Find(name) != nullptr; }

	/// Carries over, by name, all that the user has set in the version before a reload.
	void TakeValuesFrom(UniformStore& old);

	void SetViewProjection(const glm::mat4& matrix);

	/// What places an object's vertices, by the shader's PositionSource.
	struct Placing
	{
		glm::mat4 Camera;
		uint32_t ModelOffset;
	};
	/// Nothing unless the model matrix is in the record, and the camera is not.
	std::optional<Placing> FindPlacing() const;

	/// The next object's record: its transform, whether or not the shader reads it, and its other values.
	std::byte* GetRecord() { return m_Record.data(); }

	/// Call before each draw. At a frame's first, it lets the layout drop what has stopped changing.
	void BeginFrame(uint64_t frame)
	{
		if (std::exchange(m_Frame, frame) != frame)
			ReviewLayout();
	}
	/// Says that objects with this shader are waiting in the Batcher's window.
	void JoinWindow(uint64_t window)
	{
		if (std::exchange(m_Window, window) != window)
			CopyToBlock(Layout.GetQuietFields());
	}
	bool IsInWindow(uint64_t window) const { return m_Window == window; }
	/// Shows the layout some of the window's records.
	void Watch(const std::byte* records, uint32_t count) { Layout.Watch(records, count, m_Block.data()); }

	/// Changes when a shared value does.
	uint32_t GetSharedVersion() const { return m_SharedVersion; }

	/// The block of loose uniforms as it is now. Without `withRecord`, its per-object values may be stale.
	Gpu::BufferSlice StageBlock(CommandRecorder& recorder, bool withRecord);

	std::vector<SamplerState> Samplers;
	std::vector<TextureUnit> Units, ImageUnits;
	std::vector<uint32_t> BlockBindings;
	RecordLayout Layout;
	/// Of the last object in its window.
	uint32_t LastBatch = 0;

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
	std::byte* Locate(uint32_t uniform);
	void Write(const Target& target, const std::byte* values, uint32_t count, size_t bytes);
	void WriteSlots(const Target& target, const std::byte* slots, uint32_t count);
	void WriteValues(const Target& target, const std::byte* values, uint32_t count, size_t bytes);
	bool TryMoveToRecord(uint32_t uniform);
	bool IsPartOfPlacing(uint32_t uniform) const;
	void CopyToBlock(const std::vector<Glsl::RecordField>& fields);
	void ReviewLayout();
	void OnLayoutChanged();
	void Remember(const std::string& name, Detail::SetterType type, const Target& target);
	void Report(std::string_view name, const std::string& problem);
	std::string ExplainUnknown(std::string_view name) const;

	const Shader& m_Shader;
	const Glsl::ShaderInterface& m_Interface;
	Detail::UniformCache& m_Cache;
	bool m_Quiet;
	StringMap<Target> m_Targets;

	alignas(64) std::array<std::byte, RecordLayout::MaxBytes> m_Record{};
	/// Where a per-object value would be, it has the one that the first object of the window had.
	std::vector<std::byte> m_Block;
	std::optional<uint32_t> m_Transform, m_ViewProjection;
	uint32_t m_SharedVersion = 0;
	uint64_t m_Frame = 0, m_Window = 0;
	Gpu::BufferSlice m_Staged;
	std::pair<uint64_t, uint32_t> m_StagedFor;

	// What was set under names that this version lacks, in case the next has them.
	StringMap<Unmatched> m_Unmatched;
	StringMap<std::pair<Ref<const Texture>, TexturePart>> m_TexturesByName;
	StringMap<uint32_t> m_BindingsByName;
	std::set<std::string, std::less<>> m_Reported;
};

}
