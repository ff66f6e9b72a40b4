#include "Engine/Render3D/LitRenderer.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Log.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/Models/Model.h"
#include "Engine/Render3D/Internal/SunShadow.h"
#include "Engine/Renderer/DrawState.h"
#include "Engine/Renderer/Renderer.h"

#include <algorithm>

namespace Engine {

static_assert(LitRenderer::MostLights == Illumination::MostLights);

static glm::vec3 ToDirection(const glm::vec3& vector)
{
	const glm::vec3 unit = glm::normalize(vector);
	return std::isfinite(unit.x + unit.y + unit.z) ? unit : glm::vec3(0.0f, -1.0f, 0.0f);
}

static glm::vec4 ToColorRow(const glm::vec3& color, float intensity, float range = 0.0f)
{
	return {ToLinear(color) * std::max(intensity, 0.0f), range > 0.0f ? 1.0f / (range * range) : 0.0f};
}

class LitRenderer::Implementation : Pinned
{
public:
	void Begin(const Camera& camera, const Sky& sky)
	{
		ForgetObjects();
		Lights.View = camera;
		Lights.Surroundings = sky;
		Lights.SunColor = {};
		Lights.Shadow = {};
		Lights.LightRows.clear();
		Sun.reset();
		IsOpen = true;
		HasDrawn = false;
	}

	void AddLight(const glm::vec4& place, const glm::vec4& color, const glm::vec4& cone = {0.0f, 0.0f, 0.0f, 1.0f})
	{
		if (!std::isfinite(glm::dot(place + color + cone, glm::vec4(1.0f))))
			return; // It would turn every pixel to NaN.
		if (Lights.LightRows.size() < MostLights * Illumination::RowsPerLight)
			Lights.LightRows.insert(Lights.LightRows.end(), {place, color, cone});
		else if (!std::exchange(m_ReportedTooMany, true))
			ENGINE_ERROR("LitRenderer: there are more than {} lights besides the sun. The rest are left out.",
			             MostLights);
	}

	void Add(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform, bool visible)
	{
		const Look look(mesh, material, transform);
		if (!m_LastGroup || m_LastGroup->first != look)
			m_LastGroup = &*m_Groups.try_emplace(look).first;
		Group& group = m_LastGroup->second;
		if (!group.Mesh)
		{
			group.Mesh = mesh;
			group.Material = material;
			m_Used.push_back(m_LastGroup);
		}
		if (look.Alpha == AlphaMode::Blend)
		{
			if (const float depth = GetSortingDepth(Lights.View, *mesh, transform); !std::isnan(depth))
				m_Blended.push_back({depth, uint32_t(m_Blended.size()), uint32_t(group.Objects.size()), m_LastGroup});
		}
		(visible ? group.Objects : group.Shadows).push_back({transform, m_Converter.Convert(material)});
	}

	void AddInOrder(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform)
	{
		const bool blended = material.Alpha == AlphaMode::Blend;
		Add(mesh, material, transform, blended);
		if (!blended)
			m_InOrder.emplace_back(m_LastGroup, m_LastGroup->second.Shadows.size() - 1);
	}

	void End()
	{
		ENGINE_PROFILE_SCOPE("Draw lit objects");
		IsOpen = false;
		const bool wireframe = RenderCommand::GetState().Wireframe;
		Renderer::BeginScene(Lights.View); // Refuses an open scene before anything has changed.
		Renderer::EndScene();
		m_Shading.Refresh();
		m_Selected.reset();
		if (Sun && Sun->CastsShadows)
			DrawShadows();
		HasDrawn = true;

		Renderer::BeginScene(Lights.View);
		const auto select = [&](const Entry& entry) {
			const auto& [look, group] = entry;
			RenderCommand::SetState({.Blend = BlendMode::None,
			                         .Cull = look.DoubleSided ? CullMode::None : m_Shading.GetCullMode(look),
			                         .Wireframe = wireframe});
			return m_Shading.Select(look, group.Material, false);
		};
		for (const Entry* entry : m_Used)
			if (const auto& [look, group] = *entry; look.Alpha != AlphaMode::Blend && !group.Objects.empty())
				SubmitAll(select(*entry), group.Mesh, group.Objects);
		const Entry* selected = nullptr;
		Ref<Shader> shader;
		for (const auto& [entry, index] : m_InOrder)
		{
			if (std::exchange(selected, entry) != entry)
				shader = select(*entry);
			SubmitAll(shader, entry->second.Mesh, {&entry->second.Shadows[index], 1});
		}
		if (Lights.Surroundings.Visible)
			m_Shading.DrawSky();

		RenderCommand::SetState({.DepthWrite = false, .Wireframe = wireframe});
		std::sort(m_Blended.begin(), m_Blended.end(), [](const Sorted& a, const Sorted& b) {
			return std::tie(a.Depth, a.Order) < std::tie(b.Depth, b.Order);
		});
		for (const Sorted& sorted : m_Blended)
		{
			const auto& [look, group] = *sorted.Owner;
			Draw(look, group.Mesh, group.Material, group.Objects[sorted.Index]);
		}
		Renderer::EndScene();
		ForgetObjects();
	}

	void Draw(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform)
	{
		Draw(Look(mesh, material, transform), mesh, material, {transform, m_Converter.Convert(material)});
	}

	Illumination Lights;
	std::optional<DirectionalLight> Sun;
	bool IsOpen = false, HasDrawn = false;

private:
	struct Object
	{
		glm::mat4 Transform;
		SurfaceValues Values;
	};
	/// The objects of one look. Between pictures it holds no resources, and keeps its memory.
	struct Group
	{
		Ref<VertexArray> Mesh;
		StandardMaterial Material;
		/// Those that are drawn with the group, and those for which it only casts a shadow.
		std::vector<Object> Objects, Shadows;
	};
	using Entry = std::pair<const Look, Group>;
	struct Sorted
	{
		float Depth;
		uint32_t Order, Index;
		const Entry* Owner;
	};
	/// What the last Draw chose. It holds the mesh, so that no other can take its address.
	struct Selection
	{
		Look For;
		Ref<VertexArray> Mesh;
		Ref<Shader> Program;
		bool BackFirst;
	};

	static void SubmitAll(const Ref<Shader>& shader, const Ref<VertexArray>& mesh, std::span<const Object> objects,
	                      bool withValues = true)
	{
		for (const Object& object : objects)
		{
			if (withValues)
				StandardShading::Apply(*shader, object.Values);
			Renderer::Submit(shader, mesh, object.Transform);
		}
	}

	void Draw(const Look& look, const Ref<VertexArray>& mesh, const StandardMaterial& material, const Object& object)
	{
		if (!m_Selected || m_Selected->For != look)
		{
			// The far side of a see-through solid has to be drawn before its near side.
			const glm::vec3 size = mesh->GetBounds().GetHalfSize();
			m_Selected = {look, mesh, m_Shading.Select(look, material, false),
			              look.Alpha == AlphaMode::Blend && look.DoubleSided &&
			                  std::min({size.x, size.y, size.z}) > 0.0f};
		}
		RenderState state = RenderCommand::GetState();
		const auto drawWithout = [&](CullMode faces) {
			state.Blend = BlendMode::Alpha;
			state.Cull = faces;
			RenderCommand::SetState(state);
			SubmitAll(m_Selected->Program, mesh, {&object, 1});
		};
		const CullMode back = m_Shading.GetCullMode(look);
		if (m_Selected->BackFirst)
			drawWithout(back == CullMode::Back ? CullMode::Front : CullMode::Back);
		drawWithout(look.DoubleSided && !m_Selected->BackFirst ? CullMode::None : back);
	}

	template<typename Visit>
	void ForEachCaster(const Visit& visit) const
	{
		for (const Entry* entry : m_Used)
			if (const auto& [look, group] = *entry; look.CastsShadow && look.Alpha != AlphaMode::Blend)
				for (const std::vector<Object>* objects : {&group.Objects, &group.Shadows})
					visit(look, group, *objects);
	}

	void DrawShadows()
	{
		m_Shadow.Begin(Lights.View, *Sun, Lights.ToSun);
		ForEachCaster([&](const Look&, const Group& group, const std::vector<Object>& objects) {
			const Bounds bounds = group.Mesh->GetBounds();
			for (size_t i = 0; i < objects.size() && !bounds.IsEmpty(); i++)
				m_Shadow.AddCaster(bounds, objects[i].Transform);
		});

		Framebuffer* const target = Framebuffer::GetBound();
		const Rect viewport = RenderCommand::GetViewport();
		const ScopedRenderState defaults;
		const std::optional<glm::mat4> view = m_Shadow.Bind(Lights.Shadow);
		if (!view)
			return;
		Renderer::BeginScene(*view);
		ForEachCaster([&](const Look& look, const Group& group, const std::vector<Object>& objects) {
			SubmitAll(m_Shading.Select(look, group.Material, true), group.Mesh, objects, look.Alpha == AlphaMode::Mask);
		});
		Renderer::EndScene();
		if (!target)
		{
			Framebuffer::GetBound()->Unbind();
			return;
		}
		target->Bind();
		RenderCommand::SetViewport(viewport.X, viewport.Y, viewport.Width, viewport.Height);
	}

	void ForgetObjects()
	{
		constexpr size_t spareGroups = 64;
		if (m_Groups.size() > 2 * m_Used.size() + spareGroups && !m_Used.empty())
			std::erase_if(m_Groups, [](const Entry& entry) { return !entry.second.Mesh; });
		for (Entry* entry : m_Used)
		{
			Group& group = entry->second;
			group.Mesh.reset();
			group.Material = {};
			group.Objects.clear();
			group.Shadows.clear();
		}
		m_Used.clear();
		m_Blended.clear();
		m_InOrder.clear();
		m_LastGroup = nullptr;
	}

	StandardShading m_Shading{Lights};
	SurfaceConverter m_Converter;
	SunShadow m_Shadow;
	std::unordered_map<Look, Group, Look::Hash> m_Groups;
	/// In the order of their first objects.
	std::vector<Entry*> m_Used;
	Entry* m_LastGroup = nullptr;
	std::vector<Sorted> m_Blended;
	/// Places in their groups' Shadows.
	std::vector<std::pair<const Entry*, size_t>> m_InOrder;
	std::optional<Selection> m_Selected;
	bool m_ReportedTooMany = false;
};

LitRenderer::LitRenderer() : m_Implementation(CreateScope<Implementation>()) {}
LitRenderer::~LitRenderer() = default;

LitRenderer::Implementation& LitRenderer::GetOpen(const char* call)
{
	MainThread::Check("Using a LitRenderer");
	if (!m_Implementation->IsOpen)
		throw Error("LitRenderer::{}: no scene is open. Call its BeginScene first.", call);
	return *m_Implementation;
}

void LitRenderer::BeginScene(const Camera& camera, const Sky& sky)
{
	MainThread::Check("LitRenderer::BeginScene");
	CheckEnum("Sky::Tones", sky.Tones, ToneMapping::None);
	m_Implementation->Begin(camera, sky);
}

void LitRenderer::AddLight(const DirectionalLight& light, const glm::vec3& direction)
{
	Implementation& open = GetOpen("AddLight");
	glm::vec4 toLight(-ToDirection(direction), 0.0f), color = ToColorRow(light.Color, light.Intensity);
	if (!std::isfinite(color.r + color.g + color.b))
		return;
	if (!open.Sun || (light.CastsShadows && !open.Sun->CastsShadows))
	{
		// It becomes the sun, and the one before it an ordinary light.
		toLight = {std::exchange(open.Lights.ToSun, toLight), 0.0f};
		color = {std::exchange(open.Lights.SunColor, color), 0.0f};
		if (!std::exchange(open.Sun, light))
			return;
	}
	open.AddLight(toLight, color);
}

void LitRenderer::AddLight(const PointLight& light, const glm::vec3& position)
{
	GetOpen("AddLight").AddLight({position, 1.0f}, ToColorRow(light.Color, light.Intensity, light.Range));
}

void LitRenderer::AddLight(const SpotLight& light, const glm::vec3& position, const glm::vec3& direction)
{
	const float outer = std::cos(glm::radians(light.OuterAngle)), inner = std::cos(glm::radians(light.InnerAngle));
	GetOpen("AddLight")
	    .AddLight({position, 1.0f}, ToColorRow(light.Color, light.Intensity, light.Range),
	              -glm::vec4(ToDirection(direction), outer) / std::max(inner - outer, 1e-3f));
}

void LitRenderer::Submit(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform)
{
	GetOpen("Submit").Add(mesh, material, transform, true);
}

void LitRenderer::SubmitInOrder(const Ref<VertexArray>& mesh, const StandardMaterial& material,
                                const glm::mat4& transform)
{
	GetOpen("SubmitInOrder").AddInOrder(mesh, material, transform);
}

void LitRenderer::SubmitShadow(const Ref<VertexArray>& mesh, const glm::mat4& transform)
{
	static const StandardMaterial solid;
	Implementation& open = GetOpen("SubmitShadow");
	if (!mesh || !mesh->GetBounds().IsEmpty())
		open.Add(mesh, solid, transform, false);
}

void LitRenderer::EndScene()
{
	const DrawScope scope("LitRenderer::EndScene");
	GetOpen("EndScene").End();
}

void LitRenderer::Draw(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform)
{
	const DrawScope scope("LitRenderer::Draw");
	if (!m_Implementation->HasDrawn)
		throw Error("LitRenderer::Draw comes after EndScene. Before it, use Submit.");
	m_Implementation->Draw(mesh, material, transform);
}

// Model declares it, but knows nothing of lighting.
void Model::Submit(LitRenderer& renderer, const glm::mat4& transform) const
{
	for (const ModelPart& part : m_Parts)
		renderer.Submit(part.Mesh, part.Material, transform * part.Placement);
}

float LitRenderer::GetSortingDepth(const Camera& camera, const VertexArray& mesh, const glm::mat4& transform)
{
	const Bounds bounds = mesh.GetBounds();
	const glm::vec3 middle = bounds.IsEmpty() ? glm::vec3(0.0f) : bounds.GetCenter();
	return (camera.GetViewMatrix() * (transform * glm::vec4(middle, 1.0f))).z;
}

}
