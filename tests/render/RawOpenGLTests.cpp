// Both backends share the shader compiler, so they could agree and both be wrong. These shaders are also run as they
// stand, by OpenGL alone.
#include "support/Support.h"

#include <Engine/Backends/OpenGL/HeadlessContext.h>

#include <glad/gl.h>

namespace {

using UniformValue = std::variant<int, float, glm::vec3, glm::mat3>;

struct RawCase
{
	const char* Name;
	std::string Vertex, Fragment;
	/// Each is scaled a little for each object, except ints.
	std::vector<std::pair<std::string, UniformValue>> Uniforms;
	Topology Shape = Topology::Triangles;
};

const std::string RawInputs = "layout(location = 0) in vec3 p; layout(location = 1) in vec3 n; layout(location = 2) in "
                              "vec2 uv; uniform mat4 u_ViewProjection, u_Transform;\n";
const std::string RawPosition = " gl_Position = u_ViewProjection * u_Transform * vec4(p, 1.0); }";

std::vector<RawCase> MakeRawCases()
{
	return {
	    {"structs and arrays",
	     "#version 330 core\n" + RawInputs +
	         "out vec3 N; out vec3 W; uniform mat3 normalMatrix; void main() { N = normalMatrix * n; W = "
	         "vec3(u_Transform * vec4(p, 1));" +
	         RawPosition,
	     R"(#version 330 core
			struct Light { vec3 position; float power; vec3 color; bool on; };
			uniform Light lights[3]; uniform int count; uniform float weights[4];
			in vec3 W; in vec3 N; out vec4 color;
			vec3 Shine(Light l) { return l.on ? l.color * l.power * abs(dot(normalize(N), normalize(l.position - W))) : vec3(0); }
			void main() { color = vec4(weights[3], 0, 0, 1); for (int i = 0; i < count; i++) color.rgb += Shine(lights[i]); })",
	     {{"count", 3},
	      {"weights[3]", 0.2f},
	      {"normalMatrix", glm::mat3(RotateY(1.0f))},
	      {"lights[0].on", 1},
	      {"lights[0].power", 0.9f},
	      {"lights[0].color", glm::vec3(0, 1, 0)},
	      {"lights[0].position", glm::vec3(3, 1, 2)},
	      {"lights[1].power", 9.0f},
	      {"lights[1].color", glm::vec3(1)},
	      {"lights[2].on", 1},
	      {"lights[2].power", 0.7f},
	      {"lights[2].color", glm::vec3(0, 0, 1)}}},
	    {"samplers in structs",
	     "#version 330 core\n" + RawInputs +
	         "out Data { vec2 uv; float shade; } o; void main() { o.uv = uv * 1.5; o.shade = n.y * 0.2 + 0.8;" +
	         RawPosition,
	     R"(#version 330 core
			struct Material { sampler2D diffuse; float shininess; sampler2D specular; };
			uniform Material material; uniform sampler2D sampler;
			in Data { vec2 uv; float shade; } i; out vec4 color;
			void main() { vec4 sample = texture(material.specular, i.uv); color = vec4(texture(material.diffuse, i.uv).r * material.shininess, sample.g * i.shade, texture2D(sampler, i.uv.yx).b, 1); })",
	     {{"material.diffuse", 0}, {"material.specular", 1}, {"sampler", 1}, {"material.shininess", 0.8f}}},
	    {"initialisers",
	     "#version 400 core\n" + RawInputs +
	         "uniform float grow = 1.2; out vec2 t; void main() { t = uv; gl_Position = u_ViewProjection * u_Transform "
	         "* vec4(p * grow, 1); }",
	     R"(#version 400 core
			struct Pair { float a; vec2 b; };
			uniform Pair pair = Pair(0.25, vec2(0.5, 0.75)); uniform bool on = true; uniform mat2 m = mat2(0.1, 0.2, 0.3, 0.4);
			uniform vec3 tints[2] = vec3[](vec3(0.1), vec3(0.2, 0.0, 0.3)); uniform float changed = 0.9;
			in vec2 t; out vec4 color;
			void main() { color = vec4(on ? vec3(pair.a * changed, m * t * pair.b) + tints[1] : vec3(1), 0.8); })",
	     {{"changed", 0.4f}}},
	    {"built-ins and flat varyings",
	     "#version 430\n" + RawInputs +
	         "struct V { vec2 a; float b; }; layout(location = 2) out V v; layout(location = 0) flat out int id; void "
	         "main() { v = V(uv, 0.5); id = gl_VertexID + gl_InstanceID;" +
	         RawPosition,
	     R"(#version 430
			struct V { vec2 a; float b; }; layout(location = 0) flat in int which; layout(location = 2) in V other; out vec4 color;
			void main() { if (other.a.x < 0.3) discard; color = vec4(which / 24.0, gl_FragCoord.y / 96.0 * gl_FragCoord.z, (gl_FrontFacing ? other.b : 0.2) + dFdy(other.a.y) * 4.0, 1); })",
	     {}},
	    {"primitive numbers",
	     "#version 330\n" + RawInputs + "void main() {" + RawPosition,
	     "#version 330\nout vec4 color; void main() { color = vec4(gl_PrimitiveID / 12.0, 0.5, 0, 1); }",
	     {}},
	    {"points",
	     "#version 330\n" + RawInputs + "uniform float size; void main() { gl_PointSize = size;" + RawPosition,
	     "#version 330\nout vec4 color; void main() { color = vec4(gl_PointCoord, 1, 1); }",
	     {{"size", 6.0f}},
	     Topology::Points},
	    {"lines",
	     "#version 330\n" + RawInputs + "out vec2 t; void main() { t = uv;" + RawPosition,
	     "#version 330\nin vec2 t; uniform vec3 c; out vec4 color; void main() { color = vec4(c + t.x * 0.1, 1); }",
	     {{"c", glm::vec3(0.8f, 0.5f, 0.3f)}},
	     Topology::Lines},
	};
}

constexpr int RawSide = 96, RawObjects = 12;
constexpr std::array<std::array<Pixel, 4>, 2> RawTexels = {{{Red, Green, Blue, White}, {Blue, White, Green, Black}}};

glm::mat4 GetRawCamera()
{
	return glm::perspective(1.0f, 1.0f, 1.0f, 20.0f) * Translate({0, 0, -7});
}

/// Calls `set` for each uniform and then `draw`, for each object.
template<typename Set, typename Draw>
void ForEachRawObject(const RawCase& test, const Set& set, const Draw& draw)
{
	Random random(3);
	for (int i = 0; i < RawObjects; i++)
	{
		for (const auto& uniform : test.Uniforms)
			std::visit(
			    [&](auto value) {
				    if constexpr (!std::is_same_v<decltype(value), int>)
					    value *= 1.0f - 0.05f * float(i);
				    set(uniform.first, value);
			    },
			    uniform.second);
		draw(Transform{random.Vector(-2, 2), random.Vector(0, 6), random.Vector(0.8f, 1.4f)}.GetTransform());
	}
}

template<typename... Functions>
struct Overloaded : Functions...
{
	using Functions::operator()...;
};

template<typename... Functions>
Overloaded(Functions...) -> Overloaded<Functions...>;

void SetUpRawObjects(const MeshData& cube)
{
	std::array<GLuint, 2> buffers{}, textures{}, targets{};
	GLuint array = 0, framebuffer = 0;
	glCreateVertexArrays(1, &array);
	glBindVertexArray(array);
	glCreateBuffers(2, buffers.data());
	glNamedBufferData(buffers[0], GLsizeiptr(cube.Vertices.size() * sizeof(MeshVertex)), cube.Vertices.data(),
	                  GL_STATIC_DRAW);
	glNamedBufferData(buffers[1], GLsizeiptr(cube.Indices.size() * sizeof(uint32_t)), cube.Indices.data(),
	                  GL_STATIC_DRAW);
	glVertexArrayElementBuffer(array, buffers[1]);
	for (GLuint i = 0; i < 3; i++)
	{
		glEnableVertexAttribArray(i);
		glVertexAttribFormat(i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, i * 12);
		glBindVertexBuffer(i, buffers[0], 0, sizeof(MeshVertex));
	}
	glCreateTextures(GL_TEXTURE_2D, 2, textures.data());
	glCreateRenderbuffers(2, targets.data());
	glCreateFramebuffers(1, &framebuffer);
	for (GLuint i = 0; i < 2; i++)
	{
		glTextureStorage2D(textures[i], 1, GL_RGBA8, 2, 2);
		glTextureSubImage2D(textures[i], 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, RawTexels[i].data());
		glTextureParameteri(textures[i], GL_TEXTURE_MIN_FILTER, GL_LINEAR);
		glBindTextureUnit(i, textures[i]);
		glNamedRenderbufferStorage(targets[i], i == 0 ? GL_RGBA8 : GL_DEPTH_COMPONENT32F, RawSide, RawSide);
		glNamedFramebufferRenderbuffer(framebuffer, i == 0 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_ATTACHMENT,
		                               GL_RENDERBUFFER, targets[i]);
	}
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glViewport(0, 0, RawSide, RawSide);
	for (const GLenum capability : {GL_BLEND, GL_DEPTH_TEST, GL_PROGRAM_POINT_SIZE})
		glEnable(capability);
	glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
	glDepthFunc(GL_LEQUAL);
	glClearColor(0, 0, 0, 1);
}

Image DrawWithRawOpenGL(const RawCase& test)
{
	const OpenGL::HeadlessContext context(false, "");
	gladLoadGL(OpenGL::HeadlessContext::GetLoader());
	SetUpRawObjects(Mesh::Cube());
	const GLuint program = glCreateProgram();
	for (const auto& [stage, source] :
	     {std::pair{GL_VERTEX_SHADER, test.Vertex.c_str()}, {GL_FRAGMENT_SHADER, test.Fragment.c_str()}})
	{
		const GLuint shader = glCreateShader(stage);
		glShaderSource(shader, 1, &source, nullptr);
		glCompileShader(shader);
		glAttachShader(program, shader);
	}
	glLinkProgram(program);
	glUseProgram(program);
	glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

	const auto at = [&](const std::string& name) { return glGetUniformLocation(program, name.c_str()); };
	glUniformMatrix4fv(at("u_ViewProjection"), 1, GL_FALSE, glm::value_ptr(GetRawCamera()));
	ForEachRawObject(test,
	                 Overloaded{[&](const std::string& name, int value) { glUniform1i(at(name), value); },
	                            [&](const std::string& name, float value) { glUniform1f(at(name), value); },
	                            [&](const std::string& name, glm::vec3 value) { glUniform3fv(at(name), 1, &value.x); },
	                            [&](const std::string& name, glm::mat3 value) {
		                            glUniformMatrix3fv(at(name), 1, GL_FALSE, &value[0].x);
	                            }},
	                 [&](const glm::mat4& transform) {
		                 glUniformMatrix4fv(at("u_Transform"), 1, GL_FALSE, glm::value_ptr(transform));
		                 glDrawElements(test.Shape == Topology::Triangles ? GL_TRIANGLES
		                                : test.Shape == Topology::Lines   ? GL_LINES
		                                                                  : GL_POINTS,
		                                36, GL_UNSIGNED_INT, nullptr);
	                 });

	Image image{RawSide, RawSide, std::vector<Pixel>(size_t(RawSide) * RawSide)};
	glReadPixels(0, 0, RawSide, RawSide, GL_RGBA, GL_UNSIGNED_BYTE, image.Pixels.data());
	EXPECT_EQ(glGetError(), GLenum(GL_NO_ERROR));
	image.FlipRows();
	return image;
}

}

using RawOpenGL = BackendTest;
ON_BOTH_BACKENDS(RawOpenGL);

TEST_P(RawOpenGL, DrawsWhatTheEngineDraws)
{
	for (const RawCase& test : MakeRawCases())
	{
		SCOPED_TRACE(test.Name);
		Stop();
		const Image expected = DrawWithRawOpenGL(test);
		EXPECT_LT(CountPixels(expected, Black), expected.Pixels.size() - 700);

		Start(RawSide, RawSide);
		if (test.Fragment.find("gl_PrimitiveID") != std::string::npos &&
		    !Renderer::Supports(GpuFeature::GeometryShaders))
			continue;
		const Ref<Shader> shader = Shader::Create(test.Name, test.Vertex, test.Fragment);
		const Ref<VertexArray> cube = Mesh::Cube().Upload();
		cube->SetTopology(test.Shape);
		std::vector<Ref<Texture2D>> textures;
		for (const auto& texels : RawTexels)
		{
			textures.push_back(Texture2D::Create({.Width = 2, .Height = 2, .GenerateMips = false}));
			textures.back()->SetData(texels.data(), sizeof texels);
			textures.back()->Bind(uint32_t(textures.size() - 1));
		}
		for (const bool merging : {true, false})
		{
			Renderer::SetMerging(merging);
			const Image image = Render([&] {
				Renderer::EndScene();
				Renderer::BeginScene(GetRawCamera());
				ForEachRawObject(
				    test,
				    Overloaded{[&](const std::string& name, int value) { shader->SetInt(name, value); },
				               [&](const std::string& name, float value) { shader->SetFloat(name, value); },
				               [&](const std::string& name, glm::vec3 value) { shader->SetFloat3(name, value); },
				               [&](const std::string& name, glm::mat3 value) { shader->SetMat3(name, value); }},
				    [&](const glm::mat4& transform) { Renderer::Submit(shader, cube, transform); });
			});
			EXPECT_EQ(CountDisagreements(image, expected), 0u) << "merging: " << merging;
		}
	}
}
