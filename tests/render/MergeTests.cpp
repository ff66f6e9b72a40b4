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

	for (const char* body :
	     {"gl_Position = VP * T * vec4(p * 4, 1);", "gl_Position = VP * T * vec4(p, 1); gl_Position.x *= 0.1;",
	      "gl_Position = VP * T * vec4(p.yxz, 1);", "gl_Position = T * VP * vec4(p, 1);",
	      "gl_Position = VP * T * vec4(p, 0.2);", "gl_Position = VP * u_Other * vec4(p, 1);",
	      "gl_Position = VP * u_Other * T * vec4(p, 1);", "gl_Position = (VP * T * vec4(p, 1)).zyxw + vec4(p, 0);",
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
