#pragma once

#include "Engine/Platform/Window.h"

struct ImGuiContext;

namespace Engine {

class Font;
class ImGuiFonts;
class ImGuiInput;
class ImGuiRenderer;

/// Dear ImGui, fed from the engine's events and drawn with its renderer, so it needs nothing from a backend.
class ImGuiLayer : Pinned
{
public:
	/// What became of an event.
	enum class Routing : uint8_t
	{
		ToLayers,
		Taken,
		/// ImGui must run a frame before it can tell who the following events belong to.
		TakenAndWait
	};

	explicit ImGuiLayer(Window& window);
	~ImGuiLayer();

	/// With false, layers get input that the UI has too, except typing. For a scene shown inside an ImGui window.
	void BlockEvents(bool block) { m_BlockEvents = block; }
	/// Gives the UI a font for the characters that its own lacks, such as Chinese. They load as they are shown.
	void AddFallbackFont(const Font& font);

private:
	friend class Application;

	Routing Route(const Event& event);
	void BeginFrame(float seconds);
	void EndFrame();
	/// Ends the frame, if one is open, without drawing it.
	static void AbandonFrame();

	Window& m_Window;
	ImGuiContext* m_Context;
	Scope<ImGuiInput> m_Input;
	Scope<ImGuiRenderer> m_Renderer;
	Scope<ImGuiFonts> m_Fonts;
	bool m_BlockEvents = true;
};

}
