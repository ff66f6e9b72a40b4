#include "Engine/UI/ImGuiRenderer.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/BuiltInGlsl.h"
#include "Engine/Renderer/RenderCommand.h"

#include <bit>

namespace Engine {

void ImGuiRenderer::UploadMesh(const ImDrawData& data)
{
	m_Vertices.clear();
	m_Indices.clear();
	for (const ImDrawList* list : std::span(&data.CmdLists[0], size_t(data.CmdListsCount)))
	{
		for (const ImDrawCmd& command : list->CmdBuffer)
			for (uint32_t i = 0; i < command.ElemCount; i++)
				m_Indices.push_back(uint32_t(m_Vertices.size()) + command.VtxOffset +
				                    list->IdxBuffer.Data[command.IdxOffset + i]);
		m_Vertices.insert(m_Vertices.end(), list->VtxBuffer.begin(), list->VtxBuffer.end());
	}

	const auto vertexBytes = std::as_bytes(std::span(m_Vertices));
	if (!m_Mesh || m_Mesh->GetVertexBuffers()[0]->GetBytes().size() < vertexBytes.size() ||
	    m_Mesh->GetIndexBuffer()->GetCount() < m_Indices.size())
	{
		const Ref<VertexBuffer> vertices = VertexBuffer::Create(std::bit_ceil(vertexBytes.size()));
		vertices->SetLayout({{ShaderDataType::Float2, "a_Position"},
		                     {ShaderDataType::Float2, "a_TexCoord"},
		                     {ShaderDataType::UByte4, "a_Color", true}});
		m_Mesh =
		    VertexArray::Create(vertices, IndexBuffer::Create(std::vector<uint32_t>(std::bit_ceil(m_Indices.size()))));
	}
	m_Mesh->GetVertexBuffers()[0]->SetData(vertexBytes.data(), vertexBytes.size());
	m_Mesh->GetIndexBuffer()->SetData(m_Indices.data(), m_Indices.size());
}

void ImGuiRenderer::Draw(const ImDrawData& data)
{
	if (data.TotalIdxCount == 0)
		return;
	if (!m_Shader)
		m_Shader = Shader::Create("UI", GetBuiltInGlsl("UIVertex"), GetBuiltInGlsl("UIFragment"));
	UploadMesh(data);

	const ScopedRenderState defaults;
	RenderCommand::SetDepthTest(DepthTest::Off);
	m_Shader->SetFloat2("u_DisplaySize", {data.DisplaySize.x, data.DisplaySize.y});
	const glm::vec2 size(RenderCommand::GetViewport().Width, RenderCommand::GetViewport().Height);
	const auto toPixels = [&](float x, float y) {
		return glm::ivec2(glm::clamp(glm::vec2(x, y) * data.FramebufferScale.x, glm::vec2(0.0f), size));
	};
	uint32_t first = 0;
	for (const ImDrawList* list : std::span(&data.CmdLists[0], size_t(data.CmdListsCount)))
		for (const ImDrawCmd& command : list->CmdBuffer)
		{
			const DrawRange range{std::exchange(first, first + command.ElemCount), command.ElemCount};
			if (command.UserCallback && command.UserCallback != ImDrawCallback_ResetRenderState)
				command.UserCallback(list, &command); // NOLINT(performance-no-int-to-ptr)
			const glm::ivec2 topLeft = toPixels(command.ClipRect.x, command.ClipRect.y),
			                 bottomRight = glm::max(topLeft, toPixels(command.ClipRect.z, command.ClipRect.w));
			const Texture* texture = Texture::FromRendererID(uint32_t(std::bit_cast<uintptr_t>(command.GetTexID())));
			if (!texture || range.Count == 0)
				continue;
			RenderCommand::SetScissor(topLeft.x, int(size.y) - bottomRight.y, uint32_t(bottomRight.x - topLeft.x),
			                          uint32_t(bottomRight.y - topLeft.y));
			if (!dynamic_cast<const Texture2D*>(texture) ||
			    Gpu::GetInfo(texture->GetSpecification().Format).Kind != NumberKind::Float)
			{
				m_Shader->SetTexture("u_Texture", nullptr);
				throw Error(
				    "ImGui cannot show a texture of several layers, or of integers. Draw it to an RGBA8 Framebuffer "
				    "with a shader, and show that.");
			}
			// Borrowed for this draw only.
			m_Shader->SetTexture("u_Texture", Ref<const Texture>(Ref<void>(), texture));
			RenderCommand::Draw(m_Shader, m_Mesh, range);
		}
	m_Shader->SetTexture("u_Texture", nullptr);
}

}
