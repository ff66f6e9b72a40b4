#pragma once

#include "Engine/ShaderCompiler/ShaderCompiler.h"
#include "Engine/ShaderCompiler/Uniforms.h"

#include <functional>
#include <set>

namespace Engine::Glsl {

/// Records are read as uvec4s, which are called rows.
constexpr uint32_t RowBytes = 16;

/// Settles where one stage reads its loose uniforms, and wraps its main in a new one.
class StageEditor
{
public:
	using RowReader = std::function<Id(uint32_t row)>;

	StageEditor(const LinkedStage& stage, std::string_view name, const ShaderInterface& interface,
	            const VariantDesc& desc);
	/// The rows of the record that this stage reads.
	std::set<uint32_t> GetRows() const;
	void FillFields(const RowReader& readRow);
	/// Reads from the storage buffer, in the record that starts at row `first`.
	RowReader ReadFromBuffer(Id first);
	Id AddFlatVarying(spv::StorageClass storage, Id type, uint32_t location);
	Id GetBuiltIn(spv::BuiltIn builtIn, spv::StorageClass storage, Id type);
	Id GetVertexOutput(spv::BuiltIn builtIn, Id type);
	Id RowType() { return Code.Vector(Code.UInt(), 4); }

	Id Load(Id pointer) { return Code.Append(spv::OpLoad, Code.GetPointee(pointer), {pointer}); }

	void Store(Id pointer, Id value) { Code.Append(spv::OpStore, 0, {pointer, value}); }

	Id Extract(Id vector, uint32_t component);
	void CallUserMain() { Code.Append(spv::OpFunctionCall, Code[m_UserMain].Type, {m_UserMain}); }

	Gpu::StageCode Finish(bool withGlsl);

	Module Code;

private:
	struct Field
	{
		Id Variable;
		uint32_t Offset, Size;
	};

	Id AddBlock(std::string_view name, spv::StorageClass storage, Words members, spv::Decoration kind, uint32_t set);
	/// Per-object uniforms become globals that the new main fills. The others move into one block.
	void RedirectUniforms(const LooseBlocks& loose, const ShaderInterface& interface, const VariantDesc& desc);
	Id Unpack(Id type, uint32_t offset, const std::map<uint32_t, Id>& rows);

	std::string_view m_Name;
	Id m_UserMain;
	std::vector<Field> m_Fields;
};

}
