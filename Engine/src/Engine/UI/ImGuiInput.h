#pragma once

#include "Engine/UI/ImGuiLayer.h"

namespace Engine {

/// Feeds events to ImGui and decides which of them it takes. All that depends on how a version of ImGui reads input
/// is here.
class ImGuiInput
{
public:
	explicit ImGuiInput(Window& window);

	ImGuiLayer::Routing Feed(const Event& event);
	/// ImGui samples buttons once a frame, so a release waits until it has seen the press.
	void OnFrameBegun();

private:
	ImGuiLayer::Routing FeedKey(KeyCode key, bool down);
	ImGuiLayer::Routing FeedButton(MouseCode button, bool down);
	bool HasMouse() const;
	void Publish() const;
	void PublishPosition() const;

	Window& m_Window;
	/// In the UI's units. Nothing while the cursor is locked.
	std::optional<glm::vec2> m_Position;
	/// Numbered as in InputState.
	InputState::Buttons m_Held, m_PressedUnseen, m_Taken;
};

}
