#pragma once

#include "Engine/ShaderCompiler/ShaderInterface.h"
#include "Engine/ShaderCompiler/ShaderSource.h"

#include <map>

namespace Engine::Glsl {

/// A stage with everything settled except where its loose uniforms are read from.
struct LinkedStage
{
	Stage Kind = Stage::Vertex;
	std::vector<uint32_t> Spirv;
	std::map<uint32_t, std::vector<uint32_t>> Loose;
};

struct CompiledShader
{
	ShaderInterface Interface;
	/// In the order in which they run.
	std::vector<LinkedStage> Stages;
};

/// Throws Error with the file, the line where there is one, and the cause.
CompiledShader Compile(const ShaderSource& source);

/// A loose uniform that has a value for each object.
struct RecordField
{
	uint32_t Uniform = 0;
	/// Bytes from the start of the object's record.
	uint32_t Offset = 0;

	bool operator==(const RecordField&) const = default;
};

struct VariantDesc
{
	/// The size of an object's record, a multiple of 16. With 0, a draw is one object and reads no records.
	uint32_t RecordBytes = 0;
	std::vector<RecordField> Fields;
	bool DrawsPoints = false;
	bool WithGlsl = false;
};

/// A repeated mesh starts at a multiple of this many vertices, and has no more.
constexpr uint32_t RepeatedVertices = 1024;
constexpr uint32_t RecordBits = 22, MostVerticesPerCopy = 256;

/// What tells a merged draw's vertex stage where its objects are. They have the buffer's records from `record` on:
/// one for each instance or, in a repeated mesh, for each copy.
constexpr uint32_t MakeFirstInstance(uint32_t record, uint32_t verticesPerCopy = 0)
{
	return verticesPerCopy << RecordBits | record;
}

/// The program that a device runs for one way of drawing with the shader.
Gpu::ProgramDesc BuildVariant(const CompiledShader& shader, const VariantDesc& desc);

}
