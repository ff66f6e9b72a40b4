#pragma once

#include "Engine/Core/Base.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"

namespace Engine {

/// Which of a shader's uniforms have a value for each object, and where in its record.
///
/// A uniform joins when it changes between two objects that wait to be merged. It leaves when it has stopped doing so,
/// if that saves enough to be worth another variant of the shader.
class RecordLayout
{
public:
	/// A record starts with the object's transform, whether or not the shader reads it.
	static constexpr uint32_t TransformBytes = 64, MaxBytes = 1024;

	RecordLayout(const Glsl::ShaderInterface& interface, std::optional<uint32_t> transform);

	/// Where a uniform would go. There is always room for a texture's layer.
	std::optional<uint32_t> FindRoom(uint32_t uniform);
	void Add(uint32_t uniform, uint32_t offset);

	std::optional<uint32_t> GetOffset(uint32_t uniform) const { return m_Uniforms[uniform].Offset; }
	uint32_t GetBytes() const { return AlignUp(m_End, 16u); }
	const std::vector<Glsl::RecordField>& GetFields() const { return m_Fields; }
	/// Equal whenever the fields are.
	uint32_t GetID() const { return m_ID; }

	/// The fields that no two objects have yet differed in, in this frame.
	const std::vector<Glsl::RecordField>& GetQuietFields() const { return m_Quiet; }
	/// Looks for fields in which records differ from the values in `block`.
	void Watch(const std::byte* records, uint32_t count, const std::byte* block)
	{
		m_Objects += count;
		if (!m_Quiet.empty())
			Compare(records, count, block);
	}
	/// Ends a frame, and returns whether fields were dropped and the others moved.
	bool Review();

private:
	struct Uniform
	{
		std::optional<uint32_t> Offset;
		/// For how many frames it has been quiet, and for how many it must be to leave.
		uint32_t QuietFrames = 0, Patience = 1;
	};

	void Compare(const std::byte* records, uint32_t count, const std::byte* block);
	void UpdateID();

	const Glsl::ShaderInterface& m_Interface;
	std::vector<Uniform> m_Uniforms;
	std::vector<Glsl::RecordField> m_Fields, m_Quiet;
	uint32_t m_End = TransformBytes, m_ID = 0;
	/// By ID.
	std::vector<std::vector<Glsl::RecordField>> m_Known;
	// Of this frame.
	size_t m_Objects = 0;
	bool m_WasFull = false;
};

}
