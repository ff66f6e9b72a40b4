#include "support/Support.h"

#include <malloc.h>

class Switching : public BackendTest
{
public:
	/// Checks the picture and the open files. `growth` is the heap's, in bytes a switch.
	void SwitchAHundredTimes(bool validate, double& growth);
};
ON_BOTH_BACKENDS(Switching);

static size_t GetHeapBytes()
{
	return mallinfo2().uordblks + mallinfo2().hblkhd;
}

static ptrdiff_t CountOpenFiles()
{
	return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

void Switching::SwitchAHundredTimes(bool validate, double& growth)
{
	ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 160, 120);
	specification.Validate = validate;
	Start(specification);
	const Ref<Shader> shader = MakeShader(
	    "uniform sampler2D a, b; uniform samplerCube c; uniform vec4 tint; layout(binding = 3) uniform B { vec4 more; "
	    "};"
	    "void main() { color = texture(a, v_UV) * tint + texture(b, v_UV) * more + texture(c, vec3(1, 0, 0)); }");
	const Ref<Texture2D> crate = Texture2D::Create("assets/textures/Crate.png");
	const Ref<TextureCube> cube = TextureCube::Create(TextureSpecification());
	const Ref<UniformBuffer> block = UniformBuffer::Create(16, 3);
	const Ref<Framebuffer> drawnOnce = Framebuffer::Create({32, 32});
	Render([&] {
		drawnOnce->Bind();
		Renderer::Submit(MakeShader("void main() { color = vec4(v_UV, 0, 1); }"), Quad);
	});
	cube->SetData(0, glm::value_ptr(Pixel(0, 0, 90, 255)), 4);
	block->SetData(glm::value_ptr(glm::vec4(0.5f)), 16);
	shader->SetFloat4("tint", glm::vec4(0.5f));
	shader->SetTexture("b", drawnOnce->GetColorAttachment());
	crate->Bind();
	cube->Bind();
	auto& layer = App().PushLayer<ScriptedLayer>();
	layer.Update = [&](Timestep) { RenderCommand::Draw(shader, Quad); };
	layer.ImGuiRender = [] {
		ImGui::SetNextWindowPos({0, 0}, ImGuiCond_Once);
		ImGui::Begin("Panel");
		ImGui::CollapsingHeader("Stays open");
		ImGui::End();
	};
	App().Click(App().FindWidget("Panel/Stays open"));
	const Image before = TestApp::Capture();
	ASSERT_THAT(before.At(100, 80), testing::Ne(Black));

	size_t settledHeap = 0;
	ptrdiff_t settledFiles = 0;
	for (int i = 1; i <= 100; i++)
	{
		App().SetBackend(GetOther(Renderer::GetAPI()));
		App().Step();
		ASSERT_EQ(i % 2 == 0 ? CountDifferences(TestApp::Capture(), before)
		                     : CountDisagreements(TestApp::Capture(), before),
		          0u)
		    << "after switch " << i;
		if (i == 20)
		{
			settledHeap = GetHeapBytes();
			settledFiles = CountOpenFiles();
		}
	}
	if (!IsReferenceDriver())
		GTEST_SKIP() << "other drivers have leaks of their own, such as a file each time that SwiftShader loads";
	growth = (double(GetHeapBytes()) - double(settledHeap)) / 80.0;
	std::cout << "The heap grew by " << growth << " bytes a switch\n";
	EXPECT_EQ(CountOpenFiles(), settledFiles);
}

TEST_P(Switching, AHundredTimesChangesNothing)
{
	double growth = 0.0;
	SwitchAHundredTimes(true, growth);
	EXPECT_LT(growth, 16384.0); // Khronos' validation layer loses about 10 KB with each device.
}

TEST_P(Switching, AHundredTimesLeaksNothing)
{
	double growth = 0.0;
	SwitchAHundredTimes(false, growth);
	EXPECT_LT(growth, 1024.0); // Mesa loses 240 bytes with each Vulkan device.
}
