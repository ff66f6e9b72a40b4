#include "GameLayer.h"

#include <Engine/EntryPoint.h>

Engine::Application* Engine::CreateApplication(ApplicationCommandLineArgs args)
{
	auto app = CreateScope<Application>(ApplicationSpecification{.Name = "@TITLE@", .CommandLineArgs = args});
	app->PushLayer<GameLayer>();
	return app.release();
}
