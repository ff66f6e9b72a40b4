#include "Engine/Render3D/Internal/MeshDrawer.h"

#include "Engine/Render3D/Internal/StandardShading.h"
#include "Engine/Renderer/BuiltInGlsl.h"
#include "Engine/Renderer/Renderer.h"

namespace Engine {

static bool HasLightOrSky(Scene& scene)
{
	return scene.GetPool<DirectionalLight>().GetSize() + scene.GetPool<PointLight>().GetSize() +
	           scene.GetPool<SpotLight>().GetSize() + scene.GetPool<Sky>().GetSize() >
	       0;
}

bool IsLit(Scene& scene)
{
	return HasLightOrSky(scene) || scene.GetPool<StandardMaterial>().GetSize() > 0;
}

static Ref<Shader> MakeBuiltInShader(bool textured)
{
	const std::string define = textured ? "#define TEXTURED\n" : "";
	return Shader::Create("Scene's built-in shading", define + GetBuiltInGlsl("SimpleVertex"),
	                      define + GetBuiltInGlsl("SimpleFragment"));
}

void MeshDrawer::UseMaterial(const MaterialComponent& material)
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

[[gnu::always_inline]] inline void MeshDrawer::Submit(const Ref<VertexArray>& mesh, const MaterialComponent& material,
                                                      const glm::mat4& world)
{
	if (!m_Material || material.Texture != m_Material->Texture || material.CustomShader != m_Material->CustomShader)
		UseMaterial(material);
	if (m_TakesColor)
		(*m_Shader)->SetFloat4("u_Color", material.Color);
	Renderer::Submit(*m_Shader, mesh, world);
}

inline const MaterialComponent& MeshDrawer::FindMaterial(uint32_t slot) const
{
	return m_Materials->Has(slot) ? m_Materials->Get(slot) : m_NoMaterial;
}

inline const StandardMaterial* MeshDrawer::FindLitMaterial(uint32_t slot, const MaterialComponent& simple)
{
	if (!m_LitMaterials || simple.CustomShader)
		return nullptr;
	if (m_LitMaterials->Has(slot))
		return &m_LitMaterials->Get(slot);
	m_Imitation.BaseColor = simple.Color;
	m_Imitation.BaseColorMap = simple.Texture;
	m_Imitation.Alpha = simple.Color.a < 1.0f ? AlphaMode::Blend : simple.Texture ? AlphaMode::Mask : AlphaMode::Opaque;
	m_Imitation.DoubleSided = true;
	return &m_Imitation;
}

/// A scene with neither a sky nor a light gets a sun, and one without a sky gets ambient light.
void MeshDrawer::AddLights(ScenePicture& picture)
{
	Scene& scene = picture.Subject;
	LitRenderer& renderer = m_Lit ? *m_Lit : m_Lit.emplace();
	std::optional<Sky> sky;
	scene.EachInOrder<Sky>([&](Entity, const Sky& candidate) { sky = sky.value_or(candidate); });
	renderer.BeginScene(picture.View, sky.value_or(Sky{.Visible = false}));
	if (!HasLightOrSky(scene))
		renderer.AddLight(DirectionalLight(), {0.33f, -0.79f, -0.51f});

	const auto getWorld = [&](Entity entity) { return picture.Matrices.Get(entity.GetSlot()); };
	scene.EachInOrder<DirectionalLight>(
	    [&](Entity entity, const DirectionalLight& light) { renderer.AddLight(light, -getWorld(entity)[2]); });
	scene.EachInOrder<PointLight>(
	    [&](Entity entity, const PointLight& light) { renderer.AddLight(light, getWorld(entity)[3]); });
	scene.EachInOrder<SpotLight>([&](Entity entity, const SpotLight& light) {
		renderer.AddLight(light, getWorld(entity)[3], -getWorld(entity)[2]);
	});
}

void MeshDrawer::SubmitSolids(ScenePicture& picture)
{
	WorldMatrices& matrices = picture.Matrices;
	PoolOf<MeshComponent>& meshes = *m_Meshes;
	for (const uint32_t slot : matrices.GetSlots())
	{
		const MeshComponent* component = meshes.Find(slot);
		if (!component || !component->Mesh)
			continue;
		const Ref<VertexArray>& mesh = component->Mesh;
		const MaterialComponent& simple = FindMaterial(slot);
		const StandardMaterial* lit = FindLitMaterial(slot, simple);
		const int flatAxis = m_Flats.FindFlatAxis(*mesh);
		if (lit)
		{
			const glm::mat4 world = matrices.Get(slot);
			if (lit->Alpha == AlphaMode::Blend)
				picture.DrawLater(slot, LitRenderer::GetSortingDepth(picture.View, *mesh, world));
			else if (flatAxis >= 0)
				m_Flats.Items.push_back({slot, flatAxis, Look::Hash()(Look(mesh, *lit, world))});
			else
				m_Lit->Submit(mesh, *lit, world);
			continue;
		}
		if (simple.Color.a < 1.0f)
		{
			picture.DrawLater(slot);
			continue;
		}
		if (m_LitMaterials)
			m_Lit->SubmitShadow(mesh, matrices.Get(slot));
		if (flatAxis < 0)
			Submit(mesh, simple, matrices.Get(slot));
		else
		{
			uint64_t look = 0;
			for (const void* resource :
			     std::array<const void*, 3>{mesh.get(), simple.Texture.get(), simple.CustomShader.get()})
				look = MixHash(look, reinterpret_cast<uintptr_t>(resource));
			m_Flats.Items.push_back({slot, flatAxis, look});
		}
	}
}

void MeshDrawer::SubmitFlats(ScenePicture& picture, bool inOrder)
{
	for (const FlatMeshes::Item& item : m_Flats.Items)
	{
		if (item.NeedsOrder != inOrder)
			continue;
		const Ref<VertexArray>& mesh = m_Meshes->Get(item.Slot).Mesh;
		const MaterialComponent& simple = FindMaterial(item.Slot);
		const glm::mat4 world = picture.Matrices.Get(item.Slot);
		if (const StandardMaterial* lit = FindLitMaterial(item.Slot, simple); !lit)
			Submit(mesh, simple, world);
		else if (inOrder)
			m_Lit->SubmitInOrder(mesh, *lit, world);
		else
			m_Lit->Submit(mesh, *lit, world);
	}
}

void MeshDrawer::DrawOpaque(ScenePicture& picture)
{
	Scene& scene = picture.Subject;
	m_Meshes = &scene.GetPool<MeshComponent>();
	m_Materials = &scene.GetPool<MaterialComponent>();
	m_LitMaterials = picture.More || IsLit(scene) ? &scene.GetPool<StandardMaterial>() : nullptr;
	m_Material = nullptr;
	if (m_LitMaterials)
		AddLights(picture);

	if (m_Meshes->GetSize() > 0)
	{
		m_Flats.Clear();
		Renderer::BeginScene(picture.View, DrawOrder::Any);
		SubmitSolids(picture);
		m_Flats.FindTies([&](const FlatMeshes::Item& item) {
			return FlatMeshes::HashPlane(*m_Meshes->Get(item.Slot).Mesh, item.Axis, picture.Matrices.Get(item.Slot));
		});
		SubmitFlats(picture, false);
		Renderer::EndScene();
		Renderer::BeginScene(picture.View);
		SubmitFlats(picture, true);
		Renderer::EndScene();
	}
	if (m_LitMaterials)
		m_Lit->EndScene();

	if (picture.More)
	{
		Renderer::BeginScene(picture.View);
		picture.More(*m_Lit);
		Renderer::EndScene();
		picture.CheckUnchanged();
	}
}

void MeshDrawer::DrawTranslucent(ScenePicture& picture, uint32_t slot)
{
	const MeshComponent* component = m_Meshes->Find(slot);
	if (!component)
		return; // The app's own drawing removed it.
	const MaterialComponent& simple = FindMaterial(slot);
	if (const StandardMaterial* lit = FindLitMaterial(slot, simple))
		m_Lit->Draw(component->Mesh, *lit, picture.Matrices.Get(slot));
	else
		Submit(component->Mesh, simple, picture.Matrices.Get(slot));
}

}
