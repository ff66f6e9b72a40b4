#include "Engine/Scene/SceneRenderer.h"

#include "Engine/Core/Profiler.h"
#include "Engine/Renderer/RenderCommand.h"
#include "Engine/Renderer/Renderer.h"
#include "Engine/Renderer/Renderer2D.h"
#include "Engine/Scene/FlatShapes.h"
#include "Engine/Scene/SceneLighting.h"

#include <glm/gtc/matrix_transform.hpp>

namespace Engine {

/// A sun and a sky, worked out at each vertex.
static Ref<Shader> MakeBuiltInShader(bool textured)
{
	const std::string define = textured ? "#define TEXTURED\n" : "";
	return Shader::Create("Scene's built-in shading", define + R"(
layout(location = 0) in vec3 a_Position;
layout(location = 1) in vec3 a_Normal;
layout(location = 2) in vec2 a_TexCoord;
uniform mat4 u_ViewProjection;
uniform mat4 u_Transform;
uniform vec4 u_Color;
out vec4 v_Color;
out vec2 v_TexCoord;
void main()
{
	// The cofactors keep a normal right under any scale, and the determinant's sign under a mirror.
	vec3 x = u_Transform[0].xyz, y = u_Transform[1].xyz, z = u_Transform[2].xyz;
	vec3 normal = mat3(cross(y, z), cross(z, x), cross(x, y)) * a_Normal * (dot(cross(x, y), z) < 0.0 ? -1.0 : 1.0);
	normal /= max(length(normal), 1e-20);
	vec3 sky = mix(vec3(0.30, 0.36, 0.56), vec3(0.46, 0.46, 0.54), normal.y * 0.5 + 0.5);
	vec3 sun = vec3(0.66, 0.62, 0.54) * max(dot(normal, vec3(-0.33, 0.79, 0.51)), 0.0);
	v_Color = vec4(u_Color.rgb * (sky + sun), u_Color.a);
#ifdef TEXTURED
	v_TexCoord = a_TexCoord;
#endif
	gl_Position = u_ViewProjection * (u_Transform * vec4(a_Position, 1.0));
})",
	                      define + R"(
in vec4 v_Color;
in vec2 v_TexCoord;
out vec4 o_Color;
#ifdef TEXTURED
uniform sampler2D u_Texture;
#endif
void main()
{
	o_Color = v_Color;
#ifdef TEXTURED
	o_Color *= texture(u_Texture, v_TexCoord);
	if (o_Color.a < 0.01)
		discard;
#endif
})");
}

void SceneRenderer::UpdateWorldMatrices()
{
	m_Transforms = &m_Scene.GetPool<Transform>();
	if (std::exchange(m_FamilyVersion, m_Scene.GetStructureVersion()) != m_Scene.GetStructureVersion())
	{
		for (const Relative& relative : m_Family)
			m_Cache[relative.Slot].FamilyIndex = ComponentPool::None;
		m_Family.clear();
		m_Cache.resize(m_Scene.m_Nodes.size());
		uint32_t order = 0;
		for (const Entity entity : m_Scene.ListTree())
		{
			m_Cache[entity.GetSlot()].Order = order++;
			const Scene::Node& node = m_Scene.m_Nodes[entity.GetSlot()];
			if (node.Parent == Scene::None && node.FirstChild == Scene::None)
				continue;
			m_Cache[entity.GetSlot()].FamilyIndex = uint32_t(m_Family.size());
			m_Family.push_back(
			    {entity.GetSlot(), node.Parent == Scene::None ? Scene::None : m_Cache[node.Parent].FamilyIndex, {}});
		}
	}
	for (Relative& relative : m_Family)
		relative.World = relative.ParentIndex == Scene::None
		                     ? GetLocalMatrix(relative.Slot)
		                     : m_Family[relative.ParentIndex].World * GetLocalMatrix(relative.Slot);
}

void SceneRenderer::UseMaterial(const MaterialComponent& material)
{
	Ref<Shader>& builtIn = material.Texture ? m_Textured : m_Plain;
	if (!builtIn && !material.CustomShader)
		builtIn = MakeBuiltInShader(material.Texture != nullptr);
	m_Material = &material;
	m_Shader = material.CustomShader ? &material.CustomShader : &builtIn;
	Shader& shader = **m_Shader;
	m_TakesColor = shader.HasUniform("u_Color");
	if (!shader.HasUniform("u_Texture"))
		return;
	if (!m_White)
	{
		m_White = Texture2D::Create(1, 1);
		m_White->SetData("\xFF\xFF\xFF\xFF", 4);
	}
	shader.SetTexture("u_Texture", material.Texture ? material.Texture : m_White);
}

[[gnu::always_inline]] inline void SceneRenderer::Submit(const Ref<VertexArray>& mesh,
                                                         const MaterialComponent& material, const glm::mat4& world)
{
	if (!m_Material || material.Texture != m_Material->Texture || material.CustomShader != m_Material->CustomShader)
		UseMaterial(material);
	if (m_TakesColor)
		(*m_Shader)->SetFloat4("u_Color", material.Color);
	Renderer::Submit(*m_Shader, mesh, world);
}

void SceneRenderer::DrawLater(const Camera& camera, uint32_t slot, const VertexArray* litMesh, bool isFlat)
{
	const glm::mat4 world = GetWorldMatrix(slot);
	const float depth =
	    litMesh ? LitRenderer::GetSortingDepth(camera, *litMesh, world) : (camera.GetViewMatrix() * world[3]).z;
	if (!std::isnan(depth))
		m_Translucent.push_back({depth, slot, isFlat, litMesh != nullptr});
}

static const MaterialComponent& FindMaterial(PoolOf<MaterialComponent>& materials, uint32_t slot)
{
	static const MaterialComponent plain;
	return materials.Has(slot) ? materials.Get(slot) : plain;
}

void SceneRenderer::DrawOpaque(const Camera& camera)
{
	PoolOf<MeshComponent>& meshes = m_Scene.GetPool<MeshComponent>();
	PoolOf<MaterialComponent>& materials = m_Scene.GetPool<MaterialComponent>();
	Renderer::BeginScene(camera, DrawOrder::Any);
	for (size_t i = 0, count = meshes.GetSize(); i < count; i++)
	{
		const uint32_t slot = meshes.GetSlot(i);
		if (slot == ComponentPool::None || !meshes.At(i).Mesh)
			continue;
		const MaterialComponent& material = FindMaterial(materials, slot);
		if (material.Color.a >= 1.0f)
			Submit(meshes.At(i).Mesh, material, GetWorldMatrix(slot));
		else
			DrawLater(camera, slot, nullptr);
	}
	Renderer::EndScene();
}

const StandardMaterial* SceneRenderer::FindLitMaterial(uint32_t slot)
{
	const MaterialComponent& simple = FindMaterial(m_Scene.GetPool<MaterialComponent>(), slot);
	if (simple.CustomShader)
		return nullptr;
	const StandardMaterial* standard = m_Scene.GetPool<StandardMaterial>().Find(slot);
	return standard ? standard : &Imitate(simple, m_Imitation);
}

void SceneRenderer::DrawOpaqueLit(const Camera& camera)
{
	if (!m_Lit)
		m_Lit.emplace();
	BeginLitScene(m_Scene, *m_Lit, camera);
	Renderer::BeginScene(camera, DrawOrder::Any);
	m_Scene.Each<MeshComponent>([&](Entity entity, const MeshComponent& component) {
		const uint32_t slot = entity.GetSlot();
		if (!component.Mesh)
			return;
		const StandardMaterial* lit = FindLitMaterial(slot);
		if (lit ? lit->Alpha == AlphaMode::Blend : entity.GetComponent<MaterialComponent>().Color.a < 1.0f)
			DrawLater(camera, slot, lit ? component.Mesh.get() : nullptr);
		else if (lit)
			m_Lit->Submit(component.Mesh, *lit, GetWorldMatrix(slot));
		else
		{
			Submit(component.Mesh, entity.GetComponent<MaterialComponent>(), GetWorldMatrix(slot));
			m_Lit->SubmitShadow(component.Mesh, GetWorldMatrix(slot));
		}
	});
	Renderer::EndScene();
	m_Lit->EndScene();
}

void SceneRenderer::Render(const Camera& camera, const Scene::DrawMore& drawMore)
{
	ENGINE_PROFILE_SCOPE("Render scene");
	UpdateWorldMatrices();
	m_Material = nullptr;
	m_Translucent.clear();
	if (drawMore || IsLit(m_Scene))
		DrawOpaqueLit(camera);
	else
		DrawOpaque(camera);
	if (drawMore)
	{
		const uint64_t version = m_Scene.GetStructureVersion();
		Renderer::BeginScene(camera);
		drawMore(*m_Lit);
		Renderer::EndScene();
		if (m_Scene.GetStructureVersion() != version)
			throw Error("Scene::Render: its function made, moved or destroyed an entity. Do that before or after it.");
		m_Material = nullptr;
	}

	ForEachFlatEntity(m_Scene, [&](Entity entity) { DrawLater(camera, entity.GetSlot(), nullptr, true); });

	std::sort(m_Translucent.begin(), m_Translucent.end(), [&](const Translucent& a, const Translucent& b) {
		return std::tie(a.Depth, m_Cache[a.Slot].Order, a.IsFlat) < std::tie(b.Depth, m_Cache[b.Slot].Order, b.IsFlat);
	});
	RenderCommand::SetDepthWrite(false);
	Renderer2D::BeginScene(camera);
	PoolOf<MeshComponent>& meshes = m_Scene.GetPool<MeshComponent>();
	for (const auto& [depth, slot, isFlat, isLit] : m_Translucent)
	{
		if (isFlat)
			DrawFlatShapes(m_Scene.At(slot), GetWorldMatrix(slot));
		else if (!meshes.Has(slot))
			continue; // drawMore removed it.
		else if (const StandardMaterial* lit = isLit ? FindLitMaterial(slot) : nullptr)
			m_Lit->Draw(meshes.Get(slot).Mesh, *lit, GetWorldMatrix(slot));
		else
			Submit(meshes.Get(slot).Mesh, FindMaterial(m_Scene.GetPool<MaterialComponent>(), slot),
			       GetWorldMatrix(slot));
	}
	Renderer2D::EndScene();
}

Camera SceneRenderer::GetPrimaryCamera()
{
	const Rect viewport = RenderCommand::GetViewport();
	const float aspect = float(std::max(viewport.Width, 1u)) / float(std::max(viewport.Height, 1u));
	std::optional<Camera> found;
	m_Scene.Each<CameraComponent>([&](Entity entity, const CameraComponent& camera) {
		if (found || !camera.Primary)
			return;
		// The inspector lets a value pass through nonsense on its way, so it is held to sense rather than refused.
		const float half = std::max(camera.Size, 1e-4f) / 2.0f,
		            nearClip = camera.Orthographic ? camera.Near : std::max(camera.Near, 1e-4f),
		            farClip = std::max(camera.Far, nearClip + 1e-2f);
		Transform pose = Transform::FromMatrix(entity.GetWorldMatrix());
		pose.Scale = glm::vec3(1.0f);
		found.emplace(camera.Orthographic ? glm::ortho(-half * aspect, half * aspect, -half, half, nearClip, farClip)
		                                  : glm::perspective(glm::radians(glm::clamp(camera.FieldOfView, 1.0f, 179.0f)),
		                                                     aspect, nearClip, farClip),
		              glm::inverse(pose.GetTransform()));
	});
	if (!found)
		throw Error("Scene::Render: no entity has a primary CameraComponent. Add one, or pass a camera.");
	return *found;
}

}
