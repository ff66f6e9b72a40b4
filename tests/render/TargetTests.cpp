// Drawing into levels and layers, blits, and the further kinds of texture and sampling.
#include "support/GpuTest.h"

using testing::Each;

using Targets = GpuTest;
ON_BOTH_BACKENDS(Targets);

TEST_P(Targets, EveryLevelOfEveryLayerIsDrawnToAndSurvivesASwitch)
{
	const TextureSpecification small{4, 4};
	const std::array<Ref<LayeredTexture>, 4> textures = {TextureArray::Create(small, 3), TextureCube::Create(small),
	                                                     TextureCubeArray::Create(small, 2),
	                                                     Texture3D::Create(small, 4)};
	const auto forEachPart = [&](const auto& visit) {
		for (const Ref<LayeredTexture>& texture : textures)
			for (uint32_t level = 0; level < texture->GetMipLevels(); level++)
				for (uint32_t layer = 0; layer < texture->GetLayerCount() >> (texture == textures[3] ? level : 0);
				     layer++)
					visit(texture, layer, level, Pixel(10 + layer * 20, level * 100, 7, 255));
	};
	forEachPart([&](const Ref<LayeredTexture>& texture, uint32_t layer, uint32_t level, Pixel pixel) {
		const Ref<Framebuffer> target = Framebuffer::CreateFor({{texture, {layer, level}}});
		target->Bind();
		EXPECT_EQ(RenderCommand::GetViewport().Width, 4u >> level);
		Paint(ToColor(pixel));
	});
	for (int round = 0; round < 3; round++, Switch())
		forEachPart([&](const Ref<LayeredTexture>& texture, uint32_t layer, uint32_t level, Pixel pixel) {
			EXPECT_EQ(As<Pixel>(texture->GetData(layer, level)), std::vector(16 >> 2 * level, pixel))
			    << round << ": " << layer << ", " << level;
		});
	EXPECT_THAT(Sample(textures[2], "samplerCubeArray", "textureLod(t, vec4(0, 1, 0, 1), 1.0)"),
	            IsNear(ToColor({170, 100, 7, 255}), 0.003));
	EXPECT_THAT(Sample(textures[3], "sampler3D", "textureLod(t, vec3(0.5), 0.0)"),
	            IsNear(ToColor({40, 0, 7, 255}), 0.005));
	EXPECT_THAT(Sample(textures[1], "sampler2D", "texelFetch(t, ivec2(0), 0)", {4, 2}),
	            IsNear(ToColor({90, 200, 7, 255}), 0.003));
}

TEST_P(Targets, MipsFollowLevelZeroUntilAnotherIsDrawnTo)
{
	const Ref<Texture2D> texture = Texture2D::Create(4, 4);
	const auto paint = [&](uint32_t level, Pixel pixel, const glm::mat4& where) {
		const Ref<Framebuffer> target = Framebuffer::CreateFor({{texture, {.Level = level}}});
		target->Bind();
		Paint(ToColor(pixel), where);
	};
	const auto smallest = [&] { return Sample(texture, "sampler2D", "textureLod(t, v_UV, 9.0)"); };
	paint(0, Red, LeftHalf);
	EXPECT_THAT(smallest(), IsNear(glm::vec4(0.5f, 0, 0, 0.5f), 0.01));
	paint(0, Red, Everywhere);
	paint(1, Green, Everywhere);
	paint(0, Blue, Everywhere);
	Switch();
	EXPECT_THAT(As<Pixel>(texture->GetData(1)), Each(Green));
	EXPECT_EQ(smallest(), ToColor(Red));
	texture->GenerateMips();
	EXPECT_EQ(smallest(), ToColor(Blue));
}

TEST_P(Targets, OneLevelIsReadWhileTheNextIsDrawn)
{
	const Ref<Texture2D> texture = Texture2D::Create({8, 8, ImageFormat::R32F});
	std::vector<float> values(64, 1.0f);
	values[37] = 9.0f;
	texture->SetData(values.data(), values.size() * sizeof(float));
	const Ref<Shader> largest = MakeShader("uniform sampler2D t; void main() { vec4 v = textureGather(t, v_UV); color "
	                                       "= vec4(max(max(v.x, v.y), max(v.z, v.w)), 0, 0, 1); }");
	RenderCommand::SetBlendMode(BlendMode::None);
	for (uint32_t level = 1; level < texture->GetMipLevels(); level++)
	{
		const Ref<Framebuffer> target = Framebuffer::CreateFor({{texture, {.Level = level}}});
		target->Bind();
		largest->SetTexture("t", texture);
		EXPECT_ERROR(Cover(largest), "being drawn to");
		largest->SetTexture("t", texture, {.Level = level - 1});
		Cover(largest);
	}
	EXPECT_THAT(As<float>(texture->GetData(3)), ElementsAre(9.0f));
}

TEST_P(Targets, ASharedAttachmentFollowsItsOwner)
{
	const Ref<Framebuffer> owner = Framebuffer::Create({4, 4}),
	                       other = Framebuffer::Create({4, 4, {ImageFormat::RGBA8}});
	const Ref<Framebuffer> both =
	    Framebuffer::CreateFor({{owner->GetDepthAttachment()}, {other->GetColorAttachment()}});
	owner->Resize(8, 8);
	EXPECT_ERROR(both->Bind(), "one of its textures is 4x4, and another is 8x8");
	other->Resize(8, 8);
	owner->Bind();
	Paint(ToColor(Red), Translate({0, 0, -0.5f}) * LeftHalf);
	both->Bind();
	RenderCommand::SetClearColor(ToColor(Red));
	both->ClearAttachment(0, ToColor(Red));
	other->ClearAttachment(0, ToColor(Blue));
	Paint(ToColor(Green));
	const Image image = both->ReadImage();
	EXPECT_EQ(std::pair(image.At(0, 0), image.At(7, 7)), std::pair(Blue, Green));
}

TEST_P(Targets, BlitsCopyStretchAndResolve)
{
	const Ref<Framebuffer> source =
	    Framebuffer::Create({2, 2, {ImageFormat::R32I, ImageFormat::RGBA8, ImageFormat::DepthStencil}, 4});
	source->ClearAttachment(0, -7);
	source->ClearAttachment(1, ToColor(Black));
	source->Bind();
	RenderCommand::SetStencil({.Reference = 0x5A, .OnPass = StencilAction::Replace});
	Cover(Shader::Create("second", PlainVertex, "layout(location = 1) out vec4 c; void main() { c = vec4(1); }"),
	      RightHalf);
	RenderCommand::SetScissor(0, 0, 1, 1);
	RenderCommand::SetColorMask(false, false, false, false);

	const Ref<Framebuffer> target =
	    Framebuffer::Create({4, 4, {ImageFormat::RGBA16F, ImageFormat::R32I, ImageFormat::DepthStencil}});
	RenderCommand::Blit(source, target, {.Depth = true, .Stencil = true, .FromAttachment = 1});
	RenderCommand::Blit(source, target, {.From = Rect{0, 0, 1, 1}, .To = Rect{2, 2, 9, 9}, .ToAttachment = 1});
	EXPECT_EQ(Framebuffer::GetBound(), source.get());
	for (int x = 0; x < 4; x++)
	{
		EXPECT_EQ(target->ReadColor(0, x, 1).r, (std::array{0.0f, 0.25f, 0.75f, 1.0f}[size_t(x)]));
		EXPECT_EQ(target->ReadPixel(1, x, x), x < 2 ? 0 : -7);
		EXPECT_EQ(std::pair(target->ReadDepth(x, 0), target->ReadStencil(x, 0)),
		          x < 2 ? std::pair(1.0f, 0) : std::pair(0.5f, 0x5A));
	}
	RenderCommand::Reset();

	const Image image = Render([&] {
		RenderCommand::Blit(source, nullptr, {.Depth = true, .FromAttachment = 1, .Filter = TextureFilter::Nearest});
		Paint(ToColor(Red), Translate({0, 0, 0.5f}) * Everywhere);
		RenderCommand::Blit(nullptr, target, {.Depth = true});
	});
	EXPECT_EQ(std::pair(CountPixels(image, Red), CountPixels(image, White)), (std::pair<size_t, size_t>(2048, 2048)));
	EXPECT_EQ(std::pair(target->ReadColor(0, 0, 0), target->ReadDepth(0, 0)), std::pair(ToColor(Red), 0.75f));
}

TEST_P(Targets, AMultisampleSamplerReadsEachSample)
{
	const Ref<Framebuffer> target = Framebuffer::Create({.Width = 1, .Height = 1, .Samples = 4});
	const auto sum = [&](const Ref<Texture>& texture) {
		return Sample(texture, "sampler2DMS",
		              "texelFetch(t, ivec2(0), 0).r, texelFetch(t, ivec2(0), 1).r, texelFetch(t, ivec2(0), 2).r, "
		              "texelFetch(t, ivec2(0), 3).r");
	};
	EXPECT_EQ(sum(target->GetDepthAttachment()), glm::vec4(1));
	target->Bind();
	Cover(MakeShader("void main() { gl_SampleMask[0] = 5; color = vec4(1); }"));
	EXPECT_EQ(sum(target->GetColorAttachment()), glm::vec4(1, 0, 1, 0));
	EXPECT_EQ(sum(target->GetDepthAttachment()), glm::vec4(0.5f, 1, 0.5f, 1));
	EXPECT_ERROR(sum(MakeSolidTexture(Red)), "no attachment of a multisampled Framebuffer");
}

TEST_P(Targets, EachAxisWrapsInItsOwnWayToAnyBorder)
{
	const Ref<Texture3D> volume = Texture3D::Create({.Width = 2,
	                                                 .Height = 2,
	                                                 .Format = ImageFormat::R8,
	                                                 .GenerateMips = false,
	                                                 .MinFilter = TextureFilter::Nearest,
	                                                 .MagFilter = TextureFilter::Nearest,
	                                                 .WrapV = TextureWrap::MirroredRepeat,
	                                                 .WrapW = TextureWrap::ClampToBorder},
	                                                2);
	const std::array<uint8_t, 8> texels = {0, 1, 2, 3, 4, 5, 6, 7};
	volume->SetData(texels.data(), texels.size());
	const auto read = [&] {
		return Sample(volume, "sampler3D",
		              "texture(t, vec3(1.25, 0.25, 0.75)).r, texture(t, vec3(0.25, 1.25, 0.25)).r, texture(t, "
		              "vec3(0.25, 0.25, 1.25)).r, 0") *
		       255.0f;
	};
	EXPECT_THAT(read(), IsNear(glm::vec4(4, 2, 255, 0), 0.1));
	Switch();
	EXPECT_THAT(As<uint8_t>(volume->GetData()), testing::ElementsAreArray(texels));
	volume->SetWrap(TextureWrap::ClampToEdge, TextureWrap::ClampToBorder, TextureWrap::Repeat);
	volume->SetBorderColor({0.2f, 0, 0, 1});
	EXPECT_THAT(read(), IsNear(glm::vec4(5, 51, 0, 0), 0.1));

	// More borders than a backend keeps samplers for.
	const Ref<Texture2D> texture = Texture2D::Create({.Wrap = TextureWrap::ClampToBorder});
	const Ref<Shader> outside = MakeShader("uniform sampler2D t; void main() { color = texture(t, vec2(5)); }");
	outside->SetTexture("t", texture);
	for (int frame = 0; frame < 2; frame++)
	{
		const Image image = Render([&] {
			for (int i = 0; i < 600; i++)
			{
				texture->SetBorderColor(ToColor({i % 64, i / 64, frame, 255}));
				RenderCommand::SetScissor(i % 64, 63 - i / 64, 1, 1);
				Cover(outside);
			}
		});
		EXPECT_EQ(std::pair(image.At(5, 0), image.At(9, 9)),
		          std::pair(Pixel(5, 0, frame, 255), Pixel(9, 9, frame, 255)));
	}
}

TEST_P(Targets, SamplingIsSavedWithAScene)
{
	SavePng({1, 1, {Red}}, Folder / "a.png");
	const TextureSpecification sampling{
	    .WrapV = TextureWrap::ClampToBorder, .BorderColor = {0.1f, 0.2f, 0.3f, 0.4f}, .Anisotropy = 4};
	Scene scene;
	scene.CreateEntity("Sprite").AddComponent<SpriteRendererComponent>().Texture =
	    Texture2D::Create(Folder / "a.png", sampling);
	scene.Save(Folder / "scene.json");
	scene.Load(Folder / "scene.json");
	const TextureSpecification& loaded =
	    scene.FindEntityByName("Sprite").GetComponent<SpriteRendererComponent>().Texture->GetSpecification();
	EXPECT_EQ(std::tuple(loaded.GetWraps(), loaded.BorderColor, loaded.Anisotropy),
	          std::tuple(sampling.GetWraps(), sampling.BorderColor, 4u));
}

TEST_P(Targets, AResizeInTheUIStillShowsThatFramesPicture)
{
	for (const uint32_t samples : {1, 4})
	{
		const Ref<Framebuffer> view = Framebuffer::Create({.Width = 16, .Height = 16, .Samples = samples});
		auto& layer = App().PushLayer<ScriptedLayer>();
		layer.Update = [&](Timestep) {
			view->Bind();
			RenderCommand::Clear();
			Paint(ToColor(Green), LeftHalf);
			view->Unbind();
		};
		layer.ImGuiRender = [&] {
			view->Resize(view->GetArea().Width + 8, 32);
			ImGui::GetForegroundDrawList()->AddImage(
			    std::bit_cast<ImTextureID>(uintptr_t(view->GetColorAttachmentRendererID())), {0, 0}, {64, 64});
		};
		App().Step(2);
		EXPECT_EQ(std::pair(TestApp::Capture().At(8, 32), TestApp::Capture().At(56, 32)), std::pair(Green, Black));
		App().PopLayer(&layer);
	}
}

TEST_P(Targets, MisuseSaysWhatToDo)
{
	const Ref<TextureCube> cube = TextureCube::Create({2, 2});
	const Ref<Framebuffer> whole = Framebuffer::CreateFor({{cube}}),
	                       plain = Framebuffer::Create({2, 2, {ImageFormat::R32I}});
	EXPECT_ERROR(Framebuffer::CreateFor({}), "at least one attachment");
	EXPECT_ERROR(Framebuffer::CreateFor({{nullptr}}), "a texture is null");
	EXPECT_ERROR(Framebuffer::CreateFor({{cube, {.Layer = 6}}}), "must be 0 to 5");
	EXPECT_ERROR(Framebuffer::CreateFor({{cube, {.Level = 2}}}), "only 0 to 1");
	EXPECT_ERROR(Framebuffer::CreateFor({{cube}, {cube}}), "given twice");
	EXPECT_ERROR(Framebuffer::CreateFor({{cube}, {Texture2D::Create(2, 2)}}), "2x2 in 6 layers, and another is 2x2.");
	const Ref<Framebuffer> smooth = Framebuffer::Create({.Samples = 4});
	EXPECT_ERROR(Framebuffer::CreateFor({{smooth->GetDepthAttachment()}}), "cannot be shared");
	EXPECT_ERROR(smooth->GetColorAttachment()->BindImage(), "cannot be an image");
	EXPECT_ERROR(whole->Resize(4, 4), "made by CreateFor");
	EXPECT_ERROR(whole->GetColorAttachment(), "not a Texture2D");
	EXPECT_ERROR(RenderCommand::Blit(whole, nullptr), "several layers");
	EXPECT_ERROR(RenderCommand::Blit(nullptr, nullptr), "are the same");
	EXPECT_ERROR(RenderCommand::Blit(plain, nullptr), "R32I cannot be copied to RGBA8");
	EXPECT_ERROR(RenderCommand::Blit(nullptr, plain, {.Depth = true}), "no depth attachment");
	EXPECT_ERROR(RenderCommand::Blit(plain, nullptr, {.From = Rect{1, 1, 2, 2}}), "reaches outside");
	EXPECT_ERROR(Texture3D::Create({}, 2049), "only 1 to 2048");
	EXPECT_ERROR(Texture3D::Create({.Format = ImageFormat::Depth}, 1), "cannot be Depth");
	EXPECT_ERROR(Texture3D::Create({}, 2)->SetData("abcd", 4), "take 8 bytes");
	EXPECT_ERROR(TextureCubeArray::Create({2, 1}, 1), "must be square");
	EXPECT_ERROR(cube->SetAnisotropy(17), "must be 0 to 16");
	EXPECT_ERROR(cube->SetBorderColor(glm::vec4(NAN)), "finite");
	EXPECT_ERROR(Sample(Texture3D::Create({}, 2), "sampler2D", "texture(t, v_UV)", {.Layer = 1}), "one slice");

	const Ref<Framebuffer> sharing = Framebuffer::CreateFor({{plain->GetColorAttachment()}});
	sharing->Bind();
	plain->Resize(1, 1);
	RenderCommand::Blit(smooth, nullptr, {.From = Rect{0, 0, 1, 1}});
	EXPECT_EQ(Framebuffer::GetBound(), sharing.get());
	RenderCommand::Clear();
	EXPECT_ERROR(sharing->Unbind(), "Bind it again");
	EXPECT_EQ(Framebuffer::GetBound(), nullptr);
}
