#include "support/Support.h"

class Merging : public BackendTest
{
public:
	/// Draws with merging off and then on, expects the same picture, and returns the merged frame's counts.
	RenderStats Compare(const std::function<void()>& draw)
	{
		App();
		Renderer::SetMerging(false);
		const Image plain = Render(draw);
		EXPECT_EQ(Renderer::GetStats().Culled, 0u);
		EXPECT_LT(CountPixels(plain, Black), plain.Pixels.size());
		Renderer::SetMerging(true);
		EXPECT_EQ(CountDifferences(Render(draw), plain), 0u);
		return Renderer::GetStats();
	}

	/// Whether a quad is culled that lies outside the view by its transform, with this vertex stage.
	bool IsCulled(const std::string& code)
	{
		const Ref<Shader> shader =
		    Shader::Create("cull",
		                   "in vec3 p; uniform mat4 u_ViewProjection, u_Transform, u_Other = mat4(1); uniform bool "
		                   "u_Flag;\n#define VP u_ViewProjection\n#define T u_Transform\n" +
		                       code,
		                   "out vec4 c; void main() { c = vec4(1); }");
		return Compare([&] {
			       Renderer::Submit(shader, Quad, Scale(0.1f));
			       Renderer::Submit(shader, Quad, Translate({2, 0, 0}));
		       }).Culled > 0;
	}
};

ON_BOTH_BACKENDS(Merging);

TEST_P(Merging, AnyCountOfNeighboursIsOneDrawFromTheFirstFrame)
{
	for (const uint32_t count : {1, 2, 7, 8, 127, 128, 129, 1024, 1025, 2999})
	{
		const Ref<Shader> shader = MakeFlatShader();
		const RenderStats stats = Compare([&] {
			Random random(count);
			for (uint32_t i = 0; i < count; i++)
			{
				shader->Bind();
				shader->SetFloat4("u_Color", {random.Vector(0.2f, 1), 0.5f});
				Renderer::Submit(shader, Quad, Translate(random.Vector(-0.9f, 0.9f)) * Scale(0.1f));
			}
		});
		EXPECT_EQ(stats.Submits, count);
		EXPECT_EQ(stats.DrawCalls, 1u) << count;
	}
}

TEST_P(Merging, AGreatManyObjectsSettleIntoOneDraw)
{
	const Ref<Shader> shader = MakeShader("void main() { color = vec4(1); }");
	const auto draw = [&] {
		for (int i = 0; i < 100'000; i++)
			Renderer::Submit(shader, Quad, Scale(i == 99'999 ? 1.0f : 0.0f));
	};
	EXPECT_EQ(CountPixels(Render(draw), White), 1024u);
	EXPECT_EQ(CountPixels(Render(draw), White), 1024u);
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 1u);
}

TEST_P(Merging, DrawIndexedMergesAndSeesTheLastSubmitsTransform)
{
	const Ref<Shader> shader = MakeFlatShader();
	const Image image = Render([&] {
		shader->SetFloat4("u_Color", ToColor(Red));
		Renderer::Submit(shader, Quad, RightHalf);
		Renderer::Submit(shader, Quad, LeftHalf);
		shader->SetFloat4("u_Color", ToColor(Green));
		RenderCommand::DrawIndexed(Quad);
		shader->SetMat4("u_Transform", Scale(0.2f));
		RenderCommand::DrawIndexed(Quad);
	});
	EXPECT_THAT((std::array{image.At(5, 5), image.At(60, 5), image.At(33, 32)}), ElementsAre(Green, Red, Green));
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 2u);
}

TEST_P(Merging, OnlyProvenPositionsAreCulled)
{
	EXPECT_TRUE(IsCulled("void main() { gl_Position = VP * T * vec4(p, 1); }"));
	EXPECT_TRUE(IsCulled(
	    "void main() { vec4 w = T * vec4(p.x, p.y, 0, 1); if (u_Flag) gl_PointSize = 2; gl_Position = VP * w; }"));
	EXPECT_TRUE(IsCulled("out vec3 w; void main() { w = vec3(T * vec4(p, 1)); gl_Position = VP * vec4(w, 1); }"));
	EXPECT_TRUE(IsCulled("void main() { mat4 both = VP * T; gl_Position = both * vec4(p.xyz, 1); }"));
	EXPECT_TRUE(IsCulled("void main() { gl_Position = VP * u_Other * T * vec4(p, 1); }"));

	for (const char* body :
	     {"gl_Position = VP * T * vec4(p * 4, 1);", "gl_Position = VP * T * vec4(p, 1); gl_Position.x *= 0.1;",
	      "gl_Position = VP * T * vec4(p.yxz, 1);", "gl_Position = T * VP * vec4(p, 1);",
	      "gl_Position = VP * T * vec4(p, 0.2);", "gl_Position = VP * u_Other * vec4(p, 1);",
	      "vec4 w = u_Other * T * vec4(p, 1); gl_Position = VP * vec4(w.xyz, 1);",
	      "gl_Position = (VP * T * vec4(p, 1)).zyxw + vec4(p, 0);",
	      "vec3 q = p; if (!u_Flag) q *= 4; gl_Position = VP * T * vec4(q, 1);",
	      "mat4 m = T; m[3].x = 0; gl_Position = VP * m * vec4(p, 1);",
	      "vec4 w = T * vec4(p, 1); Pull(w); gl_Position = VP * w;",
	      "gl_Position = VP * T * vec4(p, 1); Pull(gl_Position);",
	      "if (!u_Flag) { gl_Position = vec4(p, 1); return; } gl_Position = VP * T * vec4(p, 1);",
	      "vec4 w = T * vec4(p, 1); gl_Position = VP * vec4(w.y, w.y, w.z, 1) + vec4(p, 0);"})
		EXPECT_FALSE(IsCulled(fmt::format("void Pull(inout vec4 v) {{ v.x *= 0.3; }} void main() {{ {} }}", body)))
		    << body;

	Quad->SetBounds(Bounds{glm::vec3(-0.6f), glm::vec3(0.6f)});
	EXPECT_TRUE(IsCulled("void main() { gl_Position = VP * T * vec4(p * 1.2, 1); }"));
}

TEST_P(Merging, AModelAViewAndAProjectionCullUnderAnyNames)
{
	const Ref<Shader> shader = Shader::Create("learn",
	                                          "in vec3 p; uniform mat4 model, view, projection; void main() { "
	                                          "gl_Position = projection * view * model * vec4(p, 1); }",
	                                          "out vec4 c; void main() { c = vec4(1); }");
	const auto drawRow = [&](float cameraStep) {
		shader->SetMat4("projection", Scale(0.1f));
		for (int i = 0; i < 30; i++)
		{
			shader->SetMat4("view", Translate({-10.0f - cameraStep * float(i), 0, 0}));
			shader->SetMat4("model", Translate({float(i) * 2.0f, 0, 0}) * Scale(0.9f));
			RenderCommand::Draw(shader, Quad);
		}
	};
	const RenderStats still = Compare([&] { drawRow(0.0f); });
	EXPECT_THAT((std::array{still.DrawCalls, still.Culled}), ElementsAre(1u, 19u));
	const RenderStats following = Compare([&] { drawRow(1.5f); });
	EXPECT_THAT((std::array{following.DrawCalls, following.Culled}), ElementsAre(1u, 0u));
}

TEST_P(Merging, ADrawGoesOnPastObjectsThatAreAllCulled)
{
	const Ref<Shader> seen = MakeFlatShader(), unseen = MakeShader("void main() { color = vec4(1); }");
	const RenderStats stats = Compare([&] {
		Random random(6);
		seen->SetFloat4("u_Color", ToColor(Red));
		for (int i = 0; i < 5; i++)
		{
			Renderer::Submit(seen, Quad, Translate(random.Vector(-0.5f, 0.5f)));
			seen->SetFloat4("u_Color", {random.Vector(0.2f, 1), 1});
			Renderer::Submit(unseen, Mesh::Quad().Upload(), Translate({9, 0, 0}));
		}
	});
	EXPECT_THAT((std::array{stats.DrawCalls, stats.Culled}), ElementsAre(1u, 5u));
}

TEST_P(Merging, NewVertexDataGivesNewBounds)
{
	const Ref<Shader> shader = MakeShader("void main() { color = vec4(1); }");
	const RenderStats stats = Compare([&] {
		for (const float x : {0.0f, -5.0f})
		{
			MeshData quad = Mesh::Quad();
			for (MeshVertex& vertex : quad.Vertices)
				vertex.Position.x += x;
			Quad->GetVertexBuffers()[0]->SetData(quad.Vertices.data(), 128);
			Renderer::Submit(shader, Quad, Translate({5, 0, 0}));
		}
	});
	EXPECT_EQ(stats.Culled, 1u);
}

TEST_P(Merging, CullingLosesNothingUnderOddTransforms)
{
	const Ref<Shader> shader = MakeFlatShader();
	const Ref<VertexArray> cube = Mesh::Cube().Upload();
	const RenderStats stats = Compare([&] {
		Random random(5);
		Renderer::EndScene();
		Renderer::BeginScene(PerspectiveCamera(50.0f, 1.0f, 1.0f, 12.0f));
		RenderCommand::SetState({.Blend = BlendMode::Additive, .Depth = DepthTest::Off});
		for (int i = 0; i < 3000; i++)
		{
			glm::mat4 transform =
			    Translate(random.Vector(-14, 14)) *
			    glm::mat4(glm::mat3(random.Vector(-1, 1), random.Vector(-1, 1), random.Vector(-2, 2)));
			if (i % 50 == 0)
				transform[3][3] = random.Between(0.5f, 4.0f);
			if (i % 170 == 0)
				transform[0][3] = 0.9f;
			shader->SetFloat4("u_Color", {random.Vector(0.2f, 1), 0.04f});
			Renderer::Submit(shader, cube, transform);
		}
	});
	EXPECT_GT(stats.Culled, 2500u);
}

TEST_P(Merging, InterleavedBatchesJoinWhereThatIsSafeOrAllowed)
{
	Start(256, 256);
	const std::array shaders = {MakeShader("void main() { color = vec4(1, 0, 0, 1); }"),
	                            MakeShader("void main() { color = vec4(0, 1, 0, 1); }")};
	const auto drawRow = [&](float spacing, float depthStep) {
		for (int i = 0; i < 20; i++)
			Renderer::Submit(shaders[i % 2], Quad,
			                 Translate({-0.95f + spacing * float(i), 0, depthStep * float(i)}) * Scale(0.05f));
	};
	EXPECT_EQ(Compare([&] { drawRow(0.1f, 0.0f); }).DrawCalls, 2u);
	const RenderStats overlapping = Compare([&] { drawRow(0.02f, 0.0f); });
	EXPECT_EQ(overlapping.DrawCalls, 20u);
	EXPECT_EQ(overlapping.Breaks[size_t(BatchBreak::Shader)], 19u);
	EXPECT_EQ(Compare([&] {
		          Renderer::EndScene();
		          Renderer::BeginScene(glm::mat4(1.0f), DrawOrder::Any);
		          drawRow(0.02f, 0.01f);
	          }).DrawCalls,
	          2u);
}

/// Meshes of every form that has the layout of Mesh's.
static std::vector<Ref<VertexArray>> MakeAssortedMeshes()
{
	std::vector<Ref<VertexArray>> meshes;
	for (uint32_t sides = 3; sides < 200; sides++) // Enough to make their pools grow.
		meshes.push_back(Mesh::Sphere(sides % 20 + 3, sides % 7 + 2).Upload());
	const Ref<VertexBuffer> shared = Mesh::Cube().Upload()->GetVertexBuffers()[0];
	meshes.push_back(VertexArray::Create(shared));
	meshes.push_back(VertexArray::Create(shared, IndexBuffer::Create(std::vector<uint16_t>{0, 1, 2, 4, 9, 14})));
	meshes.push_back(VertexArray::Create(shared, IndexBuffer::Create(std::vector<uint32_t>{3, 12, 22})));
	return meshes;
}

static glm::mat4 Scatter(Random& random)
{
	return Transform{random.Vector(-0.9f, 0.9f), random.Vector(0, 6), glm::vec3(0.3f)}.GetTransform();
}

static std::vector<Ref<Texture2D>> MakeNoise(size_t count, const TextureSpecification& specification)
{
	Random random(3);
	std::vector<Ref<Texture2D>> textures;
	std::vector<Pixel> texels(size_t(specification.Width) * specification.Height);
	while (textures.size() < count)
	{
		std::generate(texels.begin(), texels.end(), [&] { return Pixel(random.Vector(0, 255), 200); });
		textures.emplace_back(Texture2D::Create(specification))->SetData(texels.data(), texels.size() * 4);
	}
	return textures;
}

TEST_P(Merging, AnyMeshesAndTexturesAreOneDrawFromTheFirstFrame)
{
	const Ref<Shader> shader = MakeTextureShader();
	const std::vector<Ref<VertexArray>> meshes = MakeAssortedMeshes();
	const std::vector<Ref<Texture2D>> textures = MakeNoise(40, {12, 7});
	const auto draw = [&] {
		Random random(1);
		for (int i = 0; i < 400; i++)
		{
			textures[random.Below(textures.size())]->Bind();
			const Ref<VertexArray>& mesh = meshes[meshes.size() - 1 - random.Below(i % 2 == 0 ? 3 : meshes.size())];
			for (int copy = 0; copy < (i % 50 == 0 ? 60 : 1); copy++)
				Renderer::Submit(shader, mesh, Scatter(random));
			Renderer::Submit(shader, mesh, Scatter(random), {.First = 0, .Count = 3});
		}
	};
	const Image first = Render(draw);
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 1u);
	EXPECT_EQ(Compare(draw).DrawCalls, 1u);
	EXPECT_EQ(CountDifferences(Render(draw), first), 0u);
}

TEST_P(Merging, MeshesThatJoinInOtherWaysOrHaveWiderIndicesStayApart)
{
	const Ref<Shader> shader = MakeShader("void main() { color = vec4(1); }");
	for (int padding = 0; padding < 12; padding++)
	{
		MeshData wide = Mesh::Quad();
		wide.Vertices.resize(70'000);
		wide.Indices.insert(wide.Indices.end(), 3, 69'999);
		const Ref<VertexArray> first = wide.Upload(), second = Mesh::Quad().Upload();
		second->SetTopology(Topology(padding % 5 + 1));
		Start(64, 64);
		Render([&] {
			Renderer::Submit(shader, first, LeftHalf);
			for (int i = 0; i < padding / 5; i++)
				VertexBuffer::Create(4); // Each takes a serial number, as the pools do.
			Renderer::Submit(shader, second, RightHalf);
		});
		EXPECT_EQ(Renderer::GetStats().DrawCalls, 2u) << padding;
	}
}

TEST_P(Merging, MeshesWithSeveralBuffersMergeToo)
{
	const Ref<Shader> shader = Shader::Create("two",
	                                          "in vec2 p; in vec3 c; uniform mat4 u_Transform; out vec3 v; void main() "
	                                          "{ v = c; gl_Position = u_Transform * vec4(p, 0, 1); }",
	                                          "in vec3 v; out vec4 color; void main() { color = vec4(v, 1); }");
	Random random(2);
	std::vector<Ref<VertexArray>> meshes;
	for (size_t corners = 3; corners < 30; corners += 3)
	{
		std::vector<glm::vec2> places(corners);
		std::generate(places.begin(), places.end(), [&] { return random.Vector(-1, 1); });
		meshes.push_back(VertexArray::Create(VertexBuffer::Create(places, {{ShaderDataType::Float2, "p"}})));
		meshes.back()->AddVertexBuffer(
		    VertexBuffer::Create(std::vector(corners, random.Vector(0, 1)), {{ShaderDataType::Float3, "c"}}));
	}
	const auto draw = [&] {
		Random order(4);
		for (int i = 0; i < 100; i++)
			Renderer::Submit(shader, i < 20 ? meshes[1] : order.Pick(meshes), Scatter(order));
	};
	EXPECT_EQ(Compare(draw).DrawCalls, 1u);
	// This one shares its colours with another, so they do not lie beside its positions.
	meshes.push_back(VertexArray::Create(
	    VertexBuffer::Create(std::vector<glm::vec2>{{0, 0}, {2, 0}, {0, 2}}, {{ShaderDataType::Float2, "p"}})));
	meshes.back()->AddVertexBuffer(meshes[4]->GetVertexBuffers()[1]);
	EXPECT_GT(Compare(draw).Breaks[size_t(BatchBreak::Mesh)], 0u);
}

TEST_P(Merging, MeshesThatChangeOrGoBetweenSubmitsAreOneDraw)
{
	const Ref<Shader> shader = MakeFlatShader();
	const auto draw = [&] {
		for (int i = 0; i < 64; i++)
		{
			MeshData column = Mesh::Quad();
			for (MeshVertex& vertex : column.Vertices)
				vertex.Position = (vertex.Position + glm::vec3(float(i) - 31.5f, 0, 0)) * glm::vec3(1.0f / 32, 2, 1);
			shader->SetFloat4("u_Color", ToColor({i * 4, 255, 0, 255}));
			Quad->GetVertexBuffers()[0]->SetData(column.Vertices.data(), 128);
			Renderer::Submit(shader, i % 3 == 0 ? column.Upload() : Quad);
		}
	};
	const Image image = Render(draw);
	EXPECT_EQ(Compare(draw).DrawCalls, 1u);
	for (uint32_t x = 0; x < 64; x++)
		EXPECT_EQ(image.At(x, 9), Pixel(x * 4, 255, 0, 255));
}

TEST_P(Merging, EachWayOfReadingATextureWorksOnALayer)
{
	const std::vector<Ref<Texture2D>> textures = MakeNoise(5, {16, 8});
	for (const char* read :
	     {"texture(t, v_UV * 9.0, -0.5)", "textureLod(t, v_UV, 1.5)", "textureGrad(t, v_UV, vec2(0.2), vec2(0.1))",
	      "textureOffset(t, v_UV, ivec2(2, -1))", "texelFetch(t, ivec2(v_UV * 3.9), 1)", "textureGather(t, v_UV, 1)",
	      "vec4(vec2(textureSize(t, 1)) / 9.0, 1, 1) * texture(t, v_UV)",
	      "texture(t, v_UV) * textureQueryLod(t, v_UV).x", "texture(t, v_UV) * textureQueryLevels(t) / 6.0",
	      "Read(v_UV.x < 0.5 ? 0 : 1, t)", "textureProj(t, vec3(v_UV, 0.5))"})
	{
		const Ref<Shader> shader = Shader::Create(
		    "reads", PlainVertex,
		    fmt::format(
		        "#version 450\nin vec2 v_UV; out vec4 color; uniform sampler2D t, u[2]; vec4 Read(int i, sampler2D s) "
		        "{{ return textureLod(s, v_UV, 0) * textureLod(u[i], v_UV, 0); }} void main() {{ color = {}; }}",
		        read));
		const RenderStats stats = Compare([&] {
			for (size_t i = 0; i < 20; i++)
			{
				shader->SetTexture("t", textures[i % 5]);
				shader->SetTexture("u[1]", textures[i % 3]);
				Renderer::Submit(shader, Quad, RotateZ(float(i)) * Scale(2.0f - float(i) * 0.09f));
			}
		});
		EXPECT_EQ(stats.DrawCalls, std::string_view(read).starts_with("textureProj") ? 20u : 1u) << read;
	}
}

TEST_P(Merging, TexturesKeepTheirPixelsAsTheirArrayGrowsAndShrinks)
{
	const Ref<Shader> shader =
	    MakeShader("uniform sampler2D t; void main() { color = textureLod(t, v_UV, v_UV.y * 9.0); }");
	std::array<Ref<Texture2D>, 64> textures;
	const auto getColor = [](size_t i) { return Pixel(i * 4, 255 - i, 9, 255); };
	const auto expectColumns = [&](size_t step) {
		const Image image = Render([&] {
			for (size_t i = 0; i < textures.size(); i += step)
			{
				if (!textures[i])
					(textures[i] = Texture2D::Create(64, 64))->SetData(std::vector(4096, getColor(i)).data(), 16384);
				textures[i]->Bind();
				Renderer::Submit(shader, Quad, Translate({(float(i) - 31.5f) / 32, 0, 0}) * Scale({1.0f / 32, 2, 1}));
			}
		});
		EXPECT_EQ(Renderer::GetStats().DrawCalls, 1u);
		for (uint32_t i = 0; i < textures.size(); i += uint32_t(step))
			EXPECT_EQ(CountPixels(Crop(image, i, 0, 1, 64), getColor(i)), 64u) << i << " by " << step;
	};
	expectColumns(1);
	for (const size_t step : {3, 63})
	{
		for (size_t i = 0; i < textures.size(); i++)
			textures[i] = i % step == 0 ? textures[i] : nullptr;
		expectColumns(step);
	}
	App().SetBackend(GetOther(GetParam()));
	expectColumns(1);
}

TEST_P(Merging, TexturesOfIntegersMergeAndMoveToALargerArray)
{
	const Ref<Shader> shader =
	    MakeShader("uniform isampler2D t; void main() { color = vec4(texture(t, v_UV).r / 255.0, 0, 0, 1); }");
	const Image image = Render([&] {
		std::vector<Ref<Texture2D>> textures;
		for (const int value : {10, 20})
		{
			textures.emplace_back(Texture2D::Create({.Format = ImageFormat::R32I}))->SetData(&value, sizeof value);
			textures.back()->Bind();
			Renderer::Submit(shader, Quad, value == 10 ? LeftHalf : RightHalf);
		}
	});
	EXPECT_THAT((std::array{image.At(9, 9).r, image.At(50, 9).r}), ElementsAre(10, 20));
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 1u);
}

TEST_P(Merging, UniformsThatChangedOnceDoNotKeepOthersOutOfTheRecord)
{
	// More than a record holds.
	const Ref<Shader> shader =
	    MakeShader("uniform mat4 a[5], b[5], c, d, e, f; uniform mat4 tint; void main() { color = "
	               "tint[0] + (a[1] * b[2] * c * d * e * f)[0] * 0.0625; }");
	const auto draw = [&](bool first) {
		for (int i = 0; i < 50; i++)
		{
			if (first && i == 1)
				for (const char* name : {"a[1]", "b[2]", "c", "d", "e", "f"})
					shader->SetMat4(name, glm::mat4(1.0f));
			shader->SetMat4("tint", glm::mat4(glm::vec4(0, float(i) / 50, 1, 1), {}, {}, {}));
			Renderer::Submit(shader, Quad, Scale(2.0f - float(i) / 30));
		}
	};
	shader->SetMat4("tint", glm::mat4(0.0f));
	Render([&] {
		Renderer::Submit(shader, Quad);
		for (const char* name : {"a[1]", "b[2]", "c", "d", "e", "f"})
			shader->SetMat4(name, glm::mat4(2.0f));
		draw(true);
	});
	EXPECT_GT(Renderer::GetStats().DrawCalls, 40u);
	Render([&] { draw(false); });
	EXPECT_EQ(Compare([&] { draw(false); }).DrawCalls, 1u);
}

TEST_P(Merging, VertexAndPrimitiveNumbersStartAtZeroInEachMesh)
{
	App();
	SKIP_WITHOUT(GeometryShaders);
	const Ref<Shader> shader =
	    Shader::Create("numbers",
	                   "in vec3 p; uniform mat4 u_Transform; out float v; void main() { v = gl_VertexID; gl_Position = "
	                   "u_Transform * vec4(p, 1); }",
	                   "in float v; out vec4 color; void main() { color = vec4(v <= 3.0, gl_PrimitiveID < 2, 0, 1); }");
	const std::array meshes = {Quad, Mesh::Quad().Upload()};
	const Image image = Render([&] {
		for (size_t i = 0; i < 40; i++)
			Renderer::Submit(shader, meshes[i / 20], i < 20 ? LeftHalf : RightHalf);
	});
	EXPECT_EQ(CountPixels(image, Pixel(255, 255, 0, 255)), image.Pixels.size());
}
