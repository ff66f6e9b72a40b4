// Any sequence of calls gives one picture: merged or not, on either backend.
#include "support/Support.h"

namespace {

class RandomCalls
{
public:
	explicit RandomCalls(uint32_t seed) : m_Random(seed)
	{
		for (size_t i = 0; i < 5; i++)
			m_Shaders.push_back(MakeRandomShader(i));
		for (size_t i = 0; i < 16; i++)
		{
			m_Meshes.push_back(MakeRandomMesh());
			m_Textures.push_back(MakeRandomTexture());
			m_Textures.back()->Bind(uint32_t(i % 4));
		}
		const std::vector formats = {ImageFormat::RGBA8, ImageFormat::DepthStencil};
		const Ref<Texture2D> depth = Texture2D::Create({16, 16, ImageFormat::DepthStencil});
		m_Targets = {Framebuffer::Create({48, 48, formats}), Framebuffer::Create({32, 40, formats, 4}),
		             Framebuffer::CreateFor({{m_Cube, {.Layer = 2, .Level = 1}}, {depth}}),
		             Framebuffer::CreateFor({{m_Array, {.Layer = 1}}, {depth}}),
		             Framebuffer::CreateFor({{m_Volume, {.Layer = 1}}, {depth}})};
	}

	void DrawFrame()
	{
		for (int i = 0; i < 120; i++)
		{
			// Small changes between draws are where merging has the most to get wrong.
			const uint32_t kind = m_Random.Below(23);
			if (kind < 9)
				Draw();
			else if (kind < 14)
				ChangeUniform();
			else if (kind < 18)
				ChangeData();
			else if (kind < 20)
				ChangeState();
			else if (kind < 21)
				ChangeOutput();
			else
				WriteOnGpu();
		}
		m_Targets[0]->Unbind();
		RenderCommand::Reset();
		m_Target = nullptr;
	}

	std::vector<Image> ReadTargets() const
	{
		std::vector<Image> images = {TestApp::Capture()};
		for (const Ref<Framebuffer>& target : m_Targets)
			images.push_back(target->ReadImage());
		return images;
	}

private:
	static Ref<Shader> MakeRandomShader(size_t kind)
	{
		const std::array positions = {"vec4(p, 1)", "vec4(p, 1)", "vec4(p + u_List[3].xyz, 1)",
		                              "vec4(p * (1 + gl_InstanceID), 1)", "vec4(p, 1)"};
		const std::array colors = {
		    "u_Color", "u_Color * texture(u_Texture, uv)", "mix(u_Color, u_List[7], u_Pair.amount)",
		    "u_Pair.on ? fromBlock : vec4(u_Turn * u_Color.rgb, 1)", "u_Color * stored[int(u_Color.r * 4)]"};
		const std::string uniforms =
		    "struct Pair { bool on; float amount; }; uniform Pair u_Pair; uniform vec4 u_Color, u_List[12]; uniform "
		    "mat3 u_Turn; uniform sampler2D u_Texture; uniform Block { vec4 fromBlock; }; buffer Storage { vec4 "
		    "stored[]; };";
		return Shader::Create(
		    "random",
		    fmt::format("{} uniform mat4 u_ViewProjection, u_Transform; in vec3 p, n; in vec2 t; out vec2 uv; void "
		                "main() {{ uv = t; gl_Position = u_ViewProjection * u_Transform * {}; }}",
		                uniforms, positions[kind]),
		    fmt::format("{} in vec2 uv; out vec4 color; void main() {{ color = {}; }}", uniforms, colors[kind]));
	}

	Ref<VertexArray> MakeRandomMesh()
	{
		const uint32_t kind = m_Random.Below(5);
		Ref<VertexArray> mesh = (kind == 0 ? Mesh::Cube() : kind == 1 ? Mesh::Sphere(20, 14) : Mesh::Quad()).Upload();
		if (kind == 2)
		{
			mesh->SetIndexBuffer(nullptr);
			mesh->SetTopology(Topology::TriangleStrip);
		}
		if (kind == 3)
			mesh->SetIndexBuffer(m_Random.Below(2) == 0 ? nullptr
			                                            : IndexBuffer::Create(std::vector<uint16_t>{0, 1, 3}));
		if (kind == 4 && !m_Meshes.empty() && m_Random.Below(2) == 0)
			mesh = VertexArray::Create(m_Random.Pick(m_Meshes)->GetVertexBuffers()[0], mesh->GetIndexBuffer());
		return mesh;
	}

	Ref<Texture2D> MakeRandomTexture()
	{
		const uint32_t width = m_Random.Below(6) == 0 ? 4 : 2;
		Ref<Texture2D> texture =
		    Texture2D::Create({.Width = width,
		                       .Height = 4 / width,
		                       .GenerateMips = m_Random.Below(6) == 0,
		                       .MagFilter = m_Random.Below(6) == 0 ? TextureFilter::Nearest : TextureFilter::Linear});
		Fill(*texture);
		return texture;
	}

	glm::vec4 MakeColor() { return {m_Random.Vector(0, 1), m_Random.Below(2) == 0 ? 1.0f : m_Random.Between(0.3f, 1)}; }

	void Fill(Texture2D& texture)
	{
		const std::array<Pixel, 4> texels = {MakeColor() * 255.0f, MakeColor() * 255.0f, MakeColor() * 255.0f,
		                                     MakeColor() * 255.0f};
		texture.SetData(texels.data(), sizeof texels);
	}

	void Draw()
	{
		if (m_Random.Below(2) == 0)
			m_Shader = m_Random.Below(m_Shaders.size());
		const uint32_t steadiness = m_Random.Below(2) == 0 ? 2 : 100;
		const Ref<Shader>& shader = m_Shaders[m_Shader];
		const uint32_t count = m_Random.Below(40) == 0 ? 300 : 1 + m_Random.Below(10);
		for (uint32_t i = 0; i < count; i++)
		{
			Transform placement{m_Random.Vector(-1.3f, 1.3f),
			                    {0, 0, m_Random.Between(0, 6)},
			                    glm::vec3(m_Random.Between(0.04f, count > 20 ? 0.1f : 0.4f))};
			placement.Translation.z = float(m_Random.Below(3)) * 0.25f; // Ties in depth go by order.
			if (m_Random.Below(i == 0 ? 3 : steadiness) == 0)
				m_Mesh = m_Random.Below(m_Meshes.size());
			if (m_Random.Below(steadiness) == 0)
				m_Random.Pick(m_Textures)->Bind(m_Random.Below(2));
			if (m_Random.Below(2) == 0)
				shader->SetFloat4("u_Color", MakeColor());
			if (m_Random.Below(12) != 0)
				Renderer::Submit(shader, m_Meshes[m_Mesh], placement.GetTransform());
			else
				RenderCommand::Draw(shader, m_Meshes[m_Mesh], {.Count = 3});
		}
	}

	void ChangeUniform()
	{
		Shader& shader = *m_Random.Pick(m_Shaders);
		const uint32_t slot = m_Random.Below(4);
		switch (m_Random.Below(8))
		{
		case 0: shader.SetBool("u_Pair.on", slot < 2); break;
		case 1: shader.SetFloat("u_Pair.amount", m_Random.Between(0, 1)); break;
		case 2: shader.SetFloat4(slot < 2 ? "u_List[3]" : "u_List[7]", MakeColor()); break;
		case 3: shader.SetMat3("u_Turn", RotateX(m_Random.Between(0, 1))); break;
		case 4: shader.SetInt("u_Texture", int(slot)); break;
		case 5: shader.SetMat4("u_Transform", Scale(m_Random.Between(0.1f, 0.5f))); break;
		case 6: shader.SetMat4("u_ViewProjection", RotateZ(m_Random.Between(0, 6))); break;
		default: m_Random.Pick(m_Textures)->Bind(slot);
		}
	}

	void ChangeData()
	{
		const glm::vec4 value = MakeColor();
		const uint32_t index = m_Random.Below(4);
		const Ref<VertexArray>& mesh = m_Random.Below(2) == 0 ? m_Meshes[m_Mesh] : m_Random.Pick(m_Meshes);
		switch (m_Random.Below(10))
		{
		case 9: m_Storage->SetData(&value, sizeof value, index * sizeof value); break;
		case 0: m_Block->SetData(&value, sizeof value); break;
		case 1: Fill(*m_Random.Pick(m_Textures)); break;
		case 2: mesh->GetVertexBuffers()[0]->SetData(&value, sizeof(glm::vec2), index * sizeof(MeshVertex)); break;
		case 3: m_Random.Pick(m_Textures) = MakeRandomTexture(); break;
		case 4: m_Meshes[m_Mesh] = MakeRandomMesh(); break;
		case 5: m_Shaders[index] = MakeRandomShader(index); break;
		case 6: m_Random.Pick(m_Textures)->SetWrap(TextureWrap(index % 3)); break;
		case 7:
			if (mesh->GetIndexBuffer() && mesh->GetIndexBuffer()->GetIndexBytes() == sizeof index)
				mesh->GetIndexBuffer()->SetData(&index, 1, 2);
			break;
		default:
			if (m_Targets[index % 2].get() != m_Target)
				m_Targets[index % 2]->GetColorAttachment()->Bind(index);
		}
	}

	void ChangeOutput()
	{
		switch (m_Random.Below(5))
		{
		case 0:
			RenderCommand::SetStencil(
			    {.Reference = uint8_t(m_Random.Below(3)), .OnPass = StencilAction(2 + m_Random.Below(4))});
			break;
		case 1:
			RenderCommand::SetStencil({StencilTest(1 + m_Random.Below(6)), 1},
			                          {.OnDepthFail = StencilAction::Increment});
			break;
		case 2: RenderCommand::ClearStencil(uint8_t(m_Random.Below(3))); break;
		case 3: RenderCommand::SetColorMask(m_Random.Below(2) == 0, true, m_Random.Below(2) == 0, true); break;
		default:
			RenderCommand::SetBlendFunction(
			    {.Equation = m_Random.Below(2) == 0 ? BlendEquation::Min : BlendEquation::Max});
		}
	}

	void WriteOnGpu()
	{
		const Ref<Framebuffer>& source = m_Targets[m_Random.Below(4)];
		const Ref<Framebuffer>& target = m_Random.Pick(m_Targets);
		switch (m_Random.Below(6))
		{
		case 0:
			m_Storage = StorageBuffer::Create(std::array{MakeColor(), MakeColor(), MakeColor(), MakeColor()}, 0);
			break;
		case 1:
			// The last three share their depth and stencil.
			if (source != target)
				RenderCommand::Blit(source, m_Random.Below(4) == 0 ? nullptr : target,
				                    {.Stencil = source->GetArea().Width > 16, .Filter = TextureFilter::Nearest});
			break;
		case 2:
			m_Writing->SetFloat4("u_Color", MakeColor());
			RenderCommand::Draw(m_Writing, m_Meshes[m_Mesh], {.Count = 3});
			break;
		default:
			m_Mixing->SetTexture("cube", m_Cube);
			m_Mixing->SetTexture("array", m_Array);
			m_Mixing->SetTexture("volume", m_Volume);
			m_Mixing->SetTexture("result", m_Random.Pick(m_Textures));
			RenderCommand::Dispatch(m_Mixing, 1);
		}
	}

	void ChangeState()
	{
		const Rect area{int(m_Random.Below(30)) - 8, int(m_Random.Below(30)) - 8, 20 + m_Random.Below(60),
		                20 + m_Random.Below(60)};
		switch (m_Random.Below(9))
		{
		case 0: RenderCommand::SetBlendMode(BlendMode(m_Random.Below(2))); break;
		case 1: RenderCommand::SetDepthTest(m_Random.Below(2) == 0 ? DepthTest::Off : DepthTest::Less); break;
		case 2: RenderCommand::SetCullMode(CullMode::Back); break;
		case 3: RenderCommand::SetViewport(area.X, area.Y, area.Width, area.Height); break;
		case 4: RenderCommand::SetScissor(area.X, area.Y, area.Width, area.Height); break;
		case 5: RenderCommand::Reset(); break;
		case 6:
			RenderCommand::SetClearColor(MakeColor());
			RenderCommand::Clear();
			break;
		case 7:
			Renderer::EndScene();
			Renderer::BeginScene(Scale(m_Random.Between(0.6f, 1.2f)));
			break;
		default:
			for (uint32_t slot = 0; slot < 4; slot++)
				m_Textures[slot]->Bind(slot);
			m_Target = m_Target ? nullptr : m_Random.Pick(m_Targets).get();
			if (m_Target)
				m_Target->Bind();
			else
				m_Targets[0]->Unbind();
		}
	}

	Random m_Random;
	std::vector<Ref<Shader>> m_Shaders;
	std::vector<Ref<VertexArray>> m_Meshes;
	std::vector<Ref<Texture2D>> m_Textures;
	std::vector<Ref<Framebuffer>> m_Targets;
	Ref<UniformBuffer> m_Block = UniformBuffer::Create(16, 0);
	Ref<StorageBuffer> m_Storage = StorageBuffer::Create(std::vector(4, glm::vec4(1.0f)), 0);
	Ref<TextureCube> m_Cube = TextureCube::Create({32, 32});
	Ref<TextureArray> m_Array = TextureArray::Create({16, 16}, 2);
	Ref<Texture3D> m_Volume = Texture3D::Create({16, 16}, 2);
	Ref<Shader> m_Writing = Shader::Create("writing",
	                                       "buffer Storage { vec4 stored[]; }; uniform vec4 u_Color; void main() { "
	                                       "stored[3] = u_Color; gl_Position = vec4(0); }",
	                                       "void main() {}");
	Ref<Shader> m_Mixing = Shader::CreateFromSource("mixing", R"(#type compute
		layout(local_size_x = 4) in; buffer Storage { vec4 stored[]; }; layout(rgba8) uniform image2D result;
		uniform samplerCube cube; uniform sampler2DArray array; uniform sampler3D volume;
		void main() {
			int i = int(gl_LocalInvocationIndex);
			vec4 seen = max(textureLod(cube, vec3(0, 1, 0), 1.0), max(texelFetch(array, ivec3(i, 3, 1), 1), texelFetch(volume, ivec3(i * 4, 8, 1), 0)));
			stored[i] = vec4(mix(stored[i].gbr, seen.rgb, 0.25), 1);
			imageStore(result, ivec2(i, 0), stored[i]);
		})");
	Framebuffer* m_Target = nullptr;
	size_t m_Shader = 0, m_Mesh = 0;
};

}

using RandomSequences = BackendTest;
ON_BOTH_BACKENDS(RandomSequences);

TEST_P(RandomSequences, GiveOnePicture)
{
	const auto run = [&](uint32_t seed, Backend backend, bool merging) {
		Start(TestApp::MakeSpecification(backend, 96, 96));
		Renderer::SetMerging(merging);
		RandomCalls calls(seed);
		std::vector<Image> images;
		uint32_t draws = 0, submits = 0;
		for (int frame = 0; frame < 4; frame++)
		{
			Render([&] { calls.DrawFrame(); });
			draws += Renderer::GetStats().DrawCalls;
			submits += Renderer::GetStats().Submits;
			if (frame % 2 == 1)
				for (const Image& image : calls.ReadTargets())
					images.push_back(image);
		}
		EXPECT_EQ(draws < submits * 2 / 3, merging) << draws << " draws for " << submits;
		return images;
	};
	// --gtest_random_seed=N tries other sequences.
	const auto first = uint32_t(GTEST_FLAG_GET(random_seed)) * 100 + uint32_t(GetParam()) * 50;
	for (uint32_t seed = first; seed < first + 3; seed++)
	{
		const auto merged = run(seed, GetParam(), true), plain = run(seed, GetParam(), false),
		           other = run(seed, GetOther(GetParam()), true);
		for (size_t i = 0; i < merged.size(); i++)
		{
			EXPECT_EQ(CountDifferences(merged[i], plain[i]), 0u) << "seed " << seed << ", image " << i;
			EXPECT_EQ(CountDisagreements(merged[i], other[i]), 0u) << "seed " << seed << ", image " << i;
		}
	}
}
