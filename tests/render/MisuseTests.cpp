// Each wrong call gets an Error that names it, or a defined result, and the app goes on.
#include "support/Support.h"

#include <thread>

class Misuse : public BackendTest
{
public:
	Misuse() { Flat->SetFloat4("u_Color", ToColor(Green)); }

	void TearDown() override { EXPECT_EQ(Shade(Flat), Green) << "the app must still draw"; }

	template<typename Enum>
	static Enum Unnamed()
	{
		return Enum(200);
	}

	static constexpr float NaN = std::numeric_limits<float>::quiet_NaN(),
	                       Infinity = std::numeric_limits<float>::infinity();
	Ref<Shader> Flat = MakeFlatShader();
};

ON_BOTH_BACKENDS(Misuse);

static_assert(!std::is_constructible_v<Shader, std::string> &&
                  !std::is_constructible_v<Texture2D, TextureSpecification> &&
                  !std::is_constructible_v<Framebuffer, FramebufferSpecification> && !std::is_constructible_v<Font>,
              "only Create gives a resource that is whole, and that any thread may drop");

TEST_P(Misuse, EnumsOutOfRange)
{
	App();
	const Ref<Texture2D> texture = Texture2D::Create(1, 1);
	EXPECT_ERROR(RenderCommand::SetBlendMode(Unnamed<BlendMode>()),
	             "the blend mode is 200, which is none of its named values");
	EXPECT_ERROR(RenderCommand::SetDepthTest(Unnamed<DepthTest>()), "the depth test is 200");
	EXPECT_ERROR(RenderCommand::SetCullMode(Unnamed<CullMode>()), "the cull mode is 200");
	EXPECT_ERROR(Renderer::BeginScene(glm::mat4(1.0f), Unnamed<DrawOrder>()), "the order is 200");
	EXPECT_ERROR(VertexArray::Create(Unnamed<Topology>()), "the topology is 200");
	EXPECT_ERROR(Quad->SetTopology(Unnamed<Topology>()), "the topology is 200");
	EXPECT_ERROR(BufferElement(Unnamed<ShaderDataType>(), "a"), "ShaderDataType is 200");
	EXPECT_ERROR(BufferLayout({}, Unnamed<StepRate>()), "the step rate is 200");
	EXPECT_ERROR(Texture2D::Create({.Format = Unnamed<ImageFormat>()}), "format is 200");
	EXPECT_ERROR(TextureCube::Create({.MagFilter = Unnamed<TextureFilter>()}), "filter is 200");
	EXPECT_ERROR(Texture2D::Create("assets/textures/Crate.png", {.Wrap = Unnamed<TextureWrap>()}), "wrap is 200");
	EXPECT_ERROR(texture->SetFilter(Unnamed<TextureFilter>(), TextureFilter::Linear), "filter is 200");
	EXPECT_ERROR(texture->SetFilter(TextureFilter::Nearest, Unnamed<TextureFilter>()), "filter is 200");
	EXPECT_EQ(texture->GetSpecification().MinFilter, TextureFilter::Linear);
	EXPECT_ERROR(Flat->OverrideSampling({Unnamed<TextureWrap>()}), "the wrap is 200");
	EXPECT_ERROR(texture->SetWrap(Unnamed<TextureWrap>()), "wrap is 200");
	EXPECT_ERROR(Framebuffer::Create({8, 8, {Unnamed<ImageFormat>()}}), "a format is 200");
	EXPECT_ERROR(Font::GetDefault()->Measure("a", {Unnamed<TextAlignment>()}), "Alignment is 200");
	EXPECT_ERROR(App().SetBackend(Unnamed<Backend>()), "the backend is 200");
	EXPECT_ERROR(App().GetWindow().SetCursorShape(Unnamed<CursorShape>()), "the shape is 200");
	EXPECT_ERROR(Input::IsGamepadButtonPressed(Unnamed<GamepadButton>()), "no gamepad button 200");
	EXPECT_ERROR(Input::IsKeyPressed(60000), "no key 60000");
	EXPECT_ERROR(Scene().GetPool(60000), "no component type 60000");

	int events = 0;
	App().PushLayer<ScriptedLayer>().Handle = [&](Event&) { events++; };
	App().PressKey(60000);
	App().PressMouse(60000);
	App().GetWindow().Post<MouseClickedEvent>(MouseCode(60000));
	App().Step();
	EXPECT_EQ(events, 0);
	App().DetachLayers();
}

TEST_P(Misuse, NullsAndWrongSizes)
{
	App();
	const Ref<Texture2D> texture = Texture2D::Create(2, 2);
	const Ref<IndexBuffer> indices = Quad->GetIndexBuffer();
	const std::array<uint16_t, 8> data{};
	EXPECT_ERROR(VertexBuffer::Create(nullptr, 4), "the data is null");
	EXPECT_ERROR(VertexBuffer::Create(SIZE_MAX), "over the limit");
	EXPECT_ERROR(VertexBuffer::Create(4)->SetData(data.data(), 4, SIZE_MAX), "do not fit");
	EXPECT_ERROR(IndexBuffer::Create(data.data(), SIZE_MAX), "over the limit");
	EXPECT_ERROR(indices->SetData(data.data(), 1), "32-bit indices");
	EXPECT_ERROR(indices->GetIndex(6), "no index 6");
	for (int i = 0; i < 2; i++)
		EXPECT_ERROR(indices->GetHighest(1, 6), "no index 6");
	EXPECT_ERROR(UniformBuffer::Create(0, 0), "the size is 0");
	EXPECT_ERROR(UniformBuffer::Create(16, 64), "the binding is 64");
	EXPECT_ERROR(Quad->AddVertexBuffer(nullptr), "the buffer is null");
	EXPECT_ERROR(Quad->MeasureBounds({1, 0, 3}), "outside the mesh's layouts");
	EXPECT_ERROR(Quad->MeasureBounds({0, 24, 3}), "outside the mesh's layouts");
	EXPECT_ERROR(Mesh::Sphere(2), "segments is 2");
	EXPECT_ERROR(texture->SetData(nullptr, 16), "the data is null");
	EXPECT_ERROR(texture->SetData(data.data(), 15), "take 16 bytes, but 15");
	EXPECT_ERROR(texture->SetData(data.data(), 4, {INT32_MAX, 0, 1, 1}), "reaches outside");
	EXPECT_ERROR(texture->Bind(32), "the slot is 32");
	EXPECT_ERROR(TextureArray::Create({}, 2)->SetData(2, data.data(), 4), "layer is 2");
	EXPECT_ERROR(TextureCube::Create({.Width = 2}), "must be square");
	EXPECT_ERROR(SubTexture2D::CreateFromCoords(nullptr, {}, {}), "the texture is null");
	EXPECT_ERROR(SubTexture2D(texture, {NaN, 0}, {1, 1}), "must be finite");
	EXPECT_ERROR(Flat->SetFloatArray("u_Color", nullptr, 1), "are null");
	EXPECT_ERROR(MakeTextureShader()->SetInt("u_Texture", -1), "slot -1");
	EXPECT_ERROR(ShaderLibrary().Add(nullptr), "the shader is null");
	EXPECT_ERROR(RenderCommand::SetViewport(0, 0, UINT32_MAX, 1), "out of range");
	EXPECT_ERROR(RenderCommand::DrawIndexed(Quad), "there is no shader");
	EXPECT_ERROR(RenderCommand::Draw(Flat, Quad, {.Instances = UINT32_MAX}), "far too large");
	EXPECT_ERROR(RenderCommand::Draw(Shader::Create("bare", "void main() { gl_Position = vec4(0); }", "void main() {}"),
	                                 VertexArray::Create(), {INT32_MAX, 3}),
	             "far too large");
	EXPECT_ERROR(App().PushLayer(nullptr), "the layer is null");
	EXPECT_ERROR(App().SubmitToMainThread(nullptr), "the function is empty");
	EXPECT_ERROR(App().GetWindow().SetSize(0, 1), "cannot be 0x1");
	EXPECT_ERROR(App().Resize(8, 8, NaN), "out of range");
	EXPECT_ERROR(App().GetGamepad(4), "no gamepad 4");
	EXPECT_ERROR(TestApp::Capture().At(0, 64), "no pixel (0, 64)");
	EXPECT_ERROR((Image{4, 4, {Red}}.FlipRows()), "cannot have 1 pixels");
	EXPECT_ERROR(SavePng({4, 4, {Red}}, Folder / "a.png"), "cannot be encoded");

	BufferElement shrunk(ShaderDataType::Float4, "a");
	shrunk.Size = 1;
	EXPECT_EQ(BufferLayout({shrunk}).GetStride(), 16u);

	const Ref<Framebuffer> target = Framebuffer::Create({8, 8, {ImageFormat::R8, ImageFormat::RGBA32F}});
	EXPECT_ERROR(target->Resize(16000, 16000), "16000x16000");
	EXPECT_EQ(target->GetColorAttachment(0)->GetWidth(), 8u) << "the one that would have fitted";
}

TEST_P(Misuse, OfTexturesAndFramebuffers)
{
	App();
	EXPECT_ERROR(TextureArray::Create({}, 0), "cannot have 0 layers");
	EXPECT_FALSE(Texture2D::Create("assets/textures/Crate.png", {.Format = ImageFormat::R32I})->IsLoaded());
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("cannot be loaded as R32I")));

	const Ref<Framebuffer> target = Framebuffer::Create({8, 8, {ImageFormat::RGBA32F, ImageFormat::R32I}});
	EXPECT_ERROR(target->ClearAttachment(1, glm::vec4(1.0f)), "attachment 1 holds integers");
	EXPECT_ERROR(target->GetDepthAttachment(), "it has no depth attachment");
	EXPECT_ERROR(target->ReadPixel(0, 0, 0), "Use ReadColor");
	EXPECT_ERROR(target->ReadColor(1, 0, 0), "Use ReadPixel");
	EXPECT_ERROR(target->ReadImage(0), "not RGBA8");
	target->ClearAttachment(0, 3);
	EXPECT_EQ(target->ReadColor(0, 0, 0), glm::vec4(3.0f)) << "a whole number is a colour too";
	EXPECT_ERROR(Framebuffer::Create({.Width = 1, .Height = 1, .Samples = 4})->GetColorAttachment()->SetData(&Red, 4),
	             "resolved image");

	auto& layer = App().PushLayer<ScriptedLayer>();
	layer.ImGuiRender = [&] {
		EXPECT_ERROR(UI::Image(nullptr, {8, 8}), "the texture is null");
		ImGui::GetForegroundDrawList()->AddImage(UI::GetTextureID(*target->GetColorAttachment(1)), {0, 0}, {8, 8});
	};
	EXPECT_ERROR(App().Step(), "ImGui cannot show");
	App().DetachLayers();
}

TEST_P(Misuse, OfMeshesAndShaders)
{
	App();
	const std::array<uint16_t, 3> narrow{};
	EXPECT_ERROR(Quad->GetIndexBuffer()->SetData(narrow.data(), narrow.size()), "32-bit indices");
	EXPECT_ERROR(VertexBuffer::Create(4)->SetData(nullptr, 4), "the data is null");
	const Ref<VertexArray> crowded = VertexArray::Create();
	EXPECT_ERROR(RenderCommand::Draw(Flat, crowded), "the mesh has no vertices");
	EXPECT_ERROR(RenderCommand::Draw(Flat, nullptr), "the vertex array is null");
	EXPECT_ERROR(for (int i = 0; i < 99; i++) crowded->AddVertexBuffer(Quad->GetVertexBuffers()[0]),
	             "a mesh has at most");
	EXPECT_ERROR(MeshLibrary::Add("ship", nullptr), "needs a name and a mesh");
	MeshLibrary::Add("flat", Quad);
	EXPECT_EQ(MeshLibrary::Get("flat"), Quad);

	EXPECT_ERROR(Flat->SetUniformBlockBinding("Camera", 64), "the binding is 64");
	Flat->SetUniformBlockBinding("Camera", 1);
	Flat->SetTexture("u_Color", nullptr);
	EXPECT_THAT(Errors.Take(),
	            ElementsAre(HasSubstr("no uniform block named 'Camera'"), HasSubstr("is not a sampler")));
	Flat->Bind();
	Flat->Unbind();
	EXPECT_ERROR(RenderCommand::DrawIndexed(Quad), "there is no shader");
}

TEST_P(Misuse, OfRenderer2D)
{
	const Ref<Texture2D> texture = MakeSolidTexture(Red);
	Render([&] {
		Renderer2D::BeginScene(Camera());
		EXPECT_ERROR(Renderer2D::BeginScene(Camera()), "a 2D scene is already open");
		EXPECT_ERROR(Renderer2D::DrawQuad({0, 0}, {1, 1}, Ref<Texture2D>()), "the texture is null");
		EXPECT_ERROR(Renderer2D::DrawQuad({0, 0}, {1, 1}, Ref<SubTexture2D>()), "the texture is null");
		EXPECT_ERROR(
		    Renderer2D::DrawQuad({0, 0}, {1, 1}, SubTexture2D::CreateFromCoords(texture, {0, 0}, {1, 1}), 2.0f),
		    "cannot be tiled");
		Renderer2D::SetLineWidth(2.0f);
		EXPECT_ERROR(Renderer2D::SetLineWidth(NaN), "the width is nan");
		EXPECT_EQ(Renderer2D::GetLineWidth(), 2.0f);
		Renderer2D::EndScene();
	});
}

TEST_P(Misuse, OfAnApplication)
{
	EXPECT_ERROR(ApplicationCommandLineArgs()[0], "no command-line argument 0");
	ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 64, 64);
	specification.WorkingDirectory = (Folder / "absent").string();
	EXPECT_ERROR(Start(specification), "cannot enter");

	bool detached = false;
	auto* layer = new ScriptedLayer();
	layer->Attach = [] { throw Error("it cannot attach"); };
	layer->Detach = [&] { detached = true; };
	EXPECT_ERROR(App().PushLayer(layer), "it cannot attach");
	App().DetachLayers();
	EXPECT_FALSE(detached);
}

TEST_P(Misuse, CallsOutsideTheirScope)
{
	EXPECT_ERROR(Application::Get(), "there is no Application");
	EXPECT_ERROR(RenderCommand::Clear(), "RenderCommand::Clear needs an Application");
	EXPECT_ERROR(UI::Hint("a"), "UI::Hint needs an open UI frame");
	EXPECT_FALSE(UI::WasGizmoCancelled());
	for (const auto field : {&ApplicationSpecification::MaxFps, &ApplicationSpecification::FixedUpdateStep})
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam());
		specification.*field = NaN;
		EXPECT_ERROR(Start(specification), "is nan");
	}
	EXPECT_ERROR(Start({.FrameStep = Infinity}), "FrameStep is inf");

	App();
	Scene scene;
	Transform transform;
	EXPECT_ERROR(TestApp second(GetParam()), "already an Application");
	EXPECT_ERROR(App().SetMaxFps(1e-30), "the rate is 1e-30");
	EXPECT_ERROR(Renderer::Submit(Flat, Quad), "no scene is open");
	EXPECT_ERROR(Renderer::EndScene(), "no scene is open");
	EXPECT_ERROR(Renderer2D::EndScene(), "no 2D scene is open");
	EXPECT_ERROR(Renderer2D::DrawQuad({0, 0}, {1, 1}, ToColor(Red)), "no scene is open");
	EXPECT_ERROR(Renderer2D::DrawString("a", {0, 0}, 1.0f), "no scene is open");
	EXPECT_EQ(RenderCommand::GetState(), RenderState());
	EXPECT_ERROR(UI::EditTransform("a", transform), "Call it from OnImGuiRender");
	EXPECT_ERROR(UI::Gizmo("a", transform, Camera()), "UI::Gizmo needs an open UI frame");
	EXPECT_ERROR(SceneEditor(scene).OnImGuiRender(), "needs an open UI frame");
	Render([&] {
		EXPECT_ERROR(App().RunFrame(), "from inside a frame");
		EXPECT_ERROR(App().DetachLayers(), "from a layer's hook");
		EXPECT_ERROR(scene.Render(Camera()), "already open");
	});
}

TEST_P(Misuse, CallsFromAnotherThread)
{
	App();
	Scene scene;
	const Entity entity = scene.CreateEntity();
	const Ref<Texture2D> texture = MakeSolidTexture(Red);
	const Ref<Framebuffer> target = Framebuffer::Create({8, 8});
	const std::vector<std::function<void()>> calls = {
	    [&] { Renderer::Submit(Flat, Quad); },
	    [&] {
		    Renderer2D::DrawQuad({0, 0}, {1, 1}, ToColor(Red));
	    },
	    [&] {
		    Renderer2D::DrawQuad({0, 0}, {1, 1}, texture);
	    },
	    [&] { Renderer2D::SetLineWidth(1.0f); },
	    [&] { RenderCommand::SetWireframe(true); },
	    [&] { Flat->SetFloat4("u_Color", ToColor(Red)); },
	    [&] { Flat->SetTexture("u_Texture", texture); },
	    [&] { Flat->Bind(); },
	    [&] { MakeFlatShader(); },
	    [&] { Font::Create("any.ttf"); },
	    [&] { Font::GetDefault()->Measure("a"); },
	    [&] { texture->SetData(&Blue, 4); },
	    [&] { texture->GetData(); },
	    [&] { target->Resize(4, 4); },
	    [&] { target->ReadPixel(0, 0, 0); },
	    [&] { Quad->GetVertexBuffers()[0]->SetData(&Blue, 4); },
	    [&] { App().RunFrame(); },
	    [&] { App().PushLayer<ScriptedLayer>(); },
	    [&] { App().PopLayer(nullptr); },
	    [&] { App().SetBackend(Backend::Vulkan); },
	    [&] { App().GetWindow().SetTitle("a"); },
	    [&] { App().PressKey(Key::A); },
	    [&] { Input::IsKeyPressed(Key::A); },
	    [&] { UI::Hint("a"); },
	    [&] { LitRenderer().BeginScene(Camera()); },
	    [&] { Model::Load(Folder.Write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")); },
	    [&] { Scene(); },
	    [&] { scene.CreateEntity(); },
	    [&] { scene.DestroyEntity(entity); },
	    [&] { scene.OnUpdate(0.0f); },
	    [&] { scene.Render(Camera()); },
	    [&] { entity.AddComponent<CameraComponent>(); },
	};
	Render([&] {
		Renderer2D::DrawQuad({0, 0}, {1, 1}, ToColor(Red));
		for (const Pixel color : {Red, Blue, Green}) // The colour becomes per-object, whose setter is inline.
		{
			Flat->SetFloat4("u_Color", ToColor(color));
			Renderer::Submit(Flat, Quad);
		}
		std::thread([&] {
			for (size_t i = 0; i < calls.size(); i++)
				EXPECT_ERROR(calls[i](), "must happen on the main thread") << "call " << i;
			EXPECT_EQ(entity.GetName(), "Entity") << "reading is allowed";
			App().Close();
		}).join();
	});
	EXPECT_FALSE(App().IsRunning());
}

TEST_P(Misuse, AResourceDroppedOnAnotherThreadDiesOnTheMainOne)
{
	App();
	auto scene = CreateScope<Scene>();
	Ref<Shader> shader = MakeTextureShader();
	Ref<VertexArray> quad = Mesh::Quad().Upload();
	Texture2D& texture =
	    *scene->CreateEntity().AddComponent<SpriteRendererComponent>(glm::vec4(1.0f), MakeSolidTexture(Red)).Texture;
	const uint32_t id = texture.GetRendererID();
	const Image image = Render([&] {
		texture.Bind();
		Renderer::Submit(shader, quad, Everywhere);
		std::thread([&] { scene.reset(), shader.reset(), quad.reset(); }).join();
	});
	EXPECT_EQ(image.At(32, 32), Red);
	EXPECT_NE(Texture::FromRendererID(id), nullptr);
	App().Step();
	EXPECT_EQ(Texture::FromRendererID(id), nullptr);
}

TEST_P(Misuse, WhatIsNotFiniteIsNotDrawnAndHidesNothingElse)
{
	const Ref<Shader> red = MakeShader("void main() { color = vec4(1, 0, 0, 1); }");
	for (const bool merging : {true, false})
		for (const float bad : {NaN, Infinity})
		{
			const Image image = Render([&] {
				Renderer::SetMerging(merging);
				for (int i = 0; i < 16; i++)
				{
					glm::mat4 transform = Everywhere;
					transform[i / 4][i % 4] = bad;
					Renderer::Submit(Flat, Quad, LeftHalf);
					Renderer::Submit(red, Quad, transform);
				}
				const std::vector<glm::vec3> corners = {{-1, -1, 0}, {1, -0.5f, 0}, {0, 1, bad}};
				Renderer::Submit(Flat,
				                 VertexArray::Create(VertexBuffer::Create(corners, {{ShaderDataType::Float3, "a"}})));
				Renderer2D::DrawQuad({bad, 0}, {1, 1}, ToColor(Red));
				Renderer2D::DrawRotatedQuad({0, 0}, {1, bad}, 10.0f, ToColor(Red));
				Renderer2D::DrawCircle({0, 0}, bad, ToColor(Red));
				Renderer2D::DrawLine({0, 0}, {bad, 1}, ToColor(Red));
				Renderer2D::DrawString("a", {0, 0}, bad);
			});
			EXPECT_EQ(CountPixels(image, Green), 32u * 64u) << bad;
			EXPECT_EQ(CountPixels(image, Black), 32u * 64u) << bad;
		}

	Scene scene;
	const Entity lost = scene.CreateEntity();
	lost.AddComponent<MeshComponent>();
	lost.AddComponent<SpriteRendererComponent>();
	lost.GetTransform().Rotation.x = NaN;
	scene.Render(Camera());
	EXPECT_FALSE(scene.Pick({{0, 0, 5}}));
	EXPECT_ERROR(OrthographicCameraController(1.0f).SetZoomLevel(NaN), "the level is NaN");
	const Image cleared = Render([] {
		RenderCommand::SetClearColor({NaN, 1, NaN, 1});
		RenderCommand::Clear();
	});
	EXPECT_EQ(cleared.At(0, 0), Green);
}

TEST_P(Misuse, AFrameThatThrowsLeavesNothingOpen)
{
	const Ref<Framebuffer> target = Framebuffer::Create({8, 8});
	const auto fail = [&](auto&&...) {
		target->Bind();
		Renderer::BeginScene(glm::mat4(1.0f));
		Renderer2D::BeginScene(Camera());
		Renderer::Submit(Flat, Quad);
		throw Error("from a layer");
	};
	for (int hook = 0; hook < 5; hook++)
	{
		auto& layer = App().PushLayer<ScriptedLayer>();
		bool laterWorkRan = false;
		if (hook == 0)
			App().SubmitToMainThread(fail);
		if (hook == 1)
			layer.Handle = fail;
		if (hook == 2)
			layer.FixedUpdate = fail;
		if (hook == 3)
			layer.Update = fail;
		if (hook == 4)
			layer.ImGuiRender = [&] {
				ImGui::Begin("Panel");
				ImGui::PushID(1);
				ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 0.5f);
				ImGui::BeginChild("Child");
				fail();
			};
		App().SubmitToMainThread([&] { laterWorkRan = true; });
		App().Scroll(1.0f);
		EXPECT_ERROR(App().Step(), "from a layer") << hook;
		App().PopLayer(&layer);
		EXPECT_EQ(Shade(Flat), Green) << hook;
		EXPECT_EQ(Renderer::GetStats().Submits, 1u);
		EXPECT_TRUE(laterWorkRan);
	}

	auto& careless = App().PushLayer<ScriptedLayer>();
	careless.ImGuiRender = [] { ImGui::Begin("Never ended"); };
	EXPECT_ERROR(App().Step(), "an ImGui scope open");
	careless.ImGuiRender = [] { Renderer::BeginScene(glm::mat4(1.0f)); };
	EXPECT_ERROR(App().Step(), "ended with a scene open");
	careless.Detach = [] { throw 1; };
	Stop();
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("OnDetach threw")));
}

TEST_P(Misuse, OfALitRenderer)
{
	App();
	LitRenderer lit;
	EXPECT_ERROR(lit.Submit(Quad, {}), "no scene is open");
	EXPECT_ERROR(lit.Draw(Quad, {}, Everywhere), "comes after EndScene");
	EXPECT_ERROR(lit.BeginScene(Camera(), {.Tones = Unnamed<ToneMapping>()}), "Tones is 200");
	const Ref<Framebuffer> target = Framebuffer::Create({8, 8});
	const Ref<VertexArray> mistyped = Mesh::Quad().Upload();
	mistyped->GetVertexBuffers()[0]->SetLayout({{ShaderDataType::Float3, "a_Position"},
	                                            {ShaderDataType::Float3, "a_Normal"},
	                                            {ShaderDataType::Int2, "a_TexCoord"}});
	// The first fails while the shadow map is bound.
	for (const AlphaMode alpha : {AlphaMode::Mask, AlphaMode::Opaque})
	{
		target->Bind();
		RenderCommand::SetViewport(1, 2, 3, 4);
		lit.BeginScene(Camera());
		lit.AddLight(DirectionalLight(), {0, -1, -1});
		EXPECT_ERROR(lit.Submit(nullptr, {}), "the vertex array is null");
		EXPECT_ERROR(lit.Submit(Quad, {.Alpha = Unnamed<AlphaMode>()}), "Alpha is 200");
		lit.Submit(mistyped, {.Alpha = alpha, .BaseColorMap = MakeSolidTexture(Red)});
		EXPECT_ERROR(lit.EndScene(), "Make the types agree");
		EXPECT_EQ(Framebuffer::GetBound(), target.get());
		EXPECT_EQ(RenderCommand::GetViewport(), (Rect{1, 2, 3, 4}));
		EXPECT_EQ(RenderCommand::GetState(), RenderState());
	}

	const auto light = [&](bool withNonsense) {
		lit.BeginScene(Camera());
		lit.AddLight(DirectionalLight(), {0, -1, -1});
		lit.Submit(Quad, {});
		if (withNonsense)
		{
			lit.AddLight(PointLight(), {NaN, 0, 0});
			lit.AddLight(SpotLight{.Intensity = Infinity}, {}, {});
			lit.Submit(Quad, {}, Scale(NaN));
			lit.Submit(Quad, {.Alpha = AlphaMode::Blend}, Translate({Infinity, 0, 0}));
		}
		lit.EndScene();
		return target->ReadImage();
	};
	EXPECT_EQ(light(false), light(true));
}

TEST_P(Misuse, ASceneThatFailsToDrawLeavesTheStateAsItWas)
{
	App();
	Scene scene;
	const Entity entity = scene.CreateEntity();
	entity.AddComponent<MeshComponent>(VertexArray::Create(VertexBuffer::Create(12)));
	for (const float alpha : {1.0f, 0.5f})
	{
		entity.RemoveComponent<MaterialComponent>();
		entity.AddComponent<MaterialComponent>(glm::vec4(alpha));
		EXPECT_ERROR(scene.Render(Camera()), "has no layout");
		EXPECT_EQ(RenderCommand::GetState(), RenderState());
	}
}
