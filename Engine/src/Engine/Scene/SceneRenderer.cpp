#include "Engine/Scene/SceneRenderer.h"

#include "Engine/Core/Profiler.h"
#include "Engine/Renderer/RenderCommand.h"
#include "Engine/Renderer/Renderer.h"
#include "Engine/Renderer/Renderer2D.h"
#include "Engine/Scene/FlatShapes.h"
#include "Engine/Scene/MeshTriangles.h"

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

inline glm::mat4 SceneRenderer::GetLocalMatrix(uint32_t slot)
{
	const Transform& transform = m_Transforms->Get(slot);
	Cached& cached = m_Cache[slot];
	constexpr size_t rotationAndScale = 2 * sizeof(glm::vec3);
	if (std::memcmp(reinterpret_cast<const std::byte*>(&transform) + offsetof(Transform, Rotation),
	                reinterpret_cast<const std::byte*>(&cached), rotationAndScale) != 0)
		cached = {transform.Rotation, transform.Scale, transform.GetTransform(), cached.FamilyIndex, cached.Order};
	return {glm::vec4(cached.Basis[0], 0.0f), glm::vec4(cached.Basis[1], 0.0f), glm::vec4(cached.Basis[2], 0.0f),
	        glm::vec4(transform.Translation, 1.0f)};
}

inline glm::mat4 SceneRenderer::GetWorldMatrix(uint32_t slot)
{
	const uint32_t index = m_Cache[slot].FamilyIndex;
	return index == ComponentPool::None ? GetLocalMatrix(slot) : m_Family[index].World;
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

void SceneRenderer::Render(const Camera& camera)
{
	ENGINE_PROFILE_SCOPE("Render scene");
	UpdateWorldMatrices();
	static const MaterialComponent plain;
	PoolOf<MeshComponent>& meshes = m_Scene.GetPool<MeshComponent>();
	PoolOf<MaterialComponent>& materials = m_Scene.GetPool<MaterialComponent>();
	m_Material = nullptr;
	m_Translucent.clear();

	const auto drawLater = [&](uint32_t slot, bool isFlat) {
		if (const float depth = (camera.GetViewMatrix() * GetWorldMatrix(slot)[3]).z; !std::isnan(depth))
			m_Translucent.push_back({depth, slot, isFlat});
	};

	Renderer::BeginScene(camera, DrawOrder::Any);
	for (size_t i = 0, count = meshes.GetSize(); i < count; i++)
	{
		const uint32_t slot = meshes.GetSlot(i);
		if (slot == ComponentPool::None || !meshes.At(i).Mesh)
			continue;
		const MaterialComponent& material = materials.Has(slot) ? materials.Get(slot) : plain;
		if (material.Color.a >= 1.0f)
			Submit(meshes.At(i).Mesh, material, GetWorldMatrix(slot));
		else
			drawLater(slot, false);
	}
	Renderer::EndScene();

	ForEachFlatEntity(m_Scene, [&](Entity entity) { drawLater(entity.GetSlot(), true); });

	std::sort(m_Translucent.begin(), m_Translucent.end(), [&](const Translucent& a, const Translucent& b) {
		return std::tie(a.Depth, m_Cache[a.Slot].Order, a.IsFlat) < std::tie(b.Depth, m_Cache[b.Slot].Order, b.IsFlat);
	});
	const RenderState state = RenderCommand::GetState();
	RenderCommand::SetDepthWrite(false);
	Renderer2D::BeginScene(camera);
	for (const auto& [depth, slot, isFlat] : m_Translucent)
	{
		if (isFlat)
			DrawFlatShapes(m_Scene.At(slot), GetWorldMatrix(slot));
		else
			Submit(meshes.Get(slot).Mesh, materials.Get(slot), GetWorldMatrix(slot));
	}
	Renderer2D::EndScene();
	RenderCommand::SetState(state);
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

Entity SceneRenderer::Pick(const Ray& ray)
{
	UpdateWorldMatrices();
	Entity nearest;
	float nearestDistance = std::numeric_limits<float>::max();
	const glm::vec3 direction = glm::normalize(ray.Direction);
	std::optional<MeshTriangles> triangles;
	const VertexArray* measured = nullptr;
	m_Scene.Each<MeshComponent>([&](Entity entity, const MeshComponent& component) {
		if (!component.Mesh)
			return;
		if (std::exchange(measured, component.Mesh.get()) != component.Mesh.get())
			triangles.emplace(*component.Mesh);
		if (triangles->GetCount() == 0)
			return;

		// Most objects lie outside a sphere around them.
		glm::mat4 world = GetWorldMatrix(entity.GetSlot());
		const glm::vec3 half = triangles->GetBounds().GetHalfSize(),
		                offset = glm::vec3(world * glm::vec4(triangles->GetBounds().GetCenter(), 1.0f)) - ray.Origin;
		const glm::vec3 reach = glm::abs(glm::vec3(world[0])) * half.x + glm::abs(glm::vec3(world[1])) * half.y +
		                        glm::abs(glm::vec3(world[2])) * half.z;
		const glm::vec3 miss = glm::cross(offset, direction);
		if (glm::dot(miss, miss) > glm::dot(reach, reach))
			return;

		// A mesh scaled flat still shows, and a matrix needs some thickness to be inverted.
		for (int axis = 0; axis < 3; axis++)
			if (world[axis] == glm::vec4(0.0f))
				world[axis] = glm::vec4(
				    glm::cross(glm::vec3(world[(axis + 1) % 3]), glm::vec3(world[(axis + 2) % 3])) * 1e-4f, 0.0f);
		const glm::mat4 toLocal = glm::inverse(world);
		const auto distance =
		    triangles->Hit({toLocal * glm::vec4(ray.Origin, 1.0f), toLocal * glm::vec4(direction, 0.0f)});
		if (distance && *distance <= nearestDistance)
		{
			nearestDistance = *distance;
			nearest = entity;
		}
	});

	ForEachFlatEntity(m_Scene, [&](Entity entity) {
		const glm::mat4 world = GetWorldMatrix(entity.GetSlot());
		// Solves origin + t * direction = its origin + x * its x axis + y * its y axis.
		const glm::vec3 xyt =
		    glm::inverse(glm::mat3(world[0], world[1], -direction)) * (ray.Origin - glm::vec3(world[3]));
		const float slack = 1e-5f * xyt.z;
		const bool onTop =
		    xyt.z < nearestDistance - slack ||
		    (xyt.z <= nearestDistance + slack && m_Cache[entity.GetSlot()].Order > m_Cache[nearest.GetSlot()].Order);
		if (!(xyt.z >= 0.0f) || !onTop)
			return;
		const Bounds area = MeasureFlatShapes(entity);
		if (xyt.x >= area.Min.x && xyt.x <= area.Max.x && xyt.y >= area.Min.y && xyt.y <= area.Max.y)
		{
			nearestDistance = xyt.z;
			nearest = entity;
		}
	});
	return nearest;
}

}
