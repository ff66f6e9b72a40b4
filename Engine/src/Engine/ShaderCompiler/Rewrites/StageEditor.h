#pragma once

#include "Engine/ShaderCompiler/Rewrites/UniformReader.h"

namespace Engine::Glsl {

/// Wraps one stage's main in a new one, to which code is then appended.
/// A control stage's is left alone, since that stage may call barrier() only from main itself.
class StageEditor
{
public:
	StageEditor(const LinkedStage& stage, const ShaderInterface& interface, const VariantDesc& desc);

	/// Gives Uniforms the record that starts at row `first` of the buffer.
	void ReadRecord(Id first);
	Id AddFlatVarying(spv::StorageClass storage, Id type, uint32_t location);

	Id Load(Id pointer) { return Code.Append(spv::OpLoad, Code.GetPointee(pointer), {pointer}); }

	void Store(Id pointer, Id value) { Code.Append(spv::OpStore, 0, {pointer, value}); }

	Id Extract(Id vector, uint32_t component);
	void CallUserMain();

	Gpu::StageCode Finish(const VariantDesc& desc, bool declaresPerVertex);

	Stage Kind;
	Module Code;
	UniformReader Uniforms;

private:
	Id m_UserMain;
};

}
