#include "support/Support.h"

using Framebuffers = BackendTest;
ON_BOTH_BACKENDS(Framebuffers);

/// A colour, an ID and a value beyond 1.
static Ref<Shader> MakeThreeOutputShader()
{
	return Shader::Create("outputs", PlainVertex,
	                      "out vec4 color; out int id; out vec4 bright; void main() { color = vec4(1, 0, 0, 1); id = "
	                      "16777217; bright = vec4(8, -2, 0.5, 1); }");
}

static const std::vector<ImageFormat> FourFormats = {ImageFormat::RGBA8, ImageFormat::RED_INTEGER, ImageFormat::Depth,
                                                     ImageFormat::RGBA16F};

TEST_P(Framebuffers, TheOriginIsTheLowerLeftThroughout)
{
	const Ref<Framebuffer> target = Framebuffer::Create({64, 64});
	const Ref<Shader> ramp = MakeShader("void main() { color = vec4(floor(gl_FragCoord.y) / 255.0, 0, 0, 1); }");
	const Image sampled = Render([&] {
		target->Bind();
		Renderer::Submit(ramp, Quad, Everywhere);
		target->Unbind();
		target->GetColorAttachment()->Bind();
		Renderer::Submit(MakeTextureShader(), Quad, Everywhere);
	});
	EXPECT_EQ(target->ReadPixel(0, 5, 3) & 0xFF, 3);
	EXPECT_EQ(sampled.At(5, 63 - 3).r, 3);
	EXPECT_EQ(CountDifferences(Render([&] { Renderer::Submit(ramp, Quad, Everywhere); }), sampled), 0u);

	App().PushLayer<ScriptedLayer>().ImGuiRender = [&] {
		ImGui::SetNextWindowPos({-12, -10});
		ImGui::SetNextWindowSize({100, 100});
		ImGui::Begin("View", nullptr, ImGuiWindowFlags_NoDecoration);
		UI::Image(target->GetColorAttachment());
		ImGui::End();
	};
	App().Step(2);
	EXPECT_EQ(CountDifferences(TestApp::Capture(), sampled), 0u);
}

TEST_P(Framebuffers, SeveralAttachmentsKeepTheirOwnValues)
{
	for (const uint32_t samples : {1, 4})
	{
		const Ref<Framebuffer> target = Framebuffer::Create({16, 16, FourFormats, samples});
		App();
		EXPECT_EQ(target->ReadDepth(0, 0), 1.0f);
		Render([&] {
			target->Bind();
			RenderCommand::Clear();
			target->ClearAttachment(1, -1);
			Renderer::Submit(MakeThreeOutputShader(), Quad, Translate({0, 0, 0.5f}) * LeftHalf);
			EXPECT_EQ(target->ReadPixel(1, 2, 2), 16777217);
			Renderer::Submit(MakeShader("void main() { color = vec4(0, 1, 0, 1); }"), Quad, RightHalf);
		});
		EXPECT_EQ(target->ReadColor(0, 2, 2), ToColor(Red));
		EXPECT_EQ(target->ReadColor(0, 12, 2), ToColor(Green));
		EXPECT_EQ(target->ReadPixel(1, 12, 2), -1) << "an attachment that a shader does not write keeps its value";
		EXPECT_EQ(target->ReadColor(2, 2, 2), glm::vec4(8, -2, 0.5f, 1));
		EXPECT_FLOAT_EQ(target->ReadDepth(2, 2), 0.75f);

		const Ref<Texture2D> color = target->GetColorAttachment();
		target->Resize(0, 5);
		target->Resize(32, 8);
		EXPECT_EQ(color->GetWidth(), 32u);
		EXPECT_EQ(target->ReadPixel(1, 31, 7), 0);
	}
}

TEST_P(Framebuffers, DepthCanBeSampledAndCompared)
{
	const Ref<Framebuffer> shadow = Framebuffer::Create({16, 16, {ImageFormat::Depth}});
	Render([&] {
		shadow->Bind();
		Renderer::Submit(MakeShader("void main() {}"), Quad, Translate({0, 0, -0.6f}) * Everywhere);
	});
	shadow->GetDepthAttachment()->Bind();
	EXPECT_EQ(Shade(MakeShader("uniform sampler2D d; uniform sampler2DShadow s; void main() { color = vec4(texture(d, "
	                           "v_UV).r, texture(s, vec3(v_UV, 0.1)), texture(s, vec3(v_UV, 0.3)), 1); }")),
	          Pixel(51, 255, 0, 255));
}

TEST_P(Framebuffers, MultisamplingSmoothsEdgesInTheWindowToo)
{
	const Ref<Shader> white = MakeShader("void main() { color = vec4(1); }");
	const auto draw = [&] {
		RenderCommand::Clear();
		Renderer::Submit(white, Quad, RotateZ(0.3f));
	};
	const auto countBlended = [](const Image& image) {
		return image.Pixels.size() - CountPixels(image, Black) - CountPixels(image, White);
	};
	EXPECT_EQ(countBlended(Render(draw)), 0u);
	const Ref<Framebuffer> target = Framebuffer::Create({.Width = 64, .Height = 64, .Samples = 4});
	Render([&] {
		target->Bind();
		draw();
	});
	const Image resolved = target->ReadImage();
	EXPECT_GT(countBlended(resolved), 60u);

	ApplicationSpecification specification = TestApp::MakeSpecification(GetOther(GetParam()), 64, 64);
	specification.Window.Samples = 4;
	Start(specification);
	EXPECT_EQ(CountDifferences(Render(draw), resolved, 2), 0u);
}

TEST_P(Framebuffers, MistakesAreNamed)
{
	const Ref<Framebuffer> target = Framebuffer::Create({16, 16, {ImageFormat::R32I}});
	EXPECT_ERROR(Framebuffer::Create({0, 16}), "cannot be 0x16");
	EXPECT_ERROR(Framebuffer::Create({16, 16, {}}), "at least one attachment");
	Render([&] {
		EXPECT_ERROR(target->ReadPixel(0, 16, 0), "outside its 16x16");
		EXPECT_ERROR(target->ReadPixel(1, 0, 0), "no colour attachment 1");
		target->GetColorAttachment()->Bind();
		EXPECT_ERROR(Renderer::Submit(MakeTextureShader(), Quad), "does not fit its R32I texture");
		target->Bind();
		EXPECT_ERROR(Renderer::Submit(MakeFlatShader(), Quad), "output 0 is float, but that attachment is R32I");
		const Ref<Shader> feedback = Shader::Create(
		    "feedback", PlainVertex, "uniform isampler2D t; out int id; void main() { id = texture(t, vec2(0)).r; }");
		EXPECT_ERROR(Renderer::Submit(feedback, Quad), "reads a texture of the Framebuffer being drawn to");
	});
}

TEST_P(Framebuffers, ASwitchOfBackendKeepsTheirContents)
{
	for (const uint32_t samples : {1, 4})
	{
		const Ref<Framebuffer> target = Framebuffer::Create({16, 16, FourFormats, samples});
		const Ref<Shader> green = MakeShader("void main() { color = vec4(0, 1, 0, 1); }");
		Render([&] {
			target->Bind();
			Renderer::Submit(MakeThreeOutputShader(), Quad, LeftHalf);
		});
		const Backend other = GetOther(Renderer::GetAPI());
		App().SetBackend(other);
		Render([&] {
			target->Bind();
			Renderer::Submit(green, Quad, Translate({0, 0, 0.5f}) * Everywhere);
		});
		EXPECT_EQ(Renderer::GetAPI(), other);
		EXPECT_EQ(target->ReadColor(0, 2, 2), ToColor(Red)) << "its depth still hides what is behind";
		EXPECT_EQ(target->ReadColor(0, 12, 2), ToColor(Green));
		EXPECT_EQ(target->ReadPixel(1, 2, 2), 16777217);
		EXPECT_EQ(target->ReadColor(2, 2, 2), glm::vec4(8, -2, 0.5f, 1));
	}
}
