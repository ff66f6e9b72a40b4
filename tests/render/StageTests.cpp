// Geometry and tessellation stages.
#include "support/GpuTest.h"

using Stages = GpuTest;
ON_BOTH_BACKENDS(Stages);

static Ref<Shader> MakeStaged(const std::string& middle,
                              const std::string& fragment = "out vec4 color; void main() { color = vec4(1); }")
{
	return Shader::CreateFromSource(
	    "staged", "#type vertex\nin vec3 p; out vec3 place; void main() { place = p; gl_Position = vec4(p, 1); }\n" +
	                  middle + "\n#type fragment\n" + fragment);
}

static Ref<VertexArray> MakePoints(const std::vector<glm::vec3>& points, Topology topology)
{
	return VertexArray::Create(VertexBuffer::Create(points, {{ShaderDataType::Float3, "p"}}), nullptr, topology);
}

static std::string Control(int vertices, int level)
{
	return fmt::format(R"(#type tess_control
		layout(vertices = {0}) out; in vec3 place[]; out vec3 corner[]; patch out float inputs;
		void main() {{
			corner[gl_InvocationID] = place[gl_InvocationID]; inputs = gl_PatchVerticesIn;
			gl_TessLevelOuter = float[]({1}, {1}, {1}, {1}); gl_TessLevelInner = float[]({1}, {1});
		}}
		#type tess_evaluation
		)",
	                   vertices, level);
}

TEST_P(Stages, AGeometryStageHasOpenGLsDepthAndKeepsItsOutputs)
{
	SKIP_WITHOUT(GeometryShaders);
	const Ref<Shader> shader = MakeStaged(R"(#type geometry
		layout(points) in; layout(triangle_strip, max_vertices = 4) out;
		in vec3 place[]; out Tint { vec4 color; } tint; flat out int shape; uniform vec4 u_Color;
		void main() {
			tint.color = u_Color; shape = gl_PrimitiveIDIn;
			gl_Position = gl_in[0].gl_Position; EmitVertex();
			gl_Position.x += 1; EmitVertex();
			gl_Position.xy += vec2(-1, 1); EmitVertex();
			gl_Position.x += 1; EmitVertex();
		})",
	                                      "in Tint { vec4 color; } tint; flat in int shape; out vec4 color; void "
	                                      "main() { color = tint.color + vec4(0, 0, shape, 0); }");
	shader->SetFloat4("u_Color", ToColor(Red));
	const Ref<Framebuffer> target = Framebuffer::Create({8, 8});
	target->Bind();
	RenderCommand::Draw(shader, MakePoints({{-1, -1, -0.5f}, {0, 0, 0.5f}}, Topology::Points));
	const Image image = target->ReadImage();
	EXPECT_EQ(std::pair(CountPixels(image, Red), CountPixels(image, Magenta)), (std::pair<size_t, size_t>(16, 16)));
	EXPECT_EQ(std::pair(target->ReadDepth(3, 3), target->ReadDepth(7, 7)), std::pair(0.25f, 0.75f));
}

TEST_P(Stages, AdjacencyAndGeneratedPoints)
{
	SKIP_WITHOUT(GeometryShaders);
	const Ref<Shader> shader = MakeStaged(R"(#type geometry
		layout(lines_adjacency, invocations = 2) in; layout(points, max_vertices = 1) out;
		void main() { gl_Position = gl_in[gl_InvocationID * 3].gl_Position; EmitVertex(); })");
	std::vector<glm::vec3> points;
	for (const float x : {-0.5f, -0.25f, 0.0f, 0.25f, 0.5f})
		points.emplace_back(x + 1 / 64.0f, 1 / 64.0f, 0);
	const Image image = Render([&] { Renderer::Submit(shader, MakePoints(points, Topology::LineStripAdjacency)); });
	EXPECT_EQ(CountPixels(image, White), 4u);
	EXPECT_EQ(std::pair(image.At(16, 31), image.At(32, 31)), std::pair(White, Black));
}

TEST_P(Stages, TessellationWindsAsInOpenGLAndTakesAnyPatch)
{
	SKIP_WITHOUT(Tessellation);
	const std::string showInputs =
	    "in float count; out vec4 color; void main() { color = vec4(count / 255.0, gl_FrontFacing, 0, 1); }";
	const auto triangles = [&](const char* winding) {
		return MakeStaged(
		    Control(3, 4) +
		        fmt::format("layout(triangles, {}) in; in vec3 corner[]; patch in float inputs; out float count;"
		                    "void main() {{ count = inputs; gl_Position = vec4(mat3(corner[0], corner[1], corner[2]) * "
		                    "gl_TessCoord, 1); }}",
		                    winding),
		    showInputs);
	};
	EXPECT_EQ(CountPixels(Render([&] { Renderer::Submit(triangles("ccw"), Quad); }), {3, 255, 0, 255}), 32u * 32u);
	EXPECT_EQ(CountPixels(Render([&] { Renderer::Submit(triangles("cw"), Quad); }), {3, 0, 0, 255}), 32u * 32u);

	const Ref<Shader> quads =
	    MakeStaged(Control(2, 3) + "layout(quads) in; in vec3 corner[]; patch in float inputs; out float count;"
	                               "void main() { count = inputs; gl_Position = vec4(mix(corner[0].xy, corner[1].xy, "
	                               "gl_TessCoord.xy), 0, 1); }",
	               showInputs);
	const auto patches = MakePoints({{-1, -1, 0}, {0, 0, 0}, {0, 0, 0}, {1, 1, 0}}, Topology::Patches);
	EXPECT_EQ(CountPixels(Render([&] { Renderer::Submit(quads, patches); }), {2, 255, 0, 255}), 2 * 32u * 32u);
	patches->SetPatchSize(4);
	EXPECT_EQ(CountPixels(Render([&] { Renderer::Submit(quads, patches); }), {4, 255, 0, 255}), 32u * 32u);
}

TEST_P(Stages, AllFiveFromTheirOwnFilesAreSavedWithAScene)
{
	SKIP_WITHOUT(Tessellation);
	const Ref<Shader> shader = Shader::CreateFromFiles(
	    {Folder.Write("a.fs", "in float v; out vec4 color; void main() { color = vec4(0, v, 0, 1); }"),
	     Folder.Write(
	         "a.vert",
	         "in vec3 p; uniform float share; out float a; void main() { a = share; gl_Position = vec4(p * 2, 1); }"),
	     Folder.Write(
	         "a.tcs",
	         "layout(vertices = 3) out; uniform float share; in float a[]; out float b[]; out float scratch[];"
	         "void main() { scratch[gl_InvocationID] = share; barrier(); b[gl_InvocationID] = a[0] + scratch[2];"
	         "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; "
	         "gl_TessLevelOuter[gl_InvocationID] = 1; gl_TessLevelInner[0] = 1; }"),
	     Folder.Write("a.tese.glsl", "layout(triangles) in; uniform float share; in float b[]; out float c;"
	                                 "void main() { c = b[0] + share; gl_Position = mat3x4(gl_in[0].gl_Position, "
	                                 "gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; }"),
	     Folder.Write("a.geom", "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; uniform float "
	                            "share; in float c[]; out float v;"
	                            "void main() { for (int i = 0; i < 3; i++) { v = c[i] + share; gl_Position = "
	                            "gl_in[i].gl_Position; gl_ClipDistance[0] = gl_Position.x; EmitVertex(); } }")});
	shader->SetFloat("share", 0.25f);
	EXPECT_EQ(CountPixels(Render([&] { Renderer::Submit(shader, Quad); }), Green), 32u * 64u);
	Switch();
	SKIP_WITHOUT(Tessellation);
	EXPECT_EQ(CountPixels(Render([&] { Renderer::Submit(shader, Quad); }), Green), 32u * 64u);

	Scene scene;
	scene.CreateEntity("Staged").AddComponent<MaterialComponent>().CustomShader = shader;
	scene.Save(Folder / "scene.json");
	scene.Load(Folder / "scene.json");
	EXPECT_EQ(scene.FindEntityByName("Staged").GetComponent<MaterialComponent>().CustomShader->GetFullPaths(),
	          shader->GetFullPaths());
}

TEST_P(Stages, BuiltInOutputsPassWhicheverStageDeclaresThem)
{
	SKIP_WITHOUT(Tessellation);
	const Ref<Shader> shader = Shader::CreateFromSource("mixed", R"(#type vertex
		in vec3 p; out gl_PerVertex { vec4 gl_Position; };
		void main() { gl_Position = vec4(p * 2, 1); }
		#type tess_control
		layout(vertices = 3) out; patch out vec4 tint;
		void main() {
			gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
			gl_out[gl_InvocationID].gl_ClipDistance[0] = gl_in[gl_InvocationID].gl_Position.x;
			tint[gl_InvocationID] = gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = 1;
		}
		#type tess_evaluation
		layout(triangles) in; patch in vec4 tint; out vec3 a;
		void main() {
			a = tint.rgb;
			gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
			gl_ClipDistance[0] = dot(vec3(gl_in[0].gl_ClipDistance[0], gl_in[1].gl_ClipDistance[0], gl_in[2].gl_ClipDistance[0]), gl_TessCoord);
		}
		#type geometry
		layout(triangles) in; layout(triangle_strip, max_vertices = 128) out; in vec3 a[]; out vec3 b;
		void main() {
			for (int i = 0; i < 3; i++) { b = a[i]; gl_Position = gl_in[i].gl_Position; gl_ClipDistance[0] = gl_in[i].gl_ClipDistance[0]; EmitVertex(); }
		}
		#type fragment
		in vec3 b; out vec3 color; void main() { color = b; })");
	EXPECT_EQ(CountPixels(Render([&] { Renderer::Submit(shader, Quad); }), White), 32u * 64u);
}

TEST_P(Stages, MisuseSaysWhatToDo)
{
	const std::string geometry = "#type geometry\nlayout(points) in; layout(points, max_vertices = 1) out;";
	const std::string emit = "void main() { gl_Position = vec4(0); EmitVertex(); }";
	const std::string evaluation = "void main() { gl_Position = vec4(0); }";
	const std::vector<std::pair<std::string, std::string>> mistakes = {
	    {geometry + "void main() { EmitVertex(); }", "the geometry stage never writes gl_Position"},
	    {geometry + "in vec3 plaec[]; void main() { gl_Position = vec4(plaec[0], 1); }",
	     "the geometry stage reads 'plaec', but the vertex stage has no such output. Did you mean 'place'?"},
	    {geometry + "in vec2 place[]; void main() { gl_Position = place[0].xyxy; }",
	     "writes 'place' as vec3, but the geometry stage reads 'place' as vec2"},
	    {"#type tess_evaluation\nlayout(quads) in;" + evaluation,
	     "needs both a tess_control and a tess_evaluation stage"},
	    {Control(3, 1) + evaluation, "must specify an input layout primitive"},
	    {Control(3, 1) + "layout(quads) in;" + evaluation + "\n" + geometry + emit,
	     "shapes of 3 vertices, but the geometry stage takes shapes of 1"}};
	for (const auto& [middle, message] : mistakes)
	{
		const Ref<Shader> broken = MakeStaged(middle);
		EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr(message)));
		RenderCommand::Draw(broken, MakePoints({{}, {}, {}}, Topology::Patches));
	}
	EXPECT_ERROR(RenderCommand::Draw(MakeStaged(geometry + emit), Quad), "takes points, but the mesh has triangles");
	EXPECT_ERROR(RenderCommand::Draw(Flat, MakePoints({{}}, Topology::Patches)), "made of patches");
	EXPECT_ERROR(RenderCommand::Draw(Flat, MakePoints({{}}, Topology::LinesAdjacency)), "needs a geometry stage");
	EXPECT_ERROR(RenderCommand::Draw(MakeStaged(Control(3, 1) + "layout(quads) in;" + evaluation),
	                                 MakePoints({{}}, Topology::LineStrip)),
	             "must be Patches");
	EXPECT_ERROR(Quad->SetPatchSize(33), "must be 1 to 32");
	EXPECT_ERROR(Shader::CreateFromFiles({"a.vert", "a.txt"}), "a.txt does not tell its stage");
	EXPECT_ERROR(Shader::CreateFromFiles({"a.vert", "b.vs"}), "both vertex stages");
	SKIP_WITHOUT(GeometryShaders);
	EXPECT_ERROR(
	    RenderCommand::Draw(MakeStaged(geometry + "void main() { gl_Layer = 1; gl_Position = vec4(0); EmitVertex(); }"),
	                        MakePoints({{}}, Topology::Points)),
	    "the target has no layers");
}
