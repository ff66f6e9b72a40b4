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

/// Generating a texture's mips would do every layer again, and on Mesa even through a view of one.
void GenerateLayerMips(const Texture& texture, GLint layer)
{
	std::array<GLuint, 2> framebuffers{};
	glCreateFramebuffers(2, framebuffers.data());
	glDisable(GL_SCISSOR_TEST);
	for (GLint level = 1; level < GLint(texture.Desc.MipLevels); level++)
	{
		const Rect from = texture.Desc.GetArea(uint32_t(level - 1)), to = texture.Desc.GetArea(uint32_t(level));
		glNamedFramebufferTextureLayer(framebuffers[0], GL_COLOR_ATTACHMENT0, texture.Name, level - 1, layer);
		glNamedFramebufferTextureLayer(framebuffers[1], GL_COLOR_ATTACHMENT0, texture.Name, level, layer);
		glBlitNamedFramebuffer(framebuffers[0], framebuffers[1], 0, 0, GLint(from.Width), GLint(from.Height), 0, 0,
		                       GLint(to.Width), GLint(to.Height), GL_COLOR_BUFFER_BIT, GL_LINEAR);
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
		m_Objects.WaitForStorageReads(upload.Target);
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
			glTextureSubImage3D(texture.Name, GLint(upload.Level), x, y, GLint(upload.Layer), GLsizei(width),
			                    GLsizei(height), 1, format.Layout, format.Type, source);
		else
			glTextureSubImage2D(texture.Name, GLint(upload.Level), x, y, GLsizei(width), GLsizei(height), format.Layout,
			                    format.Type, source);
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
	}

	void operator()(const Gpu::GenerateMips& mips)
	{
		const Texture& texture = m_Objects.Textures[mips.Target];
		if (mips.Layer && texture.Desc.Layers > 1)
			GenerateLayerMips(texture, GLint(*mips.Layer));
		else
			glGenerateTextureMipmap(texture.Name);
	}

	void operator()(const Gpu::CopyLayers& copy)
	{
		const Texture &source = m_Objects.Textures[copy.Source], &target = m_Objects.Textures[copy.Target];
		m_Objects.WaitForWrites();
		for (uint32_t level = 0; level < source.Desc.MipLevels; level++)
		{
			const Rect area = source.Desc.GetArea(level);
			glCopyImageSubData(source.Name, ToGL(source.Desc.Shape), GLint(level), 0, 0, GLint(copy.SourceLayer),
			                   target.Name, ToGL(target.Desc.Shape), GLint(level), 0, 0, GLint(copy.TargetLayer),
			                   GLsizei(area.Width), GLsizei(area.Height),
			                   GLsizei(std::min(copy.Count, source.Desc.CountLayers(level))));
		}
	}

	void operator()(const Gpu::Dispatch& dispatch)
	{
		m_Pipeline = nullptr;
		glUseProgram(m_Objects.Pipelines[dispatch.Pipeline].Code.Name);
		BindResources(dispatch);
		Barrier();
		glDispatchCompute(dispatch.Groups[0], dispatch.Groups[1], dispatch.Groups[2]);
		glMemoryBarrier(GL_ALL_BARRIER_BITS);
		m_DrewSinceBarrier = false;
	}

	void operator()(const Gpu::Pass& pass)
	{
		AttachmentList textures;
		bool clears = pass.ClearStencil.has_value();
		for (size_t i = 0; i < pass.GetAttachments().size(); i++)
		{
			textures[i] = pass.Attachments[i].View;
			clears |= pass.Attachments[i].Clear.has_value();
		}
		if (pass.WritesStorage)
			Barrier();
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
		m_DrewSinceBarrier = true;
		if (pass.WritesStorage)
			Barrier();
	}

private:
	/// OpenGL orders all else by itself, but not a shader's writes against the draws before and the work after.
	void Barrier()
	{
		if (std::exchange(m_DrewSinceBarrier, false))
			glMemoryBarrier(GL_ALL_BARRIER_BITS);
	}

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
		if (pass.ClearStencil)
		{
			const GLint value = *pass.ClearStencil;
			glStencilMask(UINT8_MAX);
			glClearBufferiv(GL_STENCIL, 0, &value);
		}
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
			    m_Objects.GetFramebuffer({attachment.View}), m_Objects.GetFramebuffer({{{attachment.Resolve}}}), 0, 0,
			    width, height, 0, 0, width, height,
			    IsDepth(desc.Format) ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
		}
	}

	static void SetOutputState(const Gpu::OutputState& output, BlendMode mode)
	{
		for (GLuint i = 0; i < Gpu::MaxColorAttachments; i++)
		{
			const auto [color, alpha] = output.GetBlending(mode, i);
			glBlendFuncSeparatei(i, ToGL(color.Source), ToGL(color.Destination), ToGL(alpha.Source),
			                     ToGL(alpha.Destination));
			glBlendEquationSeparatei(i, ToGL(color.Equation), ToGL(alpha.Equation));
		}
		glBlendColor(output.BlendColor[0], output.BlendColor[1], output.BlendColor[2], output.BlendColor[3]);
		SetEnabled(GL_STENCIL_TEST, output.UsesStencil());
		for (const auto& [face, stencil] :
		     {std::pair<GLenum, StencilState>{GL_FRONT, output.Stencil[0]}, {GL_BACK, output.Stencil[1]}})
		{
			glStencilFuncSeparate(face, ToGL(stencil.Test), stencil.Reference, stencil.ReadMask);
			glStencilOpSeparate(face, ToGL(stencil.OnFail), ToGL(stencil.OnDepthFail), ToGL(stencil.OnPass));
			glStencilMaskSeparate(face, stencil.WriteMask);
		}
		SetEnabled(GL_POLYGON_OFFSET_FILL, output.UsesDepthBias());
		SetEnabled(GL_POLYGON_OFFSET_LINE, output.UsesDepthBias());
		glPolygonOffset(output.DepthSlopeBias, output.DepthBias);
	}

	void SetState(const Gpu::PipelineDesc& desc, uint32_t outputNumber)
	{
		const RenderState& state = desc.State;
		const Gpu::OutputState& output = outputNumber > 0 ? m_List.Outputs[outputNumber - 1] : m_DefaultOutput;
		SetEnabled(GL_BLEND, state.Blend != BlendMode::None);
		if (std::exchange(m_Objects.HasOutputState, outputNumber > 0) || outputNumber > 0)
			SetOutputState(output, state.Blend);
		else
		{
			const auto [color, alpha] = output.GetBlending(state.Blend, 0);
			glBlendFuncSeparate(ToGL(color.Source), ToGL(color.Destination), ToGL(alpha.Source),
			                    ToGL(alpha.Destination));
		}
		SetEnabled(GL_DEPTH_TEST, state.Depth != DepthTest::Off);
		if (state.Depth != DepthTest::Off)
			glDepthFunc(ToGL(state.Depth));
		glDepthMask(state.DepthWrite);
		SetEnabled(GL_CULL_FACE, state.Cull != CullMode::None);
		glCullFace(state.Cull == CullMode::Front ? GL_FRONT : GL_BACK);
		glPolygonMode(GL_FRONT_AND_BACK, state.Wireframe ? GL_LINE : GL_FILL);
		for (GLuint i = 0; i < desc.Formats.ColorCount; i++)
		{
			const uint32_t written = desc.WrittenColors >> i & 1 ? ~uint32_t(output.KeptChannels[i]) : 0;
			glColorMaski(i, written & 1, written >> 1 & 1, written >> 2 & 1, written >> 3 & 1);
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
		if (!m_Pipeline || draw.Pipeline != previous.Pipeline || draw.Output != previous.Output)
		{
			const Pipeline* old = std::exchange(m_Pipeline, &m_Objects.Pipelines[draw.Pipeline]);
			if (!old || old->Code.Name != m_Pipeline->Code.Name)
				UseProgram(m_Pipeline->Code);
			if (!old || old->Desc.State != m_Pipeline->Desc.State || draw.Output != previous.Output ||
			    old->Desc.WrittenColors != m_Pipeline->Desc.WrittenColors ||
			    old->Desc.Formats.ColorCount != m_Pipeline->Desc.Formats.ColorCount)
				SetState(m_Pipeline->Desc, draw.Output);
			if (m_Pipeline->Desc.PatchSize > 0)
				glPatchParameteri(GL_PATCH_VERTICES, GLint(m_Pipeline->Desc.PatchSize));
			if (!old || old->Vertices != m_Pipeline->Vertices)
				glBindVertexArray(m_Pipeline->Vertices->Name);
		}
		if (draw.Viewport != previous.Viewport)
			glViewport(draw.Viewport.X, draw.Viewport.Y, GLsizei(draw.Viewport.Width), GLsizei(draw.Viewport.Height));
		SetScissor(draw.Scissor);

		BindMesh(draw);
		BindResources(draw);
		for (const Gpu::BufferSlice& storage : draw.StorageBuffers.In(m_List.Buffers))
			m_Objects.NoteStorageRead(storage.Buffer);
		if (draw.Records && draw.Records != previous.Records)
			glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, m_Objects.Buffers[draw.Records]);
	}

	void BindResources(const Gpu::Bindings& now)
	{
		const Gpu::Bindings& before = *std::exchange(m_Bound, &now);
		const auto bindBuffers = [&](GLenum kind, GLuint first, Gpu::Range Gpu::Bindings::*range) {
			ForEachChange(m_List.Buffers, now.*range, before.*range,
			              [&](GLuint i, const Gpu::BufferSlice& slice, const Gpu::BufferSlice*) {
				              glBindBufferRange(kind, first + i, m_Objects.Buffers[slice.Buffer], slice.Offset,
				                                slice.Size);
			              });
		};
		bindBuffers(GL_UNIFORM_BUFFER, 0, &Gpu::Bindings::UniformBuffers);
		if (now.StorageBuffers.Count > 0)
			bindBuffers(GL_SHADER_STORAGE_BUFFER, 1, &Gpu::Bindings::StorageBuffers);
		ForEachChange(m_List.Textures, now.Textures, before.Textures,
		              [&](GLuint i, const Gpu::TextureBinding& binding, const Gpu::TextureBinding* old) {
			              glBindTextureUnit(i, m_Objects.GetView(binding.View));
			              if (!old || old->Sampler != binding.Sampler)
				              glBindSampler(i, m_Objects.GetSampler(binding.Sampler));
		              });
		for (GLuint i = 0; i < now.Images.Count; i++)
		{
			const Gpu::TextureView& view = m_List.Textures[now.Images.First + i].View;
			const Texture& texture = m_Objects.Textures[view.Texture];
			glBindImageTexture(i, texture.Name, view.Level, view.Shape != Gpu::TextureShape::Flat, view.Layer,
			                   GL_READ_WRITE, ToGL(texture.Desc.Format).Internal);
		}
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
	const Gpu::Bindings* m_Bound = &m_NoDraw;
	const Gpu::OutputState m_DefaultOutput;
	bool m_DrewSinceBarrier = true;
	Rect m_Scissor;
	Gpu::BufferHandle m_Commands;
};

}

void ExecuteCommands(Objects& objects, const Gpu::CommandList& list)
{
	glEnable(GL_SCISSOR_TEST);
	glEnable(GL_FRAMEBUFFER_SRGB); // It acts only on sRGB attachments, as Vulkan does.
	objects.TrimSamplers();
	Translator translator(objects, list);
	for (const auto& command : list.Commands)
		std::visit(translator, command);
}

}
