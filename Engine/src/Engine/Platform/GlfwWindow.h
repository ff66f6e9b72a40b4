#pragma once

#include "Engine/Core/System/NativeSurface.h"
#include "Engine/Platform/Window.h"

struct GLFWwindow;
struct GLFWcursor;

namespace Engine {

/// A system window. GLFW ties each to one graphics API, so a change of backend makes a new one.
class GlfwWindow final : public NativeSurface
{
public:
	/// The window stays hidden until Show, so that a backend that fails to start leaves no trace.
	GlfwWindow(Backend backend, const Window& owner, bool debugContext);
	~GlfwWindow() override;

	/// Throws Error if there is no display. The result keeps GLFW running.
	static Ref<void> StartLibrary();
	static GamepadStates ReadGamepads();

	/// Appears in the place of `previous`, if there is one, and reports to `owner` from now on.
	void Show(Window& owner, GlfwWindow* previous);
	void PollEvents(double waitSeconds);

	GLFWwindow* GetHandle() const { return m_Handle; }

	void SetSize(glm::ivec2 size);
	void SetTitle(const std::string& title);
	void SetFullscreen(bool fullscreen);
	void SetCursorLocked(bool locked);
	void SetCursorShape(CursorShape shape);
	std::string GetClipboardText();
	void SetClipboardText(const std::string& text);

	FunctionLoader MakeOpenGLCurrent() override;
	void SwapOpenGLBuffers(bool vsync) override;
	bool AllowsOtherThreads() const override;
	std::pair<uint32_t, uint32_t> GetPixelSize() const override;
	std::vector<const char*> GetVulkanExtensions() override;
	void CreateVulkanSurface(void* instance, void* surface) override;

private:
	struct Placement
	{
		glm::ivec2 Position{}, Size{};
	};

	Placement GetWindowedPlacement() const;
	void ListenForEvents(Window& owner);
	static void ReportSize(GLFWwindow* handle);

	Ref<void> m_Library;
	GLFWwindow* m_Handle = nullptr;
	bool m_Fullscreen = false;
	Placement m_BeforeFullscreen;
	std::optional<bool> m_SwapWaits;
	CursorShape m_CursorShape = CursorShape::Arrow;
	std::array<GLFWcursor*, 5> m_Cursors{};
};

}
