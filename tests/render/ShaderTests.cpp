#include "support/Support.h"

#include <Engine/ShaderCompiler/ShaderCompiler.h>

using Shaders = BackendTest;
ON_BOTH_BACKENDS(Shaders);

static std::string MakeShaderFile(const std::string& fragment)
{
	return fmt::format("#type vertex\n{}\n#type fragment\n#version 330 core\nout vec4 color;\n{}\n", PlainVertex,
	                   fragment);
}

TEST_P(Shaders, AFileAsEditorsSaveItCompilesWithTheRightLineNumbers)
{
	const std::string head = "\xEF\xBB\xBF// Größe 大小\r\n  #  type   vertex \t\r\n/* above\r\n#type fragment "
	                         "*/\r\n#version 330 core\r\nin vec3 p;\r\nvoid main() { gl_Position = vec4(p, 1); "
	                         "}\r\n\r\n\t#type fragment // é\r\n#version 330\r\nout vec4 color;\r\n";
	EXPECT_EQ(Shade(Shader::Create(Folder.Write("good.glsl", head + "void main() { color = vec4(0, 1, 0, 1); }"))),
	          Green);
	Shader::Create(Folder.Write("bad.glsl", head + "void main() { color = nope; }"));
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("bad.glsl:12: 'nope' : undeclared identifier")));
}

TEST_P(Shaders, ABadFileIsNamedOnceAndDrawsMagenta)
{
	const std::string bufferReference =
	    "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { vec4 v; }; "
	    "layout(push_constant) uniform P { R r; }; void main() { color = r.v; }";
	const std::vector<std::pair<std::string, std::string>> cases = {
	    {fmt::format("#type vertex\n{}\n#type fragment", PlainVertex), "bad.glsl:9: the fragment section is empty"},
	    {MakeShaderFile("void main() { float a = 1.0 color = vec4(a); }"), "bad.glsl:12: syntax error"},
	    {"", "there is no '#type vertex' line"},
	    {"#type mesh\n", "bad.glsl:1: '#type mesh' is not a stage"},
	    {MakeShaderFile("/* open"), "bad.glsl:12: this comment is never closed"},
	    {MakeShaderFile("void\xC2\xA0main() {}"), "bad.glsl:12: this line has a character that is not ASCII"},
	    {std::string("\xFF\xFE#\0t\0", 6), "Save the shader as UTF-8"},
	    {MakeShaderFile("layout(origin_upper_left) in vec4 gl_FragCoord;"), "bad.glsl:12: gl_FragCoord always counts"},
	    {MakeShaderFile("void other() {}"), "the fragment stage has no 'void main()'"},
	    {MakeShaderFile("#include \"gone.glsl\"\nvoid main() {}"), "bad.glsl:12: cannot include"},
	    {MakeShaderFile("in vec2 v_Uv; void main() { color = v_Uv.xyxy; }"), "no such output. Did you mean 'v_UV'?"},
	    {MakeShaderFile("in vec4 v_UV; void main() { color = v_UV; }"),
	     "writes 'v_UV' as vec2, but the fragment stage reads 'v_UV' as vec4"},
	    {MakeShaderFile("uniform vec4 u_Transform; void main() { color = u_Transform; }"),
	     "declared as mat4 and again as vec4"},
	    {MakeShaderFile("uniform sampler1D t; void main() { color = texture(t, 0.0); }"),
	     "no texture fits the type of 't'"},
	    {MakeShaderFile("uniform vec4 big[9999]; void main() { color = big[1]; }"), "over the limit"},
	    {MakeShaderFile("void main() { gl_FragColor = vec4(1); }"), "declare 'out vec4 color;'"},
	    {"#type vertex\n#version 100\n#type fragment\nvoid main() {}",
	     "bad.glsl:2: this GLSL version is not supported"},
	    {MakeShaderFile("#include common.glsl"), "bad.glsl:12: #include needs a file name in quotes"},
	    {MakeShaderFile("void main() {}\n#type vertex"), "bad.glsl:13: there is already a vertex section, at line 1"},
	    {"#type vertex\nvoid main() {}\n#type fragment\nvoid main() {}", "never writes gl_Position"},
	    {"#type vertex\n#version 460\nvoid main() { gl_Position = vec4(gl_DrawID); }\n#type fragment\nvoid main() {}",
	     "are always 0 here"},
	    {MakeShaderFile("layout(input_attachment_index = 0) uniform subpassInput s; void main() { color = "
	                    "subpassLoad(s); }"),
	     "bad.glsl:12: 'subpassInput' is a subpass input"},
	    {MakeShaderFile("layout(input_attachment_index = 0) uniform isubpassInput s; void main() { color = "
	                    "vec4(subpassLoad(s)); }"),
	     "'s' is a subpass input"},
	    {MakeShaderFile("uniform texture2D t;\nuniform sampler s; void main() { color = texture(sampler2D(t, s), "
	                    "vec2(0)); }"),
	     "bad.glsl:12: 'texture2D' is a separate texture or sampler"},
	    {MakeShaderFile("uniform itexture2D t; void main() { color = vec4(1); }"), "'t' is a separate texture"},
	    {MakeShaderFile(bufferReference), "through #extension GL_EXT_buffer_reference"},
	    {MakeShaderFile("#extension GL_EXT_multiview : require\nvoid main() { color = vec4(gl_ViewIndex); }"),
	     "MultiView, through #extension GL_EXT_multiview"},
	    {MakeShaderFile("uniform B { vec4 v; } b[2]; void main() { color = b[1].v; }"), "is an array of blocks"},
	    {MakeShaderFile("uniform double d; void main() { color = vec4(d); }"), "Use float in place of double"},
	    {MakeShaderFile("layout(location = 1, component = 2) out float f; void main() { f = 1.0; }"),
	     "'f' has a component qualifier"},
	};
	Start(800, 400); // Large enough that the list of errors leaves the middle free.
	for (const auto& [text, message] : cases)
	{
		const Ref<Shader> shader = Shader::Create(Folder.Write("bad.glsl", text));
		shader->SetFloat4("u_Color", ToColor(Red));
		EXPECT_FALSE(shader->IsLoaded());
		EXPECT_EQ(Shade(shader), Magenta);
		EXPECT_THAT(Errors.Take(), ElementsAre(AllOf(HasSubstr("bad.glsl"), HasSubstr(message))));
	}
	EXPECT_EQ(Shade(Shader::Create("absent.glsl")), Magenta);
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("absent.glsl: no such file")));
}

TEST_P(Shaders, AStructOfSamplersAsAnArgumentDrawsRightOrIsRefused)
{
	const Ref<Shader> shader = MakeShader("struct M { sampler2D t; float f; }; uniform M m, n; vec4 F(M a) { return "
	                                      "texture(a.t, v_UV) * a.f; } void main() { color = F(m) + F(n); }");
	if (!shader->IsLoaded()) // glslang 12 cannot compile it, and 15 can.
	{
		EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("Pass each sampler by itself")));
		return;
	}
	shader->SetTexture("m.t", MakeSolidTexture(Red));
	shader->SetTexture("n.t", MakeSolidTexture(Blue));
	shader->SetFloat("m.f", 0.2f);
	shader->SetFloat("n.f", 0.8f);
	EXPECT_THAT(Shade(shader), IsNear(Pixel(51, 0, 204, 255), 1));
}

TEST_P(Shaders, IncludesNestAndReportTheirOwnLines)
{
	Folder.Write("lib/a.glsl", "#pragma once\n#include \"b.glsl\"\nvec4 A() { return B(); }");
	Folder.Write("lib/b.glsl",
	             "#ifndef B_H\n#define B_H\n#include \"a.glsl\"\nvec4 B() { return vec4(0, 0, 1, 1); }\n#endif");
	const auto path =
	    Folder.Write("main.glsl", MakeShaderFile("#include \"lib/a.glsl\"\n#include <lib\\a.glsl>\n#if 0\n#include "
	                                             "\"gone\"\n#endif\nvoid main() { color = A(); }"));
	EXPECT_EQ(Shade(Shader::Create(path)), Blue);
	Folder.Write("lib/b.glsl", "\n\nvec4 B() { return oops; }");
	Shader::Create(path);
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("lib/b.glsl:3: 'oops'")));
}

TEST_P(Shaders, AnIncludeBombIsRefused)
{
	for (int level = 0; level < 30; level++)
		Folder.Write(std::to_string(level), fmt::format("#include \"{0}\"\n#include \"{0}\"\n", level + 1));
	Folder.Write("30", "\n");
	Shader::Create(Folder.Write("bomb.glsl", MakeShaderFile("#include \"0\"")));
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("the includes add up to more than")));
}

TEST_P(Shaders, MacrosMayUnrollALoop)
{
	const std::string macros = "\n#define JOIN(a, b) a ## b\n#define color color\n#define X4(step) step step \\\n step "
	                           "step\n#define X256(step) X4(X4(X4(X4(step))))\n";
	EXPECT_EQ(Shade(MakeShader(macros + "void main() { color = vec4(0, 0, 0, 1); JOIN(X, 256)(X4(color.g += 1.0 / "
	                                    "(1024.0 * 5.0);)) }")),
	          Pixel(0, 51, 0, 255));
}

TEST_P(Shaders, ACommentOfSeveralLinesMayBeInADirective)
{
	const std::string macro = "\n#define GREEN vec4(0, /* and\nthen */ 1, \\\n0, /*\n*/ 1) /* after\n*/\n";
	EXPECT_EQ(Shade(MakeShader(macro + "void main() { color = GREEN; }")), Green);
	Shader::Create(Folder.Write("bad.glsl", MakeShaderFile(macro + "void main() { color = nope; }")));
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("bad.glsl:18: 'nope'")));
}

TEST_P(Shaders, AnEditToACachedShaderIsUsed)
{
	for (const Pixel color : {Red, Green, Red})
		EXPECT_EQ(
		    Shade(Shader::Create(Folder.Write(
		        "cached.glsl", MakeShaderFile(fmt::format("void main() {{ color = vec4{}; }}", ToColor(color)))))),
		    color);
}

TEST_P(Shaders, SavingReloadsAndABrokenEditKeepsTheLastGoodVersion)
{
	Start(800, 200);
	const auto save = [&](const char* body) { Folder.Write("part.glsl", body); }; // It saves by renaming.
	const auto showsError = [&] {
		App().Step(3);
		return CountPixels(TestApp::Capture(), Black) < size_t(800) * 200;
	};
	save("broken");
	const Ref<Shader> shader =
	    Shader::Create(Folder.Write("live.glsl", MakeShaderFile("uniform vec4 u_Color;\n#include \"part.glsl\"")));
	shader->SetFloat4("u_Color", ToColor(Red));
	EXPECT_THAT(Errors.Take(), testing::SizeIs(1));

	save("void main() { color = u_Color; }");
	EXPECT_TRUE(StepUntil([&] { return Shade(shader) == Red; }));
	EXPECT_FALSE(showsError());
	save("uniform float u_New = 1.0; void main() { color = u_Color.grba * u_New; }");
	EXPECT_TRUE(StepUntil([&] { return Shade(shader) == Green; }));

	save("void main() { color = ; }");
	std::vector<std::string> errors;
	EXPECT_TRUE(StepUntil([&] { return !(errors = Errors.Take()).empty(); }));
	EXPECT_THAT(errors, ElementsAre(HasSubstr("part.glsl:1")));
	EXPECT_TRUE(showsError());
	EXPECT_EQ(Render([&] { Renderer::Submit(shader, Quad, Everywhere); }).At(10, 10), Green);
}

TEST_P(Shaders, AWrongNameOrTypeIsReportedOnce)
{
	const Ref<Shader> shader =
	    MakeShader("uniform vec4 u_Color; uniform float u_Unused, u_List[2]; void main() { color = u_Color; }");
	for (int i = 0; i < 3; i++)
	{
		shader->SetFloat4("u_Color", ToColor(Blue));
		shader->SetFloat4("u_colour", ToColor(Red));
		shader->SetFloat3("u_Color", ToColor(Red));
		shader->SetFloat("u_List[2]", 1.0f);
		shader->SetFloat("u_Unused", 1.0f);
	}
	EXPECT_EQ(Shade(shader), Blue);
	EXPECT_THAT(Errors.Take(), ElementsAre(HasSubstr("no uniform 'u_colour'. Did you mean 'u_Color'?"),
	                                       HasSubstr("'u_Color' is vec4, so SetFloat3 does not fit it. Use SetFloat4."),
	                                       HasSubstr("has 2 elements")));
}

TEST_P(Shaders, LongNamesThatDifferOnlyInTheMiddleStayApart)
{
	const Ref<Shader> shader =
	    MakeShader("uniform float u_SameStart_A_AndSameEnd, u_SameStart_B_AndSameEnd; void main() { color = "
	               "vec4(u_SameStart_A_AndSameEnd, u_SameStart_B_AndSameEnd, 0, 1); }");
	const Image image = Render([&] {
		for (int i = 0; i < 4; i++)
		{
			shader->SetFloat("u_SameStart_A_AndSameEnd", float(i % 2));
			shader->SetFloat("u_SameStart_B_AndSameEnd", float(1 - i % 2));
			Renderer::Submit(shader, Quad, i % 2 == 1 ? LeftHalf : RightHalf);
		}
	});
	EXPECT_EQ(image.At(10, 10), Red);
	EXPECT_EQ(image.At(50, 10), Green);
}

TEST_P(Shaders, NamesThatWereFreeInItsVersionStillAre)
{
	App();
	const Ref<Texture2D> green = MakeSolidTexture(Green);
	green->Bind();
	for (const char* fragment :
	     {"mat3 inverse(mat3 m) { return m; } float fma(float a, float b, float c) { return c; } void main() { color = "
	      "vec4(0, inverse(mat3(1))[0].x, fma(1., 1., 0.), 1); }",
	      "uniform sampler2D texture; void main() { color = texture2D(texture, v_UV); }",
	      "uniform sampler2D texture2D, texture3D; void main() { float shared = 1.0; vec4 sample = texture(texture2D, "
	      "v_UV); color = sample * texture(texture3D, v_UV) * shared; }",
	      "void main() { color = vec4(gl_DepthRange.near, __VERSION__ == 330, 0, gl_DepthRange.far); }",
	      "#define color unused\nlayout(location = 0) out vec3 c[2]; void main() { c[0] = vec3(0, 1, 0); c[1] = "
	      "vec3(1); }"})
		EXPECT_EQ(Shade(MakeShader(fragment)), Green) << fragment;
}

TEST_P(Shaders, VulkanStyleGlslRuns)
{
	App();
	const Ref<Shader> shader = Shader::Create("vulkan", R"(#version 450
		out gl_PerVertex { vec4 gl_Position; };
		layout(push_constant) uniform Push { layout(offset = 16) float weights[3]; mat2 turn; } push;
		layout(location = 3) out float a;
		void main() { a = (push.turn * vec2(push.weights[2], 0)).y; gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); })",
	                                          R"(#version 460
		layout(set = 0, binding = 2) uniform Tint { vec3 rgb; } tint;
		layout(set = 1, binding = 2) uniform sampler2D image;
		layout(location = 3) in float b;
		layout(location = 0) out mediump vec3 color;
		void main() { color = tint.rgb + texture(image, vec2(0)).rgb * b; })");
	const Ref<UniformBuffer> tint = UniformBuffer::Create(12, 2);
	const glm::vec3 red(1, 0, 0);
	tint->SetData(&red, sizeof red);
	const Ref<Texture2D> texture = MakeSolidTexture(Blue);
	texture->Bind(2);
	shader->SetFloatArray("weights", std::array{9.0f, 9.0f, 0.2f}.data(), 3);
	shader->SetMat2("push.turn", glm::mat2(0, 1, -1, 0));
	EXPECT_EQ(Render([&] { RenderCommand::Draw(shader, VertexArray::Create(), {.Count = 3}); }).At(5, 5),
	          Pixel(255, 0, 51, 255));
	EXPECT_EQ(
	    CountPixels(Render([&] { RenderCommand::Draw(shader, VertexArray::Create(Topology::Points), {.Count = 1}); }),
	                Black) /
	        4000,
	    1u);
}

TEST_P(Shaders, SamplerArraysTakeAnyIndex)
{
	App();
	const Ref<Shader> shader = MakeShader(R"(uniform sampler2D u_Textures[32];
		vec4 Read(sampler2D a, sampler2D b) { return texture(a, v_UV) * texture(b, v_UV).a; }
		void main() { int i = int(gl_FragCoord.x) / 2; color = v_UV.y > 0.5 && textureSize(u_Textures[i], 0).x == 1 ? texture(u_Textures[i], v_UV) : Read(u_Textures[i], u_Textures[i / 8 * 8]); })");
	std::vector<Ref<Texture2D>> textures;
	for (int i = 0; i < 32; i++)
	{
		textures.push_back(MakeSolidTexture({i * 8, 0, 0, 255}));
		textures.back()->Bind(31 - i);
		shader->SetInt(fmt::format("u_Textures[{}]", i), 31 - i);
	}
	const Image image = Render([&] { Renderer::Submit(shader, Quad, Everywhere); });
	for (uint32_t i = 0; i < 64; i++)
		EXPECT_EQ(image.At(i, i), Pixel(i / 2 * 8, 0, 0, 255));
}

TEST_P(Shaders, SamplersAndTheirArraysPassThroughFunctions)
{
	const Ref<Shader> shader = MakeShader(R"(uniform sampler2D one, grid[2][2];
		vec4 Inner(sampler2D s) { return texelFetch(s, textureSize(s, 0) - 1, 0); }
		vec4 Outer(int i, sampler2D row[2], sampler2D other) { return v_UV.y < 0.25 ? Inner(other) : Inner(row[i]); }
		void main() { color = Outer(int(v_UV.x > 0.5), grid[int(v_UV.y > 0.5)], one); })");
	shader->SetTexture("one", MakeSolidTexture(Magenta));
	const std::array colors = {Red, Green, Blue, White};
	for (size_t i = 0; i < colors.size(); i++)
		shader->SetTexture(fmt::format("grid[{}][{}]", i / 2, i % 2), MakeSolidTexture(colors[i]));
	const Image image = Render([&] { Renderer::Submit(shader, Quad, Everywhere); });
	EXPECT_THAT((std::array{image.At(9, 40), image.At(50, 40), image.At(9, 9), image.At(50, 9), image.At(9, 60)}),
	            ElementsAre(Red, Green, Blue, White, Magenta));
}

TEST(ShaderCode, GrowsWithTheSumOfTwoSamplerArrays)
{
	const auto measure = [](int length) {
		const std::string fragment = fmt::format(
		    "uniform sampler2D a[{0}], b[{0}]; in vec2 v_UV; out vec4 color; vec4 Mix(sampler2D x, sampler2D y) {{ "
		    "return texture(x, v_UV) * texture(y, v_UV); }} void main() {{ color = Mix(a[int(v_UV.x)], "
		    "b[int(v_UV.y)]); }}",
		    length);
		const Glsl::CompiledShader shader =
		    Glsl::Compile({"two",
		                   {{Glsl::Stage::Vertex, Glsl::ParseStage("v", PlainVertex, {})},
		                    {Glsl::Stage::Fragment, Glsl::ParseStage("f", fragment, {})}}});
		return Glsl::BuildVariant(shader, {}).Stages[1].Spirv.size();
	};
	EXPECT_LE(measure(16) - measure(8), (measure(8) - measure(4)) * 21 / 10);
}

TEST_P(Shaders, AUniformBlockNeedsABufferThatIsLargeEnough)
{
	const Ref<Shader> shader = MakeShader("layout(std140) uniform Lights { vec4 a, b; }; void main() { color = b; }");
	shader->SetUniformBlockBinding("Lights", 5);
	Render([&] {
		EXPECT_ERROR(Renderer::Submit(shader, Quad),
		             "block 'Lights' takes 32 bytes at binding 5, where there is no buffer");
		const Ref<UniformBuffer> small = UniformBuffer::Create(16, 5);
		EXPECT_ERROR(Renderer::Submit(shader, Quad), "are only 16");
	});
	const Ref<UniformBuffer> buffer = UniformBuffer::Create(32, 5);
	buffer->SetData(glm::value_ptr(ToColor(Green)), 16, 16);
	EXPECT_EQ(Shade(shader), Green);
}

TEST_P(Shaders, ALibraryFindsThemByName)
{
	ShaderLibrary library;
	const Ref<Shader> shader = library.Load("assets/shaders/FlatColor.glsl");
	EXPECT_EQ(library.Get("FlatColor"), shader);
	EXPECT_ERROR(library.Get("flatcolour"), "Did you mean 'FlatColor'?");
	EXPECT_ERROR(library.Add(shader), "already a shader named");
}

TEST_P(Shaders, EachArraySetterReachesItsLastElement)
{
	const Ref<Shader> shader =
	    MakeShader("uniform int a[2]; uniform vec2 b[2]; uniform vec3 c[2]; uniform mat4 d[2];"
	               "void main() { color = vec4(float(a[1]) / 255.0, b[1].y, c[1].z * d[1][3].y, 1); }");
	shader->SetIntArray("a", std::array{1, 51}.data(), 2);
	shader->SetFloat2Array("b", std::array{glm::vec2(1.0f), glm::vec2(0.0f, 0.4f)}.data(), 2);
	shader->SetFloat3Array("c", std::array{glm::vec3(1.0f), glm::vec3(0.0f, 0.0f, 0.3f)}.data(), 2);
	shader->SetMat4Array("d", std::array{glm::mat4(1.0f), Translate({0.0f, 2.0f, 0.0f})}.data(), 2);
	EXPECT_EQ(Shade(shader), Pixel(51, 102, 153, 255));
}
