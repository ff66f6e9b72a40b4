#include "support/Support.h"

#include <ctime>
#include <thread>

using Loop = BackendTest;
ON_BOTH_BACKENDS(Loop);

TEST_P(Loop, ChangesToTheStackWaitForTheEndOfThePass)
{
	for (const bool fromEvent : {false, true})
	{
		int attached = 0, updated = 0, events = 0, detached = 0, selfDetached = 0, changes = 0;
		auto& self = Start(16, 16).PushLayer<ScriptedLayer>();
		const auto change = [&] {
			changes++;
			for (int i = 0; i < 100; i++)
			{
				auto& layer = App().PushLayer<ScriptedLayer>();
				layer.Attach = [&] { attached++; };
				layer.Update = [&](Timestep) { updated++; };
				layer.Handle = [&](Event&) { events++; };
				layer.Detach = [&] { detached++; };
			}
			App().PopLayer(&self);
			EXPECT_EQ(attached + selfDetached, 0);
		};
		if (fromEvent)
			self.Handle = [&](Event&) { change(); };
		else
			self.Update = [&](Timestep) { change(); };
		self.Detach = [&] { selfDetached++; };

		App().PressKey(Key::A);
		App().Step();
		EXPECT_THAT((std::array{changes, attached, selfDetached, events, updated, detached}),
		            ElementsAre(1, 100, 1, 0, fromEvent ? 100 : 0, 0));
		Stop();
		EXPECT_EQ(detached, 100);
	}
}

TEST_P(Loop, OverlaysStayOnTopAndAWrongPopChangesNothing)
{
	std::string order;
	const auto name = [&](ScriptedLayer& layer, char letter) {
		layer.Update = [&order, letter](Timestep) { order += letter; };
		layer.Handle = [&order, letter](Event&) { order += char(std::toupper(letter)); };
		return &layer;
	};
	ScriptedLayer* overlay = name(App().PushOverlay<ScriptedLayer>(), 'o');
	ScriptedLayer* first = name(App().PushLayer<ScriptedLayer>(), 'a');
	name(App().PushLayer<ScriptedLayer>(), 'b');
	ScriptedLayer stranger;
	App().PopLayer(overlay);
	App().PopOverlay(first);
	App().PopLayer(&stranger);
	App().PopLayer(nullptr);
	EXPECT_ERROR(App().PushLayer(first), "already in the stack");
	App().PressKey(Key::A);
	App().Step();
	EXPECT_EQ(order, "OBAabo");
}

TEST_P(Loop, ALayerPoppedAndPushedInOnePassSurvives)
{
	int detached = 0, updates = 0;
	auto& layer = App().PushLayer<ScriptedLayer>();
	layer.Detach = [&] { detached++; };
	layer.Update = [&](Timestep) {
		updates++;
		App().PopLayer(&layer);
		App().PushLayer(&layer);
	};
	App().Step(3);
	EXPECT_EQ(updates, 3);
	Stop();
	EXPECT_EQ(detached, 4);
}

TEST_P(Loop, AHandledEventStaysHandled)
{
	App().PushLayer<ScriptedLayer>().Handle = [](Event& event) { ADD_FAILURE() << event; };
	int calls = 0;
	App().PushLayer<ScriptedLayer>().Handle = [&](Event& event) {
		EventDispatcher dispatcher(event);
		dispatcher.Dispatch<WindowCloseEvent>([&](WindowCloseEvent&) { return ++calls > 0; });
		dispatcher.Dispatch<WindowCloseEvent>([&](WindowCloseEvent&) { return ++calls < 0; });
		dispatcher.Dispatch<KeyPressedEvent>([&](KeyPressedEvent&) { return ++calls < 0; });
	};
	App().GetWindow().Post<WindowCloseEvent>();
	App().Step();
	EXPECT_EQ(calls, 2);
	EXPECT_TRUE(App().IsRunning());
}

TEST_P(Loop, FixedUpdatesKeepTheirRateAndSeeEachPressOnce)
{
	for (const int framesPerSecond : {20, 240})
	{
		ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 16, 16);
		specification.FrameStep = 1.0 / framesPerSecond;
		int steps = 0, presses = 0;
		Start(specification).PushLayer<ScriptedLayer>().FixedUpdate = [&](Timestep step) {
			EXPECT_FLOAT_EQ(step, 1.0f / 60.0f);
			steps++;
			presses += Input::WasKeyPressedThisFrame(Key::Space);
		};
		App().PressKey(Key::Space);
		App().Step(framesPerSecond / 2);
		EXPECT_EQ(steps, 30);
		EXPECT_EQ(presses, 1);
	}
}

TEST_P(Loop, ASlowAttachOrATimeMinimisedGivesACappedStep)
{
	ApplicationSpecification specification = TestApp::MakeSpecification(GetParam(), 16, 16);
	specification.FrameStep.reset();
	Start(specification).Step();
	std::vector<float> steps;
	auto* layer = new ScriptedLayer;
	layer->Attach = [] { std::this_thread::sleep_for(std::chrono::milliseconds(300)); };
	layer->Update = [&](Timestep step) { steps.push_back(step); };
	App().PushLayer(layer);
	App().Step();

	App().Resize(0, 0);
	int turns = 0;
	for (const Timer timer; timer.Elapsed() < 0.5f; turns++)
		App().Step();
	EXPECT_LE(turns, 11) << "a minimised app must sleep";
	App().Resize(16, 16);
	App().Step();
	EXPECT_THAT(steps, ElementsAre(float(FrameClock::MaxStep), float(FrameClock::MaxStep)));
}

TEST_P(Loop, OtherThreadsHandWorkOver)
{
	const Ref<Shader> shader = MakeFlatShader();
	std::thread::id ranOn;
	Render([&] {
		Renderer::Submit(shader, Quad);
		std::thread([&] {
			EXPECT_ERROR(Renderer::Submit(shader, Quad), "must happen on the main thread");
			EXPECT_ERROR(Texture2D::Create(1, 1), "must happen on the main thread");
			Application::Get().SubmitToMainThread([&] { ranOn = std::this_thread::get_id(); });
		}).join();
	});
	App().Step();
	EXPECT_EQ(ranOn, std::this_thread::get_id());
}

TEST_P(Loop, AResizeToNothingAndBackKeepsThePicture)
{
	const Ref<Shader> shader = MakeFlatShader();
	shader->SetFloat4("u_Color", ToColor(Red));
	auto& layer = App().PushLayer<ScriptedLayer>();
	OrbitCameraController controller({0, 0, 2});
	layer.Handle = [](Event& event) { EXPECT_GT(event.As<WindowResizeEvent>()->GetHeight(), 0u); };
	layer.Update = [&](Timestep step) {
		controller.OnUpdate(step);
		Renderer::BeginScene(controller.GetCamera());
		Renderer::Submit(shader, Quad);
		Renderer::EndScene();
	};
	App().Step();
	const Image before = TestApp::Capture();
	for (const glm::uvec2 size : {glm::uvec2(0, 0), {800, 0}, {200, 10}, {64, 64}})
	{
		App().Resize(size.x, size.y);
		App().Step();
	}
	EXPECT_EQ(before.At(32, 32), Red);
	EXPECT_EQ(CountDifferences(TestApp::Capture(), before), 0u);
}

TEST_P(Loop, APoppedLayerMayBeDeletedAsHazelTeaches)
{
	struct alignas(64) Noisy final : Layer
	{
		explicit Noisy(std::string& calls) : Calls(calls) {}
		~Noisy() override { Calls += "gone "; }
		void OnDetach() override { Calls += "detach "; }

		std::string& Calls;
	};
	for (const bool inHook : {false, true})
		for (const bool deletes : {false, true})
		{
			std::string calls;
			auto* const layer = new Noisy(calls);
			App().PushLayer(layer);
			const auto pop = [&] {
				App().PopLayer(layer);
				if (deletes)
					delete layer;
			};
			if (inHook)
				Render(pop);
			else
				pop();
			App().Step();
			EXPECT_EQ(calls, "detach gone ") << inHook << deletes;
		}
}
