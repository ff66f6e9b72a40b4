// The order of transforms: move and then turn, and a cube orbits; turn and then move, and it spins where it stands.
#include "Sandbox.h"

using namespace Engine;

namespace {

class OrbitScene : public Layer
{
public:
	OrbitScene() : Layer("Orbit")
	{
		std::vector<glm::vec3> vertices;
		for (int corner = 0; corner < 8; corner++)
		{
			const glm::vec3 color(corner & 1, corner >> 1 & 1, corner >> 2);
			vertices.insert(vertices.end(), {color * 2.0f - 1.0f, color});
		}
		const std::vector<uint16_t> indices = {4, 5, 7, 7, 6, 4, 1, 0, 2, 2, 3, 1, 5, 1, 3, 3, 7, 5,
		                                       0, 4, 6, 6, 2, 0, 6, 7, 3, 3, 2, 6, 0, 1, 5, 5, 4, 0};
		m_Cube = VertexArray::Create(VertexBuffer::Create(vertices, {{ShaderDataType::Float3, "a_Position"},
		                                                             {ShaderDataType::Float3, "a_Color"}}),
		                             IndexBuffer::Create(indices));
		m_Camera.LookAt({0.0f, 3.0f, 8.0f}, glm::vec3(0.0f));
	}

	void OnUpdate(Timestep step) override
	{
		m_Time += step;
		const auto theta = float(0.5 * m_Time);
		m_Outer.Factors = {RotateY(-theta), Translate({0.0f, 0.0f, -4.0f})};
		m_Inner.Factors = {Scale(1.3f), RotateY(theta)};

		m_Camera.SetAspectRatio(Application::Get().GetWindow().GetAspectRatio());
		RenderCommand::SetClearColor({0.0f, 0.0f, 0.0f, 1.0f});
		RenderCommand::Clear();
		Renderer::BeginScene(m_Camera);
		Renderer::Submit(m_Shader, m_Cube, m_Outer.Multiply());
		Renderer::Submit(m_Shader, m_Cube, m_Inner.Multiply());
		Renderer::EndScene();
	}

	void OnImGuiRender() override
	{
		ImGui::Begin(Sandbox::Panel);
		UI::Hint("The right factor acts first. Swapping changes the outer cube's path, but a uniform scale and a turn "
		         "give the same in either order.");
		if (ImGui::BeginTabBar("Cubes"))
		{
			m_Outer.ShowTab("Outer cube");
			m_Inner.ShowTab("Inner cube");
			ImGui::EndTabBar();
		}
		ImGui::End();
	}

private:
	struct Product
	{
		std::array<const char*, 2> Names;
		std::array<glm::mat4, 2> Factors{};
		bool Swapped = false;

		glm::mat4 Multiply() const { return Factors[Swapped] * Factors[!Swapped]; }

		void ShowTab(const char* title)
		{
			if (!ImGui::BeginTabItem(title))
				return;
			ImGui::Checkbox("Swap the factors", &Swapped);
			UI::ShowMatrix(Names[Swapped], Factors[Swapped]);
			UI::ShowMatrix(Names[!Swapped], Factors[!Swapped]);
			UI::ShowMatrix(fmt::format("{} · {}", Names[Swapped], Names[!Swapped]), Multiply());
			ImGui::EndTabItem();
		}
	};

	Ref<Shader> m_Shader = Shader::Create("assets/shaders/VertexColor.glsl");
	Ref<VertexArray> m_Cube;
	PerspectiveCamera m_Camera{72.0f, 1.0f, 1.0f, 1000.0f};
	Product m_Outer{{"Ry(-θ)", "T(0, 0, -4)"}}, m_Inner{{"S(1.3)", "Ry(θ)"}};
	double m_Time = 0.0;
};

const bool OrbitAdded = Sandbox::AddScene<OrbitScene>("orbit", 4, "The order of transforms.");

}
