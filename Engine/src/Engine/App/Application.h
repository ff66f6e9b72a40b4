#pragma once

#include "Engine/App/LayerStack.h"
#include "Engine/Core/MainThread.h"
#include "Engine/Core/Time/FrameClock.h"
#include "Engine/Platform/Window.h"
#include "Engine/UI/ImGuiLayer.h"
#include "Engine/UI/Overlays.h"

#include <deque>
#include <filesystem>
#include <functional>
#include <mutex>

namespace Engine {

class AssetWatcher;
class FrameRenderer;

/// The program's name, then the arguments that the engine's own flags left over.
struct ApplicationCommandLineArgs
{
	int Count = 0;
	char** Args = nullptr;

	const char* operator[](int index) const;
};

/// Command-line flags override these.
struct ApplicationSpecification
{
	/// The window's title.
	std::string Name = "Engine";
	/// If given, the app moves there first.
	std::string WorkingDirectory;
	ApplicationCommandLineArgs CommandLineArgs;
	WindowSpecification Window;

	/// Without one, the best that works: a real GPU before a software one.
	std::optional<Backend> Api;
	/// No window and no display server.
	bool Headless = false;
	bool UI = true;
	bool ShowStats = false;
	/// Logs each complaint of Vulkan's validation layer or OpenGL's debug output as an error.
	bool Validate = false;
	/// False makes each Submit a draw of its own, and culls nothing.
	bool Merge = true;
	/// 0 means no cap.
	double MaxFps = 0.0;
	/// The seconds between calls of OnFixedUpdate.
	double FixedUpdateStep = 1.0 / 60.0;
	/// Makes every frame take this many seconds, whatever the clock says.
	std::optional<double> FrameStep;
	/// Where a SceneEditor keeps unsaved edits for the next start. Empty means nowhere. Without one: in the user's
	/// state folder, unless the app is headless or runs under `--frames`.
	std::optional<std::filesystem::path> RecoveryFolder;
	/// Any part of the name of the GPU to use. Without one, the fastest.
	std::string Gpu;
};

/// The window, the renderer and the layers. There is one at a time.
class Application : Pinned
{
public:
	explicit Application(const ApplicationSpecification& specification = {});
	virtual ~Application();

	/// The one that is running. Throws Error if there is none.
	static Application& Get();

	/// Makes a layer and pushes it. From inside a hook, the stack changes when that pass over the layers ends.
	template<std::derived_from<Layer> T, typename... Args>
	T& PushLayer(Args&&... args)
	{
		return Push<T>(LayerStack::Kind::Layer, std::forward<Args>(args)...);
	}

	/// Overlays stay above all other layers.
	template<std::derived_from<Layer> T, typename... Args>
	T& PushOverlay(Args&&... args)
	{
		return Push<T>(LayerStack::Kind::Overlay, std::forward<Args>(args)...);
	}

	/// Takes ownership.
	void PushLayer(Layer* layer) { m_Layers.Push(layer, LayerStack::Kind::Layer); }

	void PushOverlay(Layer* overlay) { m_Layers.Push(overlay, LayerStack::Kind::Overlay); }

	/// Detaches and destroys it. One that was pushed as a pointer lasts until the next frame, and may be deleted or
	/// pushed again before then. Nothing happens for an overlay, or for a layer that was never pushed.
	void PopLayer(Layer* layer) { m_Layers.Pop(layer, LayerStack::Kind::Layer); }

	void PopOverlay(Layer* overlay) { m_Layers.Pop(overlay, LayerStack::Kind::Overlay); }

	/// Ends the app after this frame. Any thread may call it.
	void Close() { m_Running = false; }

	bool IsRunning() const { return m_Running; }

	/// Runs a function at the start of the next frame. Any thread may call it.
	void SubmitToMainThread(std::function<void()> function);

	/// Moves to a backend before the next frame, keeping every resource. If it cannot start, the present one goes on.
	void SetBackend(Backend backend);

	/// Why the last SetBackend failed. Empty if it did not.
	const std::string& GetBackendError() const { return m_BackendError; }

	/// 0 means no cap.
	void SetMaxFps(double framesPerSecond);

	/// Shows frame times, draw counts and why batches broke.
	void SetShowStats(bool show) { m_Specification.ShowStats = show; }

	Window& GetWindow() { return m_Window; }

	/// Null under `--no-ui`.
	ImGuiLayer* GetImGuiLayer() { return m_UI.get(); }

	const ApplicationSpecification& GetSpecification() const { return m_Specification; }

	/// The sum of all Timesteps so far, in seconds.
	double GetTime() const { return m_Clock.GetTime(); }

	uint64_t GetFrameCount() const { return m_FrameCount; }

	/// Real time between frames, smoothed.
	float GetFrameMilliseconds() const { return m_Stats.GetAverageMilliseconds(); }

	/// Handles events, updates and draws once. While minimised it only handles events. `main` calls it in a loop.
	/// What a layer throws comes out of here, and the rest of that frame is skipped. The next frame runs as usual.
	void RunFrame();

	/// Pops every layer. `main` calls it before it destroys the app, so that OnDetach finds the app whole.
	void DetachLayers() { m_Layers.Clear(); }

private:
	template<typename T, typename... Args>
	T& Push(LayerStack::Kind kind, Args&&... args)
	{
		MainThread::Check("PushLayer");
		auto* layer = new T(std::forward<Args>(args)...);
		m_Layers.Push(layer, kind, LayerStack::Maker::Engine);
		return *layer;
	}

	void SwitchBackend(Backend backend);
	void RunQueuedWork();
	void HandleEvents();
	void Deliver(Event& event);
	void ReleaseAllInput();
	void Update(Timestep step);
	void DrawUI();
	void RunWholeFrame();
	void AbandonFrame();

	MainThread m_Thread;
	ApplicationSpecification m_Specification;
	Window m_Window;
	Scope<AssetWatcher> m_Watcher;
	Scope<FrameRenderer> m_Renderer;
	Scope<ImGuiLayer> m_UI;
	LayerStack m_Layers;

	FrameClock m_Clock;
	FramePacer m_Pacer;
	UI::StatsOverlay m_Stats;
	double m_LastFrameEnd = 0.0;
	uint64_t m_FrameCount = 0;
	std::atomic<bool> m_Running = true;
	bool m_InFrame = false;
	std::optional<Backend> m_WantedBackend;
	std::string m_BackendError;
	std::mutex m_QueueMutex;
	std::deque<std::function<void()>> m_Queue;
};

/// The client defines this. Returning null ends the program without an error.
Application* CreateApplication(ApplicationCommandLineArgs args);

/// All of `main`: reads the flags, runs the app that `create` makes, and reports errors. Returns the exit status.
int RunMain(int argc, char** argv, Application* (*create)(ApplicationCommandLineArgs));

}
