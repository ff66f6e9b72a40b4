#include "Engine/Backends/OpenGL/OpenGLObjects.h"

#include <algorithm>

namespace Engine::OpenGL {

void CheckContext(const char* action)
{
	bool lost = glGetGraphicsResetStatus() != GL_NO_ERROR;
	for (GLenum error = glGetError(); error != GL_NO_ERROR && !lost; error = glGetError())
	{
		if (error == GL_OUT_OF_MEMORY)
			throw Gpu::OutOfMemory(action);
		lost = error == GL_CONTEXT_LOST;
	}
	if (lost)
		throw Gpu::DeviceLost(action);
}

/// An object that got no storage still has its name.
static void CheckOrDelete(const char* action, PFNGLDELETEBUFFERSPROC destroy, GLuint name)
{
	try
	{
		CheckContext(action);
	}
	catch (const Error&)
	{
		destroy(1, &name);
		throw;
	}
}

Gpu::Buffer Objects::CreateBuffer(size_t bytes, Gpu::BufferMemory memory)
{
	const GLbitfield access =
	    memory == Gpu::BufferMemory::Mapped ? GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT : 0;
	GLuint name = 0;
	glCreateBuffers(1, &name);
	glNamedBufferStorage(name, GLsizeiptr(bytes), nullptr, access);
	CheckOrDelete("making a buffer", glDeleteBuffers, name);
	void* mapped = access ? glMapNamedBufferRange(name, 0, GLsizeiptr(bytes), access) : nullptr;
	if (access && !mapped)
	{
		glDeleteBuffers(1, &name);
		CheckContext("mapping a buffer");
		throw Gpu::OutOfMemory("mapping a buffer");
	}
	return {Buffers.Add(name), static_cast<std::byte*>(mapped)};
}

Gpu::TextureHandle Objects::CreateTexture(const Gpu::TextureDesc& desc)
{
	const GLenum format = ToGL(desc.Format).Internal;
	const auto width = GLsizei(desc.Width), height = GLsizei(desc.Height);
	GLuint name = 0;
	glCreateTextures(ToGL(desc.Shape, desc.Samples), 1, &name);
	if (desc.Samples > 1)
		glTextureStorage2DMultisample(name, GLsizei(desc.Samples), format, width, height, GL_TRUE);
	else if (desc.ForWindow && desc.Format == ImageFormat::RGBA8 && WindowIsBgra)
	{
		// No sized format names an order of channels, so this older call is the only way to suggest one.
		glBindTexture(GL_TEXTURE_2D, name);
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
	}
	else if (desc.Shape == Gpu::TextureShape::Flat || desc.Shape == Gpu::TextureShape::Cube)
		glTextureStorage2D(name, GLsizei(desc.MipLevels), format, width, height);
	else
		glTextureStorage3D(name, GLsizei(desc.MipLevels), format, width, height, GLsizei(desc.Layers));
	// Samplers override these, but a texture of integers cannot be copied with the defaults.
	for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
		if (desc.Samples == 1)
			glTextureParameteri(name, filter, GL_NEAREST);
	CheckOrDelete("making a texture", glDeleteTextures, name);
	return Textures.Add({name, desc});
}

Gpu::ProgramHandle Objects::CreateProgram(const Gpu::ProgramDesc& desc)
{
	const GLuint program = glCreateProgram();
	std::vector<GLuint> shaders;
	for (const Gpu::StageCode& stage : desc.Stages)
	{
		const GLuint shader = shaders.emplace_back(glCreateShader(ToGL(stage.Kind)));
		const char* source = stage.Glsl.c_str();
		glShaderSource(shader, 1, &source, nullptr);
		glCompileShader(shader);
		glAttachShader(program, shader);
		glDeleteShader(shader); // It lasts as long as the program.
	}
	glLinkProgram(program);

	GLint linked = GL_FALSE;
	glGetProgramiv(program, GL_LINK_STATUS, &linked);
	if (!linked)
	{
		std::string logs;
		const auto addLog = [&](PFNGLGETSHADERINFOLOGPROC get, GLuint name) {
			std::array<char, 1024> log{};
			get(name, GLsizei(log.size()), nullptr, log.data());
			logs += log.data();
		};
		for (const GLuint shader : shaders)
			addLog(glGetShaderInfoLog, shader);
		addLog(glGetProgramInfoLog, program);
		glDeleteProgram(program);
		CheckContext("making a shader");
		throw Error("the OpenGL driver refused it: {}", logs);
	}
	return Programs.Add({program, glGetUniformLocation(program, "SPIRV_Cross_BaseInstance"), desc.ClipDistances});
}

Gpu::PipelineHandle Objects::CreatePipeline(const Gpu::PipelineDesc& desc)
{
	return Pipelines.Add({Programs[desc.Program], &GetVertexArray(desc.Vertices), desc});
}

VertexArray& Objects::GetVertexArray(const Gpu::VertexLayout& layout)
{
	VertexArray& known = m_VertexArrays[layout];
	GLuint& array = known.Name;
	if (array)
		return known;

	glCreateVertexArrays(1, &array);
	for (const Gpu::VertexAttribute& attribute : layout.Attributes)
	{
		glEnableVertexArrayAttrib(array, attribute.Location);
		glVertexArrayAttribBinding(array, attribute.Location, attribute.Stream);
		if (attribute.Type <= Gpu::ComponentType::Float16 || attribute.Normalized)
			glVertexArrayAttribFormat(array, attribute.Location, attribute.Components, ToGL(attribute.Type),
			                          attribute.Normalized, attribute.Offset);
		else
			glVertexArrayAttribIFormat(array, attribute.Location, attribute.Components, ToGL(attribute.Type),
			                           attribute.Offset);
	}
	for (GLuint stream = 0; stream < layout.Streams.size(); stream++)
		glVertexArrayBindingDivisor(array, stream, layout.Streams[stream].PerInstance ? 1 : 0);
	return known;
}

// OpenGL itself keeps a deleted object for as long as queued work needs it.
void Objects::Destroy(Gpu::BufferHandle handle)
{
	const GLuint name = Buffers.Remove(handle);
	m_ReadAsStorage.erase(handle);
	// It would keep its memory for as long as a vertex array had it.
	for (auto& [layout, array] : m_VertexArrays)
	{
		for (GLuint i = 0; i < layout.Streams.size(); i++)
			if (array.Streams[i].Buffer == handle)
				glVertexArrayVertexBuffer(array.Name, i, 0, 0, 0);
		if (array.Indices == handle)
			glVertexArrayElementBuffer(array.Name, 0);
	}
	glDeleteBuffers(1, &name);
}

void Objects::Destroy(Gpu::TextureHandle handle)
{
	const Texture texture = Textures.Remove(handle);
	for (const AttachmentList& attachments : texture.AttachedIn)
		if (const auto framebuffer = m_Framebuffers.extract(attachments))
			glDeleteFramebuffers(1, &framebuffer.mapped());
	for (const auto& [key, view] : texture.Views)
		glDeleteTextures(1, &view);
	glDeleteTextures(1, &texture.Name);
}

void Objects::Destroy(Gpu::ProgramHandle handle)
{
	glDeleteProgram(Programs.Remove(handle).Name);
}

void Objects::Destroy(Gpu::PipelineHandle handle)
{
	Pipelines.Remove(handle);
}

GLuint Objects::GetFramebuffer(const AttachmentList& attachments)
{
	GLuint& framebuffer = m_Framebuffers[attachments];
	if (framebuffer)
		return framebuffer;

	glCreateFramebuffers(1, &framebuffer);
	std::vector<GLenum> colors;
	for (const Gpu::TextureView& view : attachments)
	{
		if (!view.Texture)
			break;
		Texture& texture = Textures[view.Texture];
		texture.AttachedIn.push_back(attachments);
		GLenum point = texture.Desc.Format == ImageFormat::Depth ? GL_DEPTH_ATTACHMENT : GL_DEPTH_STENCIL_ATTACHMENT;
		if (!IsDepth(texture.Desc.Format))
			point = colors.emplace_back(GL_COLOR_ATTACHMENT0 + GLenum(colors.size()));
		if (view.Shape == Gpu::TextureShape::Flat && texture.Desc.Shape != Gpu::TextureShape::Flat)
			glNamedFramebufferTextureLayer(framebuffer, point, texture.Name, view.Level, view.Layer);
		else
			glNamedFramebufferTexture(framebuffer, point, texture.Name, view.Level);
	}
	glNamedFramebufferDrawBuffers(framebuffer, GLsizei(colors.size()), colors.data());
	if (const GLenum status = glCheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER);
	    status != GL_FRAMEBUFFER_COMPLETE)
	{
		CheckContext("making a framebuffer");
		throw Error("This GPU cannot draw to that mix of attachments (OpenGL status {:#x}). Try other formats or fewer "
		            "samples.",
		            status);
	}
	return framebuffer;
}

GLuint Objects::GetView(const Gpu::TextureView& view)
{
	Texture& texture = Textures[view.Texture];
	const Gpu::TextureDesc& desc = texture.Desc;
	if (view.IsAllOf(desc))
		return texture.Name;
	GLuint& name = texture.Views[view.GetKey()];
	if (name)
		return name;
	const uint32_t allLayers = desc.Shape == Gpu::TextureShape::Volume ? 1 : desc.Layers;
	glGenTextures(1, &name);
	glTextureView(name, ToGL(view.Shape, desc.Samples), texture.Name, ToGL(desc.Format).Internal, view.Level,
	              view.Levels > 0 ? view.Levels : desc.MipLevels, view.Layer,
	              view.Layers > 0 ? view.Layers : allLayers);
	if (view.Stencil)
		glTextureParameteri(name, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
	return name;
}

void Objects::TrimSamplers()
{
	if (m_Samplers.size() >= Gpu::MostSamplersKept)
		for (const auto& [desc, sampler] : std::exchange(m_Samplers, {}))
			glDeleteSamplers(1, &sampler);
}

GLuint Objects::GetSampler(const Gpu::SamplerDesc& desc)
{
	GLuint& sampler = m_Samplers[desc];
	if (sampler)
		return sampler;

	glCreateSamplers(1, &sampler);
	const auto minFilters = desc.Mipmaps ? std::array{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_NEAREST}
	                                     : std::array{GL_LINEAR, GL_NEAREST};
	glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minFilters.at(size_t(desc.MinFilter)));
	glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER,
	                    desc.MagFilter == TextureFilter::Linear ? GL_LINEAR : GL_NEAREST);
	glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, ToGL(desc.Wrap[0]));
	glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, ToGL(desc.Wrap[1]));
	glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, ToGL(desc.Wrap[2]));
	glSamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, std::bit_cast<std::array<float, 4>>(desc.Border).data());
	if (desc.Anisotropy > 1)
		glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, desc.Anisotropy);
	glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, desc.Compare ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
	glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
	return sampler;
}

}
