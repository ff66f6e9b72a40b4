#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/ShaderSource.h"

#include <map>

namespace Engine::Glsl {

/// A stage with everything settled except where its loose uniforms are read from.
struct LinkedStage
{
	std::vector<uint32_t> Spirv;
	std::map<uint32_t, std::vector<uint32_t>> Loose;
};

struct CompiledShader
{
	ShaderInterface Interface;
	LinkedStage Vertex, Fragment;
};

/// Throws Error with the file, the line where there is one, and the cause.
CompiledShader Compile(const ShaderSource& source);

/// A loose uniform that has a value for each object.
struct RecordField
{
	uint32_t Uniform = 0;
	/// Bytes from the start of the object's record.
	uint32_t Offset = 0;
};

struct VariantDesc
{
	/// The size of an object's record, a multiple of 16. With 0, a draw is one object and reads no records.
	uint32_t RecordBytes = 0;
	std::vector<RecordField> Fields;
	bool DrawsPoints = false;
	bool WithGlsl = false;
};

/// What a merged draw tells the vertex stage. The mesh is in its buffers `copies` times over, and object
/// `instance * copies + vertex / verticesPerCopy` reads that record. Objects past `objects` are not drawn.
std::array<uint32_t, 4> MakeDrawConstants(uint32_t recordsOffset, uint32_t objects, uint32_t copies,
                                          uint32_t verticesPerCopy);

/// The program that a device runs for one way of drawing with the shader.
Gpu::ProgramDesc BuildVariant(const CompiledShader& shader, const VariantDesc& desc);

}
