#include "Engine/Render3D/Render3D.h"

#include "Engine/Render3D/Internal/MeshDrawer.h"
#include "Engine/Renderer/Geometry/MeshTriangles.h"
#include "Engine/World/Components.h"

namespace Engine {

static constexpr Fields::Range ZeroToOne{0.0f, 1.0f};

static void ListMaterialFields(StandardMaterial& material, Fields& fields)
{
	fields.Color("Color", material.BaseColor);
	fields("Metallic", material.Metallic, ZeroToOne);
	fields("Roughness", material.Roughness, ZeroToOne);
	fields.Color("Emissive", material.Emissive);
	fields("Strength", material.EmissiveStrength, Fields::Range{0.0f, 100.0f, true});
	fields.Choice("Alpha", material.Alpha, std::array{"opaque", "mask", "blend"});
	fields("Cutoff", material.AlphaCutoff, ZeroToOne);
	fields("Two-sided", material.DoubleSided);
	fields("Unlit", material.Unlit);
	fields("Shadow", material.CastsShadow);
	for (size_t i = 0; i < MaterialMaps.size(); i++)
		fields(MaterialMapNames[i], material.*MaterialMaps[i]);
	fields("Bumps", material.NormalScale, Fields::Range{0.0f, 4.0f});
	fields("Occlusion", material.OcclusionStrength, ZeroToOne);
}

static void ListDirectionalFields(DirectionalLight& light, Fields& fields)
{
	fields.Color("Color", light.Color);
	fields("Intensity", light.Intensity, Fields::Range{0.0f, 20.0f});
	fields("Shadows", light.CastsShadows);
	fields("Softness", light.Softness, ZeroToOne);
	fields("Reach", light.ShadowDistance, Fields::Range{1.0f, 10000.0f, true});
}

template<typename Light>
static void ListPointFields(Light& light, Fields& fields)
{
	fields.Color("Color", light.Color);
	fields("Intensity", light.Intensity, Fields::Range{0.0f, 10000.0f, true});
	fields("Range", light.Range, Fields::Range{0.0f, 1000.0f, true});
}

static void ListSpotFields(SpotLight& light, Fields& fields)
{
	ListPointFields(light, fields);
	fields("Inner angle", light.InnerAngle, Fields::Range{0.0f, 90.0f});
	fields("Outer angle", light.OuterAngle, Fields::Range{0.0f, 90.0f});
}

static void ListSkyFields(Sky& sky, Fields& fields)
{
	fields.Color("Zenith", sky.Zenith);
	fields.Color("Horizon", sky.Horizon);
	fields.Color("Ground", sky.Ground);
	fields("Ambient", sky.Ambient, Fields::Range{0.0f, 4.0f});
	fields("Visible", sky.Visible);
	fields("Exposure", sky.Exposure, Fields::Range{0.01f, 100.0f, true});
	fields.Choice("Tones", sky.Tones, std::array{"neutral", "none"});
}

static void ListPaintFields(MaterialComponent& material, Fields& fields)
{
	fields.Color("Color", material.Color);
	fields("Texture", material.Texture);
	fields("Shader", material.CustomShader);
}

static Bounds MeasureMesh(const MeshComponent& component)
{
	return component.Mesh ? component.Mesh->GetBounds() : Bounds();
}

Bounds Scene::MeasureMeshes()
{
	WorldMatrices& matrices = UpdateWorldMatrices();
	Bounds bounds;
	Each<MeshComponent>([&](Entity entity, const MeshComponent& component) {
		bounds.Include(MeasureMesh(component), matrices.Get(entity.GetSlot()));
	});
	return bounds;
}

template<typename Light>
static void RegisterLight(std::string name, void (*listFields)(Light&, Fields&))
{
	RegisterComponent<Light>(
	    std::move(name), listFields,
	    {.Icon =
	         [](const Light& light) {
		         return EditorIcon{.Color = light.Color, .ShowsDirection = !std::is_same_v<Light, PointLight>};
	         },
	     .CreateAt = Transform{{0.0f, 3.0f, 0.0f}, glm::radians(glm::vec3(-60.0f, -30.0f, 0.0f))}});
}

void RegisterRender3D()
{
	RegisterComponent<MeshComponent>(
	    "Mesh", [](MeshComponent& component, Fields& fields) { fields("Mesh", component.Mesh); },
	    {.Measure = MeasureMesh, .Hit = [](const MeshComponent& component, const Ray& ray) {
		     return MeshTriangles(*component.Mesh).Hit(ray);
	     }});
	RegisterComponent<MaterialComponent>("Material", ListPaintFields);
	RegisterComponent<StandardMaterial>("Standard material", ListMaterialFields);
	RegisterLight("Directional light", ListDirectionalFields);
	RegisterLight("Point light", ListPointFields<PointLight>);
	RegisterLight("Spot light", ListSpotFields);
	RegisterComponent<Sky>("Sky", ListSkyFields, {.CreateAt = Transform()});
	RegisterDrawer<MeshDrawer>();
}

}
