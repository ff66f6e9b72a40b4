#include "Engine/Renderer/Internal/Merging/RecordLayout.h"

#include <algorithm>
#include <cstring>

namespace Engine {

RecordLayout::RecordLayout(const Glsl::ShaderInterface& interface, std::optional<uint32_t> transform)
    : m_Interface(interface), m_Uniforms(interface.Uniforms.size())
{
	if (transform)
		Add(*transform, 0);
	UpdateID();
}

std::optional<uint32_t> RecordLayout::FindRoom(uint32_t uniform)
{
	// Past this, copying a value for each object costs about as much as a draw for each.
	constexpr uint32_t largestField = 512;
	// Matrices and arrays leave room for colours and numbers, and those for the layers.
	constexpr uint32_t layerBytes = Gpu::MaxTextureSlots * sizeof(float), smallField = 16, roomForSmallFields = 128;
	const Glsl::LooseUniform& declared = m_Interface.Uniforms[uniform];
	if (declared.Size > largestField)
		return std::nullopt;
	const uint32_t offset = AlignUp(m_End, declared.Alignment);
	const uint32_t limit = MaxBytes - layerBytes - (declared.Size > smallField ? roomForSmallFields : 0);
	if (declared.IsLayer() || offset + declared.Size <= limit)
		return offset;
	m_WasFull = true;
	return std::nullopt;
}

void RecordLayout::Add(uint32_t uniform, uint32_t offset)
{
	m_Fields.push_back({uniform, offset});
	m_Uniforms[uniform].Offset = offset;
	m_Uniforms[uniform].QuietFrames = 0;
	m_End = offset + m_Interface.Uniforms[uniform].Size;
	UpdateID();
}

void RecordLayout::UpdateID()
{
	m_ID = uint32_t(std::find(m_Known.begin(), m_Known.end(), m_Fields) - m_Known.begin());
	if (m_ID == m_Known.size())
		m_Known.push_back(m_Fields);
}

void RecordLayout::Compare(const std::byte* records, uint32_t count, const std::byte* block)
{
	const size_t stride = GetBytes();
	std::erase_if(m_Quiet, [&](const Glsl::RecordField& field) {
		const Glsl::LooseUniform& declared = m_Interface.Uniforms[field.Uniform];
		for (size_t i = 0; i < count; i++)
			if (std::memcmp(records + i * stride + field.Offset, block + declared.Offset, declared.Size) != 0)
			{
				m_Uniforms[field.Uniform].QuietFrames = 0;
				return true;
			}
		return false;
	});
}

bool RecordLayout::Review()
{
	constexpr size_t leastSaving = size_t(64) << 10;
	const auto isIdle = [&](const Glsl::RecordField& field) {
		return m_Uniforms[field.Uniform].QuietFrames >= m_Uniforms[field.Uniform].Patience;
	};
	size_t idleBytes = 0;
	for (const Glsl::RecordField& field : m_Quiet)
	{
		m_Uniforms[field.Uniform].QuietFrames++;
		idleBytes += isIdle(field) ? m_Interface.Uniforms[field.Uniform].Size : 0;
	}
	const bool drops = idleBytes > 0 && (m_WasFull || idleBytes * m_Objects >= leastSaving);
	if (drops)
	{
		// One that comes back stays longer each time, so that a rare change does not keep making variants.
		std::erase_if(m_Fields, [&](const Glsl::RecordField& field) {
			Uniform& uniform = m_Uniforms[field.Uniform];
			const bool leaves = isIdle(field);
			if (leaves)
				uniform = {.Patience = std::min(uniform.Patience * 16, 1u << 24)};
			return leaves;
		});
		m_End = TransformBytes;
		for (Glsl::RecordField& field : m_Fields)
			if (const Glsl::LooseUniform& declared = m_Interface.Uniforms[field.Uniform]; field.Offset != 0)
			{
				m_Uniforms[field.Uniform].Offset = field.Offset = AlignUp(m_End, declared.Alignment);
				m_End = field.Offset + declared.Size;
			}
		UpdateID();
	}
	m_Objects = 0;
	m_WasFull = false;
	m_Quiet.clear();
	std::copy_if(m_Fields.begin(), m_Fields.end(), std::back_inserter(m_Quiet),
	             [](const Glsl::RecordField& field) { return field.Offset != 0; });
	return drops;
}

}
