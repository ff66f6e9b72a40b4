#include "GameLayer.h"

using namespace Engine;

static void TheShipFliesRight(Backend backend)
{
	TestApp app(backend, 640, 360);
	const GameLayer& game = app.PushLayer<GameLayer>();
	const auto isShipInTheMiddle = [] { return TestApp::Capture().At(320, 190).r > 200; };
	app.Step();
	ENGINE_ASSERT(isShipInTheMiddle(), "The ship should start in the middle");

	app.TapKey(Key::Right, 30); // Half a second.
	ENGINE_ASSERT(std::abs(game.GetPosition().x - 2.0f) < 0.1f, "The ship is at {}", game.GetPosition());
	ENGINE_ASSERT(!isShipInTheMiddle(), "The ship should have left the middle");
}

int main()
{
	for (const Backend backend : {Backend::OpenGL, Backend::Vulkan})
	{
		try
		{
			TheShipFliesRight(backend);
		}
		catch (const Error& error)
		{
			ENGINE_ERROR("On {}: {}", GetName(backend), error.what());
		}
	}
	// A missing asset and a message from validation count too.
	return Log::GetErrorCount() == 0 ? 0 : 1;
}
