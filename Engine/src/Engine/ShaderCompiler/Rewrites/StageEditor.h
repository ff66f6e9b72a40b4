#pragma once

#include "Engine/ShaderCompiler/Rewrites/UniformReader.h"

namespace Engine::Glsl {

/// Wraps one stage's main in a new one, to which code is then appended.
class StageEditor
{
public:
	StageEditor(const LinkedStage& stage, std::string_view name, const ShaderInterface& interface,
	            const VariantDesc& desc);

	/// Gives Uniforms the record that starts at row `first` of the buffer.
	void ReadRecord(Id first);
	Id AddFlatVarying(spv::StorageClass storage, Id type, uint32_t location);
	Id GetBuiltIn(spv::BuiltIn builtIn, spv::StorageClass storage, Id type);
	Id GetVertexOutput(spv::BuiltIn builtIn, Id type);

	Id Load(Id pointer) { return Code.Append(spv::OpLoad, Code.GetPointee(pointer), {pointer}); }

	void Store(Id pointer, Id value) { Code.Append(spv::OpStore, 0, {pointer, value}); }

	Id Extract(Id vector, uint32_t component);
	void CallUserMain() { Code.Append(spv::OpFunctionCall, Code[m_UserMain].Type, {m_UserMain}); }

	Gpu::StageCode Finish(const VariantDesc& desc);

	Module Code;
	UniformReader Uniforms;

private:
	Id m_UserMain;
};

}
