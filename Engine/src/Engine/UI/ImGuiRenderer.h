#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"
#include "Engine/Renderer/Shader.h"
#include "Engine/Renderer/Texture.h"

#include <imgui.h>

namespace Engine {

/// Draws ImGui's lists through the public renderer.
class ImGuiRenderer
{
public:
	void Draw(const ImDrawData& data);

private:
	/// Joins the lists into one mesh.
	void UploadMesh(const ImDrawData& data);

	Ref<Shader> m_Shader;

	Ref<VertexArray> m_Mesh;
	std::vector<ImDrawVert> m_Vertices;
	std::vector<uint32_t> m_Indices;
};

}
