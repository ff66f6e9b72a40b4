#include "Engine/UI/GizmoHandles.h"

#include "Engine/UI/Theme.h"

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <vector>

namespace Engine::UI {

namespace {

using Shape = GizmoHandle::Shape;

constexpr float GrabDistance = 8.0f, DotRadius = 6.0f;

struct Outline
{
	GizmoHandle Handle;
	std::vector<ImVec2> Points;
};

glm::vec2 ToVec2(ImVec2 point)
{
	return {point.x, point.y};
}

/// In the order that they are grabbed in. Those seen end-on, which could not be steered, are left out.
std::vector<Outline> ListOutlines(const GizmoFrame& frame, const Viewport& viewport)
{
	std::vector<Outline> outlines;
	const auto addPoint = [&](const glm::vec3& offset) {
		const glm::vec2 point = viewport.Project(frame.Center + offset * frame.Length).value_or(frame.OnScreen);
		outlines.back().Points.emplace_back(point.x, point.y);
	};
	const auto add = [&](Shape kind, int axis, std::initializer_list<glm::vec3> offsets) {
		outlines.push_back({{kind, axis}, {}});
		std::for_each(offsets.begin(), offsets.end(), addPoint);
	};
	if (frame.Mode != GizmoMode::Rotate)
		add(Shape::Dot, 0, {{}, {}});
	for (int axis = 0; axis < 3; axis++)
	{
		const glm::vec3 along = frame.Axes[axis], u = frame.Axes[(axis + 1) % 3], v = frame.Axes[(axis + 2) % 3];
		const float facing = std::abs(glm::dot(along, frame.ToViewer));
		if (frame.Mode == GizmoMode::Move && facing > 0.2f)
			add(Shape::Square, axis,
			    {(u + v) * 0.28f, u * 0.48f + v * 0.28f, (u + v) * 0.48f, u * 0.28f + v * 0.48f, (u + v) * 0.28f});
		if (frame.Mode != GizmoMode::Rotate && facing < 0.985f)
			add(Shape::Arm, axis, {along * 0.16f, along});
		if (frame.Mode != GizmoMode::Rotate)
			continue;

		// The near half, or all of a ring that faces the viewer.
		constexpr int segments = 48;
		const float nearest = std::atan2(glm::dot(v, frame.ToViewer), glm::dot(u, frame.ToViewer)),
		            sweep = facing > 0.9f ? glm::two_pi<float>() : glm::pi<float>() * 1.1f;
		add(Shape::Ring, axis, {});
		for (int i = 0; i <= segments; i++)
		{
			const float angle = nearest + sweep * (float(i) / segments - 0.5f);
			addPoint(u * std::cos(angle) + v * std::sin(angle));
		}
	}
	return outlines;
}

float GetDistance(const Outline& outline, glm::vec2 point)
{
	float distance = FLT_MAX;
	int turns = 0;
	for (size_t i = 1; i < outline.Points.size(); i++)
	{
		const glm::vec2 start = ToVec2(outline.Points[i - 1]), edge = ToVec2(outline.Points[i]) - start,
		                offset = point - start;
		distance = std::min(distance, glm::distance(offset, edge * glm::clamp(glm::dot(offset, edge) /
		                                                                          std::max(glm::dot(edge, edge), 1e-6f),
		                                                                      0.0f, 1.0f)));
		turns += edge.x * offset.y > edge.y * offset.x ? 1 : -1;
	}
	if (outline.Handle.Kind == Shape::Square)
		return std::abs(turns) == 4 ? 0.0f : distance + GrabDistance / 2.0f;
	return outline.Handle.Kind == Shape::Dot ? distance - DotRadius : distance;
}

void DrawTip(const Outline& arm, GizmoMode mode, ImU32 color)
{
	const glm::vec2 tip = ToVec2(arm.Points[1]), along = glm::normalize(tip - ToVec2(arm.Points[0])),
	                across(-along.y, along.x);
	const auto at = [&](float forward, float side) {
		return ImVec2(tip.x + along.x * forward + across.x * side, tip.y + along.y * forward + across.y * side);
	};
	if (mode == GizmoMode::Move)
		Viewport::GetDrawList().AddTriangleFilled(at(9, 0), at(-7, 6), at(-7, -6), color);
	else
		Viewport::GetDrawList().AddQuadFilled(at(5, -5), at(5, 5), at(-5, 5), at(-5, -5), color);
}

}

std::optional<GizmoFrame> GizmoFrame::Make(const Viewport& viewport, const Transform& transform,
                                           const glm::mat4& parent, GizmoMode mode, bool local)
{
	// Its own scale is left out, so that the axes hold still while that passes through 0.
	const glm::mat4 world = parent * Transform{transform.Translation, transform.Rotation}.GetTransform();
	const glm::vec3 center = world[3];
	const auto onScreen = viewport.Project(center);
	if (!onScreen || !std::isfinite(onScreen->x + onScreen->y))
		return std::nullopt;
	glm::mat3 axes(1.0f);
	if (local || mode == GizmoMode::Scale)
	{
		Transform pose = Transform::FromMatrix(world);
		pose.Scale = glm::mix(glm::vec3(1.0f), glm::vec3(-1.0f), glm::lessThan(pose.Scale, glm::vec3(0.0f)));
		axes = pose.GetTransform();
	}
	return GizmoFrame{mode,
	                  local,
	                  center,
	                  -viewport.GetRay(*onScreen).Direction,
	                  axes,
	                  *onScreen,
	                  viewport.GetWorldPerUnit(center) * GizmoSize};
}

std::optional<GizmoHandle> FindGizmoHandle(const GizmoFrame& frame, const Viewport& viewport, glm::vec2 point)
{
	std::optional<GizmoHandle> nearest;
	float nearestDistance = GrabDistance;
	for (const Outline& outline : ListOutlines(frame, viewport))
		if (const float distance = GetDistance(outline, point); distance < nearestDistance)
		{
			nearestDistance = distance;
			nearest = outline.Handle;
		}
	return nearest;
}

void DrawGizmoHandles(const GizmoFrame& frame, const Viewport& viewport, std::optional<GizmoHandle> lit, bool onlyLit)
{
	constexpr ImU32 litColor = IM_COL32(255, 224, 96, 255), shadow = IM_COL32(10, 12, 18, 150);
	ImDrawList& list = Viewport::GetDrawList();
	for (const Outline& outline : ListOutlines(frame, viewport))
	{
		const auto& [handle, points] = outline;
		if (onlyLit && handle != lit)
			continue;
		const ImU32 color = handle == lit               ? litColor
		                    : handle.Kind == Shape::Dot ? IM_COL32(235, 238, 245, 255)
		                                                : AxisColors.at(size_t(handle.Axis));
		if (handle.Kind == Shape::Dot)
		{
			list.AddCircleFilled(points[0], DotRadius + 1.0f, shadow);
			list.AddCircleFilled(points[0], DotRadius, color);
		}
		else if (handle.Kind == Shape::Square)
		{
			list.AddConvexPolyFilled(points.data(), 4, (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 130));
			list.AddPolyline(points.data(), 4, color, ImDrawFlags_Closed, 1.5f);
		}
		else
		{
			list.AddPolyline(points.data(), int(points.size()), shadow, 0, 5.5f);
			list.AddPolyline(points.data(), int(points.size()), color, 0, 3.0f);
		}
		if (handle.Kind == Shape::Arm)
			DrawTip(outline, frame.Mode, color);
	}
}

}
