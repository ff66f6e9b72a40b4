#pragma once

#include "Engine/Gpu/Types.h"
#include "Engine/ShaderCompiler/SpirvModule.h"

namespace Engine::Glsl {

/// How many components, columns, elements or members a type has. 0 for a scalar.
uint32_t CountParts(const Module& module, Id type);
Id GetPartType(const Module& module, Id type, uint32_t part);
/// The type of an array's elements, however deep the arrays go.
Id StripArrays(const Module& module, Id type);
/// The kind of a scalar, or of a vector's, matrix's or array's scalars.
NumberKind GetKind(const Module& module, Id type);
/// The type in GLSL's words. Two stages agree on a type if they describe it alike.
std::string Describe(const Module& module, Id type);
uint32_t CountLocations(const Module& module, Id type);
/// How many bytes its numbers take, with a vec3 padded to four of them or not.
uint64_t CountBytes(const Module& module, Id type, bool padded = false);

struct Extent
{
	uint32_t Size, Alignment;
};

/// Gives a type, and all inside it, the std140 layout with column-major matrices.
Extent LayOut(Module& module, Id type);
/// Places a member of a struct that is being laid out.
void PlaceMember(Module& module, Id structType, uint32_t member, uint32_t offset);
/// The offset of a part within a type that has been laid out.
uint32_t GetPartOffset(const Module& module, Id type, uint32_t part);
/// Where the data of a struct ends, under whatever layout it has. An array without a length counts one element.
uint32_t MeasureStruct(const Module& module, Id type);

}
