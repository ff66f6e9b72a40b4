#include "support/Drawing2DTest.h"

ON_BOTH_BACKENDS(Drawing2D);

TEST_P(Drawing2D, AnyNumberOfTexturesEachShowsItsOwn)
{
	for (const uint32_t count : {40, 256})
	{
		std::vector<Ref<Texture2D>> textures;
		for (uint32_t i = 0; i < count; i++)
			textures.push_back(MakeRow(std::vector(count > 40 && i % 9 == 0 ? 300 : 1, Pixel(i, 9, 0, 255))));
		const auto draw = [&] {
			for (uint32_t i = 0; i < count; i++)
				Renderer2D::DrawQuad(glm::vec2(i % 16, i / 16) * 4.0f + 2.0f, {4, 4}, textures[i]);
		};
		const Image image = Draw(draw);
		EXPECT_EQ(CountDifferences(Draw(draw), image), 0u);
		for (uint32_t i = 0; i < count; i++)
			ASSERT_EQ(image.At(i % 16 * 4, 63 - i / 16 * 4), Pixel(i, 9, 0, 255));
		EXPECT_EQ(Renderer2D::GetStats().DrawCalls, count == 40 ? 1u : 58u)
		    << "the 29 of another size each touch their neighbours";
		const std::weak_ptr<Texture2D> large = textures[0];
		textures.clear();
		EXPECT_TRUE(large.expired());
	}
}

TEST_P(Drawing2D, TheLastOfAGreatManyIsDrawnAndNothingTakesNoDraw)
{
	Draw([] {});
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 0u);
	const Image image = Draw([] {
		const auto getColor = [](int i) { return ToColor(i == 20'000 ? Green : Red); };
		for (int i = 0; i <= 20'000; i++)
			Renderer2D::DrawQuad({8, 8}, {2, 2}, getColor(i));
		for (int i = 0; i <= 20'000; i++)
			Renderer2D::DrawCircle({24, 8}, 3.0f, getColor(i));
		for (int i = 0; i <= 20'000; i++)
			Renderer2D::DrawLine({39, 8}, {42, 8}, getColor(i));
	});
	EXPECT_THAT((std::array{image.At(8, 56), image.At(24, 56), image.At(40, 56)}), testing::Each(Green));
	EXPECT_EQ(Renderer2D::GetStats().QuadCount, 60'003u);
}

TEST_P(Drawing2D, KindsAndSubmitsAppearInCallOrder)
{
	const Ref<Texture2D> blue = MakeSolidTexture(Blue);
	const Ref<Shader> shader = MakeFlatShader();
	shader->SetFloat4("u_Color", ToColor(Magenta));
	const Image image = Draw([&] {
		for (int i = 0; i < 10; i++)
		{
			const auto size = float(60 - 6 * i);
			Renderer2D::SetLineWidth(size);
			if (i % 5 == 0)
				Renderer2D::DrawQuad({32, 32}, {size, size}, ToColor(Red));
			if (i % 5 == 1)
				Renderer2D::DrawCircle({32, 32}, size / 2, ToColor(Green));
			if (i % 5 == 2)
				Renderer2D::DrawQuad({32, 32}, {size, size}, blue);
			if (i % 5 == 3)
				Renderer::Submit(shader, Quad, Translate({32, 32, 0}) * Scale(size));
			if (i % 5 == 4)
				Renderer2D::DrawLine({32, 32}, {32, 32}, ToColor(White));
		}
		Renderer2D::SetLineWidth(2.0f);
	});
	for (uint32_t i = 0; i < 10; i++)
		EXPECT_EQ(image.At(4 + 3 * i, 32), (std::array{Red, Green, Blue, Magenta, White}[i % 5])) << i;
}

TEST_P(Drawing2D, RotationTilingAndTintMatchTheirDefinitions)
{
	const Ref<Texture2D> texture = MakeRow({White, Blue});
	texture->SetFilter(TextureFilter::Nearest, TextureFilter::Nearest);
	const Image turned = Draw([&] {
		Renderer2D::DrawRotatedQuad({30, 33}, {48, 20}, 390.0f, texture, 2.0f, ToColor(Magenta));
	});
	const Image byMatrix = Draw([&] {
		Renderer2D::DrawQuad(Translate({30, 33, 0}) * RotateZ(glm::radians(30.0f)) * Scale({48, 20, 1}), texture, 2.0f,
		                     ToColor(Magenta));
	});
	EXPECT_LE(CountDifferences(turned, byMatrix), 2u);
	EXPECT_NEAR(double(CountPixels(turned, Magenta)), 480, 8);
	EXPECT_THAT((std::array{turned.At(35, 28), turned.At(45, 22)}), ElementsAre(Magenta, Blue));
}

TEST_P(Drawing2D, SpritesDoNotBleedHideOrGoStale)
{
	const Ref<Texture2D> sheet = MakeRow({Red, Red, Green, Green, Red, Red, Pixel(0), Pixel(0)});
	const Image image = Draw([&] {
		Renderer2D::DrawQuad({16, 16}, {32, 32}, SubTexture2D::CreateFromCoords(sheet, {1, 0}, {2, 1}));
		Renderer2D::DrawQuad({40.5f, 0.5f}, {1, 1}, SubTexture2D::CreateFromCoords(sheet, {1, 0}, {2, 1}));
		Renderer2D::DrawQuad({48, 48, 0.5f}, {32, 32}, SubTexture2D::CreateFromCoords(sheet, {3, 0}, {2, 1}));
		Renderer2D::DrawQuad({48, 48}, {32, 32}, ToColor(Blue));
	});
	EXPECT_EQ(CountPixels(image, Green), 1025u);
	EXPECT_EQ(CountPixels(image, Blue), 1024u);

	const Ref<Texture2D> changing = Texture2D::Create(1, 1);
	const Image steps = Draw([&] {
		for (int i = 0; i < 8; i++)
		{
			changing->SetData(glm::value_ptr(Pixel(i, 0, 0, 255)), 4);
			Renderer2D::DrawQuad({4 + 8 * i, 32}, {8, 8}, changing);
		}
	});
	for (uint32_t i = 0; i < 8; i++)
		EXPECT_EQ(steps.At(4 + 8 * i, 32).r, i);
}

TEST_P(Drawing2D, ShapesCoverTheirAreaWithSmoothEdges)
{
	const auto pi = glm::pi<float>();
	const Image disc = Draw([] { Renderer2D::DrawCircle({32, 32}, 30.0f, ToColor(Red)); });
	EXPECT_NEAR(SumRed(disc), pi * 29.5f * 29.5f, 10.0f);
	EXPECT_GT(disc.Pixels.size() - CountPixels(disc, Red) - CountPixels(disc, Black), 100u);
	EXPECT_NEAR(SumRed(Draw([] {
		            Renderer2D::DrawCircle({32, 32}, 30.0f, ToColor(Red), 0.2f);
	            })),
	            pi * (29.5f * 29.5f - 23.5f * 23.5f), 10.0f);
	for (const float width : {1.0f, 9.0f, 2.0f})
	{
		Renderer2D::SetLineWidth(width);
		EXPECT_NEAR(SumRed(Draw([] {
			            Renderer2D::DrawLine({10, 10}, {50, 40}, ToColor(Red));
		            })),
		            width * (50.0f + width), 4.0f);
	}
	EXPECT_EQ(CountPixels(Draw([] {
		                      Renderer2D::DrawRect({32, 32}, {40, 20}, ToColor(Red));
	                      }),
	                      Red),
	          42u * 22 - 38 * 18);
}

TEST_P(Drawing2D, EntityIDsReachAnIntegerAttachment)
{
	const Ref<Framebuffer> target = Framebuffer::Create({64, 64, {ImageFormat::RGBA8, ImageFormat::R32I}});
	Draw([&] {
		target->Bind();
		Renderer2D::DrawQuad(Translate({32, 32, 0}) * Scale(64.0f), ToColor(Red), 7);
		Renderer2D::DrawCircle(Translate({32, 32, 0}) * Scale(64.0f), ToColor(Red), 1.0f, 0.0f, 8);
	});
	EXPECT_THAT((std::array{target->ReadPixel(1, 1, 1), target->ReadPixel(1, 32, 32)}), ElementsAre(7, 8));
}

TEST_P(Drawing2D, TextIsKernedAlignedMeasuredAndSharp)
{
	Start(300, 200);
	Font& font = *Font::GetDefault();
	const auto getWidth = [&](const char* text) { return font.Measure(text).GetHalfSize().x * 2.0f; };
	EXPECT_LT(getWidth("AV"), getWidth("A") + getWidth("V") - 0.03f);
	EXPECT_EQ(getWidth("AV\r\nA"), getWidth("AV"));
	for (const TextAlignment alignment : {TextAlignment::Left, TextAlignment::Center, TextAlignment::Right})
	{
		const Bounds box = font.Measure("Hg\nHH", {alignment});
		EXPECT_FLOAT_EQ(box.Min.x, -getWidth("HH") * float(alignment) / 2.0f);
		const Image image = DrawText("Hg\nHH", nullptr, 30.0f, {alignment});
		const glm::uvec2 size = box.GetHalfSize() * 60.0f + 1.0f;
		EXPECT_GT(SumRed(image), 400.0f);
		EXPECT_EQ(SumRed(Crop(image, uint32_t(100 + box.Min.x * 30), uint32_t(140 - box.Max.y * 30), size.x, size.y)),
		          SumRed(image));
	}
	const Image row = Crop(DrawText("I", nullptr, 600.0f), 0, 50, 300, 1);
	EXPECT_GT(CountPixels(row, White), 45u);
	EXPECT_LE(300 - CountPixels(row, White) - CountPixels(row, Black), 3u);
	EXPECT_NEAR(SumRed(DrawText("Size", nullptr, 12.0f)) * 16.0f / SumRed(DrawText("Size", nullptr, 48.0f)), 1.0f,
	            0.1f);
}

TEST_P(Drawing2D, ChineseLoadsOnDemandHereAndInTheUI)
{
	Start(300, 200);
	const Ref<Font> font = Font::Create(ChineseFont);
	std::string many;
	for (int character = 0x4E00; character < 0x4E00 + 400; character++)
		many += {char(0xE0 | character >> 12), char(0x80 | (character >> 6 & 63)), char(0x80 | (character & 63))};
	const Image early = DrawText("二", font);
	EXPECT_GT(SumRed(DrawText("三", font)), SumRed(DrawText("一", font)) * 2.0f);
	EXPECT_EQ(font->Place(many, {}).size(), 400u);
	EXPECT_EQ(CountDifferences(DrawText("二", font), early), 0u);

	const char* shown = "一";
	App().GetImGuiLayer()->AddFallbackFont(*font);
	App().PushLayer<ScriptedLayer>().ImGuiRender = [&] {
		ImGui::GetForegroundDrawList()->AddText({9, 9}, IM_COL32_WHITE, shown);
	};
	App().Step(2);
	const float oneStroke = SumRed(TestApp::Capture());
	shown = "三";
	App().Step(2);
	EXPECT_GT(oneStroke, 5.0f);
	EXPECT_GT(SumRed(TestApp::Capture()), oneStroke * 2.0f);
}

TEST_P(Drawing2D, ABadFontOrBadTextNeverCrashes)
{
	Start(300, 200);
	EXPECT_EQ(CountDifferences(DrawText("a\xFF\xE4z"), DrawText("a\uFFFD\uFFFDz")), 0u);
	EXPECT_GT(SumRed(DrawText("\xFF")), 20.0f);
	std::string bytes(Font::GetBuiltInBytes());
	for (const std::string& bad : {std::string(), std::string("not a font"), bytes.substr(0, 5000)})
	{
		const Ref<Font> font = Font::Create(Folder.Write("bad.otf", bad));
		EXPECT_FALSE(font->IsLoaded());
		EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("bad.otf: ")));
	}
	Random random(4);
	for (int round = 0; round < 12; round++)
	{
		for (int i = 0; i < 300; i++)
			bytes[400 + random.Below(bytes.size() - 400)] = char(random.Below(256));
		const Ref<Font> font = Font::Create(Folder.Write("worn.otf", bytes));
		EXPECT_EQ(Errors.Take().empty(), font->IsLoaded());
		DrawText("Sphinx AV", font);
	}
}

TEST_P(Drawing2D, SceneComponentsAreDrawnPickedAndSaved)
{
	Start(300, 200);
	Scene scene;
	scene.CreateEntity().AddComponent<SpriteRendererComponent>(ToColor(Green),
	                                                           Texture2D::Create("assets/textures/Crate.png"), 2.0f);
	const Entity ring = scene.CreateEntity(), label = scene.CreateEntity();
	ring.AddComponent<CircleRendererComponent>(ToColor(Blue), 0.3f);
	label.AddComponent<TextComponent>("三\n一", Font::Create(ChineseFont), ToColor(Red), 0.1f, -0.2f,
	                                  TextAlignment::Right);
	label.GetTransform().Translation.x = -0.6f;
	App().PushLayer<ScriptedLayer>().Update = [&](Timestep) { scene.Render(OrthographicCamera(-1.5f, 1.5f, -1, 1)); };
	App().Step();
	const Image before = TestApp::Capture();
	EXPECT_EQ(before.At(150, 57), Blue);
	EXPECT_GT(before.At(150, 100).g, 50);
	EXPECT_GT(CountPixels(before, Red), 500u);
	EXPECT_EQ(scene.Pick({{0, 0.4f, 1}}), ring);
	EXPECT_EQ(scene.Pick({{-1, 0.3f, 1}}), label);

	scene.Save(Folder / "flat.json");
	scene.Load(Folder / "flat.json");
	App().Step();
	EXPECT_EQ(CountDifferences(TestApp::Capture(), before), 0u);
}
