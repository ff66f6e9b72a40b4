// Raw OpenGL straight to the window, with the engine's default blend and depth state.
#include "Measure.h"

#include <Engine/Core/Error.h>
#include <Engine/Core/Timer.h>

#include <glad/gl.h>

#include <GLFW/glfw3.h>

using namespace Bench;

namespace {

class RawContender : public Contender
{
public:
	explicit RawContender(const Workload& work) : Work(work), ViewProjection(work.Projection * work.View)
	{
		glfwInit();
		glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
		glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
		glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
		m_Window = glfwCreateWindow(Width, Height, "Bench", nullptr, nullptr);
		if (!m_Window)
			throw Engine::Error("There is no OpenGL 4.5 window");
		glfwMakeContextCurrent(m_Window);
		glfwSwapInterval(0);
		gladLoadGL(glfwGetProcAddress);
		glClearColor(Background, Background, Background, 1.0f);
		glEnable(GL_BLEND);
		glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
		glEnable(GL_DEPTH_TEST);
		glDepthFunc(GL_LEQUAL);
		if (work.CullBackFaces)
			glEnable(GL_CULL_FACE);
	}

	~RawContender() override { glfwTerminate(); }

	void DrawFrame(float shift, Engine::Image* picture) override
	{
		glfwPollEvents();
		glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
		DrawObjects(shift);
		if (picture)
		{
			*picture = {Width, Height, std::vector<glm::u8vec4>(size_t(Width) * Height)};
			glReadPixels(0, 0, Width, Height, GL_RGBA, GL_UNSIGNED_BYTE, picture->Pixels.data());
			picture->FlipRows();
		}
		glfwSwapBuffers(m_Window);
	}

	void WaitIdle() override { glFinish(); }

	virtual void DrawObjects(float shift) = 0;

	GLuint MakeProgram(const std::string& vertex, const std::string& fragment) const
	{
		const GLuint program = glCreateProgram();
		for (const auto& [stage, source] :
		     {std::pair{GL_VERTEX_SHADER, vertex.c_str()}, {GL_FRAGMENT_SHADER, fragment.c_str()}})
		{
			const GLuint shader = glCreateShader(stage);
			glShaderSource(shader, 1, &source, nullptr);
			glCompileShader(shader);
			glAttachShader(program, shader);
		}
		glLinkProgram(program);
		glUseProgram(program);
		glUniformMatrix4fv(glGetUniformLocation(program, "u_ViewProjection"), 1, GL_FALSE, &ViewProjection[0].x);
		return program;
	}

	static GLuint MakeMesh(const Shape& shape)
	{
		GLuint array = 0;
		std::array<GLuint, 2> buffers{};
		glCreateVertexArrays(1, &array);
		glCreateBuffers(2, buffers.data());
		glNamedBufferStorage(buffers[0], GLsizeiptr(shape.Positions.size() * sizeof(glm::vec3)), shape.Positions.data(),
		                     0);
		glNamedBufferStorage(buffers[1], GLsizeiptr(shape.Indices.size() * sizeof(uint32_t)), shape.Indices.data(), 0);
		glBindVertexArray(array);
		glEnableVertexAttribArray(0);
		glVertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, 0);
		glBindVertexBuffer(0, buffers[0], 0, sizeof(glm::vec3));
		glVertexArrayElementBuffer(array, buffers[1]);
		return array;
	}

	const Workload& Work;
	const glm::mat4 ViewProjection;

private:
	GLFWwindow* m_Window;
};

/// Two uniform uploads and a draw for each object. It binds only what changes.
class Naive : public RawContender
{
public:
	explicit Naive(const Workload& work) : RawContender(work), m_Textures(work.Textures.size())
	{
		for (const Shape& shape : work.Shapes)
			m_Meshes.push_back(MakeMesh(shape));
		for (const std::string& expression : work.Shaders)
		{
			const GLuint program = MakeProgram(MakeVertexShader(expression), MakeFragmentShader(expression));
			m_Programs.push_back(
			    {program, glGetUniformLocation(program, "u_Transform"), glGetUniformLocation(program, "u_Color")});
		}
		glCreateTextures(GL_TEXTURE_2D, GLsizei(m_Textures.size()), m_Textures.data());
		for (size_t i = 0; i < m_Textures.size(); i++)
		{
			glTextureStorage2D(m_Textures[i], 1, GL_RGBA8, 16, 16);
			glTextureSubImage2D(m_Textures[i], 0, 0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE,
			                    work.Textures[i].Pixels.data());
			glTextureParameteri(m_Textures[i], GL_TEXTURE_MIN_FILTER, GL_LINEAR);
		}
	}

	void DrawObjects(float shift) override
	{
		Look bound{255, 255, 255};
		for (size_t i = 0; i < Work.Objects.size(); i++)
		{
			const Look look = Work.Looks.empty() ? Look() : Work.Looks[i];
			const Program& program = m_Programs[look.Shader];
			if (look.Shader != bound.Shader)
				glUseProgram(program.Name);
			if (look.Shape != bound.Shape)
				glBindVertexArray(m_Meshes[look.Shape]);
			if (look.Texture != bound.Texture && !m_Textures.empty())
				glBindTextureUnit(0, m_Textures[look.Texture]);
			bound = look;
			const glm::mat4 transform = Shifted(Work.Objects[i], shift);
			glUniformMatrix4fv(program.Transform, 1, GL_FALSE, &transform[0].x);
			glUniform4fv(program.Color, 1, &Work.Objects[i].Color.x);
			glDrawElements(GL_TRIANGLES, GLsizei(Work.Shapes[look.Shape].Indices.size()), GL_UNSIGNED_INT, nullptr);
		}
	}

	size_t CountDraws() const override { return Work.Objects.size(); }

private:
	struct Program
	{
		GLuint Name;
		GLint Transform, Color;
	};

	std::vector<Program> m_Programs;
	std::vector<GLuint> m_Meshes, m_Textures;
};

/// 80 bytes for each object into mapped memory, and one draw: of a repeated mesh, or instanced if the mesh is large.
/// Textures are side by side in an atlas, and the colour's alpha says which an object has.
class Floor : public RawContender
{
public:
	explicit Floor(const Workload& work) : RawContender(work), m_Instanced(work.Shapes[0].Positions.size() > 100)
	{
		const Shape& shape = work.Shapes[0];
		Shape repeated;
		for (size_t copy = 0; copy < (m_Instanced ? 1 : work.Objects.size()); copy++)
		{
			for (const uint32_t index : shape.Indices)
				repeated.Indices.push_back(uint32_t(repeated.Positions.size()) + index);
			repeated.Positions.insert(repeated.Positions.end(), shape.Positions.begin(), shape.Positions.end());
		}
		MakeMesh(repeated);
		MakeProgram(
		    fmt::format(
		        "#version 450 core\nstruct Object {{ mat4 transform; vec4 color; }}; layout(std430) readonly buffer "
		        "Objects {{ Object objects[]; }};"
		        "layout(location = 0) in vec3 p; uniform mat4 u_ViewProjection; flat out vec4 color; out vec3 v_Local;"
		        "void main() {{ uint i = {}; color = objects[i].color; v_Local = p; gl_Position = u_ViewProjection * "
		        "(objects[i].transform * vec4(p, 1.0)); }}",
		        m_Instanced ? "gl_InstanceID" : fmt::format("uint(gl_VertexID) / {}u", shape.Positions.size())),
		    fmt::format("#version 450 core\nflat in vec4 color; in vec3 v_Local; uniform sampler2D u_Atlas; out vec4 "
		                "o_Color; void main() {{ "
		                "o_Color = {}; }}",
		                work.Textures.empty() ? work.Shaders[0]
		                                      : "vec4(color.rgb, 1.0) * texture(u_Atlas, vec2((v_Local.x + 0.5 + "
		                                        "color.a) / 8.0, v_Local.y + 0.5))"));
		MakeAtlas();

		constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
		const auto bytes = GLsizeiptr(work.Objects.size() * sizeof(Object));
		for (Frame& frame : m_Frames)
		{
			glCreateBuffers(1, &frame.Buffer);
			glNamedBufferStorage(frame.Buffer, bytes, nullptr, access);
			frame.Mapped = static_cast<Object*>(glMapNamedBufferRange(frame.Buffer, 0, bytes, access));
		}
		const glm::mat4 rows = glm::transpose(ViewProjection);
		for (int i = 0; i < 6; i++)
		{
			const glm::vec4 plane = rows[3] + rows[i / 2] * (i % 2 == 0 ? 1.0f : -1.0f);
			m_Planes[size_t(i)] = plane / glm::length(glm::vec3(plane));
		}
	}

	void DrawObjects(float shift) override
	{
		std::swap(m_Frames[0], m_Frames[1]);
		Frame& frame = m_Frames[0];
		if (frame.Fence)
			glClientWaitSync(frame.Fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
		glDeleteSync(frame.Fence);
		m_FillSeconds -= Engine::Timer::Now();
		const auto count = GLsizei(
		    (Work.MostlyOutOfView ? Fill<true>(frame.Mapped, shift) : Fill<false>(frame.Mapped, shift)) - frame.Mapped);
		for (size_t i = 0; i < Work.Looks.size(); i++)
			frame.Mapped[i].Color.a = Work.Looks[i].Texture;
		m_FillSeconds += Engine::Timer::Now();
		glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, frame.Buffer);
		glDrawElementsInstanced(GL_TRIANGLES, GLsizei(Work.Shapes[0].Indices.size()) * (m_Instanced ? 1 : count),
		                        GL_UNSIGNED_INT, nullptr, m_Instanced ? count : 1);
		frame.Fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
	}

	size_t CountDraws() const override { return 1; }

	double GetSubmitSeconds() const override { return m_FillSeconds; }

private:
	struct Frame
	{
		GLuint Buffer = 0;
		Object* Mapped = nullptr;
		GLsync Fence = nullptr;
	};

	void MakeAtlas() const
	{
		GLuint atlas = 0;
		glCreateTextures(GL_TEXTURE_2D, 1, &atlas);
		glTextureStorage2D(atlas, 1, GL_RGBA8, 16 * 8, 16);
		for (size_t i = 0; i < Work.Textures.size(); i++)
			glTextureSubImage2D(atlas, 0, GLint(i) * 16, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE,
			                    Work.Textures[i].Pixels.data());
		glTextureParameteri(atlas, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
		glBindTextureUnit(0, atlas);
	}

	template<bool Cull>
	Object* Fill(Object* target, float shift) const
	{
		constexpr float radius = 0.8661f;
		for (const Object& object : Work.Objects)
		{
			const glm::vec4 center = object.Transform[3] + glm::vec4(shift, 0.0f, 0.0f, 0.0f);
			if (Cull && std::any_of(m_Planes.begin(), m_Planes.end(),
			                        [&](const glm::vec4& plane) { return glm::dot(plane, center) < -radius; }))
				continue;
			*target = object;
			target++->Transform[3].x = center.x;
		}
		return target;
	}

	bool m_Instanced;
	double m_FillSeconds = 0.0;
	std::array<Frame, 2> m_Frames;
	std::array<glm::vec4, 6> m_Planes{};
};

}

int main(int argc, char** argv)
{
	return Measure(argc, argv, [](const std::string& name, const Workload& work) -> std::unique_ptr<Contender> {
		if (name == "floor")
			return std::make_unique<Floor>(work);
		return std::make_unique<Naive>(work);
	});
}
