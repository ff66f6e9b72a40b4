#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace Engine {

// clang-format off
/// The type of a vertex attribute. Bool is one byte, and Half a 16-bit float.
enum class ShaderDataType : uint8_t
{
	Float, Float2, Float3, Float4, Mat3, Mat4, Int, Int2, Int3, Int4, UInt, UInt2, UInt3, UInt4, Bool,
	Half2, Half4, Short2, Short4, UShort2, UShort4, Byte2, Byte4, UByte2, UByte4
};
// clang-format on

/// In bytes.
uint32_t ShaderDataTypeSize(ShaderDataType type);

/// One attribute of a vertex. Its layout fills in the offset.
struct BufferElement
{
	/// With `normalized`, bytes and shorts feed float inputs as 0..1, or -1..1 if signed.
	BufferElement(ShaderDataType type, std::string name, bool normalized = false)
	    : Name(std::move(name)), Type(type), Size(ShaderDataTypeSize(type)), Normalized(normalized)
	{
	}

	std::string Name;
	ShaderDataType Type;
	uint32_t Size, Offset = 0;
	bool Normalized;
};

/// Whether a buffer has an entry for each vertex or for each instance.
enum class StepRate : uint8_t
{
	PerVertex,
	PerInstance
};

/// The attributes of one vertex, laid out as a C++ struct of them would be. A matrix takes a location a column.
class BufferLayout
{
public:
	BufferLayout() = default;

	BufferLayout(std::initializer_list<BufferElement> elements)
	    : BufferLayout(std::vector(elements), StepRate::PerVertex)
	{
	}

	BufferLayout(std::vector<BufferElement> elements, StepRate rate);

	const std::vector<BufferElement>& GetElements() const { return m_Elements; }

	/// Bytes from one vertex to the next.
	uint32_t GetStride() const { return m_Stride; }

	StepRate GetStepRate() const { return m_Rate; }

	/// Equal for equal layouts.
	uint64_t GetHash() const { return m_Hash; }

	auto begin() const { return m_Elements.begin(); }

	auto end() const { return m_Elements.end(); }

private:
	std::vector<BufferElement> m_Elements;
	uint32_t m_Stride = 0;
	StepRate m_Rate = StepRate::PerVertex;
	uint64_t m_Hash = 0;
};

}
