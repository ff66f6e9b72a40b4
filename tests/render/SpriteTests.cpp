#include "support/Drawing2DTest.h"

/// Sprites without mipmaps, which share atlases.
class Atlas : public Drawing2D
{
public:
	static Ref<Texture2D> MakeSprite(TextureSpecification specification, const std::function<Pixel(glm::uvec2)>& paint)
	{
		std::vector<Pixel> texels;
		for (uint32_t i = 0; i < specification.Width * specification.Height; i++)
			texels.push_back(paint({i % specification.Width, i / specification.Width}));
		specification.GenerateMips = false;
		Ref<Texture2D> texture = Texture2D::Create(specification);
		texture->SetData(texels.data(), texels.size() * 4);
		return texture;
	}

	static Ref<Texture2D> MakeSolid(uint32_t width, uint32_t height, Pixel color)
	{
		return MakeSprite({width, height}, [&](glm::uvec2) { return color; });
	}
};

ON_BOTH_BACKENDS(Atlas);

TEST_P(Atlas, ASpriteLooksAsItsOwnTextureDoes)
{
	const Ref<Shader> plain = MakeTextureShader();
	Random random(11);
	std::vector<Ref<Texture2D>> kept;
	for (int round = 0; round < 40; round++)
	{
		const glm::uvec2 size(1 + random.Below(12), 1 + random.Below(12)),
		    first(random.Below(size.x), random.Below(size.y)),
		    last = first + glm::uvec2(random.Below(9), random.Below(9));
		const Ref<Texture2D>& sprite = kept.emplace_back(
		    MakeSprite({.Width = size.x,
		                .Height = size.y,
		                .Format = round % 3 == 0 ? ImageFormat::SRGBA8 : ImageFormat::RGBA8,
		                .Wrap = TextureWrap::ClampToEdge},
		               [&](glm::uvec2 at) {
			               return Pixel(random.Vector(128, 255), glm::clamp(at, first, last) == at ? 255 : 0);
		               }));
		const glm::mat4 place =
		    Transform{{32, 32, 0}, {0, 0, random.Between(0, 7)}, random.Vector(-60, 60)}.GetTransform();
		const Image expected = Draw([&] {
			sprite->Bind();
			Renderer::Submit(plain, Quad, place);
		});
		// Corners that are worked out in another way may put a pixel on the other side of an edge.
		const Image drawn = Draw([&] { Renderer2D::DrawQuad(place, sprite); });
		EXPECT_LE(IsReferenceDriver() ? CountDifferences(drawn, expected, 3) : CountDisagreements(drawn, expected), 2u)
		    << round;
	}
}

TEST_P(Atlas, SpritesOfAnySizesAreOneDrawAndNeverBleed)
{
	ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 64, 64);
	specification.Window.Samples = 4;
	Start(specification);
	Random random(12);
	std::vector<Ref<Texture2D>> sprites(60);
	for (size_t i = 0; i < sprites.size(); i++)
		sprites[i] = MakeSolid(1 + random.Below(60), 1 + random.Below(60), i % 2 == 0 ? Green : Red);
	const auto drawEvery = [&](size_t step) {
		return Draw([&] {
			for (size_t i = 0; i < sprites.size(); i += step)
				Renderer2D::DrawRotatedQuad(glm::vec2(random.Vector(8, 56)), random.Vector(1, 9),
				                            random.Between(0, 360), sprites[i]);
		});
	};
	EXPECT_GT(SumRed(drawEvery(1)), 100.0f);
	const Image green = drawEvery(2);
	EXPECT_EQ(Renderer2D::GetStats().DrawCalls, 1u);
	EXPECT_GT(CountPixels(green, Green), 100u);
	EXPECT_EQ(SumRed(green), 0.0f);
}

TEST_P(Atlas, RegionsAndTilesKeepToTheirTexture)
{
	const Ref<Texture2D> neighbour = MakeSolid(3, 3, White),
	                     sheet = MakeSprite({.Width = 2}, [](glm::uvec2 at) { return at.x == 0 ? Green : Blue; });
	const Image image = Draw([&] {
		Renderer2D::DrawQuad({-9, -9}, {1, 1}, neighbour);
		Renderer2D::DrawQuad({32, 56}, {64, 16}, SubTexture2D::CreateFromCoords(sheet, {1, 0}, {1, 1}));
		Renderer2D::DrawQuad({32, 40}, {64, 16}, SubTexture2D::CreateFromCoords(sheet, {2, 0}, {1, 1}));
		Renderer2D::DrawQuad({32, 16}, {64, 32}, sheet, 32.0f);
	});
	EXPECT_EQ(CountPixels(Crop(image, 0, 0, 64, 16), Blue), 1024u);
	EXPECT_EQ(CountPixels(Crop(image, 0, 16, 64, 16), Green), 1024u) << "a region past the edge wraps";
	EXPECT_THAT((std::array{image.At(40, 50), image.At(41, 50)}), ElementsAre(Green, Blue));
}

TEST_P(Atlas, TheRoomOfADroppedSpriteIsUsedAgain)
{
	const Ref<Texture2D> lasting = MakeSolid(4, 4, White);
	for (int round = 0; round < 20; round++)
	{
		const Image image = Draw([&] {
			Renderer2D::DrawQuad({8, 32}, {16, 64}, MakeSolid(200, 200, Red));
			Renderer2D::DrawQuad({24, 32}, {16, 64}, MakeSolid(200, 190, Green));
		});
		ASSERT_THAT((std::array{image.At(8, 32), image.At(24, 32)}), ElementsAre(Red, Green));
		const Ref<Texture2D> next = MakeSolid(200, 200, Blue);
		for (int frame = 0; frame < 2; frame++)
			Draw([&] {
				Renderer2D::DrawQuad({32, 32}, {8, 8}, lasting);
				Renderer2D::DrawQuad({32, 32}, {4, 4}, next);
			});
		ASSERT_EQ(Renderer2D::GetStats().DrawCalls, 1u) << "on the first page still, in round " << round;
	}
}

TEST_P(Atlas, RegionsAndWholeSpritesInTurnTakeTwoDraws)
{
	const Ref<Texture2D> whole = MakeSolid(4, 4, Red);
	const auto region = SubTexture2D::CreateFromCoords(MakeSolid(4, 4, Green), {0, 0}, {2, 2});
	const Image image = Draw([&] {
		for (int i = 0; i < 50; i++)
		{
			Renderer2D::DrawQuad({32, 32}, {8, 8}, whole);
			Renderer2D::DrawQuad({32, 32}, {4, 4}, region);
		}
	});
	EXPECT_THAT((std::array{CountPixels(image, Red), CountPixels(image, Green)}), ElementsAre(48u, 16u));
	EXPECT_LE(Renderer2D::GetStats().DrawCalls, 2u);
}

TEST_P(Atlas, MultisamplingLeavesNoSeam)
{
	ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 64, 64);
	specification.Window.Samples = 4;
	Start(specification);
	const Ref<Texture2D> checker =
	    MakeSprite({32, 32}, [](glm::uvec2 at) { return (at.x + at.y) % 2 == 0 ? Red : Green; });
	const Image image = Draw([&] { Renderer2D::DrawQuad({32, 32}, {32, 32}, checker); });
	EXPECT_THAT((std::array{CountPixels(image, Red), CountPixels(image, Green)}), ElementsAre(512u, 512u));
}

TEST_P(Atlas, AWireframeShowsNoNeighbourOnAnyPage)
{
	std::vector<Ref<Texture2D>> sprites(14); // The first page holds nine.
	for (size_t i = 0; i < sprites.size(); i++)
		sprites[i] = MakeSolid(160, 160, i == 4 || i == 12 ? Green : Red);
	Random random(13);
	const Image image = Draw([&] {
		for (const Ref<Texture2D>& sprite : sprites)
			Renderer2D::DrawQuad({-9, -9}, {1, 1}, sprite);
		RenderCommand::SetWireframe(true);
		for (int i = 0; i < 80; i++)
			Renderer2D::DrawQuad(glm::vec2(random.Vector(4, 60)), random.Vector(0.3f, 7), sprites[i % 2 == 0 ? 4 : 12]);
	});
	EXPECT_GT(CountPixels(image, Green), 200u);
	EXPECT_EQ(SumRed(image), 0.0f);
}

TEST_P(Atlas, AShrunkSpriteWithMipmapsDoesNotShowItsFarEdge)
{
	for (const uint32_t side : {256u, 512u}) // On a page, and by itself.
	{
		std::vector<Pixel> texels(size_t(side) * side, Green);
		std::fill_n(texels.begin(), texels.size() / 2, Red);
		const Ref<Texture2D> sprite = Texture2D::Create(side, side);
		sprite->SetData(texels.data(), texels.size() * 4);
		const Image image = Draw([&] { Renderer2D::DrawQuad({32.0f, 31.6f}, {20, 20}, sprite); });
		EXPECT_THAT(image.At(32, 22), IsNear(Green, 1)) << side;
	}
}

TEST_P(Atlas, PremultipliedColourWithNoAlphaGlows)
{
	constexpr Pixel glow(255, 0, 0, 0);
	const Ref<Texture2D> sprite = MakeSolid(4, 4, glow), empty = MakeSolid(4, 4, Pixel(0));
	const Image image = Draw([&] {
		RenderCommand::SetBlendMode(BlendMode::Premultiplied);
		Renderer2D::DrawQuad({32.0f, 32.0f, 0.5f}, {64, 64}, empty);
		Renderer2D::DrawQuad({32.0f, 32.0f, 0.5f}, {64, 64}, glm::vec4(0.0f));
		Renderer2D::DrawQuad({32, 32}, {64, 64}, ToColor(Blue));
		Renderer2D::DrawQuad({8, 8}, {8, 8}, ToColor(glow));
		Renderer2D::DrawQuad({24, 8}, {8, 8}, sprite);
		Renderer2D::DrawCircle({32, 40}, 20.0f, ToColor(glow));
	});
	EXPECT_THAT((std::array{image.At(8, 56), image.At(24, 56), image.At(32, 24)}), testing::Each(Magenta));
	EXPECT_EQ(image.At(13, 5), Blue) << "the corner of the circle's quad";
	EXPECT_NEAR(SumRed(image), 128.0f + glm::pi<float>() * 19.5f * 19.5f, 10.0f) << "its edge is smooth";
}

TEST_P(Atlas, AShrunkRegionUsesNoMipmapsAndAShrunkTextureDoes)
{
	for (const uint32_t side : {64u, 512u})
	{
		std::vector<Pixel> texels(size_t(side) * side, Red);
		texels[0] = texels[1] = Green;
		const Ref<Texture2D> sheet = Texture2D::Create(side, side);
		sheet->SetData(texels.data(), texels.size() * 4);
		const Image region = Draw([&] {
			Renderer2D::DrawQuad({0.5f, 0.5f}, {1.0f, 0.125f}, SubTexture2D::CreateFromCoords(sheet, {0, 0}, {2, 1}));
		});
		EXPECT_EQ(region.At(0, 63), Green) << side;

		for (size_t i = 0; i < texels.size(); i++)
			texels[i] = i % 4 == 0 ? White : Black;
		sheet->SetData(texels.data(), texels.size() * 4);
		EXPECT_NEAR(Draw([&] { Renderer2D::DrawQuad({4, 4}, {8, 8}, sheet); }).At(4, 60).r, 64, 2) << side;
	}
}
