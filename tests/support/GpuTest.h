#pragma once

#include "support/Support.h"

/// For tests that make their calls outside any frame.
class GpuTest : public BackendTest
{
public:
	GpuTest() { App(); }

	void Switch()
	{
		const Backend other = GetOther(Renderer::GetAPI());
		App().SetBackend(other);
		App().Step();
		ASSERT_EQ(Renderer::GetAPI(), other);
	}

	static Ref<Shader> MakeCompute(const std::string& code)
	{
		return Shader::CreateFromSource("compute", "#type compute\n" + code);
	}

	/// Draws the quad in one colour, without a camera.
	void Paint(const glm::vec4& color, const glm::mat4& transform = Everywhere)
	{
		Flat->SetFloat4("u_Color", color);
		Cover(Flat, transform);
	}

	void Cover(const Ref<Shader>& shader, const glm::mat4& transform = Everywhere)
	{
		shader->SetMat4("u_Transform", transform);
		RenderCommand::Draw(shader, Quad);
	}

	/// What a shader gives in the middle of the view, unclamped.
	glm::vec4 Evaluate(const Ref<Shader>& shader)
	{
		const ScopedRenderState defaults;
		const Ref<Framebuffer> target = Framebuffer::Create({1, 1, {ImageFormat::RGBA32F}});
		target->Bind();
		RenderCommand::SetBlendMode(BlendMode::None);
		Cover(shader);
		target->Unbind();
		return target->ReadColor(0, 0, 0);
	}

	/// The value of a GLSL expression, in which `t` is the texture.
	glm::vec4 Sample(const Ref<Texture>& texture, std::string_view type, std::string_view expression,
	                 const TexturePart& part = {})
	{
		const Ref<Shader> shader =
		    MakeShader(fmt::format("uniform {} t; void main() {{ color = vec4({}); }}", type, expression));
		shader->SetTexture("t", texture, part);
		return Evaluate(shader);
	}

	template<typename T>
	static std::vector<T> As(const std::vector<std::byte>& bytes)
	{
		std::vector<T> values(bytes.size() / sizeof(T));
		std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
		return values;
	}

	Ref<Shader> Flat = MakeFlatShader();
};
