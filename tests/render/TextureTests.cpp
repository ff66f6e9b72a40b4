#include "support/Support.h"

// The shared library's stb, as a user's own code would call it.
#include <stb_image.h>
#include <stb_image_write.h>

class Textures : public BackendTest
{
public:
	/// Draws a texture pixel for pixel, alpha included.
	Image Show(const Ref<Texture2D>& texture)
	{
		const Ref<Framebuffer> target = Framebuffer::Create({texture->GetWidth(), texture->GetHeight()});
		Render([&] {
			target->Bind();
			texture->Bind();
			RenderCommand::SetBlendMode(BlendMode::None);
			Renderer::Submit(Plain, Quad, Everywhere);
		});
		return target->ReadImage();
	}

	std::filesystem::path WritePng(const char* name, int side, int channels, const std::vector<uint8_t>& bytes)
	{
		std::filesystem::path path = Folder.Write(name, "");
		stbi_write_png(path.c_str(), side, side, channels, bytes.data(), 0);
		return path;
	}

	Ref<Shader> Plain = MakeTextureShader();
};

ON_BOTH_BACKENDS(Textures);

TEST_P(Textures, FilesOfEveryLayoutGiveExactPixels)
{
	std::vector<uint8_t> bytes(36);
	for (size_t i = 0; i < bytes.size(); i++)
		bytes[i] = uint8_t(i * 7);
	for (const int channels : {1, 2, 3, 4})
	{
		const Image image = Show(Texture2D::Create(WritePng("纹理/ã.png", 3, channels, bytes)));
		for (size_t i = 0; i < 9; i++)
		{
			const uint8_t* p = &bytes[i * channels];
			EXPECT_EQ(image.Pixels.at(i), channels < 3 ? Pixel(p[0], p[0], p[0], channels == 2 ? p[1] : 255)
			                                           : Pixel(p[0], p[1], p[2], channels == 4 ? p[3] : 255));
		}
	}
	const Image expected = Show(Texture2D::Create(WritePng("rgb.png", 3, 3, bytes)));
	stbi_write_bmp((Folder / "a.bmp").c_str(), 3, 3, 3, bytes.data());
	stbi_write_tga((Folder / "a.tga").c_str(), 3, 3, 3, bytes.data());
	stbi_write_jpg((Folder / "a.jpg").c_str(), 3, 3, 3, bytes.data(), 100);
	for (const auto& [name, tolerance] : {std::pair{"a.bmp", 0}, {"a.tga", 0}, {"a.jpg", 3}})
		EXPECT_EQ(CountDifferences(Show(Texture2D::Create(Folder / name)), expected, tolerance), 0u) << name;
	EXPECT_EQ(CountDifferences(Show(Texture2D::Decode(Files::Read(Folder / "a.bmp", 999), "memory")), expected), 0u);
}

TEST_P(Textures, ASixteenBitPngKeepsItsHighBytes)
{
	// Two 8-bit channels take the bytes of one 16-bit channel, so only the header's depth and colour type differ.
	std::string png = Files::Read(WritePng("wide.png", 2, 2, {10, 1, 20, 2, 30, 3, 40, 4}), 999);
	png[24] = 16;
	png[25] = 0;
	EXPECT_THAT(
	    Show(Texture2D::Decode(png, "wide")).Pixels,
	    ElementsAre(Pixel(10, 10, 10, 255), Pixel(20, 20, 20, 255), Pixel(30, 30, 30, 255), Pixel(40, 40, 40, 255)));
}

TEST_P(Textures, ThePngSuiteDrawsRight)
{
	const std::filesystem::path suite = ENGINE_SOURCE_DIR "/../shared/pngsuite";
	if (!std::filesystem::exists(suite))
		GTEST_SKIP() << "PngSuite is not at " << suite;
	int checked = 0;
	for (std::filesystem::path path : std::filesystem::directory_iterator(suite))
	{
		if (path.extension() != ".rgba")
			continue;
		const std::string bytes = Files::Read(path, 1 << 20);
		const Image image = Show(Texture2D::Create(path.replace_extension(".png")));
		const auto* pixels = reinterpret_cast<const Pixel*>(bytes.data());
		ASSERT_EQ(image.Pixels.size() * 4, bytes.size()) << path;
		EXPECT_EQ(CountDifferences(image, {image.Width, image.Height, {pixels, pixels + image.Pixels.size()}}, 2), 0u)
		    << path;
		checked++;
	}
	EXPECT_GT(checked, 150);
}

TEST_P(Textures, StbsFlipFlagIsNotShared)
{
	const auto path = WritePng("rows.png", 2, 1, {1, 1, 2, 2});
	for (const int flip : {1, 0})
	{
		stbi_set_flip_vertically_on_load(flip);
		EXPECT_EQ(Show(Texture2D::Create(path)).At(0, 0).r, 1);
		int side = 0;
		stbi_uc* own = stbi_load(path.c_str(), &side, &side, nullptr, 1);
		EXPECT_EQ(own[0], 1 + flip);
		stbi_image_free(own);
	}
}

TEST_P(Textures, ABadFileIsNamedAndASaveReloadsIt)
{
	std::string huge = Files::Read(WritePng("a.png", 1, 3, {255, 0, 0}), 999);
	const std::string cut = huge.substr(0, 45);
	huge[18] = char(0xFF);
	for (const auto& [bytes, cause] : {std::pair{cut, "cannot be decoded"},
	                                   {huge, "each side must be 1 to 16384"},
	                                   {"text", "not a PNG"},
	                                   {"", "not a PNG"}})
	{
		const Ref<Texture2D> texture = Texture2D::Create(Folder.Write("a.png", bytes));
		EXPECT_FALSE(texture->IsLoaded());
		EXPECT_EQ(CountPixels(Show(texture), Magenta), 2048u);
		EXPECT_THAT(Errors.Take(), ElementsAre(AllOf(HasSubstr("a.png: "), HasSubstr(cause))));
	}

	const Ref<Texture2D> texture = Texture2D::Create(Folder / "late.png");
	EXPECT_THAT(Errors.Take(), testing::SizeIs(1));
	SavePng({1, 2, {Red, Green}}, Folder / "late.png");
	EXPECT_TRUE(StepUntil([&] { return texture->IsLoaded(); }));
	Folder.Write("late.png", "broken");
	EXPECT_TRUE(StepUntil([&] { return !Errors.Take().empty(); }));
	EXPECT_THAT(Show(texture).Pixels, ElementsAre(Red, Green));
}

TEST_P(Textures, FormatsReadBackAndSampleAsTheyShould)
{
	App();
	const auto check = [&](ImageFormat format, auto value, Pixel expected) {
		const Ref<Texture2D> texture = Texture2D::Create({.Width = 3, .Format = format});
		const std::array row = {value, value, value};
		texture->SetData(row.data(), sizeof row);
		EXPECT_THAT(Show(texture).At(2, 0), IsNear(expected, 1));
		EXPECT_THAT(texture->GetData(), testing::ElementsAreArray(std::as_bytes(std::span(row)).data(), sizeof row));
		EXPECT_ERROR(texture->SetData(row.data(), sizeof row - 1), fmt::format("take {} bytes", sizeof row));
	};
	check(ImageFormat::R8, uint8_t(9), {9, 0, 0, 255});
	check(ImageFormat::RG8, glm::u8vec2(9, 8), {9, 8, 0, 255});
	check(ImageFormat::RGB8, glm::u8vec3(9, 8, 7), {9, 8, 7, 255});
	check(ImageFormat::SRGBA8, Pixel(188, 0, 255, 188), {128, 0, 255, 188});
	check(ImageFormat::R32F, 0.2f, {51, 0, 0, 255});
	check(ImageFormat::RGBA16F, glm::vec4(0.5f, 8, 0, 1), {128, 255, 0, 255});
	check(ImageFormat::RGBA32F, glm::vec4(0.2f, -8, 0, 1), {51, 0, 0, 255});

	stbi_write_hdr((Folder / "sun.hdr").c_str(), 1, 1, 3, std::array{64.0f, 32.0f, 16.0f}.data());
	const Ref<Texture2D> sun = Texture2D::Create(Folder / "sun.hdr");
	sun->Bind();
	EXPECT_EQ(Shade(MakeShader("uniform sampler2D t; void main() { color = vec4(texture(t, v_UV).rgb / 255.0, 1); }")),
	          Pixel(64, 32, 16, 255));
}

TEST_P(Textures, MipsFiltersAndWrapsApply)
{
	App();
	const Ref<Texture2D> texture = Texture2D::Create({.Width = 2, .Height = 1});
	texture->SetData(std::array{Black, Black}.data(), 8);
	texture->SetData(&Red, 4, {1, 0, 1, 1});
	texture->Bind();
	const Ref<Shader> shader = MakeShader(
	    "uniform sampler2D t; uniform vec2 at; void main() { color = textureLod(t, vec2(at.x, 0.5), at.y); }");
	const auto sample = [&](float u, float level = 0.0f) {
		shader->SetFloat2("at", {u, level});
		return Shade(shader);
	};
	EXPECT_NEAR(sample(0.25f, 1.0f).r, 128, 1);
	EXPECT_NEAR(sample(0.375f).r, 64, 1);
	texture->SetFilter(TextureFilter::Nearest, TextureFilter::Nearest);
	EXPECT_EQ(sample(0.375f), Black);
	for (const auto& [wrap, expected] : {std::pair{TextureWrap::Repeat, std::array{Black, Red}},
	                                     {TextureWrap::MirroredRepeat, {Red, Black}},
	                                     {TextureWrap::ClampToEdge, {Red, Red}},
	                                     {TextureWrap::ClampToBorder, {White, White}}})
	{
		texture->SetWrap(wrap);
		EXPECT_EQ((std::array{sample(1.25f), sample(1.75f)}), expected);
	}
}

TEST_P(Textures, ACubeMapHasOpenGLsFaces)
{
	App();
	std::array<std::filesystem::path, 6> faces;
	for (uint8_t i = 0; i < 6; i++)
		faces[i] = WritePng(fmt::format("{}.png", i).c_str(), 2, 1, {uint8_t(100 + i), uint8_t(100 + i), i, i});
	const Ref<TextureCube> cube = TextureCube::Create(faces, {.MagFilter = TextureFilter::Nearest});
	cube->Bind();
	const Ref<Shader> shader =
	    MakeShader("uniform samplerCube t; uniform vec3 d; void main() { color = texture(t, d); }");
	for (const auto& [direction, expected] : {std::pair{glm::vec3(1, 0.5f, 0), 100},
	                                          {{-1, -0.5f, 0}, 1},
	                                          {{0, 1, -0.5f}, 102},
	                                          {{0, -1, -0.5f}, 3},
	                                          {{0, 0.5f, 1}, 104},
	                                          {{0, -0.5f, -1}, 5}})
	{
		shader->SetFloat3("d", direction);
		EXPECT_EQ(Shade(shader).r, expected);
	}
	faces[3] = WritePng("small.png", 1, 1, {0});
	EXPECT_FALSE(TextureCube::Create(faces)->IsLoaded());
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("small.png: this face is 1x1")));
}

TEST_P(Textures, ADroppedTextureStaysInItsDrawAndLeavesItsSlotBlack)
{
	const Image image = Render([&] {
		RenderCommand::SetClearColor(ToColor(White));
		RenderCommand::Clear();
		Ref<Texture2D> texture = MakeSolidTexture(Green);
		texture->Bind();
		Renderer::Submit(Plain, Quad, LeftHalf);
		texture.reset();
		Renderer::Submit(Plain, Quad, RightHalf);
	});
	EXPECT_EQ(image.At(10, 10), Green);
	EXPECT_EQ(image.At(50, 10), Black);
}
