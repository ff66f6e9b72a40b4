// The stencil, blend functions, colour masks and depth bias.
#include "support/GpuTest.h"

class Outputs : public GpuTest
{
public:
	static Ref<Framebuffer> Bind(std::vector<ImageFormat> formats, uint32_t samples = 1)
	{
		Ref<Framebuffer> target = Framebuffer::Create({8, 8, std::move(formats), samples});
		target->Bind();
		return target;
	}
};

ON_BOTH_BACKENDS(Outputs);

TEST_P(Outputs, EachStencilActionAndTest)
{
	const Ref<Framebuffer> target = Bind({ImageFormat::RGBA8, ImageFormat::DEPTH24STENCIL8});
	using enum StencilAction;
	for (const auto& [action, before, after] :
	     std::to_array<std::tuple<StencilAction, uint8_t, int>>({{Keep, 5, 5},
	                                                             {Zero, 5, 0},
	                                                             {Replace, 5, 9},
	                                                             {Increment, 255, 255},
	                                                             {Increment, 5, 6},
	                                                             {Decrement, 0, 0},
	                                                             {Decrement, 5, 4},
	                                                             {Invert, 5, 250},
	                                                             {IncrementAndWrap, 255, 0},
	                                                             {DecrementAndWrap, 0, 255}}))
	{
		RenderCommand::ClearStencil(before);
		RenderCommand::SetStencil({.Reference = 9, .OnPass = action});
		Paint({1, 1, 1, 1}, LeftHalf);
		EXPECT_EQ(std::pair(target->ReadStencil(0, 0), target->ReadStencil(7, 0)), std::pair(after, int(before)))
		    << int(action);
	}
	// The tests are in the order of their bits: less, equal, greater.
	for (int test = 0; test < 8; test++)
		for (const int order : {0, 1, 2})
		{
			RenderCommand::ClearStencil(0x15);
			RenderCommand::SetStencil({StencilTest(test), uint8_t(0x24 + order), Increment, Decrement, Keep, 0x0F});
			Paint({1, 1, 1, 1});
			EXPECT_EQ(target->ReadStencil(0, 0), test >> order & 1 ? 0x16 : 0x14) << test << ", " << order;
		}
}

TEST_P(Outputs, FacesDepthFailuresAndMasksSurviveASwitch)
{
	for (const uint32_t samples : {1, 4})
	{
		const Ref<Framebuffer> target = Bind({ImageFormat::RGBA8, ImageFormat::DepthStencil}, samples);
		RenderCommand::ClearDepth(0.25f);
		RenderCommand::SetStencil({.Reference = 0xFF, .OnDepthFail = StencilAction::Replace, .WriteMask = 0xA5},
		                          {.OnDepthFail = StencilAction::Increment});
		Paint(ToColor(Red), LeftHalf);
		Paint(ToColor(Red), RightHalf * Scale({1, -1, 1}));
		RenderCommand::DisableStencil();
		Switch();
		EXPECT_EQ(std::pair(target->ReadStencil(0, 0), target->ReadStencil(7, 0)), std::pair(0xA5, 1));
		EXPECT_EQ(target->ReadDepth(0, 0), 0.25f);
		EXPECT_EQ(Sample(target->GetDepthAttachment(), "usampler2D", "texelFetch(t, ivec2(0), 0).r").r, 0xA5);

		target->Bind();
		RenderCommand::ClearDepth();
		RenderCommand::SetStencil({StencilTest::Equal, 0xA5});
		Paint(ToColor(Green));
		EXPECT_EQ(CountPixels(target->ReadImage(), Green), 32u);
		RenderCommand::Clear();
		EXPECT_EQ(target->ReadStencil(0, 0), 0);
		RenderCommand::Reset();
	}
}

TEST_P(Outputs, TheWindowGetsItsStencilInMidFrame)
{
	for (const uint32_t samples : {1, 4})
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 64, 64);
		specification.Window.Samples = samples;
		Start(specification);
		const auto draw = [&] {
			Paint(ToColor(Blue), Translate({0, 0, -0.5f}) * RotateZ(0.3f));
			RenderCommand::SetStencil({.Reference = 1, .OnPass = StencilAction::Replace});
			Paint(ToColor(Red), LeftHalf);
			RenderCommand::SetStencil({StencilTest::NotEqual, 1});
			Paint(ToColor(Green));
			RenderCommand::DisableStencil();
		};
		const Image first = Render(draw);
		EXPECT_THAT((std::array{first.At(2, 2), first.At(60, 2), first.At(32, 32)}), ElementsAre(Red, Green, Blue));
		EXPECT_EQ(CountDifferences(Render(draw), first), 0u) << samples;
		RenderCommand::SetStencil({StencilTest::Equal, 0});
		EXPECT_EQ(CountPixels(Render([&] { Paint(ToColor(White)); }), White), 64u * 64u) << "each frame starts at 0";
	}
}

TEST_P(Outputs, EveryBlendFunctionMatchesItsFormula)
{
	const glm::vec4 source(0.8f, 0.3f, 0.1f, 0.6f), destination(0.2f, 0.5f, 0.9f, 0.7f),
	    constant(0.4f, 0.9f, 0.3f, 0.2f), second(0.7f, 0.2f, 0.5f, 0.1f);
	const bool hasSecond = Renderer::Supports(GpuFeature::DualSourceBlending);
	std::vector<glm::vec4> factors;
	for (const glm::vec4& factor : {glm::vec4(0), source, destination, glm::vec4(source.a), glm::vec4(destination.a),
	                                constant, glm::vec4(constant.a)})
		factors.insert(factors.end(), {factor, 1.0f - factor});
	factors.emplace_back(glm::vec3(1.0f - destination.a), 1.0f);
	if (hasSecond)
		factors.insert(factors.end(), {second, 1.0f - second, glm::vec4(second.a), glm::vec4(1.0f - second.a)});

	const Ref<Shader> two =
	    Shader::Create("two", PlainVertex,
	                   "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;"
	                   "void main() { a = vec4(0.8, 0.3, 0.1, 0.6); b = vec4(0.7, 0.2, 0.5, 0.1); }");
	const Ref<Framebuffer> target = Bind({ImageFormat::RGBA16F});
	RenderCommand::SetBlendColor(constant);
	for (size_t i = 0; i < factors.size(); i++)
	{
		const size_t other = (i + 3) % 14;
		const auto blend = [&](size_t from, size_t to, size_t equation) {
			const glm::vec4 a = source * factors[from], b = destination * factors[to];
			return std::array{a + b, a - b, b - a, glm::min(source, destination),
			                  glm::max(source, destination)}[equation];
		};
		target->ClearAttachment(0, destination);
		RenderCommand::SetBlendFunction({BlendFactor(i), BlendFactor(other), BlendEquation(i % 3)},
		                                BlendFunction{BlendFactor(other), BlendFactor(i % 14), BlendEquation(i % 5)});
		if (BlendFactor(i) >= BlendFactor::SecondSourceColor)
			Cover(two);
		else
			Paint(source);
		EXPECT_THAT(target->ReadColor(0, 0, 0),
		            IsNear(glm::vec4(glm::vec3(blend(i, other, i % 3)), blend(other, i % 14, i % 5).a), 0.004))
		    << i;
	}
}

TEST_P(Outputs, EachAttachmentHasItsOwnBlendingAndMask)
{
	const Ref<Framebuffer> target = Bind({ImageFormat::RGBA8, ImageFormat::RGBA8, ImageFormat::RGBA8});
	const Ref<Shader> shader =
	    Shader::Create("three", PlainVertex, "out vec4 c[3]; void main() { c[0] = c[1] = c[2] = vec4(0.4); }");
	RenderCommand::SetAttachmentBlendFunction(1, {BlendFactor::One, BlendFactor::One});
	RenderCommand::SetAttachmentColorMask(2, false, true, false, true);
	RenderCommand::SetClearColor(glm::vec4(0.2f));
	RenderCommand::Clear();
	Cover(shader, LeftHalf);
	RenderCommand::SetBlendMode(BlendMode::None);
	RenderCommand::SetColorMask(true, false, false, false);
	Cover(shader, RightHalf);
	RenderCommand::Reset();
	Cover(shader, Scale(0.5f));
	EXPECT_THAT(target->ReadColor(0, 0, 0), IsNear(glm::vec4(0.28f, 0.28f, 0.28f, 0.52f), 0.01));
	EXPECT_THAT(target->ReadColor(1, 0, 0), IsNear(glm::vec4(0.6f), 0.01));
	EXPECT_THAT(target->ReadColor(2, 0, 0), IsNear(glm::vec4(0.2f, 0.28f, 0.2f, 0.52f), 0.01));
	EXPECT_THAT(target->ReadColor(1, 7, 0), IsNear(glm::vec4(0.4f, 0.2f, 0.2f, 0.2f), 0.01));
	EXPECT_THAT(target->ReadColor(2, 4, 4), IsNear(glm::vec4(0.4f, 0.28f, 0.28f, 0.52f), 0.01));
}

TEST_P(Outputs, DepthBiasHasItsStepsAndItsSlope)
{
	const Ref<Framebuffer> target = Bind({ImageFormat::Depth});
	const auto measure = [&](float steps, float slope, float tilt) {
		glm::mat4 transform = Translate({0, 0, 0.5f}) * Everywhere;
		transform[0].z = tilt;
		RenderCommand::Clear();
		RenderCommand::SetDepthBias(steps, slope);
		Paint({}, transform);
		return target->ReadDepth(4, 4);
	};
	// A step is the last bit of a float from 0.5 to 1, which Mesa doubles for OpenGL.
	EXPECT_THAT((measure(1024, 0, 0) - 0.75f) * (1 << 24), AllOf(testing::Ge(1024), testing::Le(2048)));
	EXPECT_NEAR(measure(0, -2, 0.4f) - measure(0, 0, 0.4f), -2 * 0.2f / 8, 1e-4f);
}

TEST_P(Outputs, LitDrawingFollowsTheUsersStencil)
{
	Scene scene;
	scene.CreateEntity("Cube").AddComponent<MeshComponent>();
	scene.CreateEntity("Sun").AddComponent<DirectionalLightComponent>();
	PerspectiveCamera camera(45.0f, 1.0f, 0.1f, 10.0f);
	camera.LookAt({0, 0, 3}, {});
	const Ref<Framebuffer> target = Bind({ImageFormat::RGBA8, ImageFormat::DepthStencil});
	RenderCommand::SetStencil({.Reference = 3, .OnPass = StencilAction::Replace});
	scene.Render(camera);
	EXPECT_EQ(std::pair(target->ReadStencil(4, 4), target->ReadStencil(0, 0)), std::pair(3, 0));
}

TEST_P(Outputs, MisuseSaysWhatToDo)
{
	const Ref<Framebuffer> target = Bind({ImageFormat::RGBA8});
	EXPECT_ERROR(RenderCommand::ClearDepth(), "no depth attachment");
	EXPECT_ERROR(RenderCommand::ClearDepth(2), "must be 0 to 1");
	EXPECT_ERROR(RenderCommand::ClearStencil(), "ImageFormat::DepthStencil");
	EXPECT_ERROR(target->ReadStencil(0, 0), "it has no stencil");
	EXPECT_ERROR(RenderCommand::SetAttachmentColorMask(8, true, true, true, true), "must be 0 to 7");
	EXPECT_ERROR(RenderCommand::SetAttachmentBlendFunction(8, {}), "must be 0 to 7");
	EXPECT_ERROR(RenderCommand::SetBlendFunction({BlendFactor(99)}), "a blend factor is 99");
	EXPECT_ERROR(RenderCommand::SetStencil({.OnFail = StencilAction(99)}), "a stencil action is 99");
	EXPECT_ERROR(RenderCommand::SetDepthBias(NAN), "finite");
	EXPECT_ERROR(RenderCommand::SetBlendColor(glm::vec4(INFINITY)), "finite");
	RenderCommand::SetBlendFunction({BlendFactor::SecondSourceColor});
	EXPECT_ERROR(Paint({}), "layout(location = 0, index = 1)");
	RenderCommand::SetStencil({StencilTest::Equal});
	EXPECT_ERROR(Paint({}), "the Framebuffer has none");
}
