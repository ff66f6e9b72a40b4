#include "Engine/Renderer/Geometry/BufferLayout.h"

#include "Engine/Core/Base.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Hash.h"
#include "Engine/Renderer/Internal/AttributeTypes.h"

namespace Engine {

uint32_t ShaderDataTypeSize(ShaderDataType type)
{
	const AttributeType info = GetAttributeType(CheckEnum("A ShaderDataType", type, ShaderDataType::UByte4));
	return info.GetComponentBytes() * info.Rows * info.Columns;
}

BufferLayout::BufferLayout(std::vector<BufferElement> elements, StepRate rate)
    : m_Elements(std::move(elements)), m_Rate(CheckEnum("BufferLayout: the step rate", rate, StepRate::PerInstance)),
      m_Hash(uint64_t(rate) + 1)
{
	uint32_t widest = 1;
	for (BufferElement& element : m_Elements)
	{
		element.Size = ShaderDataTypeSize(element.Type); // Either may have been changed since it was made.
		const uint32_t alignment = GetAttributeType(element.Type).GetComponentBytes();
		widest = std::max(widest, alignment);
		element.Offset = AlignUp(m_Stride, alignment);
		m_Stride = element.Offset + element.Size;
		m_Hash = MixHash(MixHash(m_Hash, StringHash()(element.Name)), uint64_t(element.Type) * 2 + element.Normalized);
	}
	m_Stride = AlignUp(m_Stride, widest);
	if (m_Stride > Gpu::MaxVertexStride)
		throw Error("BufferLayout: a vertex takes {} bytes, over the limit of {}", m_Stride, Gpu::MaxVertexStride);
}

}
