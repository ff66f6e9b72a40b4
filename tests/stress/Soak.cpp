// Runs one backend for a long time in a window, and fails if anything grows or an error is logged.
#include "OwnHeap.h"
#include "support/Process.h"

#include <Engine/Gpu/HandlePool.h>
#include <Sandbox.h>

#include <spdlog/logger.h>

#include <fstream>
#include <malloc.h>
#include <unistd.h>

using namespace Engine;

namespace {

/// Makes, changes and drops something of each kind in every frame, and saves its assets anew whenever they have loaded.
class Churn : public Layer
{
public:
	Churn(const TempFolder& folder, int& reloads) : m_Folder(folder), m_Reloads(reloads)
	{
		SaveAssets();
		m_Shader = Shader::Create(folder / "soak.glsl");
		m_Image = Texture2D::Create(folder / "soak.png");
	}

private:
	void SaveAssets() const
	{
		m_Folder.Write("soak.glsl", fmt::format(R"(#type vertex
			in vec3 a_Position; uniform mat4 u_ViewProjection, u_Transform;
			void main() {{ gl_Position = u_ViewProjection * u_Transform * vec4(a_Position, 1); }}
			#type fragment
			uniform sampler2D u_Texture; uniform float u_Version{0} = 1.0; out vec4 color;
			void main() {{ color = texture(u_Texture, vec2(0.5)) * u_Version{0}; }})",
		                                        GetVersion()));
		SavePng({GetVersion(), 1, std::vector(GetVersion(), Image::Pixel(255))}, m_Folder / "soak.png");
	}

	uint32_t GetVersion() const { return 1 + uint32_t(m_Reloads) % 2; }

	void OnUpdate(Timestep) override
	{
		if (m_Image->GetWidth() == GetVersion() && m_Shader->HasUniform(fmt::format("u_Version{}", GetVersion())))
		{
			m_Reloads++;
			SaveAssets();
		}
		const uint32_t frame = m_Frame++;
		const Ref<Framebuffer> target =
		    Framebuffer::Create({.Width = 8 + frame % 8, .Height = 8, .Samples = frame % 2 * 4});
		Renderer::BeginScene(glm::mat4(1.0f));
		target->Bind();
		m_Image->Bind();
		Renderer::Submit(m_Shader, Mesh::Plane(1 + frame % 3).Upload());
		target->Unbind();
		const Ref<TextureArray> layers = TextureArray::Create({4, 4}, 2);
		RenderCommand::Blit(target, Framebuffer::CreateFor({{layers, {frame % 2, frame % 3}}}));
		const Ref<StorageBuffer> buffer = StorageBuffer::Create(4, 0);
		layers->BindImage(0, {.Layer = 1});
		RenderCommand::Dispatch(m_Compute, 1);
		Renderer2D::DrawQuad({0, 0}, {0.2f, 0.2f}, target->GetColorAttachment());
		Renderer2D::DrawString(std::to_string(frame % 500), {0, 0}, 0.2f);
		Renderer::EndScene();
		if (frame % 100 == 0)
			target->ReadPixel(0, 0, 0);

		m_Scene.CreateEntity().AddComponent<CircleRendererComponent>();
		if (m_Scene.GetEntityCount() > 2)
			m_Scene.DestroyEntity(m_Scene.GetFirstRoot());
		m_Scene.Render(Scale(0.1f));
	}

	const TempFolder& m_Folder;
	int& m_Reloads;
	uint32_t m_Frame = 0;
	Ref<Shader> m_Shader;
	Ref<Shader> m_Compute =
	    Shader::CreateFromSource("soak", "#type compute\nlayout(rgba8) uniform image2D image; buffer B { float v; }; "
	                                     "void main() { v = imageLoad(image, ivec2(0)).r; }");
	Ref<Texture2D> m_Image;
	Scene m_Scene;
};

struct Gauge
{
	const char* Name;
	double (*Read)();
	/// How much it may rise over half of the run.
	double Slack;
	std::vector<double> Readings;
};

double CountEntries(const char* folder)
{
	return double(std::distance(std::filesystem::directory_iterator(folder), {}));
}

double ReadResidentKiB()
{
	malloc_trim(0); // Under a software driver the engine keeps freed memory.
	double pages = 0.0;
	std::ifstream("/proc/self/statm") >> pages >> pages;
	return pages * double(sysconf(_SC_PAGESIZE)) / 1024.0;
}

class Soak
{
public:
	/// The first half stays on one device, since a switch would free what that device had leaked.
	static constexpr size_t Rounds = 40, Half = Rounds / 2, WarmUp = 4, Window = 4;

	Soak(Backend backend, bool validate) : m_Backend(backend), m_App(MakeSpecification(backend, validate)) {}

	bool Run(uint64_t frames)
	{
		for (size_t round = 1; round <= Rounds; round++)
		{
			if (round > Half)
				VisitOtherBackend();
			for (const Sandbox::SceneInfo& scene : Sandbox::GetScenes())
			{
				m_App.DetachLayers();
				m_App.PushLayer<Sandbox::SandboxLayer>(scene);
				m_SceneChanges++;
				Step(scene.Name == "stress" || scene.Name == "particles" ? 1 : 5);
			}
			m_App.DetachLayers();
			m_App.SetMaxFps(0.0);
			m_App.SetShowStats(round % 2 == 0);
			RenderCommand::Reset();
			m_App.PushLayer<Churn>(m_Folder, m_Reloads);
			while (m_Frames < frames * round / Rounds)
				Step(1);
			Measure(round);
		}
		return Report();
	}

private:
	static ApplicationSpecification MakeSpecification(Backend backend, bool validate)
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(backend, 64, 48);
		specification.Headless = false;
		specification.Validate = validate;
		return specification;
	}

	void Step(int count)
	{
		for (int i = 0; i < count; i++)
		{
			if (++m_Frames % 50 == 0)
				m_App.GetWindow().SetSize(48 + m_Frames / 50 % 5 * 8, 48);
			const glm::vec2 before = m_App.GetWindow().GetSize();
			m_App.Step();
			m_Resizes += m_App.GetWindow().GetSize() != before;
		}
	}

	void VisitOtherBackend()
	{
		for (const Backend backend : {GetOther(m_Backend), m_Backend})
		{
			m_App.SetBackend(backend);
			m_App.Step(3);
			m_Switches += Renderer::GetAPI() == backend;
		}
	}

	void Measure(size_t round)
	{
		Renderer::WaitIdle();
		fmt::print("{:>2} of {}", round, Rounds);
		for (Gauge& gauge : m_Gauges)
			fmt::print(", {} {:.0f}", gauge.Name, gauge.Readings.emplace_back(gauge.Read()));
		fmt::print("\n");
		(void)std::fflush(stdout);
	}

	bool Report() const
	{
		fmt::print("{}: {} frames, {} scene changes, {} resizes, {} reloads, {} switches, {} errors\n",
		           GetName(m_Backend), m_Frames, m_SceneChanges, m_Resizes, m_Reloads, m_Switches,
		           Log::GetErrorCount());
		bool flat = true;
		for (const Gauge& gauge : m_Gauges)
			for (const size_t start : {size_t(0), Half})
			{
				// A leak lifts the least of several readings. What only comes and goes does not.
				const auto least = [&](size_t first) {
					return std::ranges::min(std::span(gauge.Readings).subspan(first, Window));
				};
				const double early = least(start + WarmUp), late = least(start + Half - Window);
				flat &= late <= early + gauge.Slack;
				fmt::print("{} {}: {:.0f} to {:.0f}{}\n", gauge.Name, start == 0 ? "on one device" : "with switches",
				           early, late, late <= early + gauge.Slack ? "" : ", WHICH IS GROWTH");
			}
		return flat && Log::GetErrorCount() == 0;
	}

	TempFolder m_Folder;
	Backend m_Backend;
	uint32_t m_Frames = 0;
	int m_SceneChanges = 0, m_Resizes = 0, m_Reloads = 0, m_Switches = 0;
	TestApp m_App;
	std::vector<Gauge> m_Gauges = {
	    {"own heap KiB", [] { return double(CountOwnHeapBytes()) / 1024.0; }, 4.0},
	    // Lavapipe keeps some 40 KiB from compiling each round's shaders, and the validation layer some 70 more.
	    {"whole heap KiB", [] { return double(mallinfo2().uordblks + mallinfo2().hblkhd) / 1024.0; },
	     m_App.GetSpecification().Validate ? 2048.0 : 1024.0},
	    {"resident KiB", ReadResidentKiB, 16384.0},
	    // An asset that has just reloaded has no handle yet. One lost in each round would show as 12.
	    {"GPU handles", [] { return double(Gpu::g_LiveHandles); }, 3.0},
	    {"files", [] { return CountEntries("/proc/self/fd"); }, 0.0},
	    {"threads", [] { return CountEntries("/proc/self/task"); }, 0.0}};
};

}

int main(int argc, char** argv)
try
{
	if (argc < 3)
		throw Error("Usage: Soak opengl|vulkan FRAMES [--validate]");
	// The layer's check for hazards between submits keeps about 10 KB of each frame, which would hide any other growth.
	setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 0);
	// Mesa 22.3 can free a fence while a rasteriser thread is still unlocking it, which now and then corrupts the heap.
	setenv("LP_NUM_THREADS", "0", 0);
	// Each switch starts new driver threads. Their arenas are limited in number, but cannot be trimmed before a
	// reading.
	mallopt(M_ARENA_MAX, 1);
	Log::GetLogger().set_level(spdlog::level::warn);
	const Backend backend = argv[1] == GetFlagName(Backend::Vulkan) ? Backend::Vulkan : Backend::OpenGL;
	return Soak(backend, argc > 3).Run(std::stoull(argv[2])) ? 0 : 1;
}
catch (const std::exception& error)
{
	ENGINE_ERROR(error.what());
	return 1;
}
