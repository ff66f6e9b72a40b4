#pragma once

#include "Engine/Backends/OpenGL/OpenGLEnums.h"
#include "Engine/Gpu/Device.h"
#include "Engine/Gpu/HandlePool.h"

#include <map>

namespace Engine::OpenGL {

struct Texture
{
	GLuint Name = 0;
	Gpu::TextureDesc Desc;
};

struct Program
{
	GLuint Name = 0;
	GLint ConstantsLocation = -1;
	uint32_t ClipDistances = 0;
};

struct Pipeline
{
	Program Code;
	GLuint VertexArray = 0;
	Gpu::PipelineDesc Desc;
};

/// Throws Error if the context has been lost, or has run out of memory since the last call.
void CheckContext(const char* action);

/// Makes and keeps a context's objects. Whatever is left goes with the context.
class Objects
{
public:
	Gpu::Buffer CreateBuffer(size_t bytes, Gpu::BufferMemory memory);
	Gpu::TextureHandle CreateTexture(const Gpu::TextureDesc& desc);
	Gpu::ProgramHandle CreateProgram(const Gpu::ProgramDesc& desc);
	Gpu::PipelineHandle CreatePipeline(const Gpu::PipelineDesc& desc);

	void Destroy(Gpu::BufferHandle handle);
	void Destroy(Gpu::TextureHandle handle);
	void Destroy(Gpu::ProgramHandle handle);
	void Destroy(Gpu::PipelineHandle handle);

	using AttachmentList = std::array<Gpu::TextureHandle, Gpu::MaxColorAttachments + 1>;
	GLuint GetFramebuffer(const AttachmentList& attachments);
	GLuint GetSampler(const Gpu::SamplerDesc& desc);

	Gpu::HandlePool<Gpu::BufferHandle, GLuint> Buffers;
	Gpu::HandlePool<Gpu::TextureHandle, Texture> Textures;
	Gpu::HandlePool<Gpu::ProgramHandle, Program> Programs;
	Gpu::HandlePool<Gpu::PipelineHandle, Pipeline> Pipelines;
	uint32_t EnabledClipDistances = 0;

private:
	std::map<AttachmentList, GLuint> m_Framebuffers;
	std::map<Gpu::SamplerDesc, GLuint> m_Samplers;
};

}
