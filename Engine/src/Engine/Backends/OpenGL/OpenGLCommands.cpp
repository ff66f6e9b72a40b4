#include "Engine/Backends/OpenGL/OpenGLCommands.h"

#include <bit>

namespace Engine::OpenGL {

namespace {

void SetEnabled(GLenum capability, bool enabled)
{
	(enabled ? glEnable : glDisable)(capability);
}

/// OpenGL takes offsets into a bound buffer as pointers.
const void* AsPointer(size_t offset)
{
	return std::bit_cast<const void*>(offset);
}

GLsizei Shrink(uint32_t side, GLint level)
{
	return std::max(GLsizei(side >> level), 1);
}

void GenerateMips(const Texture& texture, GLint layer)
{
	if (texture.Desc.Layers == 1)
	{
		glGenerateTextureMipmap(texture.Name);
		return;
	}
	// That call would do every layer again, and on Mesa even through a view of one.
	std::array<GLuint, 2> framebuffers{};
	glCreateFramebuffers(2, framebuffers.data());
	glDisable(GL_SCISSOR_TEST);
	const uint32_t width = texture.Desc.Width, height = texture.Desc.Height;
	for (GLint level = 1; level < GLint(texture.Desc.MipLevels); level++)
	{
		glNamedFramebufferTextureLayer(framebuffers[0], GL_COLOR_ATTACHMENT0, texture.Name, level - 1, layer);
		glNamedFramebufferTextureLayer(framebuffers[1], GL_COLOR_ATTACHMENT0, texture.Name, level, layer);
		glBlitNamedFramebuffer(framebuffers[0], framebuffers[1], 0, 0, Shrink(width, level - 1),
		                       Shrink(height, level - 1), 0, 0, Shrink(width, level), Shrink(height, level),
		                       GL_COLOR_BUFFER_BIT, GL_LINEAR);
	}
	glEnable(GL_SCISSOR_TEST);
	glDeleteFramebuffers(2, framebuffers.data());
}

class Translator
{
public:
	Translator(Objects& objects, const Gpu::CommandList& list) : m_Objects(objects), m_List(list) {}

	void operator()(const Gpu::UploadBuffer& upload)
	{
		glCopyNamedBufferSubData(m_Objects.Buffers[upload.Source.Buffer], m_Objects.Buffers[upload.Target],
		                         upload.Source.Offset, upload.TargetOffset, upload.Source.Size);
	}

	void operator()(const Gpu::UploadTexture& upload)
	{
		const Texture& texture = m_Objects.Textures[upload.Target];
		const PixelFormat format = ToGL(texture.Desc.Format);
		const auto [x, y, width, height] = upload.Area;
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, m_Objects.Buffers[upload.Source.Buffer]);
		const void* source = AsPointer(upload.Source.Offset);
		if (texture.Desc.Shape != Gpu::TextureShape::Flat)
			glTextureSubImage3D(texture.Name, 0, x, y, GLint(upload.Face), GLsizei(width), GLsizei(height), 1,
			                    format.Layout, format.Type, source);
		else
			glTextureSubImage2D(texture.Name, 0, x, y, GLsizei(width), GLsizei(height), format.Layout, format.Type,
			                    source);
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
		if (upload.GenerateMips)
			GenerateMips(texture, GLint(upload.Face));
	}

	void operator()(const Gpu::CopyLayers& copy)
	{
		const Texture &source = m_Objects.Textures[copy.Source], &target = m_Objects.Textures[copy.Target];
		const auto kind = [](const Texture& texture) {
			return texture.Desc.Shape == Gpu::TextureShape::Array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
		};
		m_Objects.WaitForWrites();
		for (GLint level = 0; level < GLint(source.Desc.MipLevels); level++)
			glCopyImageSubData(source.Name, kind(source), level, 0, 0, GLint(copy.SourceLayer), target.Name,
			                   kind(target), level, 0, 0, GLint(copy.TargetLayer), Shrink(source.Desc.Width, level),
			                   Shrink(source.Desc.Height, level), GLsizei(copy.Count));
	}

	void operator()(const Gpu::Pass& pass)
	{
		AttachmentList textures;
		bool clears = false;
		for (size_t i = 0; i < pass.GetAttachments().size(); i++)
		{
			textures[i] = pass.Attachments[i].Texture;
			clears |= pass.Attachments[i].Clear.has_value();
		}
		if (std::exchange(m_Attachments, textures) != textures)
			glBindFramebuffer(GL_FRAMEBUFFER, m_Objects.GetFramebuffer(textures));
		if (clears)
			Clear(pass);
		for (const Gpu::Draw& draw : pass.Draws.In(m_List.Draws))
		{
			Bind(draw, *std::exchange(m_Previous, &draw));
			Issue(draw);
		}
		Resolve(pass);
	}

private:
	void SetScissor(const Rect& area)
	{
		if (std::exchange(m_Scissor, area) != area)
			glScissor(area.X, area.Y, GLsizei(area.Width), GLsizei(area.Height));
	}

	void Clear(const Gpu::Pass& pass)
	{
		m_Pipeline = nullptr; // Its masks are overwritten here.
		SetScissor(pass.Area);
		glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
		glDepthMask(GL_TRUE);
		for (size_t i = 0; i < pass.GetAttachments().size(); i++)
		{
			const auto& value = pass.Attachments[i].Clear;
			if (!value)
				continue;
			const auto floats = std::bit_cast<std::array<float, 4>>(*value);
			if (i == pass.Formats.ColorCount)
				glClearBufferfv(GL_DEPTH, 0, floats.data());
			else if (pass.Formats.Colors[i] == ImageFormat::R32I)
				glClearBufferiv(GL_COLOR, GLint(i), std::bit_cast<std::array<GLint, 4>>(*value).data());
			else if (pass.Formats.Colors[i] == ImageFormat::R32UI)
				glClearBufferuiv(GL_COLOR, GLint(i), value->data());
			else
				glClearBufferfv(GL_COLOR, GLint(i), floats.data());
		}
	}

	void Resolve(const Gpu::Pass& pass)
	{
		for (const Gpu::Attachment& attachment : pass.GetAttachments())
		{
			if (!attachment.Resolve)
				continue;
			SetScissor(pass.Area);
			const Gpu::TextureDesc& desc = m_Objects.Textures[attachment.Resolve].Desc;
			const auto width = GLint(desc.Width), height = GLint(desc.Height);
			glBlitNamedFramebuffer(
			    m_Objects.GetFramebuffer({attachment.Texture}), m_Objects.GetFramebuffer({attachment.Resolve}), 0, 0,
			    width, height, 0, 0, width, height,
			    desc.Format == ImageFormat::Depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
		}
	}

	static void SetState(const Gpu::PipelineDesc& desc)
	{
		const RenderState& state = desc.State;
		const Gpu::BlendFactors factors = Gpu::GetFactors(state.Blend);
		SetEnabled(GL_BLEND, state.Blend != BlendMode::None);
		glBlendFuncSeparate(ToGL(factors.SourceColor), ToGL(factors.DestinationColor), ToGL(factors.SourceAlpha),
		                    ToGL(factors.DestinationAlpha));
		SetEnabled(GL_DEPTH_TEST, state.Depth != DepthTest::Off);
		if (state.Depth != DepthTest::Off)
			glDepthFunc(ToGL(state.Depth));
		glDepthMask(state.DepthWrite);
		SetEnabled(GL_CULL_FACE, state.Cull != CullMode::None);
		glCullFace(state.Cull == CullMode::Front ? GL_FRONT : GL_BACK);
		glPolygonMode(GL_FRONT_AND_BACK, state.Wireframe ? GL_LINE : GL_FILL);
		for (GLuint i = 0; i < desc.Formats.ColorCount; i++)
		{
			const auto written = GLboolean(desc.WrittenColors >> i & 1);
			glColorMaski(i, written, written, written, written);
		}
	}

	/// Vulkan clips by whatever distances a shader writes. OpenGL has to be told.
	void UseProgram(const Program& program)
	{
		glUseProgram(program.Name);
		for (GLenum i = 0; i < std::max(program.ClipDistances, m_Objects.EnabledClipDistances); i++)
			SetEnabled(GL_CLIP_DISTANCE0 + i, i < program.ClipDistances);
		m_Objects.EnabledClipDistances = program.ClipDistances;
	}

	void Bind(const Gpu::Draw& draw, const Gpu::Draw& previous)
	{
		const bool newPipeline = !m_Pipeline || draw.Pipeline != previous.Pipeline;
		if (newPipeline)
		{
			const Pipeline* old = std::exchange(m_Pipeline, &m_Objects.Pipelines[draw.Pipeline]);
			if (!old || old->Code.Name != m_Pipeline->Code.Name)
				UseProgram(m_Pipeline->Code);
			if (!old || old->Desc.State != m_Pipeline->Desc.State ||
			    old->Desc.WrittenColors != m_Pipeline->Desc.WrittenColors ||
			    old->Desc.Formats.ColorCount != m_Pipeline->Desc.Formats.ColorCount)
				SetState(m_Pipeline->Desc);
			if (!old || old->Vertices != m_Pipeline->Vertices)
				glBindVertexArray(m_Pipeline->Vertices->Name);
		}
		if (draw.Viewport != previous.Viewport)
			glViewport(draw.Viewport.X, draw.Viewport.Y, GLsizei(draw.Viewport.Width), GLsizei(draw.Viewport.Height));
		SetScissor(draw.Scissor);

		BindMesh(draw);
		ForEachChange(m_List.Buffers, draw.UniformBuffers, previous.UniformBuffers,
		              [&](GLuint i, const Gpu::BufferSlice& slice, const Gpu::BufferSlice*) {
			              glBindBufferRange(GL_UNIFORM_BUFFER, i, m_Objects.Buffers[slice.Buffer], slice.Offset,
			                                slice.Size);
		              });
		ForEachChange(m_List.Textures, draw.Textures, previous.Textures,
		              [&](GLuint i, const Gpu::TextureBinding& binding, const Gpu::TextureBinding* old) {
			              glBindTextureUnit(i, m_Objects.GetView(binding));
			              if (!old || old->Sampler != binding.Sampler)
				              glBindSampler(i, m_Objects.GetSampler(binding.Sampler));
		              });
		if (draw.Records && draw.Records != previous.Records)
			glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, m_Objects.Buffers[draw.Records]);
	}

	void BindMesh(const Gpu::Draw& draw)
	{
		VertexArray& bound = *m_Pipeline->Vertices;
		for (GLuint i = 0; i < draw.VertexBuffers.Count; i++)
			if (const Gpu::BufferSlice& slice = m_List.Buffers[draw.VertexBuffers.First + i];
			    std::exchange(bound.Streams[i], slice) != slice)
				glBindVertexBuffer(i, m_Objects.Buffers[slice.Buffer], slice.Offset,
				                   GLsizei(m_Pipeline->Desc.Vertices.Streams[i].Stride));
		for (const Gpu::BufferSlice& indices : draw.Indices.In(m_List.Buffers))
			if (std::exchange(bound.Indices, indices.Buffer) != indices.Buffer)
				glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, m_Objects.Buffers[indices.Buffer]);
	}

	/// `apply` gets a place, what is to be there, and what is there if that is known.
	template<typename T, typename Apply>
	static void ForEachChange(const std::vector<T>& items, Gpu::Range now, Gpu::Range before, const Apply& apply)
	{
		for (GLuint i = 0; i < now.Count; i++)
			if (const T* old = i < before.Count ? &items[before.First + i] : nullptr;
			    !old || items[now.First + i] != *old)
				apply(i, items[now.First + i], old);
	}

	void Issue(const Gpu::Draw& draw)
	{
		const GLenum shape = ToGL(m_Pipeline->Desc.Shape);
		const GLenum indexType = draw.IndexBytes == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
		if (draw.Commands.Buffer)
		{
			if (std::exchange(m_Commands, draw.Commands.Buffer) != draw.Commands.Buffer)
				glBindBuffer(GL_DRAW_INDIRECT_BUFFER, m_Objects.Buffers[m_Commands]);
			glMultiDrawElementsIndirect(shape, indexType, AsPointer(draw.Commands.Offset),
			                            GLsizei(draw.Commands.Size / sizeof(Gpu::DrawCommand)), 0);
			return;
		}
		const auto& [count, instances, first, baseVertex, firstInstance] = draw.Command;
		if (m_Pipeline->Code.FirstInstanceLocation >= 0)
			glUniform1i(m_Pipeline->Code.FirstInstanceLocation, GLint(firstInstance));
		if (draw.Indices.Count > 0)
			glDrawElementsInstancedBaseVertexBaseInstance(shape, GLsizei(count), indexType,
			                                              AsPointer(size_t(first) * draw.IndexBytes),
			                                              GLsizei(instances), GLint(baseVertex), firstInstance);
		else
			glDrawArraysInstancedBaseInstance(shape, GLint(first), GLsizei(count), GLsizei(instances), firstInstance);
	}

	Objects& m_Objects;
	const Gpu::CommandList& m_List;
	// What is bound, which lasts from one pass to the next.
	AttachmentList m_Attachments;
	const Pipeline* m_Pipeline = nullptr;
	const Gpu::Draw m_NoDraw;
	const Gpu::Draw* m_Previous = &m_NoDraw;
	Rect m_Scissor;
	Gpu::BufferHandle m_Commands;
};

}

void ExecuteCommands(Objects& objects, const Gpu::CommandList& list)
{
	glEnable(GL_SCISSOR_TEST);
	glEnable(GL_FRAMEBUFFER_SRGB); // It acts only on sRGB attachments, as Vulkan does.
	Translator translator(objects, list);
	for (const auto& command : list.Commands)
		std::visit(translator, command);
}

}
