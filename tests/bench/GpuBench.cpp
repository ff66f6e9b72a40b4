// The particles lesson's compute step beside raw OpenGL's, and what a beginner's loop over each newer call costs.
#include "Timing.h"

#include <Engine.h>

#include <glad/gl.h>

using namespace Engine;

namespace {

constexpr size_t StarBytes = 32;
constexpr uint32_t GroupSize = 256;

/// The lesson's own shader, given straight to the driver. It uses the app's OpenGL context.
class RawParticles : Pinned
{
public:
	explicit RawParticles(size_t count)
	{
		const auto read = [](const char* name) {
			return Files::Read(Files::GetExecutableDirectory() / "assets/shaders" / name, 1 << 20);
		};
		const std::string code = read("MoveParticles.glsl");
		const std::string text =
		    "#version 430 core\n" + read("Particle.glsl") + code.substr(code.find("layout(local_size"));
		const char* source = text.c_str();
		m_Program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
		glCreateBuffers(1, &m_Buffer);
		glNamedBufferStorage(m_Buffer, GLsizeiptr(count * StarBytes), std::vector<std::byte>(count * StarBytes).data(),
		                     0);
		glUseProgram(m_Program);
		glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, m_Buffer);
		glUniform1f(glGetUniformLocation(m_Program, "u_Step"), 1.0f / 60.0f);
		m_Time = glGetUniformLocation(m_Program, "u_Time");
		if (glGetError() != GL_NO_ERROR)
			throw Error("OpenGL refused the particles");
	}

	~RawParticles()
	{
		glDeleteBuffers(1, &m_Buffer);
		glDeleteProgram(m_Program);
	}

	void Step(float time, uint32_t groups) const
	{
		glUniform1f(m_Time, time);
		glDispatchCompute(groups, 1, 1);
		glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
	}

private:
	GLuint m_Program = 0, m_Buffer = 0;
	GLint m_Time = 0;
};

/// Milliseconds a step, for `steps` of them and then a wait for the GPU.
double TimeParticles(std::optional<Backend> backend, uint32_t groups, int steps)
{
	const Application app({.Api = backend.value_or(Backend::OpenGL), .Headless = true, .UI = false});
	float time = 0.0f;
	const auto timeSteps = [&](const auto& step) {
		return Time(15,
		            [&] {
			            for (int i = 0; i < steps; i++)
				            step(time += 1.0f / 60.0f);
			            Renderer::WaitIdle();
		            }) /
		       steps;
	};
	if (!backend)
	{
		const RawParticles raw(size_t(groups) * GroupSize);
		return timeSteps([&](float now) { raw.Step(now, groups); });
	}
	const Ref<StorageBuffer> stars = StorageBuffer::Create(size_t(groups) * GroupSize * StarBytes, 0);
	const Ref<Shader> shader = Shader::Create("assets/shaders/MoveParticles.glsl");
	shader->SetFloat("u_Step", 1.0f / 60.0f);
	return timeSteps([&](float now) {
		shader->SetFloat("u_Time", now);
		RenderCommand::Dispatch(shader, groups);
	});
}

/// Microseconds an object, with the driver's work.
std::vector<double> TimeLoops(Backend backend)
{
	constexpr int objects = 2000;
	Application app({.Window = {.Width = 256, .Height = 256}, .Api = backend, .Headless = true, .UI = false});
	const Ref<VertexArray> quad = Mesh::Quad().Upload();
	const Ref<StorageBuffer> buffer = StorageBuffer::Create(16, 0);
	const auto makeShader = [](const char* body) {
		return Shader::Create(
		    "loop", "in vec3 p; uniform mat4 u_Transform; void main() { gl_Position = u_Transform * vec4(p, 1); }",
		    fmt::format("buffer B {{ vec4 tint; }}; out vec4 color; void main() {{ {} }}", body));
	};
	const Ref<Shader> reading = makeShader("color = tint;"), writing = makeShader("tint = color = vec4(1);");
	const Ref<Framebuffer> source = Framebuffer::Create({4, 4});
	const auto submit = [&](const Ref<Shader>& shader) { Renderer::Submit(shader, quad, Scale(0.01f)); };
	const std::array<std::function<void(int)>, 5> loops = {
	    [&](int) { submit(reading); },
	    [&](int i) {
		    buffer->SetData(&i, sizeof i);
		    submit(reading);
	    },
	    [&](int i) {
		    RenderCommand::SetStencil({.Reference = uint8_t(i), .OnPass = StencilAction::Replace});
		    submit(reading);
	    },
	    [&](int) { submit(writing); },
	    [&](int i) {
		    RenderCommand::Blit(source, nullptr, {.To = Rect{i % 250, 0, 4, 4}});
	    }};
	std::vector<double> times;
	for (const auto& loop : loops)
	{
		RenderCommand::Reset();
		times.push_back(Time(7,
		                     [&] {
			                     Renderer::BeginScene(glm::mat4(1.0f));
			                     for (int i = 0; i < objects; i++)
				                     loop(i);
			                     Renderer::EndScene();
			                     Renderer::WaitIdle();
		                     }) *
		                1000.0 / objects);
	}
	return times;
}

}

int main()
try
{
	fmt::print("| Particles | Raw OpenGL, ms a step | OpenGL | ÷ raw | Vulkan | ÷ raw |\n|--:|--:|--:|--:|--:|--:|\n");
	for (const auto& [groups, steps] : {std::pair{4096u, 2}, {256u, 20}, {4u, 500}})
	{
		// In turns, so that a change in the machine's speed meets all three.
		std::array<std::vector<double>, 3> times;
		for (size_t run = 0; run < 5 * times.size(); run++)
			times[run % 3].push_back(
			    TimeParticles(run % 3 == 0 ? std::nullopt : std::optional(Backend(run % 3 - 1)), groups, steps));
		const double raw = Median(times[0]), openGL = Median(times[1]), vulkan = Median(times[2]);
		fmt::print("| {} | {:.3f} | {:.3f} | {:.2f} | {:.3f} | {:.2f} |\n", groups * GroupSize, raw, openGL,
		           openGL / raw, vulkan, vulkan / raw);
	}
	fmt::print("\n| µs an object | Reads storage | After SetData | After SetStencil | Writes storage | Blit "
	           "|\n|---|--:|--:|--:|--:|--:|\n");
	for (const Backend backend : {Backend::OpenGL, Backend::Vulkan})
		fmt::print("| {} | {:.2f} |\n", GetName(backend), fmt::join(TimeLoops(backend), " | "));
	return 0;
}
catch (const std::exception& error)
{
	fmt::print(stderr, "{}\n", error.what());
	return 1;
}
