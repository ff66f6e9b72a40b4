#include "Engine/App/Application.h"

#include "Engine/App/BackendStart.h"
#include "Engine/App/Flags.h"
#include "Engine/Assets/AssetWatcher.h"
#include "Engine/Core/Error.h"
#include "Engine/Core/Files.h"
#include "Engine/Core/System/System.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/Core/Time/Timer.h"
#include "Engine/Events/WindowEvents.h"
#include "Engine/Renderer/FrameRenderer.h"

namespace Engine {

static Application* s_Application = nullptr;

const char* ApplicationCommandLineArgs::operator[](int index) const
{
	if (index < 0 || index >= Count)
		throw Error("There is no command-line argument {}: there are {}. Check Count first.", index, Count);
	return Args[index];
}

static void CheckRange(const char* what, double value, double lowest, double highest)
{
	if (!(value >= lowest && value <= highest))
		throw Error("{} is {}, but must be {} to {}", what, value, lowest, highest);
}

static void CheckMaxFps(const char* what, double framesPerSecond)
{
	if (framesPerSecond != 0.0)
		CheckRange(what, framesPerSecond, 0.01, 1e9);
}

static ApplicationSpecification Prepare(ApplicationSpecification specification)
{
	constexpr double longestStep = 3600.0;
	Flags::Get().ApplyTo(specification);
	CheckRange("ApplicationSpecification::FixedUpdateStep", specification.FixedUpdateStep, 1e-4, longestStep);
	CheckRange("ApplicationSpecification::FrameStep", specification.FrameStep.value_or(0.0), 0.0, longestStep);
	CheckMaxFps("ApplicationSpecification::MaxFps", specification.MaxFps);
	CheckEnum("ApplicationSpecification::Api", specification.Api.value_or(Backend()), Backend::Vulkan);

	const std::filesystem::path state = Files::GetUserFolder("XDG_STATE_HOME", ".local/state");
	if (!specification.RecoveryFolder && !specification.Headless && !Flags::Get().Frames && !state.empty())
		specification.RecoveryFolder = state / "recovery" / System::GetExecutablePath().stem();
	std::error_code error;
	if (!specification.WorkingDirectory.empty())
		std::filesystem::current_path(specification.WorkingDirectory, error);
	if (error)
		throw Error("ApplicationSpecification::WorkingDirectory: cannot enter {}: {}", specification.WorkingDirectory,
		            error.message());
	return specification;
}

Application::Application(const ApplicationSpecification& specification)
    : m_Specification(Prepare(specification)), m_Window(m_Specification.Name, m_Specification.Window),
      m_Clock(m_Specification.FixedUpdateStep, m_Specification.FrameStep)
{
	ENGINE_PROFILE_SCOPE("Start application");
	InputState::Get() = {};
	m_Watcher = CreateScope<AssetWatcher>();
	StartedBackend started = StartBestBackend(m_Specification, m_Window);
	if (started.Native)
		m_Window.Adopt(std::move(started.Native));
	const FramebufferSpecification target{
	    .Width = m_Window.GetWidth(), .Height = m_Window.GetHeight(), .Samples = m_Specification.Window.Samples};
	m_Renderer = CreateScope<FrameRenderer>(std::move(started.Device), target, m_Specification.Merge);
	if (m_Specification.UI)
		m_UI = CreateScope<ImGuiLayer>(m_Window);
	s_Application = this;
}

Application::~Application()
{
	// One layer's failure must not keep the others from being detached.
	for (bool done = false; !done;)
		try
		{
			m_Layers.Clear();
			done = true;
		}
		catch (const std::exception& error)
		{
			ENGINE_ERROR(error.what());
		}
		catch (...)
		{
			ENGINE_ERROR("A layer's OnDetach threw something that is not a std::exception");
		}
	m_Queue.clear();
	s_Application = nullptr;
}

Application& Application::Get()
{
	if (!s_Application)
		throw Error("Application::Get: there is no Application yet, or any more. Move this call into a layer.");
	return *s_Application;
}

void Application::SubmitToMainThread(std::function<void()> function)
{
	if (!function)
		throw Error("Application::SubmitToMainThread: the function is empty");
	const std::lock_guard lock(m_QueueMutex);
	m_Queue.push_back(std::move(function));
}

void Application::SetBackend(Backend backend)
{
	MainThread::Check("Application::SetBackend");
	m_WantedBackend = CheckEnum("Application::SetBackend: the backend", backend, Backend::Vulkan);
}

void Application::SetMaxFps(double framesPerSecond)
{
	CheckMaxFps("Application::SetMaxFps: the rate", framesPerSecond);
	m_Specification.MaxFps = framesPerSecond;
}

void Application::SwitchBackend(Backend backend)
{
	if (backend == Renderer::GetAPI())
		return;
	ENGINE_PROFILE_SCOPE("Switch backend");
	StartedBackend started;
	try
	{
		started = StartBackend(backend, m_Specification, m_Window);
	}
	catch (const Error& error)
	{
		m_BackendError = error.what();
		ENGINE_ERROR("{} Staying on {}.", m_BackendError, GetName(GetOther(backend)));
		return;
	}
	m_BackendError.clear();
	m_Renderer->SwitchDevice(std::move(started.Device));
	if (started.Native)
		m_Window.Adopt(std::move(started.Native));
}

void Application::RunQueuedWork()
{
	// One at a time, so that the rest still run if one throws. What they add waits for the next frame.
	std::unique_lock lock(m_QueueMutex);
	for (size_t count = m_Queue.size(); count > 0; count--, lock.lock())
	{
		const std::function<void()> function = std::move(m_Queue.front());
		m_Queue.pop_front();
		lock.unlock();
		function();
	}
	lock.unlock();
	MainThread::CollectDropped();
	m_Watcher->ReloadChanged();
}

void Application::Deliver(Event& event)
{
	if (InputState::Get().Apply(event))
		m_Layers.Dispatch(event);
}

void Application::ReleaseAllInput()
{
	for (KeyCode key = 0; key < Key::Count; key++)
	{
		KeyReleasedEvent release(key);
		Deliver(release);
	}
	for (MouseCode button = 0; button < Mouse::Count; button++)
	{
		MouseButtonReleasedEvent release(button);
		Deliver(release);
	}
}

void Application::HandleEvents()
{
	InputState& input = InputState::Get();
	input.Apply(m_Window.m_Gamepads);
	while (const Scope<Event> event = m_Window.TakeEvent())
	{
		const ImGuiLayer::Routing routing = m_UI ? m_UI->Route(*event) : ImGuiLayer::Routing::ToLayers;
		if (routing == ImGuiLayer::Routing::ToLayers)
		{
			const auto* release = event->As<MouseButtonReleasedEvent>();
			const bool clicked = release && input.IsClick(release->GetMouseButton());
			Deliver(*event);
			if (clicked)
			{
				MouseClickedEvent click(release->GetMouseButton());
				Deliver(click);
			}
		}
		else if (const auto* move = event->As<MouseMovedEvent>())
			input.MousePosition = move->GetPosition();

		if (event->As<WindowLostFocusEvent>())
			ReleaseAllInput();
		if (event->As<WindowCloseEvent>() && !event->Handled)
			Close();
		if (routing == ImGuiLayer::Routing::TakenAndWait)
			break;
	}
}

void Application::Update(Timestep step)
{
	InputState& input = InputState::Get();
	input.InFixedStep = true;
	for (; m_Clock.TakeFixedStep(); input.SinceFixedStep = {})
		m_Layers.ForEach([&](Layer& layer) { layer.OnFixedUpdate(float(m_Clock.GetFixedStep())); });
	input.InFixedStep = false;

	m_Layers.ForEach([&](Layer& layer) {
		ENGINE_PROFILE_SCOPE(layer.GetName());
		layer.OnUpdate(step);
	});
}

void Application::DrawUI()
{
	m_Renderer->BeginUI();
	m_Layers.ForEach([](Layer& layer) { layer.OnImGuiRender(); });
	UI::ShowAssetErrors();
	if (m_Specification.ShowStats)
		m_Stats.Show();
	m_Renderer->ReturnToWindow();
	m_UI->EndFrame();
	m_Renderer->TakeStats();
}

void Application::AbandonFrame()
{
	InputState& input = InputState::Get();
	input.SinceFrame = input.SinceFixedStep = {}; // Or a key that a layer throws on would never go away.
	input.InFixedStep = false;
	if (m_UI)
		ImGuiLayer::AbandonFrame();
	m_Renderer->Abandon();
}

void Application::RunFrame()
{
	MainThread::Check("Application::RunFrame");
	if (std::exchange(m_InFrame, true))
		throw Error("Application::RunFrame cannot be called from inside a frame. Return from the hook first.");
	try
	{
		RunWholeFrame();
	}
	catch (...)
	{
		m_InFrame = false;
		AbandonFrame();
		throw;
	}
	m_InFrame = false;
}

void Application::RunWholeFrame()
{
	ENGINE_PROFILE_SCOPE("Frame");
	if (const auto wanted = std::exchange(m_WantedBackend, std::nullopt))
		SwitchBackend(*wanted);
	m_Window.PollEvents();
	const double start = Timer::Now();
	m_Renderer->Begin(m_Window.GetWidth(), m_Window.GetHeight());
	m_Layers.DestroyPopped();
	RunQueuedWork();
	HandleEvents();
	if (m_Window.IsMinimized())
		return;

	const auto step = float(m_Clock.Tick(Timer::Now()));
	if (m_UI)
		m_UI->BeginFrame(step);
	Update(step);
	RenderStats stats = m_Renderer->TakeStats();
	if (m_UI)
		DrawUI();
	InputState::Get().SinceFrame = {};
	m_Renderer->Submit(m_Specification.ShowStats);
	stats.CpuMilliseconds = float((Timer::Now() - start) * 1000.0);
	m_Renderer->Present(m_Window.IsVSync(), stats);
	m_FrameCount++;

	m_Pacer.Wait(m_Specification.MaxFps);
	const double end = Timer::Now();
	m_Stats.AddFrame(float((end - (m_FrameCount > 1 ? m_LastFrameEnd : start)) * 1000.0));
	m_LastFrameEnd = end;
}

}
