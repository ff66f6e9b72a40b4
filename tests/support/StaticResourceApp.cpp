// An app in Hazel's manner, which keeps its resources in statics that outlive the Application.
#include <Engine.h>
#include <Engine/EntryPoint.h>

static Engine::Ref<Engine::Texture2D> s_Texture = Engine::Texture2D::Create(2, 2);
static Engine::Ref<Engine::Shader> s_Shader;
static Engine::Ref<Engine::VertexArray> s_Quad;
static Engine::Ref<Engine::Framebuffer> s_Target;

class StaticLayer : public Engine::Layer
{
public:
	explicit StaticLayer(std::string mistake) : m_Mistake(std::move(mistake))
	{
		s_Shader = Engine::Shader::Create("assets/shaders/Textured.glsl");
		s_Quad = Engine::Mesh::Quad().Upload();
		s_Target = Engine::Framebuffer::Create({.Width = 8, .Height = 8, .Samples = 4});
	}

	void OnUpdate(Engine::Timestep) override
	{
		if (m_Mistake == "log")
			ENGINE_ERROR("a logged {} mistake");
		if (m_Mistake != "misuse")
			Engine::Renderer::BeginScene(Engine::OrthographicCamera(-1.0f, 1.0f, -1.0f, 1.0f));
		s_Target->Bind();
		s_Texture->Bind();
		Engine::Renderer::Submit(s_Shader, s_Quad);
		Engine::Renderer::EndScene();
	}

	void OnDetach() override { ENGINE_INFO("detached"); }

private:
	std::string m_Mistake;
};

Engine::Application* Engine::CreateApplication(ApplicationCommandLineArgs args)
{
	auto* app = new Application();
	app->PushLayer(new StaticLayer(args.Count > 1 ? args[1] : ""));
	return app;
}
