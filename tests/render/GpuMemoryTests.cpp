// Beyond a fixed few megabytes, the GPU holds under twice the size of the user's meshes and textures.
#include "support/DriverHooks.h"
#include "support/Support.h"

#include <mutex>
#include <numeric>

/// Counts what is asked of the driver.
class GpuMemory : public BackendTest
{
public:
	static constexpr size_t Allowance = size_t(12) << 20;

	GpuMemory()
	{
		App().Step(3);
		Renderer::WaitIdle();
		HOOK(Hooks, vkAllocateMemory,
		     [this](auto real, auto device, auto* info, auto callbacks, VkDeviceMemory* memory) {
			     const VkResult result = real(device, info, callbacks, memory);
			     Note('m', std::bit_cast<uint64_t>(*memory), info->allocationSize);
			     return result;
		     });
		HOOK(Hooks, vkFreeMemory, [this](auto real, auto device, VkDeviceMemory memory, auto callbacks) {
			Note('m', std::bit_cast<uint64_t>(memory), 0);
			real(device, memory, callbacks);
		});
		HOOK(Hooks, glNamedBufferStorage, [this](auto real, GLuint name, GLsizeiptr bytes, auto... rest) {
			Note('b', name, size_t(bytes));
			real(name, bytes, rest...);
		});
		const auto makeTexture = [this](auto real, GLuint name, GLsizei levels, GLenum format, auto... sides) {
			Note('t', name, (size_t(sides) * ...) * (levels > 1 ? 16 : 12) / 3);
			real(name, levels, format, sides...);
		};
		HOOK(Hooks, glTextureStorage2D, makeTexture);
		HOOK(Hooks, glTextureStorage3D, makeTexture);
		const auto destroy = [this](char kind) {
			return [this, kind](auto real, GLsizei count, const GLuint* names) {
				for (const GLuint name : std::span(names, size_t(count)))
					Note(kind, name, 0);
				real(count, names);
			};
		};
		HOOK(Hooks, glDeleteBuffers, destroy('b'));
		HOOK(Hooks, glDeleteTextures, destroy('t'));
	}

	~GpuMemory() override { Stop(); }

	/// The bytes held once frames of this have settled.
	size_t Measure(const std::function<void()>& draw, int frames)
	{
		for (int frame = 0; frame < frames; frame++)
			Render(draw);
		return std::accumulate(m_Held.begin(), m_Held.end(), size_t(0),
		                       [](size_t sum, const auto& entry) { return sum + entry.second; });
	}

	DriverHooks Hooks;

private:
	void Note(char kind, uint64_t object, size_t bytes)
	{
		const std::lock_guard lock(m_Mutex);
		m_Held[{kind, object}] = bytes;
	}

	std::mutex m_Mutex;
	std::map<std::pair<char, uint64_t>, size_t> m_Held;
};

ON_BOTH_BACKENDS(GpuMemory);

TEST_P(GpuMemory, SpritesTakeUnderTwiceTheirSize)
{
	for (const auto& [mipmaps, alike] : {std::pair{true, false}, {false, false}, {true, true}, {false, true}})
	{
		Random random(1);
		std::vector<Ref<Texture2D>> sprites;
		size_t bytes = 0;
		while (bytes < size_t(25) << 20)
		{
			const glm::uvec2 size =
			    alike ? glm::uvec2(256) : glm::uvec2(40 + random.Below(217), 40 + random.Below(217));
			sprites.push_back(Texture2D::Create({.Width = size.x, .Height = size.y, .GenerateMips = mipmaps}));
			sprites.back()->SetData(std::vector(size_t(size.x) * size.y, Red).data(), size_t(size.x) * size.y * 4);
			bytes += size_t(size.x) * size.y * 4;
		}
		const auto draw = [&] {
			for (const Ref<Texture2D>& sprite : sprites)
				Renderer2D::DrawQuad({0, 0}, {0.1f, 0.1f}, sprite);
		};
		const size_t held = Measure(draw, 4);
		EXPECT_GT(held, bytes);
		EXPECT_LT(held, 2 * bytes) << "mipmaps " << mipmaps << ", alike " << alike;
		sprites.resize(3);
		EXPECT_LT(Measure(draw, 8), Allowance) << "mipmaps " << mipmaps << ", alike " << alike;
		sprites.clear();
		Measure(draw, 1);
	}
}

TEST_P(GpuMemory, TexturesThatAreLoadedAsTheyAreDrawnEndInOneArray)
{
	const Ref<Shader> shader = MakeTextureShader();
	std::array<Ref<Texture2D>, 64> textures;
	constexpr size_t side = 256, bytes = side * side * 4;
	const auto draw = [&] {
		for (size_t i = 0; i < textures.size(); i++)
		{
			if (!textures[i])
				(textures[i] = Texture2D::Create(side, side))
				    ->SetData(std::vector(side * side, Pixel(i, 0, 0, 255)).data(), bytes);
			textures[i]->Bind();
			Renderer::Submit(shader, Quad, Translate({(float(i) - 31.5f) / 32, 0, 0}) * Scale({1.0f / 32, 2, 1}));
		}
	};
	size_t inFirstFrame = 0;
	const Image first = Render([&] {
		draw();
		inFirstFrame = Measure({}, 0);
	});
	EXPECT_LT(inFirstFrame, textures.size() * bytes * 3 + Allowance) << "with the uploads";
	EXPECT_LT(Measure(draw, 5), textures.size() * bytes * 2);
	EXPECT_EQ(Renderer::GetStats().DrawCalls, 1u);
	EXPECT_EQ(CountDifferences(Render(draw), first), 0u);
	for (uint32_t i = 0; i < textures.size(); i++)
		EXPECT_EQ(first.At(i, 9), Pixel(i, 0, 0, 255));
}

TEST_P(GpuMemory, MeshesTakeUnderTwiceTheirSizeAndGiveItBack)
{
	const Ref<Shader> shader = MakeFlatShader();
	std::vector<Ref<VertexArray>> meshes;
	size_t bytes = 0;
	for (uint32_t i = 0; bytes < size_t(30) << 20; i++)
	{
		meshes.push_back((i % 2 == 0 ? Mesh::Sphere(20 + i % 50, 40) : Mesh::Cube()).Upload());
		bytes += meshes.back()->GetVertexBuffers()[0]->GetBytes().size() +
		         meshes.back()->GetIndexBuffer()->GetBytes().size();
	}
	const auto draw = [&] {
		for (size_t i = 0; i < meshes.size(); i++)
			for (int copy = 0; copy < 8; copy++) // Each cube would like to be repeated.
				Renderer::Submit(shader, meshes[i], i % 2 == 0 ? Translate({9, 0, 0}) : Scale(0.01f));
	};
	const size_t held = Measure(draw, 4);
	EXPECT_GT(held, bytes / 2);
	EXPECT_LT(held, 2 * bytes);
	meshes.resize(10);
	const Image before = Render(draw);
	EXPECT_LT(Measure(draw, 20), Allowance);
	EXPECT_EQ(CountDifferences(Render(draw), before), 0u);
}

TEST_P(GpuMemory, AMeshThatIsRewrittenForEachObjectSettles)
{
	const Ref<Shader> shader = MakeFlatShader();
	const MeshData data = Mesh::Sphere();
	const Ref<VertexArray> mesh = MeshData(data).Upload();
	const auto draw = [&] {
		for (int i = 0; i < 150; i++)
		{
			mesh->GetVertexBuffers()[0]->SetData(data.Vertices.data(), std::span(data.Vertices).size_bytes());
			Renderer::Submit(shader, mesh, Scale(0.0f), {.Count = 3});
		}
	};
	const size_t settled = Measure(draw, 6);
	for (int frame = 0; frame < 20; frame++)
		ASSERT_EQ(Measure(draw, 1), settled) << frame;
}
