// Compute shaders, storage buffers and images. No test writes a barrier.
#include "support/GpuTest.h"

#include <numeric>

using testing::Each;

using Compute = GpuTest;
ON_BOTH_BACKENDS(Compute);

static const char* const AddToAll =
    "layout(local_size_x = 8) in; layout(binding = 3) buffer B { int v[]; }; uniform int add;"
    "void main() { v[gl_GlobalInvocationID.x] += add; }";

TEST_P(Compute, EachCallSeesThoseBeforeIt)
{
	const Ref<Shader> adding = MakeCompute(AddToAll);
	const Ref<Shader> showing = MakeShader(
	    "layout(binding = 3) buffer B { int v[]; }; void main() { color = vec4(v[0] / 255.0, v[1] / 255.0, 0, 1); }");
	EXPECT_EQ(adding->GetGroupSize(), glm::uvec3(8, 1, 1));
	for (const size_t count : {8, 100'000}) // The small one starts with the CPU.
	{
		const Ref<StorageBuffer> buffer = StorageBuffer::Create(std::vector(count, 1), 3);
		const Image image = Render([&] {
			Renderer::Submit(showing, Quad, Everywhere);
			adding->SetInt("add", 10);
			RenderCommand::Dispatch(adding, uint32_t(count / 8));
			Renderer::Submit(showing, Quad, RightHalf);
			const int value = 100;
			buffer->SetData(&value, sizeof value, sizeof value);
			adding->SetInt("add", 20);
			RenderCommand::Dispatch(adding, 1);
			RenderCommand::Dispatch(adding, 1);
			Renderer::Submit(showing, Quad, Scale(0.5f));
		});
		EXPECT_EQ(image.At(2, 2), Pixel(1, 1, 0, 255));
		EXPECT_EQ(image.At(60, 2), Pixel(11, 11, 0, 255));
		EXPECT_EQ(image.At(32, 32), Pixel(51, 140, 0, 255));
		EXPECT_EQ(buffer->GetData<int>().back(), count == 8 ? 51 : 11);
		EXPECT_THAT(As<int>(buffer->GetData(4, 4)), ElementsAre(140));
	}
}

TEST_P(Compute, InvocationsPastTheEndWriteNothing)
{
	const Ref<StorageBuffer> values = StorageBuffer::Create(std::array{1, 2, 3}, 3),
	                         counts = StorageBuffer::Create(12, 1);
	RenderCommand::Dispatch(
	    MakeCompute("layout(local_size_x = 64) in; layout(binding = 3) buffer A { int v[]; };"
	                "layout(binding = 1) buffer B { int pair[2]; int length; };"
	                "void main() { uint i = gl_GlobalInvocationID.x; v[i] = int(i) + 7; length = v.length();"
	                "  if (i > 0u && atomicAdd(pair[i], 5) == 0) atomicAdd(pair[0], 1); }"),
	    1);
	EXPECT_THAT(values->GetData<int>(), ElementsAre(7, 8, 9));
	EXPECT_THAT(counts->GetData<int>(), ElementsAre(63, 5, 3)) << "a skipped atomic gives 0";

	const Ref<StorageBuffer> structs = StorageBuffer::Create(24, 0);
	RenderCommand::Dispatch(
	    MakeCompute(
	        "layout(local_size_x = 64) in; struct S { int a; int b[2]; }; buffer B { S s[]; };"
	        "void main() { int i = int(gl_GlobalInvocationID.x); S old = s[i]; old.a = i; old.b[1] = 5; s[i] = old; }"),
	    1);
	EXPECT_THAT(structs->GetData<int>(), ElementsAre(0, 0, 5, 1, 0, 5));
}

TEST_P(Compute, LessUsualSpellingsWork)
{
	const Ref<StorageBuffer> results = StorageBuffer::Create(16, 0), unread = StorageBuffer::Create(20, 1);
	RenderCommand::Dispatch(MakeCompute(R"(layout(local_size_x_id = 0, local_size_x = 8) in;
		layout(binding = 0) buffer A { float results[]; }; layout(binding = 1) writeonly buffer B { int unread[]; };
		shared uint counts[2];
		void main() {
			counts[gl_LocalInvocationIndex] = 0u;
			barrier();
			atomicAdd(counts[gl_LocalInvocationIndex], 1u);
			barrier();
			results[0] = counts[1]; results[1] = unread.length(); results[2] = gl_WorkGroupSize.x;
			modf(5.5, results[gl_LocalInvocationIndex + 4u]);
		})"),
	                        1);
	EXPECT_THAT(results->GetData<float>(), ElementsAre(1, 5, 8, 0));

	StorageBuffer::Create(4, 0); // It takes the binding, and goes.
	Switch();
	EXPECT_ERROR(RenderCommand::Dispatch(MakeCompute("buffer B { int v; }; void main() { v = 1; }"), 1),
	             "is no buffer");
}

TEST_P(Compute, SharedMemoryAndSwappedBindingsGiveAPrefixSum)
{
	const Ref<Shader> step = MakeCompute(R"(layout(local_size_x = 64) in;
		layout(std430, binding = 0) readonly buffer In { uint before[]; };
		layout(std430, binding = 1) writeonly buffer Out { uint after[]; };
		uniform uint reach; shared uint own[64];
		void main() {
			uint i = gl_GlobalInvocationID.x;
			own[63u - gl_LocalInvocationIndex] = before[i ^ 63u];
			barrier();
			after[i] = own[gl_LocalInvocationIndex] + (i >= reach ? before[i - reach] : 0u);
		})");
	std::vector<uint32_t> numbers(1024);
	std::iota(numbers.begin(), numbers.end(), 1);
	Ref<StorageBuffer> from = StorageBuffer::Create(numbers, 0), to = StorageBuffer::Create(from->GetSize(), 1);
	for (int reach = 1; reach < 1024; reach *= 2, std::swap(from, to))
	{
		from->Bind(0);
		to->Bind(1);
		step->SetInt("reach", reach);
		RenderCommand::Dispatch(step, 16);
		if (reach == 32)
			Switch();
	}
	std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
	EXPECT_EQ(from->GetData<uint32_t>(), numbers);
}

TEST_P(Compute, DrawsThatOnlyReadStillMergeAndMayHaveTheirBufferChanged)
{
	const Ref<Shader> shader =
	    MakeShader("buffer B { vec4 colors[]; }; uniform int i; void main() { color = colors[i]; }");
	const Ref<StorageBuffer> first = StorageBuffer::Create(std::array{ToColor(Red), ToColor(Green)}, 0);
	Image image = Render([&] {
		for (int i = 0; i < 100; i++)
		{
			shader->SetInt("i", i % 2);
			Renderer::Submit(shader, Quad, i % 2 == 0 ? LeftHalf : RightHalf);
		}
	});
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 1u);
	EXPECT_EQ(std::pair(image.At(2, 2), image.At(60, 2)), std::pair(Red, Green));

	image = Render([&] {
		Renderer::Submit(shader, Quad, Everywhere);
		first->SetData(glm::value_ptr(ToColor(Blue)), 16, 16);
		Renderer::Submit(shader, Quad, LeftHalf);
		const Ref<StorageBuffer> second = StorageBuffer::Create(std::array{ToColor(White)}, 0);
		Renderer::Submit(shader, Quad, Scale(0.5f));
	});
	EXPECT_THAT((std::array{image.At(60, 2), image.At(2, 2), image.At(32, 32)}), ElementsAre(Green, Blue, White));
}

TEST_P(Compute, DrawsMayWriteToo)
{
	const Ref<StorageBuffer> counts = StorageBuffer::Create(8, 0);
	const Ref<Texture2D> marks = Texture2D::Create({64, 64, ImageFormat::R32UI});
	const Ref<Shader> counting = Shader::CreateFromSource("counting", R"(buffer B { uint pixels, lastSeen; };
		#type vertex
		in vec3 p; uniform mat4 u_Transform;
		void main() { lastSeen = 7u; gl_Position = u_Transform * vec4(p, 1); }
		#type fragment
		layout(r32ui) uniform uimage2D marks; out vec4 color;
		void main() { atomicAdd(pixels, 1u); color = vec4(imageAtomicAdd(marks, ivec2(gl_FragCoord.xy), 1u), 0, 0, 1); })");
	marks->BindImage();
	const Image image = Render([&] {
		Renderer::Submit(counting, Quad, LeftHalf);
		Renderer::Submit(counting, Quad, Everywhere);
		Renderer::Submit(counting, Quad, Translate({9, 0, 0}));
	});
	EXPECT_EQ(std::pair(image.At(2, 2), image.At(60, 2)), std::pair(Red, Black)) << "the second draw sees the first";
	EXPECT_THAT(counts->GetData<uint32_t>(), ElementsAre(64 * 96, 7));
	EXPECT_EQ(As<uint32_t>(marks->GetData()).front(), 2u);
}

TEST_P(Compute, AnyTextureBecomesAnImageAndKeepsItsPixels)
{
	const Ref<Texture2D> neighbour = MakeSolidTexture(Blue), texture = MakeSolidTexture(Red);
	const Ref<Shader> showing = MakeTextureShader();
	const Ref<Shader> adding =
	    MakeCompute("layout(rgba8, binding = 2) uniform image2D i; uniform sampler2D s;"
	                "void add(ivec2 p) { imageStore(i, p, imageLoad(i, p) + texelFetch(s, p, 0)); }"
	                "void main() { add(ivec2(0)); }");
	const Image image = Render([&] {
		neighbour->Bind();
		Renderer::Submit(showing, Quad, Everywhere);
		texture->Bind();
		Renderer::Submit(showing, Quad, LeftHalf);
		texture->BindImage(2);
		adding->SetTexture("s", neighbour);
		RenderCommand::Dispatch(adding, 1);
		Renderer::Submit(showing, Quad, Scale(0.5f));
	});
	EXPECT_THAT((std::array{image.At(60, 2), image.At(2, 2), image.At(32, 32)}), ElementsAre(Blue, Red, Magenta));

	const auto drawSprite = [&] {
		auto& layer = App().PushLayer<ScriptedLayer>();
		layer.Update = [&](Timestep) {
			Renderer2D::BeginScene(OrthographicCamera(-1, 1, -1, 1));
			Renderer2D::DrawQuad(glm::mat4(1.0f), neighbour);
			Renderer2D::EndScene();
		};
		App().Step();
		App().PopLayer(&layer);
		return TestApp::Capture().At(32, 32);
	};
	EXPECT_EQ(drawSprite(), Blue);
	adding->SetTexture("i", neighbour);
	adding->SetTexture("s", MakeSolidTexture(Green));
	RenderCommand::Dispatch(adding, 1);
	EXPECT_EQ(drawSprite(), Pixel(0, 255, 255, 255)) << "and not the copy in the sprite atlas";
}

TEST_P(Compute, ImagesOfEachShapeAndFormat)
{
	const auto fill = [](const Ref<Texture>& texture, std::string_view declaration, std::string_view place,
	                     uint32_t layers, const TexturePart& part = {}) {
		const Ref<Shader> shader =
		    MakeCompute(fmt::format("{} i; void main() {{ imageStore(i, {}(gl_GlobalInvocationID), "
		                            "vec4(gl_GlobalInvocationID.z + 1u) / 16.0); }}",
		                            declaration, place));
		shader->SetTexture("i", texture, part);
		RenderCommand::Dispatch(shader, 2, 2, layers);
	};
	const TextureSpecification small{2, 2, ImageFormat::R32F};
	const auto array = TextureArray::Create(small, 3);
	const auto cube = TextureCube::Create(small);
	const auto cubes = TextureCubeArray::Create(small, 2);
	const auto volume = Texture3D::Create(small, 4);
	fill(array, "layout(r32f) uniform image2DArray", "ivec3", 3);
	fill(array, "layout(r32f) uniform image2D", "ivec2", 1, {.Layer = 1});
	fill(cube, "layout(r32f) uniform imageCube", "ivec3", 6);
	fill(cubes, "writeonly uniform imageCubeArray", "ivec3", 12);
	fill(volume, "layout(r32f) uniform image3D", "ivec3", 4);
	Switch();
	EXPECT_THAT(As<float>(array->GetData(1)), Each(1 / 16.0f));
	EXPECT_THAT(As<float>(array->GetData(2)), Each(3 / 16.0f));
	EXPECT_THAT(As<float>(cube->GetData(5)), Each(6 / 16.0f));
	EXPECT_THAT(As<float>(cubes->GetData(11)), Each(12 / 16.0f));
	EXPECT_THAT(As<float>(volume->GetData(3)), Each(4 / 16.0f));
	EXPECT_THAT(As<float>(volume->GetData(1, 1)), ElementsAre(3.5f / 16.0f)) << "its mips follow";

	for (const auto& [format, name] : {std::pair{ImageFormat::R16F, "r16f"},
	                                   {ImageFormat::RG16F, "rg16f"},
	                                   {ImageFormat::RGBA16F, "rgba16f"},
	                                   {ImageFormat::RG32F, "rg32f"},
	                                   {ImageFormat::RGBA32F, "rgba32f"}})
	{
		const auto texture = Texture2D::Create({2, 2, format});
		fill(texture, fmt::format("layout({}) uniform image2D", name), "ivec2", 1);
		EXPECT_THAT(As<float>(texture->GetData()), AllOf(Each(1 / 16.0f), testing::Not(IsEmpty()))) << name;
	}
}

TEST_P(Compute, AnArrayOfImagesTakesAnyIndexAndLevelsBuildAChain)
{
	const auto texture = Texture2D::Create({4, 4, ImageFormat::R32F});
	const Ref<Shader> shader = MakeCompute("layout(r32f) uniform image2D levels[3];"
	                                       "void main() { uint i = gl_GlobalInvocationID.z; imageStore(levels[i], "
	                                       "ivec2(gl_GlobalInvocationID), vec4(imageSize(levels[i]).x)); }");
	for (uint32_t level = 0; level < 3; level++)
		shader->SetTexture(fmt::format("levels[{}]", level), texture, {.Level = level});
	RenderCommand::Dispatch(shader, 4, 4, 3);
	Switch();
	for (uint32_t level = 0; level < 3; level++)
		EXPECT_THAT(As<float>(texture->GetData(level)), Each(float(4 >> level)));
}

TEST_P(Compute, AFileIsLoadedAgainAndABrokenOneDoesNothing)
{
	const Ref<StorageBuffer> buffer = StorageBuffer::Create(4, 0);
	const Ref<Shader> shader = Shader::Create(Folder.Write("a.comp", "buffer B { int v; }; void main() { v = ; }"));
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("a.comp:1")));
	RenderCommand::Dispatch(shader, 1);
	shader->SetInt("value", 5);
	Folder.Write("a.comp", "buffer B { int v; }; uniform int value; void main() { v = value; }");
	ASSERT_TRUE(StepUntil([&] { return shader->IsLoaded(); }));
	EXPECT_THAT(buffer->GetData<int>(), ElementsAre(0));
	RenderCommand::Dispatch(shader, 1);
	Stop();
	EXPECT_THAT(buffer->GetData<int>(), ElementsAre(5)) << "it outlives the app";
}

TEST_P(Compute, MisuseSaysWhatToDo)
{
	const Ref<Shader> adding = MakeCompute(AddToAll);
	EXPECT_ERROR(RenderCommand::Dispatch(adding, 1),
	             "'B' takes at least 4 bytes at binding 3, where there is no buffer");
	const Ref<StorageBuffer> buffer = StorageBuffer::Create(2, 3);
	EXPECT_ERROR(RenderCommand::Dispatch(adding, 1), "there are only 2");
	EXPECT_ERROR(RenderCommand::Dispatch(adding, 1, UINT32_MAX), "work groups along one axis");
	EXPECT_ERROR(RenderCommand::Dispatch(nullptr, 1), "the shader is null");
	EXPECT_ERROR(RenderCommand::Dispatch(Flat, 1), "no '#type compute' stage");
	EXPECT_ERROR(RenderCommand::Draw(adding, Quad), "Run it with RenderCommand::Dispatch");
	EXPECT_ERROR(StorageBuffer::Create(0, 0), "the size is 0");
	EXPECT_ERROR(StorageBuffer::Create(size_t(1) << 40, 0), "128 MiB");
	EXPECT_ERROR(StorageBuffer::Create(4, 64), "the binding is 64");
	EXPECT_ERROR(buffer->SetData("abc", 3), "do not fit in its 2 bytes");
	EXPECT_ERROR(buffer->SetData(nullptr, 1), "the data is null");
	EXPECT_ERROR(buffer->GetData(1, SIZE_MAX), "do not fit");
	EXPECT_ERROR(
	    RenderCommand::Dispatch(MakeCompute("layout(local_size_x = 1024, local_size_y = 1024) in; void main() {}"), 1),
	    "invocations in a work group");
	EXPECT_ERROR(RenderCommand::Dispatch(MakeCompute("shared vec4 s[100000]; void main() { s[0] = vec4(1); }"), 1),
	             "1600000 bytes of shared memory");

	const Ref<Shader> storing =
	    MakeCompute("layout(rgba32f) uniform image2D i; void main() { imageStore(i, ivec2(0), vec4(1)); }");
	EXPECT_ERROR(RenderCommand::Dispatch(storing, 1), "Call BindImage(0)");
	storing->SetTexture("i", Texture2D::Create(1, 1));
	EXPECT_ERROR(RenderCommand::Dispatch(storing, 1), "declared as RGBA32F, but its texture is RGBA8");
	storing->SetTexture("i", TextureCube::Create({.Format = ImageFormat::RGBA32F}));
	EXPECT_ERROR(RenderCommand::Dispatch(storing, 1), "image 'i' does not fit its RGBA32F cube map");
	EXPECT_ERROR(Texture2D::Create({.Format = ImageFormat::SRGBA8})->BindImage(), "cannot be an image. Use RGBA8");
	EXPECT_ERROR(Texture2D::Create(2, 2)->BindImage(0, {.Level = 2}), "only 0 to 1");

	for (const auto& [code, message] :
	     {std::pair{"buffer A { int a; }; buffer B { int b; }; void main() { a = b; }", "are both at binding 0"},
	      {"layout(binding = 0) uniform atomic_uint c; void main() { atomicCounterIncrement(c); }", "Use atomicAdd"},
	      {"layout(rgba16) uniform image2D i; void main() { imageStore(i, ivec2(0), vec4(1)); }",
	       "no texture has the format of image 'i'"},
	      {"void main() {}\n#type vertex\nvoid main() { gl_Position = vec4(0); }", "a shader of its own"}})
	{
		EXPECT_FALSE(MakeCompute(code)->IsLoaded());
		EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr(message)));
	}
}
