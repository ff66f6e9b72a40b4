#pragma once

#include "Engine/Backends/OpenGL/OpenGLEnums.h"
#include "Engine/Gpu/Device.h"
#include "Engine/Gpu/HandlePool.h"

#include <map>
#include <set>
#include <unordered_map>

namespace Engine::OpenGL {

using AttachmentList = std::array<Gpu::TextureView, Gpu::MaxColorAttachments + 1>;

struct ByBytes
{
	bool operator()(const AttachmentList& a, const AttachmentList& b) const
	{
		return std::memcmp(&a, &b, sizeof a) < 0;
	}
};

struct Texture
{
	GLuint Name = 0;
	Gpu::TextureDesc Desc;
	/// By Gpu::TextureView::GetKey.
	std::unordered_map<uint64_t, GLuint> Views;
	/// The framebuffers that have been made with it.
	std::vector<AttachmentList> AttachedIn;
};

struct Program
{
	GLuint Name = 0;
	/// Of the uniform that stands in for gl_BaseInstance where a driver lacks that.
	GLint FirstInstanceLocation = -1;
	uint32_t ClipDistances = 0;
};

/// Pipelines with one layout share it, so a change of shader need not bind the mesh again.
struct VertexArray
{
	GLuint Name = 0;
	/// What is bound to it.
	std::array<Gpu::BufferSlice, Gpu::MaxVertexAttributes> Streams{};
	Gpu::BufferHandle Indices;
};

struct Pipeline
{
	Program Code;
	VertexArray* Vertices = nullptr;
	Gpu::PipelineDesc Desc;
};

/// Throws Error if the context has been lost, or has run out of memory since the last call.
/// It makes a threaded driver catch up, so an ordinary frame does not call it.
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

	GLuint GetFramebuffer(const AttachmentList& attachments);
	GLuint GetSampler(const Gpu::SamplerDesc& desc);
	/// Call between command lists.
	void TrimSamplers();
	GLuint GetView(const Gpu::TextureView& view);
	/// Call before copying from a texture. llvmpipe can overlook a draw to it while another draw is reading it.
	void WaitForWrites() const
	{
		if (IsLlvmpipe)
			glFinish();
	}
	// llvmpipe also overlooks the draws that are still reading a storage buffer, and copies into it at once.
	void NoteStorageRead(Gpu::BufferHandle buffer)
	{
		if (IsLlvmpipe)
			m_ReadAsStorage.insert(buffer);
	}
	void WaitForStorageReads(Gpu::BufferHandle buffer)
	{
		if (m_ReadAsStorage.erase(buffer) > 0)
			glFinish();
	}

	Gpu::HandlePool<Gpu::BufferHandle, GLuint> Buffers;
	Gpu::HandlePool<Gpu::TextureHandle, Texture> Textures;
	Gpu::HandlePool<Gpu::ProgramHandle, Program> Programs;
	Gpu::HandlePool<Gpu::PipelineHandle, Pipeline> Pipelines;
	uint32_t EnabledClipDistances = 0;
	/// Whether anything of a Gpu::OutputState may differ from its default in the context.
	bool HasOutputState = false;
	bool IsLlvmpipe = false;
	/// Whether the window is llvmpipe's, with a byte for each channel and blue first. Textures for it then follow suit.
	bool WindowIsBgra = false;

private:
	VertexArray& GetVertexArray(const Gpu::VertexLayout& layout);

	std::map<Gpu::VertexLayout, VertexArray> m_VertexArrays;
	std::map<AttachmentList, GLuint, ByBytes> m_Framebuffers;
	std::map<Gpu::SamplerDesc, GLuint> m_Samplers;
	std::set<Gpu::BufferHandle> m_ReadAsStorage;
};

}
