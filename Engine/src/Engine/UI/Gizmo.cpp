#include "Engine/UI/Gizmo.h"

#include "Engine/Core/Error.h"
#include "Engine/Events/Input.h"
#include "Engine/UI/GizmoHandles.h"
#include "Engine/UI/Widgets.h"

#include <glm/gtc/matrix_transform.hpp>
#include <spdlog/fmt/fmt.h>

namespace Engine::UI {

namespace {

struct Drag
{
	std::string ID;
	int LastFrame;
	GizmoFrame Frame;
	GizmoHandle Handle;
	Transform Start;
	glm::vec2 StartMouse, LastMouse;
	/// How far the mouse has gone round the centre, counter-clockwise. It may be many turns.
	float Angle = 0.0f;
};

std::optional<Drag> s_Drag;
int s_CancelledFrame = -1;

float SnapTo(float value, float step)
{
	return step > 0.0f ? std::round(value / step) * step : value;
}

/// Where the mouse is on the handle's line or plane.
std::optional<glm::vec3> Grab(const Drag& drag, const Viewport& viewport, glm::vec2 mouse)
{
	const GizmoFrame& frame = drag.Frame;
	const glm::vec3 axis = frame.Axes[drag.Handle.Axis];
	const Ray ray = viewport.GetRay(mouse);
	if (drag.Handle.Kind != GizmoHandle::Shape::Arm)
		return ray.HitPlane(frame.Center, drag.Handle.Kind == GizmoHandle::Shape::Square ? axis : frame.ToViewer);
	const auto hit = ray.HitPlane(frame.Center, frame.ToViewer - axis * glm::dot(frame.ToViewer, axis));
	return hit ? std::optional(frame.Center + axis * glm::dot(*hit - frame.Center, axis)) : std::nullopt;
}

// Each returns the text to show beside the mouse. A step of 0 does not snap.
std::string DragPosition(const Drag& drag, const Viewport& viewport, float step, const glm::mat3& toParent,
                         Transform& transform)
{
	const auto from = Grab(drag, viewport, drag.StartMouse), to = Grab(drag, viewport, Viewport::GetMouse());
	if (!from || !to)
		return {};
	glm::vec3 along = (*to - *from) * drag.Frame.Axes;
	for (int axis = 0; axis < 3; axis++)
	{
		const bool locked = drag.Handle.Kind != GizmoHandle::Shape::Dot &&
		                    (axis == drag.Handle.Axis) == (drag.Handle.Kind == GizmoHandle::Shape::Square);
		along[axis] = locked ? 0.0f : SnapTo(along[axis], step);
	}
	transform.Translation = drag.Start.Translation + toParent * (drag.Frame.Axes * along);
	return fmt::format("{:+.2f}  {:+.2f}  {:+.2f}", along.x, along.y, along.z);
}

std::string DragRotation(Drag& drag, float step, const glm::mat3& toParent, Transform& transform)
{
	const glm::vec2 from = std::exchange(drag.LastMouse, Viewport::GetMouse()) - drag.Frame.OnScreen,
	                to = Viewport::GetMouse() - drag.Frame.OnScreen;
	drag.Angle -= std::atan2(from.x * to.y - from.y * to.x, glm::dot(from, to)); // The screen's y runs down.
	const glm::vec3 axis = drag.Frame.Axes[drag.Handle.Axis];
	const float degrees =
	    SnapTo(glm::degrees(drag.Angle) * (glm::dot(axis, drag.Frame.ToViewer) < 0.0f ? -1.0f : 1.0f), step);
	const float mirror = glm::determinant(toParent) < 0.0f ? -1.0f : 1.0f;
	const glm::mat4 turned = glm::rotate(glm::mat4(1.0f), glm::radians(degrees) * mirror, toParent * axis) *
	                         Transform{{}, drag.Start.Rotation}.GetTransform();
	transform.Rotation =
	    degrees == 0.0f ? drag.Start.Rotation : Transform::FromMatrix(turned, {{}, transform.Rotation}).Rotation;
	return fmt::format("{:+.1f}°", degrees);
}

std::string DragScale(const Drag& drag, const Viewport& viewport, float step, Transform& transform)
{
	const glm::vec2 moved = Viewport::GetMouse() - drag.StartMouse;
	float factor = 1.0f + (moved.x - moved.y) / GizmoSize;
	glm::vec3 affected(1.0f);
	if (drag.Handle.Kind == GizmoHandle::Shape::Arm)
	{
		const auto from = Grab(drag, viewport, drag.StartMouse), to = Grab(drag, viewport, Viewport::GetMouse());
		if (!from || !to)
			return {};
		factor =
		    1.0f + glm::dot(*to - *from, drag.Frame.Axes[drag.Handle.Axis]) / glm::distance(*from, drag.Frame.Center);
		affected = glm::mat3(1.0f)[drag.Handle.Axis];
	}
	const float change = SnapTo(factor - 1.0f, step);
	for (int axis = 0; axis < 3; axis++) // No factor would bring back an axis that is at 0.
		transform.Scale[axis] =
		    drag.Start.Scale[axis] +
		    (drag.Start.Scale[axis] == 0.0f ? 1.0f : drag.Start.Scale[axis]) * change * affected[axis];
	return fmt::format("× {:.2f}", 1.0f + change);
}

void ContinueDrag(Drag& drag, const Viewport& viewport, const GizmoSettings& settings, const glm::mat4& parent,
                  Transform& transform)
{
	const float snap = settings.Snap != ImGui::GetIO().KeyCtrl ? 1.0f : 0.0f;
	const glm::mat3 toParent = glm::inverse(glm::mat3(parent));
	Transform dragged = transform;
	std::string text;
	if (drag.Frame.Mode == GizmoMode::Move)
		text = DragPosition(drag, viewport, settings.MoveStep * snap, toParent, dragged);
	else if (drag.Frame.Mode == GizmoMode::Rotate)
		text = DragRotation(drag, settings.DegreesStep * snap, toParent, dragged);
	else
		text = DragScale(drag, viewport, settings.ScaleStep * snap, dragged);
	if (std::isfinite(glm::dot(dragged.Translation + dragged.Rotation + dragged.Scale, glm::vec3(1.0f))))
		transform = dragged;
	if (!text.empty())
		ImGui::SetTooltip("%s", text.c_str());
}

}

bool IsGizmoDragging()
{
	return s_Drag && ImGui::GetCurrentContext() && ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
	       std::abs(ImGui::GetFrameCount() - s_Drag->LastFrame) <= 1;
}

bool WasGizmoCancelled()
{
	return ImGui::GetCurrentContext() && s_CancelledFrame == ImGui::GetFrameCount();
}

bool Gizmo(std::string_view id, Transform& transform, const Camera& camera, const GizmoSettings& settings,
           const glm::mat4& parent)
{
	RequireFrame("UI::Gizmo");
	CheckEnum("UI::Gizmo: the mode", settings.Mode, GizmoMode::Scale);
	const Viewport viewport(camera);
	const Transform before = transform;
	if (s_Drag && std::abs(ImGui::GetFrameCount() - s_Drag->LastFrame) > 1)
		s_Drag.reset();
	if (s_Drag && s_Drag->ID == id)
	{
		s_Drag->LastFrame = ImGui::GetFrameCount();
		const bool cancelled = ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
		if (cancelled)
		{
			transform = s_Drag->Start;
			s_CancelledFrame = ImGui::GetFrameCount();
		}
		else if (ImGui::IsMousePosValid())
			ContinueDrag(*s_Drag, viewport, settings, parent, transform);
		if (cancelled || !ImGui::IsMouseDown(ImGuiMouseButton_Left))
			s_Drag.reset();
		if (transform != before)
			GetTransformEdits().Emit(transform, before);
	}

	const bool dragging = s_Drag && s_Drag->ID == id;
	const auto frame = GizmoFrame::Make(viewport, transform, parent, dragging ? s_Drag->Frame.Mode : settings.Mode,
	                                    dragging ? s_Drag->Frame.Local : settings.Local);
	if (!frame)
		return transform != before;

	// A press that reached the layers is theirs: they may be turning the camera with it.
	const bool mouseIsFree =
	    !s_Drag && !ImGui::IsWindowHovered(ImGuiHoveredFlags_AnyWindow | ImGuiHoveredFlags_AllowWhenBlockedByPopup) &&
	    !ImGui::IsAnyItemActive() && !Input::IsMouseButtonPressed(Mouse::ButtonLeft);
	const std::optional<GizmoHandle> lit = dragging      ? s_Drag->Handle
	                                       : mouseIsFree ? FindGizmoHandle(*frame, viewport, Viewport::GetMouse())
	                                                     : std::nullopt;
	if (lit)
		ImGui::CaptureMouseFromApp();
	if (lit && !dragging && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
		s_Drag = {std::string(id),      ImGui::GetFrameCount(), *frame, *lit, transform,
		          Viewport::GetMouse(), Viewport::GetMouse()};
	DrawGizmoHandles(*frame, viewport, lit, dragging);
	return transform != before;
}

void EditGizmoSettings(GizmoSettings& settings)
{
	for (const auto& [mode, label, tip] : {std::tuple{GizmoMode::Move, "Move", "W"},
	                                       {GizmoMode::Rotate, "Rotate", "E"},
	                                       {GizmoMode::Scale, "Scale", "R"}})
	{
		if (ToolButton(label, tip, settings.Mode == mode))
			settings.Mode = mode;
		ImGui::SameLine(0.0f, mode == GizmoMode::Scale ? -1.0f : 2.0f);
	}
	settings.Local ^= ToolButton("Local", "Use the object's own axes", settings.Local);
	ImGui::SameLine(0.0f, 2.0f);
	settings.Snap ^= ToolButton("Snap", "Or hold Ctrl. Right-click for the steps.", settings.Snap);
	if (ImGui::BeginPopupContextItem("Steps"))
	{
		ImGui::DragFloat("Move", &settings.MoveStep, 0.01f, 0.01f, 100.0f, "%.2f");
		ImGui::DragFloat("Rotate", &settings.DegreesStep, 0.2f, 1.0f, 180.0f, "%.0f°");
		ImGui::DragFloat("Scale", &settings.ScaleStep, 0.01f, 0.01f, 10.0f, "%.2f");
		ImGui::EndPopup();
	}
}

}
