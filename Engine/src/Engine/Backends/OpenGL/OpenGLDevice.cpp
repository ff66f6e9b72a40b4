#include "Engine/Backends/OpenGL/HeadlessContext.h"
#include "Engine/Backends/OpenGL/OpenGLBackend.h"
#include "Engine/Backends/OpenGL/OpenGLCommands.h"
#include "Engine/Core/Log.h"

#include <algorithm>
#include <bit>

namespace Engine::OpenGL {

namespace {

uint32_t GetLimit(GLenum name)
{
	GLint value = 0;
	glGetIntegerv(name, &value);
	return uint32_t(value);
}

uint32_t GetLimit(GLenum name, GLuint index)
{
	GLint value = 0;
	glGetIntegeri_v(name, index, &value);
	return uint32_t(value);
}

void GLAD_API_PTR LogDebugMessage(GLenum, GLenum type, GLuint, GLenum severity, GLsizei, const GLchar* message,
                                  const void*)
{
	// Drivers also use this channel to narrate their own work.
	if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_PERFORMANCE && type != GL_DEBUG_TYPE_OTHER)
		ENGINE_ERROR("OpenGL validation: {}", message);
}

class OpenGLDevice final : public Gpu::Device
{
public:
	explicit OpenGLDevice(const Gpu::DeviceDesc& desc) : m_Surface(desc.Surface), m_Validates(desc.Validate)
	{
		if (!m_Surface)
			m_Headless.emplace(desc.Validate, desc.Gpu);
		const int version = gladLoadGL(m_Surface ? m_Surface->MakeOpenGLCurrent() : HeadlessContext::GetLoader());
		if (!GLAD_GL_VERSION_4_5)
			throw Error("the driver has OpenGL {}.{}, and 4.5 is needed", GLAD_VERSION_MAJOR(version),
			            GLAD_VERSION_MINOR(version));
		ReadInfo();
		if (!Gpu::MatchesName(m_Info.Name, desc.Gpu))
			throw Gpu::NoSuchGpu(desc.Gpu, {m_Info.Name});
		GLint redBits = 0;
		if (m_Surface)
			glGetNamedFramebufferAttachmentParameteriv(0, GL_BACK_LEFT, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, &redBits);
		m_Objects.IsLlvmpipe = m_Info.Name.starts_with("llvmpipe");
		m_Objects.WindowIsBgra = m_Objects.IsLlvmpipe && redBits == 8;

		if (desc.Validate)
		{
			glEnable(GL_DEBUG_OUTPUT);
			glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
			glDebugMessageCallback(LogDebugMessage, nullptr);
		}
		// Vulkan's fixed behaviour, so that both backends run the same shaders to the same bits.
		glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
		glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
		glEnable(GL_PROGRAM_POINT_SIZE);
		glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
		glDisable(GL_DITHER);
		glPixelStorei(GL_PACK_ALIGNMENT, 1);
		glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
		for (Frame& frame : m_Frames)
			glCreateQueries(GL_TIME_ELAPSED, 1, &frame.Timer);
	}

	~OpenGLDevice() override { glFinish(); }

	Gpu::Buffer CreateBuffer(size_t bytes, Gpu::BufferMemory memory) override
	{
		m_HasNewObjects = true;
		return m_Objects.CreateBuffer(bytes, memory);
	}

	Gpu::TextureHandle CreateTexture(const Gpu::TextureDesc& desc) override
	{
		m_HasNewObjects = true;
		return m_Objects.CreateTexture(desc);
	}

	Gpu::ProgramHandle CreateProgram(const Gpu::ProgramDesc& desc) override { return m_Objects.CreateProgram(desc); }

	Gpu::PipelineHandle CreatePipeline(const Gpu::PipelineDesc& desc) override
	{
		return m_Objects.CreatePipeline(desc);
	}

	void Destroy(Gpu::AnyHandle handle) override
	{
		std::visit([&](auto typed) { m_Objects.Destroy(typed); }, handle);
	}

	void Execute(Gpu::CommandList& list) override
	{
		Frame& frame = m_Frames[m_FrameIndex];
		if (list.MeasureTime && !std::exchange(frame.Timed, true))
			glBeginQuery(GL_TIME_ELAPSED, frame.Timer);
		RunVital([&] {
			ExecuteCommands(m_Objects, list);
			// A driver may find memory for an object only when it is first used.
			if (std::exchange(m_HasNewObjects, false) || m_Validates)
				CheckContext("drawing");
		});
	}

	void ReadPixels(const Gpu::TextureView& view, Rect area, std::span<std::byte> pixels) override
	{
		const Texture& texture = m_Objects.Textures[view.Texture];
		const PixelFormat format = ToGL(texture.Desc.Format);
		RunVital([&] {
			m_Objects.WaitForWrites();
			glGetTextureSubImage(texture.Name, view.Level, area.X, area.Y, view.Layer, GLsizei(area.Width),
			                     GLsizei(area.Height), view.Layers, format.Layout, format.Type, GLsizei(pixels.size()),
			                     pixels.data());
			CheckContext("reading pixels");
		});
	}

	void ReadBuffer(Gpu::BufferHandle buffer, size_t offset, std::span<std::byte> bytes) override
	{
		RunVital([&] {
			glGetNamedBufferSubData(m_Objects.Buffers[buffer], GLintptr(offset), GLsizeiptr(bytes.size()),
			                        bytes.data());
			CheckContext("reading a buffer");
		});
	}

	void Present(Gpu::TextureHandle picture, bool vsync) override
	{
		RunVital([&] { EndFrame(picture, vsync); });
	}

	void WaitIdle() override
	{
		RunVital([] {
			glFinish();
			CheckContext("waiting for the GPU");
		});
	}

private:
	void EndFrame(Gpu::TextureHandle picture, bool vsync)
	{
		Frame& ending = m_Frames[m_FrameIndex];
		if (m_Surface && picture)
			CopyToWindow(picture);
		if (ending.Timed)
			glEndQuery(GL_TIME_ELAPSED);
		if (m_Surface && picture)
			m_Surface->SwapOpenGLBuffers(vsync);
		ending.Fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
		glFlush();

		m_FrameIndex = (m_FrameIndex + 1) % Gpu::FramesInFlight;
		Frame& next = m_Frames[m_FrameIndex];
		if (next.Fence)
		{
			constexpr GLuint64 second = 1'000'000'000;
			while (glClientWaitSync(next.Fence, 0, second) == GL_TIMEOUT_EXPIRED)
				CheckContext("waiting for a frame");
			glDeleteSync(std::exchange(next.Fence, nullptr));
		}
		if (!ending.Fence) // A lost context makes none.
			CheckContext("showing a frame");
		if (std::exchange(next.Timed, false))
		{
			GLuint64 nanoseconds = 0;
			glGetQueryObjectui64v(next.Timer, GL_QUERY_RESULT, &nanoseconds);
			m_Info.GpuMilliseconds = float(nanoseconds) * 1e-6f;
		}
	}

	struct Frame
	{
		GLsync Fence = nullptr;
		GLuint Timer = 0;
		bool Timed = false;
	};

	void ReadInfo()
	{
		m_Info.Api = Backend::OpenGL;
		m_Info.Name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
		for (const char* software : {"llvmpipe", "softpipe", "SwiftShader", "Basic Render"})
			m_Info.Software |= m_Info.Name.find(software) != std::string::npos;
		m_Info.WantsGlsl = true;
		m_Info.MaxTextureSize = GetLimit(GL_MAX_TEXTURE_SIZE);
		m_Info.MaxTextureLayers = GetLimit(GL_MAX_ARRAY_TEXTURE_LAYERS);
		m_Info.MaxVolumeSize = std::min(GetLimit(GL_MAX_3D_TEXTURE_SIZE), m_Info.MaxTextureLayers);
		m_Info.MaxAnisotropy = GLAD_GL_EXT_texture_filter_anisotropic ? GetLimit(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT) : 1;
		m_Info.StorageBlocks = GetLimit(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS) - 1; // One is the records'.
		m_Info.ImageUnits = GetLimit(GL_MAX_IMAGE_UNITS);
		for (GLuint axis = 0; axis < 3; axis++)
		{
			m_Info.MaxGroups[axis] = GetLimit(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis);
			m_Info.MaxGroupSize[axis] = GetLimit(GL_MAX_COMPUTE_WORK_GROUP_SIZE, axis);
		}
		m_Info.MaxGroupInvocations = GetLimit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
		m_Info.SharedBytes = GetLimit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
		m_Info.GeometryVertices = GetLimit(GL_MAX_GEOMETRY_OUTPUT_VERTICES);
		m_Info.GeometryComponents = GetLimit(GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS);
		// Without this, a shader is told of each command's first instance by a uniform.
		m_Info.MaxDrawCommands = GLAD_GL_ARB_shader_draw_parameters ? INT32_MAX : 1;
		m_Info.TextureSlots = GetLimit(GL_MAX_TEXTURE_IMAGE_UNITS);
		m_Info.ColorAttachments = std::min(GetLimit(GL_MAX_COLOR_ATTACHMENTS), GetLimit(GL_MAX_DRAW_BUFFERS));
		m_Info.UniformBlockBytes = GetLimit(GL_MAX_UNIFORM_BLOCK_SIZE);
		m_Info.VaryingLocations = GetLimit(GL_MAX_VARYING_COMPONENTS) / 4 - 1; // One may be the object's.
		m_Info.Features.set(); // The driver compiles the GLSL, and refuses what it lacks.
		m_Info.Features[size_t(GpuFeature::Anisotropy)] = m_Info.MaxAnisotropy > 1;
		// OpenGL rounds a request up to a count that it has.
		const auto countsUpTo = [](GLenum limit) { return std::bit_floor(std::max(GetLimit(limit), 1u)) * 2 - 1; };
		m_Info.SampleCounts = countsUpTo(GL_MAX_COLOR_TEXTURE_SAMPLES) & countsUpTo(GL_MAX_DEPTH_TEXTURE_SAMPLES);
		m_Info.IntegerSampleCounts = countsUpTo(GL_MAX_INTEGER_SAMPLES);
		if (GetLimit(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) == 0)
			throw Error("{} cannot read storage buffers in vertex shaders", m_Info.Name);
	}

	void CopyToWindow(Gpu::TextureHandle picture)
	{
		const Gpu::TextureDesc& desc = m_Objects.Textures[picture].Desc;
		const auto width = GLint(desc.Width), height = GLint(desc.Height);
		glDisable(GL_SCISSOR_TEST);
		glDisable(GL_FRAMEBUFFER_SRGB);
		glBindFramebuffer(GL_READ_FRAMEBUFFER, m_Objects.GetFramebuffer({{{picture}}}));
		glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
		glViewport(0, 0, width, height); // Mesa learns of a resize from this call.
		if (!m_Objects.WindowIsBgra)
		{
			glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
			return;
		}
		// The window has its top row first, and llvmpipe turns a picture over by shading each pixel.
		// One row that is given upside down is the same row, and the driver then merely copies its bytes.
		for (GLint y = 0; y < height; y++)
			glBlitFramebuffer(0, y, width, y + 1, 0, y + 1, width, y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
	}

	NativeSurface* m_Surface;
	bool m_Validates, m_HasNewObjects = false;
	std::optional<HeadlessContext> m_Headless;
	Objects m_Objects;
	std::array<Frame, Gpu::FramesInFlight> m_Frames;
	uint32_t m_FrameIndex = 0;
};

}

Scope<Gpu::Device> CreateDevice(const Gpu::DeviceDesc& desc)
{
	return CreateScope<OpenGLDevice>(desc);
}

}
