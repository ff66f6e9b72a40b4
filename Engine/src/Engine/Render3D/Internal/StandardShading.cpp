#include "Engine/Render3D/Internal/StandardShading.h"

#include "Engine/Core/Error.h"
#include "Engine/Renderer/BuiltInGlsl.h"
#include "Engine/Renderer/Framebuffer.h"
#include "Engine/Renderer/Geometry/Mesh.h"

#include <glm/gtc/matrix_transform.hpp>

#include <bit>

namespace Engine {
namespace {

/// The first five follow MaterialMaps.
enum Feature : uint32_t
{
	ColorMap = 1 << 0,
	MetalMap = 1 << 1,
	NormalMap = 1 << 2,
	OcclusionMap = 1 << 3,
	EmissiveMap = 1 << 4,
	VertexColor = 1 << 5,
	Tangent = 1 << 6,
	SecondUV = 1 << 7,
	Masked = 1 << 8,
	Blended = 1 << 9,
	Unlit = 1 << 10,
	DepthOnly = 1 << 11,
	Shadowed = 1 << 12,
	DecodesColor = 1 << 13,
	DecodesEmissive = 1 << 14,
	AnyMap = (1 << 5) - 1
};
constexpr std::array FeatureNames = {"COLOR_MAP",    "METAL_MAP",  "NORMAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP",
                                     "VERTEX_COLOR", "TANGENT",    "SECOND_UV",  "MASKED",        "BLENDED",
                                     "UNLIT",        "DEPTH_ONLY", "SHADOWED"};
constexpr std::array<std::string_view, MaterialMaps.size()> MapUniforms = {"u_Map0", "u_Map1", "u_Map2", "u_Map3",
                                                                           "u_Map4"};

/// Whether an 8-bit format holds sRGB values that the GPU leaves as they are.
bool IsRawSRGB(ImageFormat format)
{
	return format < ImageFormat::SRGBA8;
}

uint32_t ListFeatures(const Look& look, bool depthOnly, bool shadowed)
{
	uint32_t features = 0;
	const auto add = [&](uint32_t feature, bool wanted) { features |= wanted ? feature : 0; };
	for (size_t i = 0; i < look.Maps.size(); i++)
		add(1u << i, look.Maps[i]);
	add(DecodesColor, look.Maps.front() && IsRawSRGB(look.Maps.front()->GetSpecification().Format));
	add(DecodesEmissive, look.Maps.back() && IsRawSRGB(look.Maps.back()->GetSpecification().Format));
	for (const Ref<VertexBuffer>& buffer : look.Mesh->GetVertexBuffers())
		for (const BufferElement& element : buffer->GetLayout())
		{
			add(VertexColor, element.Name == "a_Color");
			add(Tangent,
			    element.Name == "a_Tangent" && element.Type == ShaderDataType::Float4 && (features & NormalMap));
			add(SecondUV, element.Name == "a_TexCoord1" && (features & OcclusionMap));
		}
	add(Masked, look.Alpha == AlphaMode::Mask);
	add(Blended, look.Alpha == AlphaMode::Blend);
	add(Shadowed, shadowed);

	if (depthOnly)
		return DepthOnly | Unlit | (features & Masked ? features & (Masked | ColorMap | VertexColor) : 0);
	return look.Unlit ? Unlit | (features & (Masked | Blended | ColorMap | DecodesColor | VertexColor)) : features;
}

Ref<Shader> MakeVariant(uint32_t features, uint32_t lights)
{
	std::string defines = fmt::format(
	    "#define LIGHTS {}\n#define MOST_LIGHTS {}\n#define DECODES_COLOR {}\n#define DECODES_EMISSIVE {}\n{}", lights,
	    Illumination::MostLights, (features & DecodesColor) != 0, (features & DecodesEmissive) != 0,
	    features & AnyMap ? "#define MAPPED\n" : "");
	for (size_t i = 0; i < FeatureNames.size(); i++)
		if (features >> i & 1)
			defines += fmt::format("#define {}\n", FeatureNames[i]);
	return Shader::Create("the standard material", defines + GetBuiltInGlsl("LitVertex"),
	                      defines + GetBuiltInGlsl("LitCommon") + GetBuiltInGlsl("LitLight") +
	                          GetBuiltInGlsl("LitFragment"));
}

}

Look::Look(const Ref<VertexArray>& mesh, const StandardMaterial& material, const glm::mat4& transform)
    : Mesh(mesh.get()), Maps(), Alpha(CheckEnum("StandardMaterial::Alpha", material.Alpha, AlphaMode::Blend)),
      DoubleSided(material.DoubleSided), Unlit(material.Unlit), CastsShadow(material.CastsShadow),
      Mirrored(glm::determinant(glm::mat3(transform)) < 0.0f)
{
	if (!mesh)
		throw Error("LitRenderer: the vertex array is null. Make it with VertexArray::Create first.");
	for (size_t i = 0; i < Maps.size(); i++)
		Maps[i] = (material.*MaterialMaps[i]).get();
}

size_t Look::Hash::operator()(const Look& look) const
{
	uint64_t maps = look.Mirrored;
	for (const Texture2D* map : look.Maps)
		maps = maps * 31 + std::hash<const void*>()(map);
	return MixHash(maps, std::hash<const void*>()(look.Mesh));
}

const glm::vec3& SurfaceConverter::Linearize(const glm::vec3& color)
{
	const uint64_t hash = MixHash(0, std::bit_cast<uint32_t>(color.r + color.g * 3.1f + color.b * 7.3f));
	auto& [known, linear] = m_Known[hash % m_Known.size()];
	if (std::exchange(known, color) != color)
		linear = ToLinear(color);
	return linear;
}

SurfaceValues SurfaceConverter::Convert(const StandardMaterial& material)
{
	const glm::vec3 glow = material.Emissive == glm::vec3(0.0f)
	                           ? glm::vec3(0.0f)
	                           : Linearize(material.Emissive) * std::max(material.EmissiveStrength, 0.0f);
	return {{Linearize(material.BaseColor), material.BaseColor.a},
	        {glm::clamp(glm::vec2(material.Metallic, material.Roughness), 0.0f, 1.0f), material.NormalScale,
	         material.OcclusionStrength},
	        {glow, material.AlphaCutoff}};
}

void StandardShading::Refresh()
{
	// An ordinary camera turns a right-handed world into left-handed clip space.
	m_ViewIsMirrored = glm::determinant(glm::dmat4(m_Illumination.View.GetViewProjectionMatrix())) > 0.0;
	for (auto& [key, variant] : m_Variants)
		if (std::exchange(variant.IsFresh, false))
			for (size_t i = 0; i < MapUniforms.size(); i++)
				if (key.first >> i & 1)
					variant.Program->SetTexture(MapUniforms[i],
					                            nullptr); // Nothing here may keep a user's texture alive.
}

void StandardShading::SetSky(Shader& shader) const
{
	const Sky& sky = m_Illumination.Surroundings;
	const Framebuffer* target = Framebuffer::GetBound();
	shader.SetFloat3("u_Zenith", ToLinear(sky.Zenith));
	shader.SetFloat3("u_Horizon", ToLinear(sky.Horizon));
	shader.SetFloat3("u_Ground", ToLinear(sky.Ground));
	shader.SetFloat("u_Exposure", std::max(sky.Exposure, 0.0f));
	shader.SetBool("u_MapsTones", sky.Tones == ToneMapping::Neutral);
	const auto& formats = target ? &target->GetSpecification().Attachments : nullptr;
	shader.SetBool("u_Encodes", !formats || std::any_of(formats->begin(), formats->end(), IsRawSRGB));
}

void StandardShading::SetLights(Shader& shader, uint32_t lights) const
{
	const Illumination& light = m_Illumination;
	SetSky(shader);
	const glm::dvec4 eye = glm::inverse(glm::dmat4(light.View.GetViewProjectionMatrix()))[2];
	shader.SetFloat4("u_Eye", -glm::normalize(eye));
	shader.SetBool("u_Mirrored", m_ViewIsMirrored);
	shader.SetFloat("u_Ambient", std::max(light.Surroundings.Ambient, 0.0f));
	shader.SetFloat3("u_ToSun", light.ToSun);
	shader.SetFloat3("u_SunColor", light.SunColor);
	shader.SetMat4("u_ToShadow", light.Shadow.ToMap);
	shader.SetFloat3("u_ShadowTexel", light.Shadow.TexelSizes);
	shader.SetFloat4("u_ShadowFade", light.Shadow.Fade);
	shader.SetTexture("u_ShadowMap", light.Shadow.Map);
	if (lights == 0)
		return;
	std::array<glm::vec4, Illumination::MostLights * Illumination::RowsPerLight> rows{};
	std::copy(light.LightRows.begin(), light.LightRows.end(), rows.begin());
	shader.SetFloat4Array("u_Lights", rows.data(), lights * Illumination::RowsPerLight);
}

const Ref<Shader>& StandardShading::Select(const Look& look, const StandardMaterial& material, bool depthOnly)
{
	const uint32_t features = ListFeatures(look, depthOnly, m_Illumination.Shadow.Map != nullptr);
	// A fixed count unrolls. Rounding it up with black lights spares a new shader for each light that is added.
	const auto count = uint32_t(m_Illumination.LightRows.size() / Illumination::RowsPerLight);
	const uint32_t lights = features & Unlit || count == 0 ? 0 : std::bit_ceil(count);

	Variant& variant = m_Variants[{features, lights}];
	if (!variant.Program)
		variant.Program = MakeVariant(features, lights);
	if (!std::exchange(variant.IsFresh, true) && !depthOnly)
		SetLights(*variant.Program, lights);
	for (size_t i = 0; i < MapUniforms.size(); i++)
		if (features >> i & 1)
			variant.Program->SetTexture(MapUniforms[i], material.*MaterialMaps[i]);
	return variant.Program;
}

CullMode StandardShading::GetCullMode(const Look& look) const
{
	return look.Mirrored != m_ViewIsMirrored ? CullMode::Front : CullMode::Back;
}

void StandardShading::DrawSky()
{
	if (!m_SkyShader)
	{
		m_SkyShader = Shader::Create("the sky", GetBuiltInGlsl("LitCommon") + GetBuiltInGlsl("SkyVertex"),
		                             GetBuiltInGlsl("SkyFragment"));
		m_SkyMesh = Mesh::Sphere(32, 48).Upload();
	}
	const Camera& camera = m_Illumination.View;
	glm::mat4 turn = camera.GetViewProjectionMatrix();
	if (glm::vec3(turn[0].w, turn[1].w, turn[2].w) == glm::vec3(0.0f)) // Parallel rays would all see one colour.
	{
		const Rect viewport = RenderCommand::GetViewport();
		const float aspect = float(std::max(viewport.Width, 1u)) / float(std::max(viewport.Height, 1u));
		turn = glm::perspective(glm::radians(45.0f), aspect, 0.1f, 10.0f) * camera.GetViewMatrix();
	}
	SetSky(*m_SkyShader);
	m_SkyShader->SetMat4("u_Turn", turn);
	RenderCommand::SetState({.Blend = BlendMode::None, .DepthWrite = false});
	RenderCommand::Draw(m_SkyShader, m_SkyMesh);
}

}
