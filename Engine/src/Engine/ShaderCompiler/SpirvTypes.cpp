#include "Engine/ShaderCompiler/SpirvTypes.h"

#include "Engine/Core/Base.h"
#include "Engine/Core/Error.h"
#include "Engine/Gpu/Descriptors.h"

namespace Engine::Glsl {

constexpr uint32_t ScalarBytes = 4, Vec4Bytes = 16;

uint32_t CountParts(const Module& module, Id type)
{
	const Instruction& definition = module[type];
	switch (definition.Op)
	{
	case spv::OpTypeVector:
	case spv::OpTypeMatrix: return definition.Args[1];
	case spv::OpTypeStruct: return uint32_t(definition.Args.size());
	case spv::OpTypeArray:
		if (const auto length = module.GetConstant(definition.Args[1]))
			return *length;
		throw Error("an array's length is computed from a specialisation constant. Use a plain constant.");
	default: return 0;
	}
}

Id GetPartType(const Module& module, Id type, uint32_t part)
{
	return module[type].Args[module[type].Op == spv::OpTypeStruct ? part : 0];
}

Id StripArrays(const Module& module, Id type)
{
	while (module[type].Op == spv::OpTypeArray)
		type = module[type].Args[0];
	return type;
}

NumberKind GetKind(const Module& module, Id type)
{
	while (CountParts(module, type) > 0)
		type = GetPartType(module, type, 0);
	if (module[type].Op == spv::OpTypeFloat)
		return NumberKind::Float;
	return module[type].Op == spv::OpTypeInt && module[type].Args[1] != 0 ? NumberKind::Int : NumberKind::UInt;
}

std::string Describe(const Module& module, Id type)
{
	const uint32_t parts = CountParts(module, type);
	switch (module[type].Op)
	{
	case spv::OpTypeVector:
		return fmt::format("{}vec{}", std::array{"", "i", "u"}.at(size_t(GetKind(module, type))), parts);
	case spv::OpTypeMatrix:
	{
		const uint32_t rows = CountParts(module, GetPartType(module, type, 0));
		return rows == parts ? fmt::format("mat{}", parts) : fmt::format("mat{}x{}", parts, rows);
	}
	case spv::OpTypeArray: return fmt::format("{}[{}]", Describe(module, GetPartType(module, type, 0)), parts);
	case spv::OpTypeStruct:
	{
		std::string text = "{ ";
		for (uint32_t i = 0; i < parts; i++)
			text += Describe(module, GetPartType(module, type, i)) + "; ";
		return text + "}";
	}
	default: return std::array{"float", "int", "uint"}.at(size_t(GetKind(module, type)));
	}
}

uint32_t CountLocations(const Module& module, Id type)
{
	constexpr uint64_t plenty = 1000;
	const uint32_t parts = CountParts(module, type);
	if (parts == 0 || module[type].Op == spv::OpTypeVector)
		return 1;
	if (module[type].Op != spv::OpTypeStruct)
		return uint32_t(std::min(plenty, uint64_t(parts) * CountLocations(module, GetPartType(module, type, 0))));
	uint32_t count = 0;
	for (uint32_t i = 0; i < parts; i++)
		count += CountLocations(module, GetPartType(module, type, i));
	return count;
}

uint64_t CountBytes(const Module& module, Id type, bool padded)
{
	const Instruction& definition = module[type];
	const uint32_t parts = CountParts(module, type);
	if (parts == 0)
		return definition.Args.empty() ? ScalarBytes : definition.Args[0] / 8;
	if (definition.Op != spv::OpTypeStruct)
		return std::min<uint64_t>((padded && definition.Op == spv::OpTypeVector ? std::bit_ceil(parts) : parts) *
		                              CountBytes(module, definition.Args[0], padded),
		                          UINT32_MAX);
	uint64_t bytes = 0;
	for (const Id member : definition.Args)
		bytes += CountBytes(module, member, padded);
	return std::min<uint64_t>(bytes, UINT32_MAX);
}

void PlaceMember(Module& module, Id structType, uint32_t member, uint32_t offset)
{
	module.Decorate(structType, spv::DecorationOffset, {offset}, member);
	if (module[StripArrays(module, GetPartType(module, structType, member))].Op == spv::OpTypeMatrix)
	{
		module.Decorate(structType, spv::DecorationColMajor, {}, member);
		module.Decorate(structType, spv::DecorationMatrixStride, {Vec4Bytes}, member);
	}
}

Extent LayOut(Module& module, Id type)
{
	const uint32_t parts = CountParts(module, type);
	uint64_t size = 0;
	switch (module[type].Op)
	{
	case spv::OpTypeVector:
		return {LayOut(module, GetPartType(module, type, 0)).Size * parts, parts == 2 ? 2 * ScalarBytes : Vec4Bytes};
	case spv::OpTypeMatrix:
	case spv::OpTypeArray:
	{
		const uint32_t stride = AlignUp(LayOut(module, GetPartType(module, type, 0)).Size, Vec4Bytes);
		if (module[type].Op == spv::OpTypeArray)
			module.Decorate(type, spv::DecorationArrayStride, {stride});
		size = uint64_t(stride) * parts;
		break;
	}
	case spv::OpTypeStruct:
		module.Undecorate(type, spv::DecorationRowMajor);
		for (uint32_t i = 0; i < parts; i++)
		{
			const Extent member = LayOut(module, GetPartType(module, type, i));
			size = AlignUp<uint64_t>(size, member.Alignment);
			PlaceMember(module, type, i, uint32_t(size));
			size += member.Size;
		}
		break;
	default:
		if (module[type].Args.empty() || module[type].Args[0] != 32)
			throw Error("only 32-bit numbers can be uniforms. Use float in place of double.");
		return {ScalarBytes, ScalarBytes};
	}
	if (size > Gpu::MaxUniformBlockBytes)
		throw Error("a uniform takes {} bytes, over the limit of {}. Put large data in a storage buffer.", size,
		            Gpu::MaxUniformBlockBytes);
	return {AlignUp(uint32_t(size), Vec4Bytes), Vec4Bytes};
}

uint32_t GetPartOffset(const Module& module, Id type, uint32_t part)
{
	switch (module[type].Op)
	{
	case spv::OpTypeVector: return part * ScalarBytes;
	case spv::OpTypeMatrix: return part * Vec4Bytes;
	case spv::OpTypeRuntimeArray:
	case spv::OpTypeArray: return part * module.GetDecoration(type, spv::DecorationArrayStride).value_or(0);
	default: return module.GetDecoration(type, spv::DecorationOffset, part).value_or(0);
	}
}

uint32_t MeasureStruct(const Module& module, Id type)
{
	uint64_t end = 0;
	for (uint32_t member = 0; member < CountParts(module, type); member++)
	{
		uint64_t offset = GetPartOffset(module, type, member);
		Id last = GetPartType(module, type, member);
		for (; module[last].Op == spv::OpTypeArray; last = GetPartType(module, last, 0))
			offset += uint64_t(CountParts(module, last) - 1) * GetPartOffset(module, last, 1);

		uint64_t size = 0;
		switch (module[last].Op)
		{
		case spv::OpTypeRuntimeArray: size = GetPartOffset(module, last, 1); break;
		case spv::OpTypeStruct: size = MeasureStruct(module, last); break;
		case spv::OpTypeMatrix:
			size = uint64_t(module.GetDecoration(type, spv::DecorationMatrixStride, member).value_or(Vec4Bytes)) *
			       CountParts(module, module.GetDecoration(type, spv::DecorationRowMajor, member)
			                              ? GetPartType(module, last, 0)
			                              : last);
			break;
		default: size = CountBytes(module, last);
		}
		end = std::max(end, offset + size);
	}
	return uint32_t(std::min<uint64_t>(end, UINT32_MAX));
}

}
