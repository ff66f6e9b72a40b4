// A Scene of moving cubes beside the plain Submit loop over the same cubes, and the editor's costs.
#include "Timing.h"
#include "support/Process.h"

#include <Engine.h>

#include <random>
#include <thread>

using namespace Engine;

namespace {

class CubesLayer : public Layer
{
public:
	explicit CubesLayer(size_t count)
	{
		std::mt19937 generator(1);
		const auto random = [&](glm::vec3 size) {
			std::uniform_real_distribution<float> unit(-1.0f, 1.0f);
			return size * glm::vec3{unit(generator), unit(generator), unit(generator)};
		};
		for (size_t i = 0; i < count; i++)
		{
			const Transform transform{random({90, 50, 25}), random(glm::vec3(3.0f))};
			m_Objects.push_back({transform.GetTransform(), {glm::abs(random(glm::vec3(1.0f))), 1.0f}});
			m_Transforms.push_back(transform);
			Editor.Selected = Stage.CreateEntity("Cube");
			Editor.Selected.GetTransform() = transform;
			Editor.Selected.AddComponent<MeshComponent>();
			Editor.Selected.AddComponent<MaterialComponent>(m_Objects.back().second);
		}
	}

	void OnUpdate(Timestep) override
	{
		if (UseScene)
		{
			Stage.Each<Transform>([&](Entity, Transform& transform) {
				(Turning ? transform.Rotation : transform.Translation).x += 1e-4f;
			});
			Stage.Render(Editor.GetCamera());
			return;
		}
		const Ref<VertexArray> cube = MeshLibrary::Get("cube");
		Renderer::BeginScene(Editor.GetCamera());
		for (size_t i = 0; i < m_Objects.size(); i++)
		{
			auto& [matrix, color] = m_Objects[i];
			(Turning ? m_Transforms[i].Rotation.x : matrix[3].x) += 1e-4f;
			m_Shader->SetFloat4("u_Color", color);
			Renderer::Submit(m_Shader, cube, Turning ? m_Transforms[i].GetTransform() : matrix);
		}
		Renderer::EndScene();
	}

	void OnImGuiRender() override
	{
		if (UseEditor)
			Editor.OnImGuiRender();
	}

	Scene Stage;
	SceneEditor Editor{Stage, OrbitCameraController({0, 0, 120})};
	bool UseScene = false, UseEditor = false, Turning = false;

private:
	Ref<Shader> m_Shader = Shader::Create("assets/shaders/Faceted.glsl");
	std::vector<std::pair<glm::mat4, glm::vec4>> m_Objects;
	std::vector<Transform> m_Transforms;
};

}

/// Play and Stop beside a load, for entities that each have a script with a field.
static void TimePlaying(size_t count)
{
	struct Mover : ScriptableEntity
	{
		void ListFields(Fields& fields) override { fields("Speed", Speed); }
		void OnUpdate(Timestep step) override { GetComponent<Transform>().Translation.x += Speed * step; }
		float Speed = 1.0f;
	};
	RegisterScript<Mover>("Mover");
	for (const bool scripted : {false, true})
	{
		Application app({.Api = Backend::OpenGL, .UI = false});
		auto& layer = app.PushLayer<CubesLayer>(count);
		if (scripted)
			layer.Stage.Each<Transform>(
			    [](Entity entity, Transform&) { entity.AddComponent<NativeScriptComponent>().Bind("Mover"); });
		const TempFolder folder;
		layer.Stage.Save(folder / "scene.json");
		const double load = Time(3, [&] { layer.Stage.Load(folder / "scene.json"); });
		std::vector<double> play, update, stop;
		for (int run = 0; run < 5; run++)
		{
			play.push_back(Time(1, [&] { layer.Editor.Play(); }));
			update.push_back(Time(5, [&] { layer.Stage.OnUpdate(1.0f / 60.0f); }));
			stop.push_back(Time(1, [&] { layer.Editor.Stop(); }));
		}
		fmt::print("| {}{} | {:.0f} | {:.1f} | {:.2f} | {:.1f} | {:.2f} | {:.2f} |\n", count,
		           scripted ? " with scripts" : "", load, Median(play), Median(play) / load, Median(stop),
		           Median(stop) / load, Median(update));
	}
}

static void TimePrefab(size_t parts)
{
	constexpr size_t entities = 50'000;
	const auto makeByHand = [&](Scene& scene) {
		Entity root;
		for (size_t i = 0; i < parts; i++)
		{
			const Entity part = scene.CreateEntity("Part");
			part.GetTransform().Translation.x = float(i);
			part.AddComponent<MeshComponent>();
			part.AddComponent<MaterialComponent>(glm::vec4(0.5f));
			if (root)
				part.SetParent(root, false);
			else
				root = part;
		}
	};
	const TempFolder folder;
	const std::string path = (folder / "prefab.json").string();
	Scene source;
	makeByHand(source);
	source.Save(path);
	std::array<std::vector<double>, 2> times;
	for (size_t run = 0; run < 22; run++)
	{
		Scene scene;
		scene.Instantiate(path);
		times[run % 2].push_back(Time(1,
		                              [&] {
			                              for (size_t i = 0; i < entities / parts; i++)
				                              run % 2 == 0 ? makeByHand(scene) : void(scene.Instantiate(path));
		                              }) *
		                         1000.0 / double(entities) * double(parts));
	}
	fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} |\n", parts, Median(times[0]), Median(times[1]),
	           Median(times[1]) / Median(times[0]));
}

/// The slowest hundredth of the frames is what a stall to look at files would show in.
static void TimeWatching(size_t files)
{
	Application app({.Window = {.VSync = false}, .Api = Backend::OpenGL, .UI = false});
	const TempFolder folder;
	SavePng({1, 1, {{}}}, folder / "0.png");
	std::vector<Ref<Texture2D>> textures;
	for (size_t i = 1; i <= files; i++)
	{
		std::filesystem::copy_file(folder / "0.png", folder / fmt::format("{}.png", i));
		textures.push_back(Texture2D::Create(folder / fmt::format("{}.png", i)));
	}
	std::vector<double> frames;
	for (const Timer timer; timer.Elapsed() < 3.0f; std::this_thread::sleep_for(std::chrono::milliseconds(5)))
		frames.push_back(Time(1, [&] { app.RunFrame(); }));
	std::ranges::sort(frames);
	fmt::print("| {} | {:.2f} | {:.2f} |\n", files, Median(frames), frames[frames.size() * 99 / 100]);
}

int main()
try
{
	fmt::print("| Entities | Moving: loop, Scene | ÷ loop | Turning: loop, Scene | ÷ loop | Editor adds | Pick | Save "
	           "| Load |\n|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
	for (const size_t count : {1'000, 100'000})
	{
		Application app({.Window = {.VSync = false}, .Api = Backend::OpenGL});
		auto& layer = app.PushLayer<CubesLayer>(count);
		const auto timeFrame = [&](bool scene, bool turning, bool editor) {
			std::tie(layer.UseScene, layer.Turning, layer.UseEditor) = std::tuple(scene, turning, editor);
			return Time(151, [&] { app.RunFrame(); });
		};
		const double loop = timeFrame(false, false, false), scene = timeFrame(true, false, false),
		             edited = timeFrame(true, false, true);
		const double turningLoop = timeFrame(false, true, false), turningScene = timeFrame(true, true, false);
		float x = 0.0f;
		const double pick = Time(51, [&] {
			layer.Stage.Pick(layer.Editor.GetCamera().ScreenPointToRay({x += 25.0f, 360.0f}, {1280, 720}));
		});
		const TempFolder folder;
		const double save = Time(3, [&] { layer.Stage.Save(folder / "scene.json"); }),
		             load = Time(3, [&] { layer.Stage.Load(folder / "scene.json"); });
		fmt::print("| {} | {:.2f}, {:.2f} | {:.2f} | {:.2f}, {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.0f} | {:.0f} |\n",
		           count, loop, scene, scene / loop, turningLoop, turningScene, turningScene / turningLoop,
		           edited - scene, pick, save, load);
	}
	fmt::print("\n| Entities | Load | Play | ÷ load | Stop | ÷ load | OnUpdate |\n|---|--:|--:|--:|--:|--:|--:|\n");
	TimePlaying(100'000);
	fmt::print("\n| Entities in a prefab | By hand, µs | Instantiate | ÷ by hand |\n|--:|--:|--:|--:|\n");
	for (const size_t parts : {1, 10, 1000})
		TimePrefab(parts);
	fmt::print("\n| Watched files | Empty frame | Its slowest 1% |\n|--:|--:|--:|\n");
	for (const size_t files : {0, 10'000})
		TimeWatching(files);
	return 0;
}
catch (const std::exception& error)
{
	fmt::print(stderr, "{}\n", error.what());
	return 1;
}
