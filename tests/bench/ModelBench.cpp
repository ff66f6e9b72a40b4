// Loading beside assimp alone, and many lit copies of a model.
#include "Timing.h"
#include "support/ModelFiles.h"
#include "support/Process.h"

#include <Engine.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>

using namespace Engine;

namespace {

/// Milliseconds to read a file and free assimp's copy of it.
double LoadOnce(std::string_view loader, const char* path)
{
	Ref<Model> kept;
	return Time(1, [&] {
		if (loader == "engine")
			kept = Model::Load(path);
		else
			aiReleaseImport(
			    aiImportFile(path, std::string_view(path).ends_with(".obj") ? unsigned(aiProcess_Triangulate) : 0u));
	});
}

/// Each load has a new process, so that none inherits another's warm heap.
void TimeLoad(const TempFolder& folder, const std::string& name, const std::string& bytes, size_t triangles)
{
	const std::string path = folder.Write(name, bytes).string();
	std::vector<double> own, engine;
	for (int pass = 0; pass < 7; pass++)
	{
		own.push_back(std::stod(RunProcess({GetProgram("BenchModels"), "assimp", path}).Output));
		engine.push_back(std::stod(RunProcess({GetProgram("BenchModels"), "engine", path}).Output));
	}
	fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.2f} |\n", name, triangles, Median(own), Median(engine),
	           Median(engine) / Median(own));
}

struct CopiesLayer : Layer
{
	void OnUpdate(Timestep) override
	{
		PerspectiveCamera camera;
		camera.LookAt({0, 130, 60}, {});
		if (AsEntities)
		{
			Stage.Render(camera);
			return;
		}
		Lit.BeginScene(camera);
		Lit.AddLight(DirectionalLight(), {0.33f, -0.79f, -0.51f});
		for (const glm::vec3& place : Places)
			Shown->Submit(Lit, Translate(place));
		Lit.EndScene();
	}

	Ref<Model> Shown;
	std::vector<glm::vec3> Places;
	LitRenderer Lit;
	Scene Stage;
	bool AsEntities = false;
};

void TimeCopies(const std::filesystem::path& path, int copies)
{
	Application app({.Window = {.VSync = false}, .Api = Backend::OpenGL, .UI = false});
	auto& layer = app.PushLayer<CopiesLayer>();
	layer.Shown = Model::Load(path);
	layer.Stage.CreateEntity().AddComponent<Sky>();
	const Entity sun = layer.Stage.CreateEntity();
	sun.AddComponent<DirectionalLight>();
	sun.GetTransform().Rotation.x = -1.0f;
	for (int i = 0; i < copies; i++)
		layer.Stage.AddModel(*layer.Shown).GetTransform().Translation =
		    layer.Places.emplace_back(i % 100 - 50, 0, i / 100 - 50);
	fmt::print("| {} |", copies);
	for (const bool asEntities : {false, true})
	{
		layer.AsEntities = asEntities;
		const double time = Time(51, [&] { app.RunFrame(); });
		fmt::print(" {} | {:.2f} |", Renderer::GetStats().DrawCalls, time);
	}
	fmt::print("\n");
}

}

int main(int argc, char** argv)
try
{
	if (argc == 3)
	{
		fmt::print("{}", LoadOnce(argv[1], argv[2]));
		return 0;
	}
	const TempFolder folder;
	fmt::print("| File | Triangles | assimp alone, ms | Model::Load, ms | ÷ assimp |\n|---|--:|--:|--:|--:|\n");
	for (const auto& [side, parts] : {std::pair{50u, 1}, {708u, 1}, {41u, 300}})
	{
		GltfWriter file;
		const MeshData mesh = Mesh::Plane(side);
		for (int part = 0; part < parts; part++)
			file.AddObject(file.MakePrimitive(mesh));
		TimeLoad(folder, parts == 1 ? "one mesh.glb" : "300 meshes.glb", file.ToGlb(),
		         mesh.Indices.size() / 3 * size_t(parts));
		if (parts == 1)
			TimeLoad(folder, "one mesh.obj", ToObj(mesh), mesh.Indices.size() / 3);
	}

	GltfWriter file;
	for (const MeshData& part : {Mesh::Cube(), Mesh::Sphere(), Mesh::Cylinder()})
		file.AddObject(file.MakePrimitive(part), {{"translation", {0, file.Json["scenes"][0]["nodes"].size(), 0}}});
	fmt::print(
	    "\n| Copies of a 3-part model | Submit: draws | CPU, ms | Scene: draws | CPU, ms |\n|--:|--:|--:|--:|--:|\n");
	for (const int copies : {1, 10'000})
		TimeCopies(folder.Write("three.glb", file.ToGlb()), copies);
	return 0;
}
catch (const std::exception& error)
{
	fmt::print(stderr, "{}\n", error.what());
	return 1;
}
