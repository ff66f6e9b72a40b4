#include "Engine/Editor/Guides.h"

#include "Engine/Render3D/Render3D.h"
#include "Engine/Renderer/BuiltInGlsl.h"
#include "Engine/Renderer/Geometry/MeshTriangles.h"
#include "Engine/Renderer/RenderCommand.h"
#include "Engine/UI/Theme.h"
#include "Engine/UI/Viewport.h"
#include "Engine/UI/Widgets.h"
#include "Engine/World/Components.h"

namespace Engine::UI {

static constexpr int GridCells = 20;

static Ref<VertexArray> MakeGridLines()
{
	struct Vertex
	{
		glm::vec2 Position;
		ImU32 Color;
	};

	std::vector<Vertex> vertices;
	for (int axis = 0; axis < 2; axis++)
		for (int line = -GridCells; line <= GridCells; line++)
			for (const int end : {-GridCells, GridCells})
				vertices.push_back({axis == 0 ? glm::vec2(end, line) : glm::vec2(line, end),
				                    line == 0 ? AxisColors.at(size_t(axis) * 2) - IM_COL32(0, 0, 0, 70)
				                              : IM_COL32(150, 165, 205, line % 10 == 0 ? 60 : 30)});
	return VertexArray::Create(VertexBuffer::Create(vertices, {{ShaderDataType::Float2, "a_Position"},
	                                                           {ShaderDataType::UByte4, "a_Color", true}}),
	                           nullptr, Topology::Lines);
}

void GroundGrid::Draw(const Camera& camera)
{
	if (!m_Shader)
	{
		m_Lines = MakeGridLines();
		m_Shader = Shader::Create("Ground grid", GetBuiltInGlsl("GroundVertex"),
		                          fmt::format("#define CELLS {}\n{}", GridCells, GetBuiltInGlsl("GroundFragment")));
	}
	// Cells grow tenfold as the camera leaves. The grid sits just under y = 0, so that a floor there hides it.
	const float cell = std::pow(
	    10.0f, std::floor(std::log10(std::max(glm::length(glm::vec3(camera.GetViewMatrix()[3])), 6.0f) / 5.0f)));
	const ScopedRenderState defaults;
	RenderCommand::SetDepthWrite(false);
	m_Shader->SetMat4("u_Matrix", camera.GetViewProjectionMatrix() * Scale(cell) * Translate({0.0f, -0.03f, 0.0f}));
	RenderCommand::Draw(m_Shader, m_Lines);
}

using Edge = std::array<std::array<float, 3>, 2>;

/// The edges that only one of the triangles facing one way has.
static std::vector<Edge> FindSilhouette(const MeshTriangles& triangles, const glm::mat4& toClip, float side)
{
	std::vector<Edge> edges, single;
	for (uint32_t i = 0; i < triangles.GetCount(); i++)
	{
		const std::array<glm::vec3, 3> corners = triangles.Get(i);
		glm::mat3 projected;
		for (int j = 0; j < 3; j++)
		{
			const glm::vec4 clip = toClip * glm::vec4(corners[size_t(j)], 1.0f);
			projected[j] = {clip.x, clip.y, clip.w};
		}
		for (size_t j = 0; j < 3 && glm::determinant(projected) * side > 0.0f; j++)
		{
			const glm::vec3 &a = corners[j], &b = corners[(j + 1) % 3];
			const auto [low, high] = std::minmax({std::array{a.x, a.y, a.z}, std::array{b.x, b.y, b.z}});
			edges.push_back({low, high});
		}
	}
	std::sort(edges.begin(), edges.end());
	for (size_t i = 0; i < edges.size(); i++)
		if ((i == 0 || edges[i] != edges[i - 1]) && (i + 1 == edges.size() || edges[i] != edges[i + 1]))
			single.push_back(edges[i]);
	return single;
}

void DrawOutline(Entity entity, const Camera& camera)
{
	constexpr uint32_t mostTraced = 5000;
	RequireFrame("UI::DrawOutline");

	const glm::mat4 world = entity.GetWorldMatrix();
	const Viewport viewport(camera);
	const auto draw = [&](const glm::vec3& a, const glm::vec3& b) {
		viewport.DrawLine(world * glm::vec4(a, 1.0f), world * glm::vec4(b, 1.0f), SelectionColor, 2.5f);
	};

	const auto drawBox = [&](const Bounds& box) {
		for (int corner = 0; corner < 8 && !box.IsEmpty(); corner++)
			for (const int bit : {1, 2, 4})
				if (!(corner & bit))
					draw(box.GetCorner(corner), box.GetCorner(corner | bit));
	};
	const auto* component = entity.FindComponent<MeshComponent>();
	const std::optional<MeshTriangles> traced =
	    component && component->Mesh ? std::optional(MeshTriangles(*component->Mesh)) : std::nullopt;
	if (!traced || traced->GetCount() == 0 || traced->GetCount() > mostTraced)
	{
		drawBox(MeasureEntity(entity));
		return;
	}
	const MeshTriangles& triangles = *traced;
	std::vector<Edge> edges = FindSilhouette(triangles, camera.GetViewProjectionMatrix() * world, 1.0f);
	if (edges.empty())
		edges = FindSilhouette(triangles, camera.GetViewProjectionMatrix() * world, -1.0f); // A sheet, from behind.
	for (const auto& [a, b] : edges)
		draw({a[0], a[1], a[2]}, {b[0], b[1], b[2]});
}

/// Calls `visit` with the entity and the icon of each component that has one, unless the entity draws something.
template<typename Visit>
static void ForEachIcon(Scene& scene, const Visit& visit)
{
	for (const ComponentInfo& info : GetRegisteredComponents())
	{
		if (!info.Icon)
			continue;
		ComponentPool& pool = scene.GetPool(info.Type);
		ComponentPool::Visit(pool).ForEach([&](uint32_t slot, size_t) {
			if (MeasureEntity(scene.At(slot)).IsEmpty())
				visit(scene.At(slot), info.Icon(pool.FindUntyped(slot)));
		});
	}
}

static constexpr float MarkerRadius = 11.0f;

void DrawIcons(Scene& scene, const Camera& camera)
{
	RequireFrame("UI::DrawIcons");
	const Viewport viewport(camera);
	ImDrawList& list = Viewport::GetDrawList();
	ForEachIcon(scene, [&](Entity entity, const EditorIcon& icon) {
		const glm::mat4 world = entity.GetWorldMatrix();
		const auto center = viewport.Project(world[3]);
		if (!center)
			return;
		const ImU32 ink = ImGui::ColorConvertFloat4ToU32({icon.Color.r, icon.Color.g, icon.Color.b, 0.9f});
		if (icon.ShowsDirection)
			viewport.DrawLine(
			    world[3], world[3] - glm::normalize(world[2]) * viewport.GetWorldPerUnit(world[3]) * 45.0f, ink, 1.5f);
		list.AddCircleFilled({center->x, center->y}, MarkerRadius, IM_COL32(16, 18, 26, 150));
		if (!icon.Text.empty())
		{
			const ImVec2 size = ImGui::CalcTextSize(icon.Text.c_str());
			list.AddText({std::round(center->x - size.x / 2.0f), std::round(center->y - size.y / 2.0f)}, ink,
			             icon.Text.c_str());
			return;
		}
		list.AddCircleFilled({center->x, center->y}, 3.5f, ink);
		for (int ray = 0; ray < 8; ray++)
		{
			const glm::vec2 along = RotateZ(glm::radians(45.0f) * float(ray))[0], from = *center + along * 5.5f,
			                to = *center + along * 8.5f;
			list.AddLine({from.x - 0.5f, from.y - 0.5f}, {to.x - 0.5f, to.y - 0.5f}, ink);
		}
	});
}

Entity PickIcon(Scene& scene, const Camera& camera, glm::vec2 point)
{
	if (!ImGui::GetCurrentContext())
		return {}; // With the UI off there are no markers.
	Entity found;
	ForEachIcon(scene, [&](Entity entity, const EditorIcon&) {
		if (const auto center = Viewport(camera).Project(entity.GetWorldMatrix()[3]);
		    center && glm::distance(*center, point) <= MarkerRadius)
			found = entity;
	});
	return found;
}

}
