#include "support/Support.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

using Geometry = BackendTest;
ON_BOTH_BACKENDS(Geometry);

static const BufferLayout PositionsOnly = {{ShaderDataType::Float2, "a_Position"}};
static const std::vector<glm::vec2> CoveringTriangle = {{-1, -1}, {3, -1}, {-1, 3}};

static Ref<Shader> MakeColoredShader(Pixel color)
{
	Ref<Shader> shader = MakeFlatShader();
	shader->SetFloat4("u_Color", ToColor(color));
	return shader;
}

/// Green where the condition on the inputs holds.
static Ref<Shader> MakeCheckingShader(const std::string& inputs, const std::string& condition)
{
	return Shader::Create("check",
	                      fmt::format("{} out vec3 v_Color; void main() {{ v_Color = {} ? vec3(0, 1, 0) : vec3(1, 0, "
	                                  "0); gl_Position = vec4(p.xy, 0, 1); }}",
	                                  inputs, condition),
	                      "in vec3 v_Color; out vec3 color; void main() { color = v_Color; }");
}

TEST_P(Geometry, AMatrixTakesFourLocationsAndAnIntStaysExact)
{
	struct Vertex
	{
		glm::vec3 Position;
		int Number;
		glm::mat4 Matrix;
		glm::vec2 Last;
	};

	std::vector<Vertex> vertices(3, {{}, 16777217, Translate({7, 8, 9}), {5, 6}});
	for (size_t i = 0; i < 3; i++)
		vertices[i].Position = {CoveringTriangle[i], 0};
	using enum ShaderDataType;
	Quad = VertexArray::Create(VertexBuffer::Create(vertices, {{Float3, "a"}, {Int, "b"}, {Mat4, "c"}, {Float2, "d"}}));
	const std::string condition = "i == 16777217 && m[3] == vec4(7, 8, 9, 1) && m[0].x == 1 && last == vec2(5, 6)";
	EXPECT_EQ(Shade(MakeCheckingShader("layout(location = 6) in vec2 last; layout(location = 0) in vec3 p; "
	                                   "layout(location = 1) in int i; layout(location = 2) in mat4 m;",
	                                   condition)),
	          Green);
	EXPECT_EQ(Shade(MakeCheckingShader("in vec3 p; in int i; in mat4 m; in vec2 last;", condition)), Green)
	    << "in the order declared";
}

TEST_P(Geometry, EveryAttributeTypeArrives)
{
	App();
	const auto check = [&](ShaderDataType type, bool normalized, auto value, const std::string& glsl,
	                       const char* expected) {
		const std::array values = {value, value, value};
		ASSERT_EQ(ShaderDataTypeSize(type), sizeof value);
		Quad = VertexArray::Create(VertexBuffer::Create(values, {{type, "v", normalized}}));
		Quad->AddVertexBuffer(VertexBuffer::Create(CoveringTriangle, {{ShaderDataType::Float2, "p"}}));
		EXPECT_EQ(
		    Shade(MakeCheckingShader("in vec2 p; in " + glsl + " v;", fmt::format("v == {}({})", glsl, expected))),
		    Green)
		    << glsl << " " << expected;
	};
	using enum ShaderDataType;
	check(Float, false, 1.5f, "vec4", "1.5, 0, 0, 1");
	check(Float3, false, glm::vec3(1, 2, 3), "vec3", "1, 2, 3");
	check(Float4, false, glm::vec4(1, 2, 3, 4), "vec4", "1, 2, 3, 4");
	check(Mat3, false, glm::mat3(1, 2, 3, 4, 5, 6, 7, 8, 9), "mat3", "1, 2, 3, 4, 5, 6, 7, 8, 9");
	check(Int2, false, glm::ivec2(-1, 2), "ivec2", "-1, 2");
	check(Int3, false, glm::ivec3(1, 2, 3), "uvec3", "1, 2, 3");
	check(Int4, false, glm::ivec4(1, 2, 3, -4), "ivec4", "1, 2, 3, -4");
	check(UInt, false, 4000000000u, "uint", "4000000000u");
	check(UInt2, false, glm::uvec2(1, 2), "uvec2", "1, 2");
	check(UInt3, false, glm::uvec3(1, 2, 3), "uvec3", "1, 2, 3");
	check(UInt4, false, glm::uvec4(1, 2, 3, 4), "uvec4", "1, 2, 3, 4");
	check(Bool, false, true, "int", "1");
	check(Half2, false, glm::u16vec2(0x3C00, 0xC000), "vec2", "1, -2");
	check(Half4, false, glm::u16vec4(0x3C00, 0, 0, 0x3800), "vec4", "1, 0, 0, 0.5");
	check(Short2, false, glm::i16vec2(-300, 2), "ivec2", "-300, 2");
	check(Short4, true, glm::i16vec4(32767, 0, -32767, 0), "vec4", "1, 0, -1, 0");
	check(UShort2, true, glm::u16vec2(65535, 0), "vec2", "1, 0");
	check(UShort4, false, glm::u16vec4(1, 2, 3, 60000), "uvec4", "1, 2, 3, 60000");
	check(Byte2, false, glm::i8vec2(-3, 4), "ivec2", "-3, 4");
	check(Byte4, true, glm::i8vec4(127, 0, -127, 0), "vec4", "1, 0, -1, 0");
	check(UByte2, false, glm::u8vec2(200, 1), "uvec2", "200, 1");
	check(UByte4, true, glm::u8vec4(255, 0, 255, 0), "vec4", "1, 0, 1, 0");
}

TEST_P(Geometry, TwoBuffersDrawAsIfInterleaved)
{
	const BufferElement position(ShaderDataType::Float2, "a_Position"), color(ShaderDataType::Float3, "a_Color");
	const Ref<Shader> shader = Shader::Create("assets/shaders/VertexColor.glsl");
	const auto joined = VertexArray::Create(
	    VertexBuffer::Create(std::vector<float>{-1, -1, 1, 0, 0, 1, -1, 0, 1, 0, 0, 1, 0, 0, 1}, {position, color}));
	const auto split = VertexArray::Create(VertexBuffer::Create(std::vector<float>{-1, -1, 1, -1, 0, 1}, {position}));
	split->AddVertexBuffer(VertexBuffer::Create(std::vector<float>{1, 0, 0, 0, 1, 0, 0, 0, 1}, {color}));
	const auto draw = [&](const Ref<VertexArray>& mesh) {
		return Render([&] {
			for (int i = 0; i < 20; i++)
				Renderer::Submit(shader, mesh, Scale(1.0f - float(i) * 0.04f));
		});
	};
	EXPECT_GT(draw(joined).At(2, 62).r, 230);
	EXPECT_EQ(CountDifferences(draw(split), draw(joined)), 0u);
}

TEST_P(Geometry, EachTopologyAndIndexSizeCoversItsPixels)
{
	const Ref<Shader> shader = MakeColoredShader(Red);
	const auto corners = VertexBuffer::Create(
	    std::vector<glm::vec2>{{-0.49f, -0.49f}, {0.51f, -0.49f}, {0.51f, 0.51f}, {-0.49f, 0.51f}}, PositionsOnly);
	const auto count = [&](Topology shape, const Ref<IndexBuffer>& indices) {
		return CountPixels(Render([&] { Renderer::Submit(shader, VertexArray::Create(corners, indices, shape)); }),
		                   Red);
	};
	EXPECT_EQ(count(Topology::Triangles, IndexBuffer::Create(std::vector<uint32_t>{0, 1, 2, 2, 3, 0})), 1024u);
	EXPECT_EQ(count(Topology::TriangleStrip, IndexBuffer::Create(std::vector<uint16_t>{0, 1, 3, 2})), 1024u);
	EXPECT_EQ(count(Topology::TriangleFan, nullptr), 1024u);
	EXPECT_EQ(count(Topology::Lines, nullptr), 64u);
	EXPECT_EQ(count(Topology::LineStrip, nullptr), 96u);
	EXPECT_EQ(count(Topology::Points, nullptr), 4u);
}

TEST_P(Geometry, AnInstancedDrawReadsItsBuffer)
{
	const Ref<Shader> shader = Shader::Create(
	    "instanced",
	    "layout(location = 0) in vec3 p; layout(location = 3) in float x; uniform mat4 u_Transform; flat out int id; "
	    "void main() { id = gl_InstanceID; gl_Position = u_Transform * vec4(p + vec3(x, 0, 0), 1); }",
	    "flat in int id; out vec4 color; void main() { color = vec4(id == 0, id == 1, 0, 1); }");
	Quad->AddVertexBuffer(VertexBuffer::Create(std::array{-0.5f, 0.5f},
	                                           BufferLayout({{ShaderDataType::Float, "x"}}, StepRate::PerInstance)));
	const Image image = Render([&] {
		Renderer::SubmitInstanced(shader, Quad, 2, Translate({0, 0.5f, 0}));
		Renderer::Submit(shader, Quad, Translate({0, -0.5f, 0}));
		EXPECT_ERROR(RenderCommand::DrawIndexedInstanced(Quad, 3),
		             "3 instances were asked for, but a per-instance buffer has data for 2");
	});
	EXPECT_THAT((std::array{image.At(9, 9), image.At(50, 9), image.At(9, 50), image.At(50, 50)}),
	            ElementsAre(Red, Green, Red, Black));
}

TEST_P(Geometry, AShorterWriteKeepsIndexedVerticesAndShortensAPlainDraw)
{
	const Ref<VertexBuffer> vertices = VertexBuffer::Create(1000);
	vertices->SetLayout(PositionsOnly);
	vertices->SetData(CoveringTriangle.data(), 24);
	vertices->SetData(CoveringTriangle.data(), 8);
	Quad = VertexArray::Create(vertices);
	EXPECT_EQ(Shade(MakeColoredShader(Red)), Black);
	Quad->SetIndexBuffer(IndexBuffer::Create(std::vector<uint16_t>{0, 1, 2}));
	EXPECT_EQ(Shade(MakeColoredShader(Red)), Red);
}

TEST_P(Geometry, AnInputThatTheMeshLacksReadsAsInOpenGLWithOneWarning)
{
	const auto mesh = VertexArray::Create(VertexBuffer::Create(CoveringTriangle, PositionsOnly));
	const auto make = [](const char* inputs) {
		return Shader::Create("lacking",
		                      fmt::format("{} out vec4 v; void main() {{ v = a_More.wxyz + vec4(a_Bones.xwyz); "
		                                  "gl_Position = vec4(a_Position, 1); }}",
		                                  inputs),
		                      "in vec4 v; out vec4 color; void main() { color = vec4(v.rgb, 1.0 - v.a); }");
	};
	for (const char* inputs : {"layout(location = 0) in vec3 a_Position; layout(location = 1) in vec4 a_More; "
	                           "layout(location = 7) in uvec4 a_Bones;",
	                           "in ivec4 a_Bones; in vec3 a_Position; in vec4 a_More;"})
	{
		const Ref<Shader> shader = make(inputs);
		App();
		std::ostringstream written;
		Log::GetLogger().sinks().push_back(CreateRef<spdlog::sinks::ostream_sink_mt>(written));
		for (int frame = 0; frame < 2; frame++)
		{
			const Image image = Render([&] {
				for (int i = 0; i < 20; i++)
					Renderer::Submit(shader, mesh);
			});
			EXPECT_EQ(CountPixels(image, Pixel(255, 255, 0, 255)), image.Pixels.size()) << inputs;
		}
		Log::GetLogger().sinks().pop_back();
		const std::string log = written.str();
		EXPECT_THAT(log, HasSubstr("nothing for input 'a_More'"));
		EXPECT_EQ(std::count(log.begin(), log.end(), '\n'), 2) << log;
	}
}

TEST_P(Geometry, IndicesChangeWidthAsTheyNeedTo)
{
	std::vector<glm::vec3> vertices(70'000, glm::vec3(0.0f));
	const std::array<glm::vec3, 3> covering = {{{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}};
	std::copy(covering.begin(), covering.end(), vertices.end() - 3);
	const auto indices = IndexBuffer::Create(std::vector<uint32_t>{0, 1, 2});
	const auto mesh =
	    VertexArray::Create(VertexBuffer::Create(vertices, {{ShaderDataType::Float3, "a_Position"}}), indices);
	const Ref<Shader> shader = MakeColoredShader(Red);
	for (const uint32_t first : {0u, 69'997u, 69'997u - 65'536u, 69'997u})
	{
		indices->SetData(std::array{first, first + 1, first + 2}.data(), 3);
		EXPECT_EQ(Render([&] { Renderer::Submit(shader, mesh); }).At(9, 9), first == 69'997 ? Red : Black);
	}
	mesh->SetIndexBuffer(nullptr);
	EXPECT_EQ(Render([&] { Renderer::Submit(shader, mesh, glm::mat4(1.0f), {.First = 69'997}); }).At(9, 9), Red);
}

TEST_P(Geometry, MistakesAreNamed)
{
	const Ref<Shader> flat = MakeFlatShader();
	const auto triangle = VertexBuffer::Create(CoveringTriangle, PositionsOnly);
	Render([&] {
		EXPECT_ERROR(
		    Renderer::Submit(flat, VertexArray::Create(triangle, IndexBuffer::Create(std::vector<uint16_t>{0, 1, 3}))),
		    "uses index 3, but has only 3 vertices");
		EXPECT_ERROR(Renderer::Submit(flat, VertexArray::Create(VertexBuffer::Create(36))), "has no layout");
		EXPECT_ERROR(Renderer::Submit(flat, VertexArray::Create(VertexBuffer::Create(
		                                        CoveringTriangle, {{ShaderDataType::Int2, "cell"}}))),
		             "input 'a_Position' is vec3, but the mesh has 'cell' there, which is Int2");
		EXPECT_ERROR(RenderCommand::Draw(flat, Quad, {.First = 3, .Count = 6}),
		             "asks for 6 indices from 3 on, but the mesh has 6");
		EXPECT_ERROR(Renderer::Submit(nullptr, Quad), "the shader is null");
		EXPECT_ERROR(Renderer::Submit(flat, nullptr), "the vertex array is null");
		EXPECT_ERROR(triangle->SetData(CoveringTriangle.data(), 24, 4), "do not fit in its 24 bytes");
		EXPECT_ERROR(Renderer::BeginScene(glm::mat4(1.0f)), "already open");
	});
}

TEST_P(Geometry, EachDrawKeepsTheDataThatItWasMadeWith)
{
	App();
	const Ref<Shader> shader = MakeShader(
	    "uniform vec4 u_Loose; uniform sampler2D u_Texture; layout(binding = 1) uniform Block { vec4 fromBlock; }; "
	    "void main() { color = vec4(u_Loose.r, fromBlock.g, texture(u_Texture, v_UV).b, 1); }");
	const Ref<UniformBuffer> block = UniformBuffer::Create(16, 1);
	const Ref<Texture2D> texture = Texture2D::Create(1, 1);
	texture->Bind();
	// The larger buffer is too large to copy for each version.
	for (const size_t capacity : {128, 1 << 20})
	{
		const Ref<VertexBuffer> vertices = VertexBuffer::Create(capacity);
		vertices->SetLayout(Quad->GetVertexBuffers()[0]->GetLayout());
		const Ref<VertexArray> mesh = VertexArray::Create(vertices, Quad->GetIndexBuffer());
		const Image image = Render([&] {
			for (const int i : {0, 1, 2})
			{
				MeshData strip = Mesh::Quad();
				for (MeshVertex& vertex : strip.Vertices)
					vertex.Position.x = vertex.Position.x * 0.5f + float(i - 1) * 0.6f;
				const Pixel value(50 + 100 * i);
				vertices->SetData(strip.Vertices.data(), 128);
				shader->SetFloat4("u_Loose", ToColor(value));
				block->SetData(glm::value_ptr(ToColor(value)), 16);
				if (i != 1)
					texture->SetData(&value, 4);
				Renderer::Submit(shader, mesh);
			}
		});
		EXPECT_THAT((std::array{image.At(12, 32), image.At(32, 32), image.At(52, 32)}),
		            ElementsAre(Pixel(50, 50, 50, 255), Pixel(150, 150, 50, 255), Pixel(250, 250, 250, 255)));
	}
}

TEST_P(Geometry, AnOrthographicCameraSeesFromMinusOneToOne)
{
	const Ref<Shader> shader = MakeColoredShader(Red);
	for (const float z : {0.5f, -0.99f, 0.99f, 1.1f})
	{
		const Image image = Render([&] {
			Renderer::EndScene();
			Renderer::BeginScene(OrthographicCamera(-1, 1, -1, 1));
			Renderer::Submit(shader, Quad, Translate({0, 0, z}));
		});
		EXPECT_EQ(image.At(32, 32), z < 1.0f ? Red : Black) << z;
	}
}

TEST_P(Geometry, CounterClockwiseIsTheFrontOnScreenAndInAFramebuffer)
{
	const Ref<Shader> shader = MakeColoredShader(Red);
	const Ref<Framebuffer> target = Framebuffer::Create({64, 64});
	for (const CullMode mode : {CullMode::Back, CullMode::Front, CullMode::None})
	{
		const auto draw = [&] {
			RenderCommand::Clear();
			RenderCommand::SetCullMode(mode);
			Renderer::Submit(shader, Quad, LeftHalf * Scale({-1, 1, 1}));
			Renderer::Submit(shader, Quad, RightHalf);
		};
		const Image screen = Render(draw);
		Render([&] {
			target->Bind();
			draw();
		});
		EXPECT_EQ(screen.At(10, 32), mode == CullMode::Back ? Black : Red);
		EXPECT_EQ(screen.At(50, 32), mode == CullMode::Front ? Black : Red);
		EXPECT_EQ(CountDifferences(target->ReadImage(), screen), 0u);
	}
}

TEST_P(Geometry, BlendModesFollowTheirFormulas)
{
	const Ref<Shader> shader = MakeColoredShader({204, 102, 0, 128});
	for (const auto& [mode, expected] : {std::pair{BlendMode::None, Pixel(204, 102, 0, 255)},
	                                     {BlendMode::Alpha, {128, 77, 25, 255}},
	                                     {BlendMode::Premultiplied, {229, 127, 25, 255}},
	                                     {BlendMode::Additive, {153, 102, 51, 255}},
	                                     {BlendMode::Multiply, {41, 20, 0, 255}}})
	{
		const Image image = Render([&, blend = mode] {
			RenderCommand::SetClearColor({0.2f, 0.2f, 0.2f, 1.0f});
			RenderCommand::Clear();
			RenderCommand::SetBlendMode(blend);
			Renderer::Submit(shader, Quad);
		});
		EXPECT_EQ(image.At(0, 0), Pixel(51, 51, 51, 255));
		EXPECT_THAT(image.At(32, 32), IsNear(expected, 1));
	}
}

TEST_P(Geometry, DepthStateDecidesWhoWins)
{
	const Ref<Shader> red = MakeColoredShader(Red), green = MakeColoredShader(Green);
	const auto second = [&](float z, DepthTest test, bool firstWrites = true) {
		return Render([&] {
			       RenderCommand::SetState({.DepthWrite = firstWrites});
			       Renderer::Submit(red, Quad);
			       RenderCommand::SetDepthTest(test);
			       Renderer::Submit(green, Quad, Translate({0, 0, z}));
		       })
		    .At(32, 32);
	};
	EXPECT_EQ(second(0.0f, RenderState().Depth), Green);
	EXPECT_EQ(second(0.1f, RenderState().Depth), Red);
	EXPECT_EQ(second(0.0f, DepthTest::Less), Red);
	EXPECT_EQ(second(0.1f, DepthTest::Greater), Green);
	EXPECT_EQ(second(0.1f, DepthTest::Off), Green);
	EXPECT_EQ(second(0.1f, DepthTest::Less, false), Green);
}

TEST_P(Geometry, ViewportScissorAndWireframeCountFromTheLowerLeft)
{
	const Ref<Shader> shader = MakeColoredShader(Red);
	const Image image = Render([&] {
		const ScopedRenderState restored;
		RenderCommand::SetViewport(-8, 0, 24, 8);
		Renderer::Submit(shader, Quad, Everywhere);
		RenderCommand::SetScissor(60, 60, 100, 100);
		RenderCommand::SetClearColor(ToColor(Blue));
		RenderCommand::Clear();
		RenderCommand::ResetViewport();
		RenderCommand::SetScissor(32, 0, 4, 4);
		Renderer::Submit(shader, Quad, Everywhere);
	});
	EXPECT_EQ(CountPixels(image, Red), 16u * 8 + 16);
	EXPECT_EQ(CountPixels(image, Blue), 16u);
	EXPECT_THAT((std::array{image.At(0, 63), image.At(33, 63), image.At(63, 0)}), ElementsAre(Red, Red, Blue));

	const Image wires = Render([&] {
		RenderCommand::SetWireframe(true);
		Renderer::Submit(shader, Quad, Translate({0.01f, 0.01f, 0}));
	});
	EXPECT_NEAR(double(CountPixels(wires, Red)), 5 * 32, 6);
}
