#pragma once

#include "Engine/Math/Camera.h"
#include "Engine/Math/Transform.h"

#include <string_view>

namespace Engine::UI {

/// The part of a transform that a gizmo changes.
enum class GizmoMode : uint8_t
{
	Move,
	Rotate,
	Scale
};

/// What a gizmo shows, and how it snaps.
struct GizmoSettings
{
	GizmoMode Mode = GizmoMode::Move;
	/// Moves and turns along the object's own axes rather than the world's. Scaling always does.
	bool Local = false;
	/// Holding Ctrl does the opposite.
	bool Snap = false;
	float MoveStep = 0.5f, DegreesStep = 15.0f, ScaleStep = 0.1f;
};

/// The length of a gizmo's arms and the radius of its rings, in the UI's units.
constexpr float GizmoSize = 90.0f;

/// Handles in the scene that drag a transform. Call it from OnImGuiRender; the camera covers the whole window.
/// It returns whether the transform changed. A drag ends in the mode that it began in, and Escape cancels it.
bool Gizmo(std::string_view id, Transform& transform, const Camera& camera, const GizmoSettings& settings = {},
           const glm::mat4& parent = glm::mat4(1.0f));
bool IsGizmoDragging();
/// Whether Escape ended a drag in this frame.
bool WasGizmoCancelled();

/// A row of buttons for the mode, the space and snapping.
void EditGizmoSettings(GizmoSettings& settings);

}
