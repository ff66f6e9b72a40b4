// The workloads as a reader of a tutorial would write them, with no hints to the engine.
#include "Measure.h"

#include <Engine.h>

using namespace Engine;
using Bench::Habit;

namespace {

std::vector<Ref<Texture2D>> MakeTextures(const Bench::Workload& work)
{
	std::vector<Ref<Texture2D>> textures;
	for (const Image& image : work.Textures)
	{
		textures.push_back(
		    Texture2D::Create({.Width = image.Width, .Height = image.Height, .GenerateMips = work.Mipmaps}));
		textures.back()->SetData(image.Pixels.data(), image.Pixels.size() * 4);
	}
	return textures;
}

Ref<VertexArray> MakeMesh(const Bench::Shape& shape)
{
	return VertexArray::Create(VertexBuffer::Create(shape.Positions, {{ShaderDataType::Float3, "a_Position"}}),
	                           IndexBuffer::Create(shape.Indices));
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
		else if (m_Work.Name == "health-bars")
			each([&](const Item& item, glm::vec2 at) {
				Renderer2D::DrawQuad(at, glm::vec2(item.Size), m_Textures[0]);
				Renderer2D::DrawQuad(at + glm::vec2(0.0f, item.Size), {item.Size * item.Color.g, item.Size / 5.0f},
				                     item.Color);
				Renderer2D::DrawCircle(at, item.Size * 0.7f, item.Color, 0.2f);
				Renderer2D::DrawString(std::string_view("0123456789").substr(size_t(item.Color.r * 9.9f), 1), at,
				                       item.Size);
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
			m_Meshes.push_back(MakeMesh(shape));
		for (const std::string& expression : work.Shaders)
			m_Shaders.push_back(Shader::Create("bench", Bench::MakeVertexShader(expression, work.Loop),
			                                   Bench::MakeFragmentShader(expression, work.Loop)));
		m_Bones.fill(glm::mat4(1.0f));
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
		else if (m_Work.Loop == Habit::Plain)
			SubmitMixed(m_Shift);
		else if (m_Work.Loop == Habit::LearnOpenGL)
			DrawAsLearnOpenGL(m_Shift);
		else
			SubmitWithHabit(m_Shift);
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

	void DrawAsLearnOpenGL(float shift) const
	{
		Shader& shader = *m_Shaders[0];
		shader.Bind();
		shader.SetMat4("projection", m_Work.Projection);
		shader.SetMat4("view", m_Work.View);
		for (size_t i = 0; i < m_Work.Objects.size(); i++)
		{
			m_Textures[m_Work.Looks[i].Texture]->Bind();
			shader.SetMat4("model", Shifted(m_Work.Objects[i], shift));
			shader.SetFloat4("u_Color", m_Work.Objects[i].Color);
			RenderCommand::DrawIndexed(m_Meshes[m_Work.Looks[i].Shape]);
		}
	}

	void SubmitWithHabit(float shift)
	{
		const Habit habit = m_Work.Loop;
		const Ref<Shader>& shader = m_Shaders[0];
		for (size_t i = 0; i < m_Work.Objects.size(); i++)
		{
			const Bench::Look look = m_Work.Looks[i];
			const Bench::Object object{Shifted(m_Work.Objects[i], shift), m_Work.Objects[i].Color};
			const Ref<VertexArray>& mesh = m_Meshes[habit == Habit::RewritesSharedMesh ? 0 : look.Shape];
			m_Textures[look.Texture]->Bind();
			if (habit == Habit::UniformBuffer)
				m_Block->SetData(&object, sizeof object);
			else
				shader->SetFloat4("u_Color", object.Color);

			if (habit == Habit::Bones)
			{
				Pose(m_Bones, object);
				shader->SetMat4Array("u_Bones", m_Bones.data(), m_Bones.size());
			}
			else if (habit == Habit::RewritesOwnMesh || habit == Habit::RewritesSharedMesh)
			{
				const std::span positions(m_Work.Shapes[look.Shape].Positions);
				mesh->GetVertexBuffers()[0]->SetData(positions.data(), positions.size_bytes());
			}
			else if (habit == Habit::RewritesTexture)
			{
				const std::span pixels(m_Work.Textures[look.Texture].Pixels);
				m_Textures[look.Texture]->SetData(pixels.data(), pixels.size_bytes());
			}
			else if (habit == Habit::Targets)
				i % 2 == 0 ? m_Target->Bind() : m_Target->Unbind();
			else if (habit == Habit::Scissors)
				RenderCommand::SetScissor(0, 0, Bench::Width, uint32_t(Bench::GetScissorHeight(i)));
			else if (habit == Habit::States)
				RenderCommand::SetCullMode(i % 2 == 0 ? CullMode::Back : CullMode::None);

			if (habit == Habit::Instances)
				Renderer::SubmitInstanced(shader, mesh, 2, object.Transform);
			else if (habit == Habit::MakesMesh)
				Renderer::Submit(shader, MakeMesh(m_Work.Shapes[look.Shape]), object.Transform);
			else
				Renderer::Submit(shader, mesh, object.Transform);
		}
		RenderCommand::DisableScissor();
	}

	const Bench::Workload& m_Work;
	DrawOrder m_Order;
	const float& m_Shift;
	std::vector<Ref<VertexArray>> m_Meshes;
	std::vector<Ref<Shader>> m_Shaders;
	std::vector<Ref<Texture2D>> m_Textures;
	Ref<UniformBuffer> m_Block = UniformBuffer::Create(sizeof(Bench::Object), 0);
	Ref<Framebuffer> m_Target = Framebuffer::Create({Bench::TargetSide, Bench::TargetSide});
	std::array<glm::mat4, Bench::BoneCount> m_Bones{};
};

class SceneLayer : public Layer
{
public:
	explicit SceneLayer(const Bench::Workload& work) : m_Camera(work.Projection, work.View)
	{
		const std::vector<Ref<Texture2D>> textures = MakeTextures(work);
		for (const auto& [transform, color] : work.Objects)
		{
			const Entity entity = m_Scene.CreateEntity();
			entity.GetTransform() = Transform::FromMatrix(transform);
			if (work.Name == "lamps")
			{
				entity.GetTransform().Translation.z = 2.0f;
				entity.AddComponent<PointLight>(PointLight{.Color = color, .Intensity = 20.0f, .Range = 8.0f});
			}
			else if (work.Name == "sprite-scene")
				entity.AddComponent<SpriteRendererComponent>(color, textures[0]);
			else
				AddCube(entity, color, work.Name == "lit-scene");
		}
		if (work.Name == "lit-scene")
			m_Scene.CreateEntity("Sun").AddComponent<DirectionalLight>();
		if (work.Name == "lamps")
		{
			const Entity wall = m_Scene.CreateEntity("Wall");
			wall.GetTransform().Scale = {260.0f, 150.0f, 0.01f};
			AddCube(wall, glm::vec4(1.0f), true);
		}
	}

	void OnUpdate(Timestep) override
	{
		ClearToBackground();
		m_Scene.Render(m_Camera);
	}

private:
	static void AddCube(Entity entity, const glm::vec4& color, bool lit)
	{
		entity.AddComponent<MeshComponent>();
		if (lit)
			entity.AddComponent<StandardMaterial>().BaseColor = color;
		else
			entity.AddComponent<MaterialComponent>(color);
	}

	Camera m_Camera;
	Scene m_Scene;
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
		else if (name.ends_with("-scene"))
			m_App.PushLayer<SceneLayer>(work);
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
