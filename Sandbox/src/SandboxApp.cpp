#include "Sandbox.h"

#include <Engine/EntryPoint.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

Engine::Application* Engine::CreateApplication(ApplicationCommandLineArgs args)
{
	std::string sceneName = "showcase";
	bool listScenes = false;
	CLI::App flags("Flags of the Sandbox.", "Sandbox");
	flags.add_option("--scene", sceneName, "The scene to open")->type_name("NAME");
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
	const Sandbox::SceneInfo& scene = Sandbox::FindScene(sceneName);
	auto app = CreateScope<Application>(ApplicationSpecification{.Name = "Sandbox", .CommandLineArgs = args});
	app->PushLayer<Sandbox::SandboxLayer>(scene);
	return app.release();
}
