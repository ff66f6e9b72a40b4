#pragma once

#include "Engine/ShaderCompiler/Rewrites/Uniforms.h"
#include "Engine/ShaderCompiler/ShaderCompiler.h"

namespace Engine::Glsl {

/// Uniforms are read as uvec4s, which are called rows.
constexpr uint32_t RowBytes = 16;

/// Makes one stage read its loose uniforms from rows: those of the draw's shared block, or of the object's record.
/// A driver then sees no types and no offsets, so it has no layout to refuse or to work out in another way.
class UniformReader
{
public:
	/// Rewrites all the stage's reads.
	UniformReader(Module& code, std::string_view stageName, const LooseBlocks& loose, const ShaderInterface& interface,
	              const VariantDesc& desc);

	/// Inserts a read of a whole uniform.
	Id Read(Module::Cursor at, uint32_t uniform, Id type);
	/// Inserts a read from the buffer of records, `row` rows after `first`.
	Id ReadRecords(Module::Cursor at, Id first, uint32_t row);
	Id RowType() { return m_Code.Vector(m_Code.UInt(), 4); }

	// Globals that must be filled before the user's main runs.
	/// By row number, the rows of the record that are read at fixed places.
	std::map<uint32_t, Id> RecordRows;
	/// Where the record starts in its buffer. It is 0 unless the stage indexes the record at run time.
	Id FirstRow = 0;

private:
	struct Place
	{
		bool InRecord;
		uint32_t Offset;
		/// What is added at run time, in rows and in components. Each is 0 for nothing.
		Id MoreRows = 0, MoreComponents = 0;
	};
	using RowCache = std::map<uint32_t, Id>;

	Place Locate(uint32_t uniform) const;
	Place Follow(Module::Cursor chain, uint32_t uniform);
	Id Unpack(Module::Cursor at, const Place& place, Id type, RowCache& rows, Id result = 0);
	Id ReadRow(Module::Cursor at, const Place& place);
	Id ReadBlock(Module::Cursor at, Id block, Id first, uint32_t row);
	Id AddBlock(std::string_view name, Id rows, spv::Decoration kind, uint32_t set);

	Module& m_Code;
	std::string_view m_StageName;
	const ShaderInterface& m_Interface;
	const VariantDesc& m_Desc;
	Id m_Shared = 0, m_Records = 0;
};

}
