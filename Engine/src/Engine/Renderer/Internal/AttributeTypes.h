#pragma once

#include "Engine/Gpu/Descriptors.h"
#include "Engine/Renderer/Geometry/BufferLayout.h"

namespace Engine {

struct AttributeType
{
	const char* Name;
	Gpu::ComponentType Component;
	uint8_t Rows, Columns = 1;

	constexpr uint32_t GetComponentBytes() const
	{
		return std::array{4u, 2u, 4u, 4u, 2u, 2u, 1u, 1u}.at(size_t(Component));
	}
};

constexpr AttributeType GetAttributeType(ShaderDataType type)
{
	using enum Gpu::ComponentType;
	return std::to_array<AttributeType>(
	           {{"Float", Float32, 1},   {"Float2", Float32, 2},  {"Float3", Float32, 3}, {"Float4", Float32, 4},
	            {"Mat3", Float32, 3, 3}, {"Mat4", Float32, 4, 4}, {"Int", Int32, 1},      {"Int2", Int32, 2},
	            {"Int3", Int32, 3},      {"Int4", Int32, 4},      {"UInt", UInt32, 1},    {"UInt2", UInt32, 2},
	            {"UInt3", UInt32, 3},    {"UInt4", UInt32, 4},    {"Bool", UInt8, 1},     {"Half2", Float16, 2},
	            {"Half4", Float16, 4},   {"Short2", Int16, 2},    {"Short4", Int16, 4},   {"UShort2", UInt16, 2},
	            {"UShort4", UInt16, 4},  {"Byte2", Int8, 2},      {"Byte4", Int8, 4},     {"UByte2", UInt8, 2},
	            {"UByte4", UInt8, 4}})
	    .at(size_t(type));
}

}
