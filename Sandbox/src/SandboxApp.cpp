#include "Sandbox.h"

#include <Engine/EntryPoint.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

Engine::Application* Engine::CreateApplication(ApplicationCommandLineArgs args)
{
	std::string sceneName = "showcase", file;
	bool listScenes = false;
	CLI::App flags("Flags of the Sandbox.", "Sandbox");
	const CLI::Option* chosen = flags.add_option("--scene", sceneName, "The scene to open")->type_name("NAME");
	const CLI::Option* open = flags.add_option("--open", file, "A saved scene or a model to open")->type_name("FILE");
	flags.add_flag("--list-scenes", listScenes, "List the scenes");
	try
	{
		flags.parse(args.Count, args.Args);
	}
	catch (const CLI::CallForHelp&)
	{
		std::cout << flags.help();
		return nullptr;
	}
	catch (const CLI::ParseError& error)
	{
		throw Error("{}. --help lists the flags.", error.what());
	}

	if (listScenes)
	{
		for (const Sandbox::SceneInfo& scene : Sandbox::GetScenes())
			fmt::print("{:<15}{}\n", scene.Name, scene.Summary);
		return nullptr;
	}
	if (!*chosen && Model::IsModelFile(file))
		sceneName = Sandbox::ModelViewer;
	const Sandbox::SceneInfo& scene = Sandbox::FindScene(sceneName);
	auto app = CreateScope<Application>(ApplicationSpecification{.Name = "Sandbox", .CommandLineArgs = args});
	SceneEditor* editor = app->PushLayer<Sandbox::SandboxLayer>(scene).FindEditor();
	if (*open && !editor)
		throw Error("--open needs a scene with an editor, and '{}' has none. Leave out --scene.", sceneName);
	if (*open)
		editor->Document.Open(file);
	return app.release();
}
