// Raw OpenGL straight to the window, with the engine's default blend and depth state.
#include "Measure.h"

#include <Engine/Core/Error.h>
#include <Engine/Core/Time/Timer.h>

#include <glad/gl.h>

#include <GLFW/glfw3.h>

#include <bit>
#include <span>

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
		glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, &Work.Projection[0].x);
		glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, &Work.View[0].x);
		return program;
	}

	struct Mesh
	{
		GLuint Array, Vertices, Indices;
	};

	static Mesh MakeMesh(const Shape& shape)
	{
		GLuint array = 0;
		std::array<GLuint, 2> buffers{};
		glCreateVertexArrays(1, &array);
		glCreateBuffers(2, buffers.data());
		glNamedBufferStorage(buffers[0], GLsizeiptr(shape.Positions.size() * sizeof(glm::vec3)), shape.Positions.data(),
		                     GL_DYNAMIC_STORAGE_BIT);
		glNamedBufferStorage(buffers[1], GLsizeiptr(shape.Indices.size() * sizeof(uint32_t)), shape.Indices.data(), 0);
		glBindVertexArray(array);
		glEnableVertexAttribArray(0);
		glVertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, 0);
		glBindVertexBuffer(0, buffers[0], 0, sizeof(glm::vec3));
		glVertexArrayElementBuffer(array, buffers[1]);
		return {array, buffers[0], buffers[1]};
	}

	/// Images of one size, as an array or else as one flat texture.
	GLuint MakeTexture(GLenum shape, std::span<const Engine::Image> images) const
	{
		const auto side = GLsizei(images[0].Width),
		           levels = Work.Mipmaps ? GLsizei(std::bit_width(images[0].Width)) : 1;
		GLuint texture = 0;
		glCreateTextures(shape, 1, &texture);
		if (shape == GL_TEXTURE_2D)
		{
			glTextureStorage2D(texture, levels, GL_RGBA8, side, side);
			glTextureSubImage2D(texture, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, images[0].Pixels.data());
		}
		else
		{
			glTextureStorage3D(texture, levels, GL_RGBA8, side, side, GLsizei(images.size()));
			for (size_t i = 0; i < images.size(); i++)
				glTextureSubImage3D(texture, 0, 0, 0, GLint(i), side, side, 1, GL_RGBA, GL_UNSIGNED_BYTE,
				                    images[i].Pixels.data());
		}
		glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, Work.Mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
		glGenerateTextureMipmap(texture);
		return texture;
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
	explicit Naive(const Workload& work) : RawContender(work)
	{
		for (const Shape& shape : work.Shapes)
			m_Meshes.push_back(MakeMesh(shape));
		for (const std::string& expression : work.Shaders)
		{
			const GLuint program =
			    MakeProgram(MakeVertexShader(expression, work.Loop), MakeFragmentShader(expression, work.Loop));
			m_Programs.push_back(
			    {program, glGetUniformLocation(program, work.Loop == Habit::LearnOpenGL ? "model" : "u_Transform"),
			     glGetUniformLocation(program, "u_Color"), glGetUniformLocation(program, "u_Bones")});
		}
		for (const Engine::Image& image : work.Textures)
			m_Textures.push_back(MakeTexture(GL_TEXTURE_2D, {&image, 1}));
		m_Bones.fill(glm::mat4(1.0f));
		glCreateBuffers(1, &m_Block);
		glNamedBufferStorage(m_Block, sizeof(Object), nullptr, GL_DYNAMIC_STORAGE_BIT);
		glBindBufferBase(GL_UNIFORM_BUFFER, 0, m_Block);
		glCreateFramebuffers(1, &m_Target);
		for (const auto& [point, format] :
		     {std::pair{GL_COLOR_ATTACHMENT0, GL_RGBA8}, {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F}})
		{
			GLuint attachment = 0;
			glCreateTextures(GL_TEXTURE_2D, 1, &attachment);
			glTextureStorage2D(attachment, 1, GLenum(format), TargetSide, TargetSide);
			glNamedFramebufferTexture(m_Target, GLenum(point), attachment, 0);
		}
	}

	void DrawObjects(float shift) override
	{
		const Habit habit = Work.Loop;
		if (habit == Habit::Scissors)
			glEnable(GL_SCISSOR_TEST);
		Look bound{UINT32_MAX, 255, 255};
		for (size_t i = 0; i < Work.Objects.size(); i++)
		{
			Look look = Work.Looks.empty() ? Look() : Work.Looks[i];
			const Shape& shape = Work.Shapes[look.Shape];
			look.Shape = habit == Habit::RewritesSharedMesh ? 0 : look.Shape;
			const Program& program = m_Programs[look.Shader];
			if (look.Shader != bound.Shader)
				glUseProgram(program.Name);
			if (look.Shape != bound.Shape)
				glBindVertexArray(m_Meshes[look.Shape].Array);
			if (look.Texture != bound.Texture && !m_Textures.empty())
				glBindTextureUnit(0, m_Textures[look.Texture]);
			bound = look;
			const Object object{Shifted(Work.Objects[i], shift), Work.Objects[i].Color};
			if (habit == Habit::UniformBuffer)
				glNamedBufferSubData(m_Block, 0, sizeof object, &object);
			else
			{
				glUniformMatrix4fv(program.Transform, 1, GL_FALSE, &object.Transform[0].x);
				glUniform4fv(program.Color, 1, &object.Color.x);
			}

			if (habit == Habit::Bones)
			{
				Pose(m_Bones, object);
				glUniformMatrix4fv(program.Bones, BoneCount, GL_FALSE, &m_Bones[0][0].x);
			}
			else if (habit == Habit::RewritesOwnMesh || habit == Habit::RewritesSharedMesh)
				glNamedBufferSubData(m_Meshes[look.Shape].Vertices, 0,
				                     GLsizeiptr(std::span(shape.Positions).size_bytes()), shape.Positions.data());
			else if (habit == Habit::RewritesTexture)
			{
				const Engine::Image& image = Work.Textures[look.Texture];
				glTextureSubImage2D(m_Textures[look.Texture], 0, 0, 0, GLsizei(image.Width), GLsizei(image.Height),
				                    GL_RGBA, GL_UNSIGNED_BYTE, image.Pixels.data());
				glGenerateTextureMipmap(m_Textures[look.Texture]);
			}
			else if (habit == Habit::MakesMesh)
			{
				Mesh& mesh = m_Meshes[look.Shape];
				glDeleteVertexArrays(1, &mesh.Array);
				glDeleteBuffers(2, std::array{mesh.Vertices, mesh.Indices}.data());
				mesh = MakeMesh(shape);
			}
			else if (habit == Habit::Targets)
			{
				glBindFramebuffer(GL_FRAMEBUFFER, i % 2 == 0 ? m_Target : 0);
				glViewport(0, 0, i % 2 == 0 ? TargetSide : Width, i % 2 == 0 ? TargetSide : Height);
			}
			else if (habit == Habit::Scissors)
				glScissor(0, 0, Width, GetScissorHeight(i));
			else if (habit == Habit::States)
				(i % 2 == 0 ? glEnable : glDisable)(GL_CULL_FACE);

			if (habit == Habit::Instances)
				glDrawElementsInstanced(GL_TRIANGLES, GLsizei(shape.Indices.size()), GL_UNSIGNED_INT, nullptr, 2);
			else
				glDrawElements(GL_TRIANGLES, GLsizei(shape.Indices.size()), GL_UNSIGNED_INT, nullptr);
		}
		glDisable(GL_SCISSOR_TEST);
	}

	size_t CountDraws() const override { return Work.Objects.size(); }

private:
	struct Program
	{
		GLuint Name;
		GLint Transform, Color, Bones;
	};

	std::vector<Program> m_Programs;
	std::vector<Mesh> m_Meshes;
	std::vector<GLuint> m_Textures;
	std::array<glm::mat4, BoneCount> m_Bones{};
	GLuint m_Block = 0, m_Target = 0;
};

/// Fills mapped memory, one buffer while the GPU reads the other, and makes one draw.
class HandBatched : public RawContender
{
public:
	HandBatched(const Workload& work, size_t bytesForEachObject) : RawContender(work)
	{
		constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
		const auto bytes = GLsizeiptr(work.Objects.size() * bytesForEachObject);
		for (Frame& frame : m_Frames)
		{
			glCreateBuffers(1, &frame.Buffer);
			glNamedBufferStorage(frame.Buffer, bytes, nullptr, access);
			frame.Mapped = static_cast<Object*>(glMapNamedBufferRange(frame.Buffer, 0, bytes, access));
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
		const auto count = GLsizei(Fill(frame.Mapped, shift) - frame.Mapped);
		m_FillSeconds += Engine::Timer::Now();
		glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, frame.Buffer);
		Draw(frame.Buffer, count);
		frame.Fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
	}

	size_t CountDraws() const override { return 1; }

	double GetSubmitSeconds() const override { return m_FillSeconds; }

	/// Returns the end of the objects that it wrote.
	virtual Object* Fill(Object* target, float shift) const = 0;
	virtual void Draw(GLuint buffer, GLsizei objects) const = 0;

	/// `object` is an expression for the object's number, and `color` one for a fragment's colour.
	void UseShader(const std::string& object, const std::string& color) const
	{
		MakeProgram(
		    fmt::format(
		        "#version 450 core\n#extension GL_ARB_shader_draw_parameters : enable\n"
		        "struct Object {{ mat4 transform; vec4 color; }};"
		        "layout(std430) readonly buffer Objects {{ Object objects[]; }};"
		        "layout(location = 0) in vec3 p; uniform mat4 u_ViewProjection; flat out vec4 color; out vec3 v_Local;"
		        "void main() {{ uint i = {}; color = objects[i].color; v_Local = p;"
		        "gl_Position = u_ViewProjection * (objects[i].transform * vec4(p, 1.0)); }}",
		        object),
		    fmt::format("#version 450 core\nflat in vec4 color; in vec3 v_Local; uniform sampler2D u_Atlas;"
		                "uniform sampler2DArray u_Array; out vec4 o_Color; void main() {{ o_Color = {}; }}",
		                color));
	}

private:
	struct Frame
	{
		GLuint Buffer = 0;
		Object* Mapped = nullptr;
		GLsync Fence = nullptr;
	};

	double m_FillSeconds = 0.0;
	std::array<Frame, 2> m_Frames;
};

/// All meshes in one buffer and all textures in one array. Each object has 80 bytes and a command of one multi-draw.
class EverydayFloor : public HandBatched
{
public:
	explicit EverydayFloor(const Workload& work) : HandBatched(work, sizeof(Object) + sizeof(Command))
	{
		Shape all;
		for (const Shape& shape : work.Shapes)
		{
			m_Shapes.push_back(
			    {GLuint(shape.Indices.size()), 1, GLuint(all.Indices.size()), GLuint(all.Positions.size())});
			all.Positions.insert(all.Positions.end(), shape.Positions.begin(), shape.Positions.end());
			all.Indices.insert(all.Indices.end(), shape.Indices.begin(), shape.Indices.end());
		}
		MakeMesh(all);
		UseShader("gl_BaseInstanceARB", "vec4(color.rgb, 1.0) * texture(u_Array, vec3(v_Local.xy + 0.5, color.a))");
		glBindTextureUnit(0, MakeTexture(GL_TEXTURE_2D_ARRAY, work.Textures));
	}

	Object* Fill(Object* target, float shift) const override
	{
		const size_t count = Work.Objects.size();
		auto* const commands = reinterpret_cast<Command*>(target + count);
		for (size_t i = 0; i < count; i++)
		{
			const Object& object = Work.Objects[i];
			const Look look = Work.Looks[i];
			target[i] = object;
			target[i].Transform[3].x = object.Transform[3].x + shift;
			target[i].Color.a = look.Texture;
			commands[i] = m_Shapes[look.Shape];
			commands[i].FirstInstance = GLuint(i);
		}
		return target + count;
	}

	void Draw(GLuint buffer, GLsizei objects) const override
	{
		glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
		glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
		                            std::bit_cast<const void*>(size_t(objects) * sizeof(Object)), objects, 0);
	}

private:
	struct Command
	{
		GLuint Count, Instances, First, BaseVertex, FirstInstance = 0;
	};

	std::vector<Command> m_Shapes;
};

/// 80 bytes for each object into mapped memory, and one draw: of a repeated mesh, or instanced if the mesh is large.
/// Textures are side by side in an atlas, and the colour's alpha says which an object has.
class Floor : public HandBatched
{
public:
	explicit Floor(const Workload& work)
	    : HandBatched(work, sizeof(Object)), m_Instanced(work.Shapes[0].Positions.size() > 100)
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
		UseShader(
		    m_Instanced ? "gl_InstanceID" : fmt::format("uint(gl_VertexID) / {}u", shape.Positions.size()),
		    work.Textures.empty()
		        ? work.Shaders[0]
		        : "vec4(color.rgb, 1.0) * texture(u_Atlas, vec2((v_Local.x + 0.5 + color.a) / 8.0, v_Local.y + 0.5))");
		MakeAtlas();

		const glm::mat4 rows = glm::transpose(ViewProjection);
		for (int i = 0; i < 6; i++)
		{
			const glm::vec4 plane = rows[3] + rows[i / 2] * (i % 2 == 0 ? 1.0f : -1.0f);
			m_Planes[size_t(i)] = plane / glm::length(glm::vec3(plane));
		}
	}

	Object* Fill(Object* target, float shift) const override
	{
		Object* const end = Work.MostlyOutOfView ? Copy<true>(target, shift) : Copy<false>(target, shift);
		for (size_t i = 0; i < Work.Looks.size(); i++)
			target[i].Color.a = Work.Looks[i].Texture;
		return end;
	}

	void Draw(GLuint, GLsizei objects) const override
	{
		glDrawElementsInstanced(GL_TRIANGLES, GLsizei(Work.Shapes[0].Indices.size()) * (m_Instanced ? 1 : objects),
		                        GL_UNSIGNED_INT, nullptr, m_Instanced ? objects : 1);
	}

private:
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
	Object* Copy(Object* target, float shift) const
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
	std::array<glm::vec4, 6> m_Planes{};
};

}

int main(int argc, char** argv)
{
	return Measure(argc, argv, [](const std::string& name, const Workload& work) -> std::unique_ptr<Contender> {
		if (name == "floor" && work.IsEveryday)
			return std::make_unique<EverydayFloor>(work);
		if (name == "floor")
			return std::make_unique<Floor>(work);
		return std::make_unique<Naive>(work);
	});
}
