#pragma once

#include "Engine/UI/Gizmo.h"
#include "Engine/UI/Viewport.h"

// The shapes of a gizmo: where they are, how they look and which one the mouse is on.
namespace Engine::UI {

struct GizmoFrame
{
	/// Nothing if the transform is behind the camera or not finite.
	static std::optional<GizmoFrame> Make(const Viewport& viewport, const Transform& transform, const glm::mat4& parent,
	                                      GizmoMode mode, bool local);

	GizmoMode Mode;
	bool Local;
	glm::vec3 Center, ToViewer;
	glm::mat3 Axes;
	glm::vec2 OnScreen;
	/// GizmoSize, in the world.
	float Length;
};

struct GizmoHandle
{
	/// A square lies across its axis and a ring goes round it. The dot in the middle is for all axes.
	enum class Shape : uint8_t
	{
		Dot,
		Square,
		Arm,
		Ring
	} Kind;
	int Axis = 0;

	bool operator==(const GizmoHandle&) const = default;
};

std::optional<GizmoHandle> FindGizmoHandle(const GizmoFrame& frame, const Viewport& viewport, glm::vec2 point);
void DrawGizmoHandles(const GizmoFrame& frame, const Viewport& viewport, std::optional<GizmoHandle> lit, bool onlyLit);

}
