#include "support/LitTest.h"

#include <glm/gtc/constants.hpp>

namespace {

using glm::dvec3;

/// Appendix B of the glTF 2.0 specification, times the cosine, term by term.
dvec3 Reflectance(const dvec3& base, double metallic, double roughness, const dvec3& n, const dvec3& v, const dvec3& l)
{
	const dvec3 h = glm::normalize(l + v);
	const double pi = glm::pi<double>(), a2 = std::pow(roughness, 4.0), nl = glm::dot(n, l),
	             nv = std::abs(glm::dot(n, v)), nh = glm::dot(n, h);
	if (nl <= 0.0)
		return {};
	const double d = a2 / (pi * std::pow(nh * nh * (a2 - 1.0) + 1.0, 2.0));
	const double g =
	    2.0 * nl * nv / (nv * std::sqrt(a2 + (1.0 - a2) * nl * nl) + nl * std::sqrt(a2 + (1.0 - a2) * nv * nv));
	const double specular = d * g / (4.0 * nv * nl), w = std::pow(1.0 - std::abs(glm::dot(v, h)), 5.0);
	const dvec3 dielectric = glm::mix(base / pi, dvec3(specular), 0.04 + 0.96 * w),
	            metal = (base + (1.0 - base) * w) * specular;
	return glm::mix(dielectric, metal, metallic) * nl;
}

constexpr dvec3 Facing(0.0, 0.0, 1.0);

DirectionalLight MakeWhiteLight(float intensity = 2.0f)
{
	return {glm::vec3(1.0f), intensity, false};
}

}

class Lighting : public LitTest
{
public:
	/// The middle of a quad under one white light.
	Pixel ShadeQuad(const StandardMaterial& material, const glm::vec3& toLight, const glm::mat4& transform = Everywhere,
	                const Ref<VertexArray>& mesh = nullptr)
	{
		return Light([&] {
			       Lit.AddLight(MakeWhiteLight(), -toLight);
			       Lit.Submit(mesh ? mesh : Quad, material, transform);
		       })
		    .At(32, 32);
	}

	static Pixel Expect(const StandardMaterial& material, const dvec3& normal, const dvec3& toLight)
	{
		return Encode(2.0 * Reflectance(Decode(material.BaseColor), material.Metallic, material.Roughness,
		                                glm::normalize(normal), Facing, glm::normalize(toLight)));
	}

	/// Looks straight down on x and z from -4 to 4.
	void LookDown()
	{
		Start(256, 256);
		View = Camera(glm::ortho(-4.0f, 4.0f, -4.0f, 4.0f, 0.0f, 20.0f),
		              glm::lookAt(glm::vec3(0, 10, 0), glm::vec3(0.0f), {0, 0, -1}));
	}

	Ref<VertexArray> Plane = Mesh::Plane().Upload(), Cube = Mesh::Cube().Upload();
};
ON_BOTH_BACKENDS(Lighting);

TEST_P(Lighting, RandomMaterialsFollowTheSpecification)
{
	Random random(8);
	for (int i = 0; i < 60; i++)
	{
		const StandardMaterial material{{random.Vector(0.1f, 1.0f), 1.0f},
		                                i % 3 == 2 ? random.Between(0, 1) : float(i % 3),
		                                random.Between(0.15f, 1.0f)};
		const glm::mat4 turn = RotateY(random.Between(-1.2f, 1.2f)) * RotateX(random.Between(-0.8f, 0.8f));
		const glm::vec3 toLight = random.Vector(-1.0f, 1.0f) + glm::vec3(turn[2]);
		EXPECT_THAT(ShadeQuad(material, toLight, turn), IsNear(Expect(material, turn[2], toLight), 1)) << i;
	}
}

TEST_P(Lighting, PointAndSpotLightsFallOffAsKhronosSays)
{
	PerspectiveCamera camera(50.0f, 1.0f);
	camera.LookAt({0.5f, 0.3f, 3.0f}, {});
	View = camera;
	const StandardMaterial material{{0.9f, 0.7f, 0.5f, 1.0f}, 0.2f, 0.45f};
	const glm::vec3 lamp(-0.6f, 0.2f, 0.8f), spot(0.4f, -0.3f, 1.5f),
	    axis = glm::normalize(glm::vec3(0.1f, 0.2f, -1.0f));
	const Image image = Light([&] {
		Lit.Submit(Quad, material, Scale(20.0f));
		Lit.AddLight(PointLight{{1.0f, 0.5f, 0.0f}, 1.2f, 1.9f}, lamp);
		Lit.AddLight(SpotLight{{0.0f, 0.5f, 1.0f}, 5.0f, 0.0f, 12.0f, 30.0f}, spot, axis);
		Lit.AddLight(MakeWhiteLight(0.2f), {0, 0, -1});
		Lit.AddLight(DirectionalLight{glm::vec3(1.0f), 0.1f}, {0, -1, -1});
	});
	for (uint32_t i = 0; i < 64 * 64; i += 7)
	{
		const dvec3 point =
		    View.ScreenPointToRay(glm::vec2(i % 64, i / 64) + 0.5f, {64, 64}).HitPlane({}, Facing).value();
		const auto reflect = [&](const dvec3& toLight) {
			return Reflectance(Decode(material.BaseColor), 0.2, 0.45, Facing,
			                   glm::normalize(dvec3(camera.GetPosition()) - point), glm::normalize(toLight));
		};
		const dvec3 toLamp = dvec3(lamp) - point, toSpot = dvec3(spot) - point;
		const double window = std::clamp(1.0 - std::pow(glm::length(toLamp) / 1.9, 4.0), 0.0, 1.0),
		             outer = std::cos(glm::radians(30.0));
		const double cone = std::clamp((glm::dot(dvec3(axis), -glm::normalize(toSpot)) - outer) /
		                                   (std::cos(glm::radians(12.0)) - outer),
		                               0.0, 1.0);
		const dvec3 expected =
		    reflect(toLamp) * Decode({1.0, 0.5, 0.0}) * 1.2 * window / glm::dot(toLamp, toLamp) +
		    reflect(toSpot) * Decode({0.0, 0.5, 1.0}) * 5.0 * cone * cone / glm::dot(toSpot, toSpot) +
		    reflect(Facing) * 0.2 + reflect({0, 1, 1}) * 0.1;
		ASSERT_THAT(image.At(i % 64, i / 64), IsNear(Encode(expected), 1)) << i;
	}
}

TEST_P(Lighting, NormalsSurviveStretchesMirrorsAndBackFaces)
{
	const glm::vec3 toLight(0.5f, 0.2f, 1.0f);
	StandardMaterial material{{0.8f, 0.6f, 0.4f, 1.0f}};
	for (const glm::vec3 scale : {glm::vec3(3, 1, 0.5f), glm::vec3(-3, 1, 0.5f), glm::vec3(1, -2, 4)})
	{
		const glm::mat4 transform = Scale(scale) * RotateY(0.7f);
		const glm::vec3 normal = glm::transpose(glm::inverse(transform))[2];
		EXPECT_THAT(ShadeQuad(material, toLight, transform), IsNear(Expect(material, normal, toLight), 1)) << scale.x;
	}
	const glm::mat4 turnedAway = RotateY(glm::radians(200.0f));
	EXPECT_EQ(ShadeQuad(material, toLight, turnedAway), Black);
	EXPECT_EQ(ShadeQuad(material, toLight, Scale({1, 1, -1})), Black);
	material.DoubleSided = true;
	EXPECT_THAT(ShadeQuad(material, toLight, turnedAway), IsNear(Expect(material, -turnedAway[2], toLight), 1));
	EXPECT_THAT(ShadeQuad(material, toLight, Scale({1, 1, -1})), IsNear(Expect(material, Facing, toLight), 1));
}

TEST_P(Lighting, NormalMapsFollowTangentsOrUVs)
{
	const Ref<VertexArray> withTangents = Mesh::Quad().Upload();
	withTangents->AddVertexBuffer(
	    VertexBuffer::Create(std::vector(4, glm::vec4(1, 0, 0, 1)), {{ShaderDataType::Float4, "a_Tangent"}}));
	const StandardMaterial material{
	    .NormalScale = 0.8f, .DoubleSided = true, .NormalMap = MakeSolidTexture({200, 90, 220, 255})};
	const glm::vec3 bent = (glm::vec3(200, 90, 220) / 127.5f - 1.0f) * glm::vec3(0.8f, 0.8f, 1.0f),
	                toLight(0.6f, -0.4f, 1.0f);
	for (const Ref<VertexArray>& mesh : {Quad, withTangents})
		for (const glm::mat4& transform :
		     {glm::mat4(1.0f), RotateZ(2.0f), Scale({-1, 1, 1}), RotateY(3.0f), Scale({1, 1, -1})})
		{
			const glm::vec3 normal = glm::mat3(transform) * bent * (transform[2].z < 0.0f ? -1.0f : 1.0f);
			EXPECT_THAT(ShadeQuad(material, toLight, transform, mesh), IsNear(Expect(material, normal, toLight), 1))
			    << (mesh == Quad) << transform[0].x << transform[2].z;
		}
}

TEST_P(Lighting, EachMapScalesItsValues)
{
	const Pixel texel(200, 130, 70, 255);
	const Ref<Texture2D> raw = MakeSolidTexture(texel), srgb = Texture2D::Create({.Format = ImageFormat::SRGBA8});
	srgb->SetData(&texel, 4);
	const dvec3 color = Decode(ToColor(texel)), grey = Decode(dvec3(0.8)),
	            toLight = glm::normalize(dvec3(0.3, 0.0, 1.0));
	for (const Ref<Texture2D>& map : {raw, srgb})
	{
		EXPECT_THAT(ShadeQuad({.BaseColor = glm::vec4(0.8f), .BaseColorMap = map}, toLight),
		            IsNear(Encode(2.0 * Reflectance(color * grey, 0.0, 0.5, Facing, Facing, toLight)), 1));
		EXPECT_THAT(ShadeQuad({.Emissive = glm::vec3(0.8f), .EmissiveStrength = 1.5f, .EmissiveMap = map}, -Facing),
		            IsNear(Encode(color * grey * 1.5), 1));
		EXPECT_THAT(ShadeQuad({.Unlit = true, .BaseColorMap = map}, -Facing), IsNear(texel, 1));
	}
	EXPECT_THAT(
	    ShadeQuad({.BaseColor = glm::vec4(0.8f), .Metallic = 0.9f, .Roughness = 0.9f, .MetallicRoughnessMap = raw},
	              toLight),
	    IsNear(Encode(2.0 * Reflectance(grey, 0.9 * 70 / 255, 0.9 * 130 / 255, Facing, Facing, toLight)), 1));

	// White in an even sky gives back all of it, less the occlusion.
	Surroundings = {glm::vec3(0.8f), glm::vec3(0.8f), glm::vec3(0.8f), 1.0f, false, 1.0f, ToneMapping::None};
	EXPECT_THAT(ShadeQuad({.OcclusionStrength = 0.7f, .OcclusionMap = raw}, -Facing),
	            IsNear(Encode(grey * (1.0 + 0.7 * (200.0 / 255.0 - 1.0))), 1));
}

TEST_P(Lighting, AmbientLightIsTheAverageOfTheSky)
{
	Surroundings = {{0.2f, 0.4f, 0.9f}, {0.9f, 0.8f, 0.7f}, {0.3f, 0.2f, 0.1f}, 1.0f, true, 1.0f, ToneMapping::None};
	const auto radiance = [&](double up) {
		return glm::mix(Decode(up > 0.0 ? Surroundings.Zenith : Surroundings.Ground), Decode(Surroundings.Horizon),
		                std::pow(1.0 - std::abs(up), 4.0));
	};
	PerspectiveCamera camera(90.0f, 1.0f);
	View = camera;
	const Image backdrop = Light([] {});
	for (const uint32_t row : {2u, 20u, 28u, 40u, 60u})
		EXPECT_THAT(
		    backdrop.At(10, row),
		    IsNear(Encode(radiance(
		               glm::normalize(View.ScreenPointToRay({10.5f, float(row) + 0.5f}, {64, 64}).Direction).y)),
		           2));

	for (const float tilt : {-1.5f, -0.6f, 0.0f, 0.9f})
	{
		const glm::mat4 turn = RotateX(tilt);
		View = Camera(glm::ortho(-1.0f, 1.0f, -1.0f, 1.0f), glm::transpose(turn));
		constexpr int samples = 4000;
		dvec3 sum(0.0);
		for (int i = 0; i < samples; i++) // A spiral over the disc, lifted onto the hemisphere, weighs by the cosine.
		{
			const double radius = std::sqrt((i + 0.5) / samples), angle = i * 2.399963;
			sum += radiance((glm::dmat3(turn) * dvec3(radius * std::cos(angle), radius * std::sin(angle),
			                                          std::sqrt(1.0 - radius * radius)))
			                    .y);
		}
		EXPECT_THAT(Light([&] { Lit.Submit(Quad, {.Roughness = 1.0f}, turn); }).At(32, 32),
		            IsNear(Encode(sum / double(samples)), 9))
		    << "three harmonics, at " << tilt;
	}
}

TEST_P(Lighting, TonesFollowPbrNeutral)
{
	Surroundings.Tones = ToneMapping::Neutral;
	Surroundings.Exposure = 2.0f;
	for (const float strength : {0.05f, 0.3f, 0.6f, 2.0f, 30.0f})
	{
		const dvec3 in = Decode({1.0, 0.7, 0.5}) * double(strength) * 2.0;
		const dvec3 shifted = in - (in.b <= 0.08 ? in.b - in.b * in.b / 0.16 : 0.04);
		const double p = shifted.r, pn = 1.0 - 0.24 * 0.24 / (p + 1.0 - 2.0 * 0.76), g = 1.0 / (0.15 * (p - pn) + 1.0);
		EXPECT_THAT(ShadeQuad({.Emissive = {1.0f, 0.7f, 0.5f}, .EmissiveStrength = strength}, -Facing),
		            IsNear(Encode(p <= 0.76 ? shifted : shifted * pn / p * g + pn * (1.0 - g)), 1));
	}
}

TEST_P(Lighting, AlphaIsIgnoredMaskedOrBlendedFromTheBack)
{
	const auto flat = [](glm::vec4 color, AlphaMode mode) {
		return StandardMaterial{.BaseColor = color, .Alpha = mode, .Unlit = true};
	};
	EXPECT_EQ(ShadeQuad(flat({1, 0, 0, 0.2f}, AlphaMode::Opaque), Facing), Red);
	EXPECT_EQ(ShadeQuad(flat({1, 0, 0, 0.45f}, AlphaMode::Mask), Facing), Black);
	EXPECT_EQ(ShadeQuad(flat({1, 0, 0, 0.55f}, AlphaMode::Mask), Facing), Red);
	const Image layered = Light([&] {
		Lit.Submit(Quad, flat({1, 0, 0, 0.5f}, AlphaMode::Blend), Translate({0, 0, 2}));
		Lit.Submit(Quad, flat({0, 1, 0, 0.5f}, AlphaMode::Blend), Translate({0, 0, 1}));
		Lit.Submit(Quad, flat({1, 1, 1, 0.5f}, AlphaMode::Blend), Translate({0, 0, -1}));
		Lit.Submit(Quad, flat({0, 0, 1, 1.0f}, AlphaMode::Opaque));
	});
	EXPECT_THAT(layered.At(32, 32), IsNear(Pixel(128, 64, 64, 255), 1));
}

TEST_P(Lighting, ShadowsFallWhereGeometrySays)
{
	LookDown();
	Random random(3);
	for (int i = 0; i < 6; i++)
	{
		const glm::vec3 direction(random.Between(-1, 1), -1.0f, i == 0 ? 0.0f : random.Between(-1, 1)),
		    center = random.Vector(-1, 1) + glm::vec3(0, 2, 0);
		const auto draw = [&](bool shadows) {
			return Light([&] {
				Lit.AddLight(DirectionalLight{.CastsShadows = shadows}, direction);
				Lit.Submit(Plane, {}, Scale(9.0f));
				Lit.SubmitShadow(Plane, Translate(center) * Scale(2.0f));
			});
		};
		const Image shaded = draw(true), open = draw(false);
		size_t dark = 0;
		for (uint32_t p = 0; p < 256 * 256; p++)
		{
			const glm::vec3 point =
			    View.ScreenPointToRay(glm::vec2(p % 256, p / 256) + 0.5f, {256, 256}).HitPlane({}, {0, 1, 0}).value();
			const glm::vec3 offset = glm::abs(point - direction * center.y - center);
			const float outside = std::max(offset.x, offset.z) - 1.0f;
			if (std::abs(outside) < 0.08f)
				continue;
			dark += outside < 0.0f;
			ASSERT_EQ(shaded.Pixels[p], outside < 0.0f ? Black : open.Pixels[p]) << i << " at " << outside;
		}
		EXPECT_GT(dark, 2000u);
	}
}

TEST_P(Lighting, SoftnessWidensTheEdgeAndSlopesDoNotShadeThemselves)
{
	LookDown();
	const auto countHalfLit = [&](float softness) {
		const Image image = Light([&] {
			Lit.AddLight(DirectionalLight{.Softness = softness}, {0.3f, -1.0f, 0.2f});
			Lit.Submit(Plane, {}, Scale(9.0f));
			Lit.SubmitShadow(Plane, Translate({0, 2, 0}) * Scale(2.0f));
		});
		return image.Pixels.size() - CountPixels(image, Black) - CountPixels(image, image.At(0, 0));
	};
	EXPECT_GT(countHalfLit(1.0f), 4 * countHalfLit(0.0f) + 100);

	for (const float elevation : {8.0f, 25.0f, 60.0f})
	{
		const auto draw = [&](bool shadows) {
			return Light([&] {
				Lit.AddLight(DirectionalLight{.CastsShadows = shadows, .Softness = 1.0f},
				             RotateY(0.5f) * RotateX(glm::radians(-elevation)) * glm::vec4(0, 0, -1, 0));
				Lit.Submit(Plane, {}, Scale(9.0f));
			});
		};
		EXPECT_EQ(CountDifferences(draw(true), draw(false), 1), 0u) << elevation;
	}
}

TEST_P(Lighting, OnlySolidPartsCastShadows)
{
	LookDown();
	const Ref<Texture2D> halfClear = Texture2D::Create({.Width = 2, .MagFilter = TextureFilter::Nearest});
	halfClear->SetData(std::array{White, Pixel(0)}.data(), 8);
	const Image image = Light([&] {
		Lit.AddLight(DirectionalLight(), {0, -1, 1});
		Lit.Submit(Plane, {}, Scale(9.0f));
		Lit.Submit(Plane, {.Alpha = AlphaMode::Mask, .BaseColorMap = halfClear}, Translate({-2, 2, -1}) * Scale(2.0f));
		Lit.Submit(Plane, {.CastsShadow = false}, Translate({0, 2, -1}));
		Lit.Submit(Plane, {.Alpha = AlphaMode::Blend}, Translate({1.5f, 2, -1}));
		Lit.Submit(Plane, {}, Translate({3, 12, -11})); // Above the camera, and outside its view.
	});
	const Pixel lit = image.At(0, 255);
	EXPECT_NE(lit, Black);
	EXPECT_THAT((std::array{At(image, {-2.5f, 0, 1}), At(image, {-1.5f, 0, 1}), At(image, {0, 0, 1}),
	                        At(image, {1.5f, 0, 1}), At(image, {3, 0, 1})}),
	            ElementsAre(Black, lit, lit, lit, Black));
}

TEST_P(Lighting, ItKeepsTheTargetAndStateAndGivesFloatsLinearLight)
{
	const Ref<Framebuffer> target = Framebuffer::Create({8, 8, {ImageFormat::RGBA16F, ImageFormat::Depth}});
	const RenderState state{.Blend = BlendMode::Additive, .Cull = CullMode::Front};
	Light([&] {
		target->Bind();
		RenderCommand::SetViewport(4, 0, 4, 8);
		RenderCommand::SetState(state);
		Lit.AddLight(DirectionalLight(), Facing);
		Lit.Submit(Quad, {.Emissive = glm::vec3(1.0f), .EmissiveStrength = 3.0f}, Everywhere);
	});
	EXPECT_EQ(RenderCommand::GetState(), state);
	EXPECT_THAT(target->ReadColor(0, 6, 4), IsNear(glm::vec4(3, 3, 3, 1), 0.01));
	EXPECT_EQ(target->ReadColor(0, 2, 4), glm::vec4(0.0f));
}

TEST_P(Lighting, MistakesAreNamed)
{
	App();
	EXPECT_ERROR(Lit.Submit(Quad, {}), "LitRenderer::Submit: no scene is open");
	EXPECT_ERROR(Lit.AddLight(PointLight(), {}), "Call its BeginScene first");
	EXPECT_ERROR(Lit.EndScene(), "LitRenderer::EndScene");
	EXPECT_ERROR(Lit.Draw(Quad, {}, Everywhere), "comes after EndScene");
	const float nan = std::nanf("");
	for (int frame = 0; frame < 2; frame++)
	{
		const Image image = Light([&] {
			EXPECT_ERROR(Lit.Submit(nullptr, {}), "the vertex array is null");
			Lit.AddLight(DirectionalLight{.Intensity = 0.0f, .Softness = nan}, glm::vec3(0.0f));
			Lit.AddLight(PointLight(), glm::vec3(nan));
			for (size_t i = 0; i <= LitRenderer::MostLights; i++)
				Lit.AddLight(PointLight{.Intensity = 0.05f}, {0, 0, 1});
			Lit.Submit(Quad, {}, Scale(nan));
			Lit.Submit(Quad, {.Roughness = 1.0f});
		});
		EXPECT_THAT(image.At(32, 32),
		            IsNear(Encode(32 * 0.05 * Reflectance(dvec3(1.0), 0.0, 1.0, Facing, Facing, Facing)), 1));
	}
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("more than 32 lights")));
}

TEST_P(Lighting, ASceneIsLitOnlyWhileItHasLightingComponents)
{
	LookDown();
	Scene scene;
	const auto draw = [&] {
		return Render([&] {
			Renderer::EndScene();
			scene.Render(View);
			Renderer::BeginScene(View);
		});
	};
	const Entity floor = scene.CreateEntity(), box = scene.CreateEntity(), sun = scene.CreateEntity();
	floor.AddComponent<MeshComponent>(Plane);
	floor.GetTransform().Scale = glm::vec3(9.0f);
	box.AddComponent<MeshComponent>();
	box.GetTransform().Translation.y = 2.0f;
	const glm::vec4 red(1, 0, 0, 1);
	box.AddComponent<MaterialComponent>(red, nullptr, MakeFlatShader());
	const Image plain = draw();

	sun.AddComponent<SkyComponent>(Surroundings);
	sun.AddComponent<DirectionalLightComponent>(glm::vec3(1.0f), 2.0f);
	sun.GetTransform().Rotation.x = glm::radians(-45.0f);
	const Image lit = draw();
	EXPECT_EQ(At(lit, {0, 2, 0}), Red) << "a custom shader is left alone";
	EXPECT_EQ(At(lit, {0, 0, -2}), Black) << "and its mesh casts a shadow";
	EXPECT_THAT(At(lit, {0, 0, 2}), IsNear(Expect({}, Facing, {0, 1, 1}), 1));

	sun.RemoveComponent<SkyComponent>();
	sun.RemoveComponent<DirectionalLightComponent>();
	EXPECT_EQ(CountDifferences(draw(), plain), 0u);
}
