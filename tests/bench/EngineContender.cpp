// The workloads as a reader of a tutorial would write them, with no hints to the engine.
#include "Measure.h"

#include <Engine.h>

using namespace Engine;

namespace {

std::vector<Ref<Texture2D>> MakeTextures(const Bench::Workload& work)
{
	std::vector<Ref<Texture2D>> textures;
	for (const Image& image : work.Textures)
	{
		textures.push_back(Texture2D::Create(
		    {.Width = image.Width, .Height = image.Height, .GenerateMips = work.Name == "mipmapped"}));
		textures.back()->SetData(image.Pixels.data(), image.Pixels.size() * 4);
	}
	return textures;
}

void ClearToBackground()
{
	RenderCommand::SetClearColor({glm::vec3(Bench::Background), 1.0f});
	RenderCommand::Clear();
}

class Layer2D : public Layer
{
public:
	Layer2D(const Bench::Workload& work, const float& shift)
	    : m_Work(work), m_Shift(shift), m_Textures(MakeTextures(work))
	{
		for (const auto& [transform, color] : work.Objects)
			m_Items.push_back({transform[3], glm::length(transform[0]),
			                   glm::degrees(std::atan2(transform[0].y, transform[0].x)), color});
	}

	void OnUpdate(Timestep) override
	{
		ClearToBackground();
		Renderer2D::BeginScene(Camera(m_Work.Projection));
		const auto each = [&](const auto& draw) {
			for (const Item& item : m_Items)
				draw(item, item.Position + glm::vec2(m_Shift, 0.0f));
		};
		if (m_Work.Name == "circles")
			each([](const Item& item, glm::vec2 at) { Renderer2D::DrawCircle(at, item.Size / 2.0f, item.Color); });
		else if (m_Work.Name == "lines")
			each([](const Item& item, glm::vec2 at) { Renderer2D::DrawLine(at, at + item.Size, item.Color); });
		else if (m_Work.Name == "text")
			each([](const Item& item, glm::vec2 at) {
				Renderer2D::DrawString("Twenty glyphs in a label.", at, item.Size * 1.5f, item.Color);
			});
		else if (m_Textures.empty())
			each([](const Item& item, glm::vec2 at) {
				Renderer2D::DrawRotatedQuad(at, glm::vec2(item.Size), item.Degrees, item.Color);
			});
		else
			each([&](const Item& item, glm::vec2 at) {
				Renderer2D::DrawRotatedQuad(at, glm::vec2(item.Size), item.Degrees,
				                            m_Textures[m_Work.Looks[size_t(&item - m_Items.data())].Texture], 1.0f,
				                            item.Color);
			});
		Renderer2D::EndScene();
	}

private:
	struct Item
	{
		glm::vec2 Position;
		float Size, Degrees;
		glm::vec4 Color;
	};

	const Bench::Workload& m_Work;
	const float& m_Shift;
	std::vector<Ref<Texture2D>> m_Textures;
	std::vector<Item> m_Items;
};

class SubmitLayer : public Layer
{
public:
	SubmitLayer(const Bench::Workload& work, DrawOrder order, const float& shift)
	    : m_Work(work), m_Order(order), m_Shift(shift)
	{
		for (const Bench::Shape& shape : work.Shapes)
			m_Meshes.push_back(
			    VertexArray::Create(VertexBuffer::Create(shape.Positions, {{ShaderDataType::Float3, "a_Position"}}),
			                        IndexBuffer::Create(shape.Indices)));
		for (const std::string& expression : work.Shaders)
			m_Shaders.push_back(
			    Shader::Create("bench", Bench::MakeVertexShader(expression), Bench::MakeFragmentShader(expression)));
		m_Textures = MakeTextures(work);
		if (work.CullBackFaces)
			RenderCommand::SetCullMode(CullMode::Back);
	}

	void OnUpdate(Timestep) override
	{
		ClearToBackground();
		Renderer::BeginScene(Camera(m_Work.Projection, m_Work.View), m_Order);
		if (m_Work.Looks.empty())
			SubmitAlike(m_Shaders[0], m_Meshes[0], m_Shift);
		else
			SubmitMixed(m_Shift);
		Renderer::EndScene();
	}

private:
	void SubmitAlike(const Ref<Shader>& shader, const Ref<VertexArray>& mesh, float shift) const
	{
		for (const Bench::Object& object : m_Work.Objects)
		{
			shader->SetFloat4("u_Color", object.Color);
			Renderer::Submit(shader, mesh, Shifted(object, shift));
		}
	}

	void SubmitMixed(float shift) const
	{
		for (size_t i = 0; i < m_Work.Objects.size(); i++)
		{
			const Bench::Look look = m_Work.Looks[i];
			m_Textures[look.Texture]->Bind();
			m_Shaders[look.Shader]->SetFloat4("u_Color", m_Work.Objects[i].Color);
			Renderer::Submit(m_Shaders[look.Shader], m_Meshes[look.Shape], Shifted(m_Work.Objects[i], shift));
		}
	}

	const Bench::Workload& m_Work;
	DrawOrder m_Order;
	const float& m_Shift;
	std::vector<Ref<VertexArray>> m_Meshes;
	std::vector<Ref<Shader>> m_Shaders;
	std::vector<Ref<Texture2D>> m_Textures;
};

class EngineContender : public Bench::Contender
{
public:
	EngineContender(const std::string& name, const Bench::Workload& work)
	    : m_App({.Window = {.Width = Bench::Width, .Height = Bench::Height, .VSync = false},
	             .Api = name.starts_with("opengl") ? Backend::OpenGL : Backend::Vulkan,
	             .UI = false})
	{
		if (name.ends_with("-2d"))
			m_App.PushLayer<Layer2D>(work, m_Shift);
		else
			m_App.PushLayer<SubmitLayer>(work, name.ends_with("-any") ? DrawOrder::Any : DrawOrder::AsSubmitted,
			                             m_Shift);
	}

	void DrawFrame(float shift, Image* picture) override
	{
		m_Shift = shift;
		m_App.RunFrame();
		if (picture)
			*picture = Renderer::CaptureWindow();
	}

	void WaitIdle() override { Renderer::WaitIdle(); }

	size_t CountDraws() const override { return Renderer::GetStats().DrawCalls; }

private:
	float m_Shift = 0.0f;
	Application m_App;
};

}

int main(int argc, char** argv)
{
	return Bench::Measure(argc, argv, [](const std::string& name, const Bench::Workload& work) {
		return CreateScope<EngineContender>(name, work);
	});
}
