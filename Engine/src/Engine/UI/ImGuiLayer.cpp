#include "Engine/UI/ImGuiLayer.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/Time/Profiler.h"
#include "Engine/UI/ImGuiFonts.h"
#include "Engine/UI/ImGuiInput.h"
#include "Engine/UI/ImGuiRenderer.h"
#include "Engine/UI/Theme.h"

#include <imgui.h>
#include <imgui_internal.h>

namespace Engine {

static CursorShape GetWantedCursor()
{
	switch (ImGui::GetMouseCursor())
	{
	case ImGuiMouseCursor_TextInput: return CursorShape::Text;
	case ImGuiMouseCursor_Hand: return CursorShape::Hand;
	case ImGuiMouseCursor_ResizeEW: return CursorShape::ResizeHorizontal;
	case ImGuiMouseCursor_ResizeNS: return CursorShape::ResizeVertical;
	default: return CursorShape::Arrow;
	}
}

[[maybe_unused]] static void SetFlag(void* flag, const char*, ...)
{
	*static_cast<bool*>(flag) = true;
}

/// Ends and pops whatever was left open, on which ImGui would abort. Returns whether there was anything.
static bool CloseOpenScopes()
{
	bool found = false;
#if IMGUI_VERSION_NUM < 19123
	ImGui::ErrorCheckEndFrameRecover(SetFlag, &found);
#else
	ImGui::GetIO().ConfigErrorRecoveryEnableAssert = false; // It closes them itself, and shows what they were.
#endif
	return found;
}

ImGuiLayer::ImGuiLayer(Window& window)
    : m_Window(window), m_Context(ImGui::CreateContext()), m_Input(CreateScope<ImGuiInput>(window)),
      m_Renderer(CreateScope<ImGuiRenderer>())
{
	ImGuiIO& io = ImGui::GetIO();
	io.IniFilename = nullptr; // No file appears in the user's folder, and each run starts alike.
	io.ConfigDragClickToInputText = true;
	io.ConfigWindowsMoveFromTitleBarOnly = true;
	io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset | ImGuiBackendFlags_HasMouseCursors;
	UI::ApplyTheme();
	m_Fonts = CreateScope<ImGuiFonts>(window.GetContentScale());
}

void ImGuiLayer::AddFallbackFont(const Font& font)
{
	m_Fonts->AddFallback(font);
}

ImGuiLayer::~ImGuiLayer()
{
	ImGui::DestroyContext(m_Context);
}

ImGuiLayer::Routing ImGuiLayer::Route(const Event& event)
{
	const Routing routing = m_Input->Feed(event);
	const bool typing = event.IsInCategory(EventCategoryKeyboard) && ImGui::GetIO().WantTextInput;
	return m_BlockEvents || typing ? routing : Routing::ToLayers;
}

void ImGuiLayer::BeginFrame(float seconds)
{
	ENGINE_PROFILE_SCOPE("Begin UI");
	ImGuiIO& io = ImGui::GetIO();
	const float scale = m_Window.GetContentScale();
	m_Fonts->Update(scale);
	io.DisplayFramebufferScale = {scale, scale};
	io.DisplaySize = {float(m_Window.GetWidth()) / scale, float(m_Window.GetHeight()) / scale};
	io.DeltaTime = std::max(seconds, 1e-6f);
	ImGui::NewFrame();
	m_Input->OnFrameBegun();
}

void ImGuiLayer::AbandonFrame()
{
	if (!ImGui::GetCurrentContext()->WithinFrameScope)
		return;
	CloseOpenScopes();
	ImGui::EndFrame();
}

void ImGuiLayer::EndFrame()
{
	ENGINE_PROFILE_SCOPE("Draw UI");
	if (CloseOpenScopes())
		throw Error("The frame ended with an ImGui scope open. Follow each Begin with End, and each Push with Pop.");
	ImGui::Render();
	m_Window.SetCursorShape(GetWantedCursor());
	m_Fonts->CollectStandIns(*ImGui::GetDrawData());
	m_Renderer->Draw(*ImGui::GetDrawData());
}

}
