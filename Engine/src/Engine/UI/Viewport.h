#pragma once

#include "Engine/Math/Camera.h"

#include <imgui.h>

namespace Engine::UI {

/// A camera over the whole window, in the UI's units, for drawing on top of a scene and beneath the panels.
class Viewport
{
public:
	explicit Viewport(const Camera& camera)
	    : m_Camera(camera), m_Size(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y)
	{
	}

	static glm::vec2 GetMouse() { return {ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y}; }
	static ImDrawList& GetDrawList() { return *ImGui::GetBackgroundDrawList(); }

	Ray GetRay(glm::vec2 point) const { return m_Camera.ScreenPointToRay(point, m_Size); }
	std::optional<glm::vec2> Project(const glm::vec3& point) const
	{
		return m_Camera.WorldToScreenPoint(point, m_Size);
	}

	/// The length in the world that takes one unit of the screen, at a point.
	float GetWorldPerUnit(const glm::vec3& point) const
	{
		return std::abs(2.0f * (m_Camera.GetViewProjectionMatrix() * glm::vec4(point, 1.0f)).w /
		                (m_Camera.GetProjectionMatrix()[1][1] * m_Size.y));
	}

	/// Draws the part that lies beyond the near plane.
	void DrawLine(glm::vec3 from, glm::vec3 to, ImU32 color, float width) const
	{
		const auto beyondNear = [&](const glm::vec3& point) {
			return glm::dot(m_Camera.GetViewProjectionMatrix() * glm::vec4(point, 1.0f), glm::vec4(0, 0, 1, 1));
		};
		const float a = beyondNear(from), b = beyondNear(to);
		if (!(a > 0.0f || b > 0.0f))
			return;
		if (a < 0.0f || b < 0.0f)
			(a < 0.0f ? from : to) = glm::mix(from, to, a / (a - b));
		const auto start = Project(from), end = Project(to);
		if (start && end)
			GetDrawList().AddLine({start->x, start->y}, {end->x, end->y}, color, width);
	}

private:
	const Camera& m_Camera;
	glm::vec2 m_Size;
};

}
