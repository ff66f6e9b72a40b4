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

void SetScissor(const Rect& area)
{
	glScissor(area.X, area.Y, GLsizei(area.Width), GLsizei(area.Height));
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
			glGenerateTextureMipmap(texture.Name);
	}

	void operator()(const Gpu::Pass& pass)
	{
		Objects::AttachmentList textures;
		for (size_t i = 0; i < pass.GetAttachments().size(); i++)
			textures[i] = pass.Attachments[i].Texture;
		glBindFramebuffer(GL_FRAMEBUFFER, m_Objects.GetFramebuffer(textures));
		Clear(pass);

		m_Pipeline = nullptr;
		const Gpu::Draw nothing;
		const Gpu::Draw* previous = &nothing;
		for (const Gpu::Draw& draw : pass.Draws.In(m_List.Draws))
		{
			Bind(draw, *previous);
			Issue(draw);
			previous = &draw;
		}
		Resolve(pass);
	}

private:
	static void Clear(const Gpu::Pass& pass)
	{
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
		SetScissor(pass.Area);
		for (const Gpu::Attachment& attachment : pass.GetAttachments())
		{
			if (!attachment.Resolve)
				continue;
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
			    old->Desc.WrittenColors != m_Pipeline->Desc.WrittenColors)
				SetState(m_Pipeline->Desc);
			glBindVertexArray(m_Pipeline->VertexArray);
		}
		if (draw.Viewport != previous.Viewport)
			glViewport(draw.Viewport.X, draw.Viewport.Y, GLsizei(draw.Viewport.Width), GLsizei(draw.Viewport.Height));
		if (draw.Scissor != previous.Scissor)
			SetScissor(draw.Scissor);

		ForEachChange(m_List.Buffers, draw.VertexBuffers, newPipeline ? Gpu::Range() : previous.VertexBuffers,
		              [&](GLuint i, const Gpu::BufferSlice& slice) {
			              glBindVertexBuffer(i, m_Objects.Buffers[slice.Buffer], slice.Offset,
			                                 GLsizei(m_Pipeline->Desc.Vertices.Streams[i].Stride));
		              });
		ForEachChange(
		    m_List.Buffers, draw.UniformBuffers, previous.UniformBuffers, [&](GLuint i, const Gpu::BufferSlice& slice) {
			    glBindBufferRange(GL_UNIFORM_BUFFER, i, m_Objects.Buffers[slice.Buffer], slice.Offset, slice.Size);
		    });
		ForEachChange(m_List.Textures, draw.Textures, previous.Textures,
		              [&](GLuint i, const Gpu::TextureBinding& binding) {
			              glBindTextureUnit(i, m_Objects.Textures[binding.Texture].Name);
			              glBindSampler(i, m_Objects.GetSampler(binding.Sampler));
		              });
		if (draw.Indices.Buffer && (newPipeline || draw.Indices.Buffer != previous.Indices.Buffer))
			glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, m_Objects.Buffers[draw.Indices.Buffer]);
		if (draw.Records && draw.Records != previous.Records)
			glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, m_Objects.Buffers[draw.Records]);
		if (draw.Records)
			glUniform4uiv(m_Pipeline->Code.ConstantsLocation, 1, draw.Constants.data());
	}

	template<typename T, typename Apply>
	static void ForEachChange(const std::vector<T>& items, Gpu::Range now, Gpu::Range before, const Apply& apply)
	{
		for (GLuint i = 0; i < now.Count; i++)
			if (i >= before.Count || items[now.First + i] != items[before.First + i])
				apply(i, items[now.First + i]);
	}

	void Issue(const Gpu::Draw& draw) const
	{
		const GLenum shape = ToGL(m_Pipeline->Desc.Shape);
		if (draw.Indices.Buffer)
			glDrawElementsInstanced(
			    shape, GLsizei(draw.Count), draw.IndexBytes == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
			    AsPointer(draw.Indices.Offset + size_t(draw.First) * draw.IndexBytes), GLsizei(draw.Instances));
		else
			glDrawArraysInstanced(shape, GLint(draw.First), GLsizei(draw.Count), GLsizei(draw.Instances));
	}

	Objects& m_Objects;
	const Gpu::CommandList& m_List;
	const Pipeline* m_Pipeline = nullptr;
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
