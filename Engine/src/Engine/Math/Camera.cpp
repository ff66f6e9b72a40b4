#include "Engine/Math/Camera.h"

#include "Engine/Core/Error.h"
#include "Engine/Math/Transform.h"

#include <glm/gtc/matrix_transform.hpp>

namespace Engine {

static bool IsSpan(float from, float to)
{
	return std::isfinite(to - from) && from != to;
}

void Camera::SetMatrices(const glm::mat4& projection, const glm::mat4& view)
{
	m_Projection = projection;
	m_View = view;
	m_ViewProjection = projection * view;
}

Ray Camera::ScreenPointToRay(glm::vec2 point, glm::vec2 viewportSize) const
{
	const glm::dvec2 clip = glm::dvec2(point / viewportSize * 2.0f - 1.0f) * glm::dvec2(1.0, -1.0);
	const glm::dmat4 toWorld = glm::inverse(glm::dmat4(m_Projection) * glm::dmat4(m_View));
	const auto unproject = [&](double depth) {
		const glm::dvec4 world = toWorld * glm::dvec4(clip, depth, 1.0);
		return glm::dvec3(world) / world.w;
	};
	return {unproject(-1.0), glm::normalize(unproject(0.0) - unproject(-1.0))};
}

std::optional<glm::vec2> Camera::WorldToScreenPoint(const glm::vec3& point, glm::vec2 viewportSize) const
{
	const glm::vec4 clip = m_ViewProjection * glm::vec4(point, 1.0f);
	if (clip.w <= 0.0f)
		return std::nullopt;
	return (glm::vec2(clip.x, -clip.y) / clip.w + 1.0f) * 0.5f * viewportSize;
}

void OrthographicCamera::SetProjection(float left, float right, float bottom, float top)
{
	if (!IsSpan(left, right) || !IsSpan(bottom, top))
		throw Error("OrthographicCamera: the view {}..{} by {}..{} needs a finite width and height that are not 0",
		            left, right, bottom, top);
	SetMatrices(glm::ortho(left, right, bottom, top, -1.0f, 1.0f), GetViewMatrix());
}

void OrthographicCamera::SetPosition(const glm::vec3& position)
{
	m_Position = position;
	SetMatrices(GetProjectionMatrix(), RotateZ(glm::radians(-m_Rotation)) * Translate(-m_Position));
}

void OrthographicCamera::MoveOnScreen(glm::vec2 offset)
{
	SetPosition(m_Position + glm::vec3(RotateZ(glm::radians(m_Rotation)) * glm::vec4(offset, 0.0f, 0.0f)));
}

void OrthographicCamera::SetRotation(float degrees)
{
	m_Rotation = degrees;
	SetPosition(m_Position);
}

void PerspectiveCamera::SetPerspective(float fovYDegrees, float aspect, float nearClip, float farClip)
{
	if (!(fovYDegrees > 0.0f && fovYDegrees < 180.0f))
		throw Error("PerspectiveCamera: the field of view is {}, but must be between 0 and 180 degrees", fovYDegrees);
	const float top = nearClip * std::tan(glm::radians(fovYDegrees) / 2.0f);
	SetFrustum(-top * aspect, top * aspect, -top, top, nearClip, farClip);
}

void PerspectiveCamera::SetFrustum(float left, float right, float bottom, float top, float nearClip, float farClip)
{
	if (!(nearClip > 0.0f && farClip > nearClip) || !std::isfinite(farClip))
		throw Error("PerspectiveCamera: near is {} and far is {}, but 0 < near < far must hold", nearClip, farClip);
	if (!IsSpan(left, right) || !IsSpan(bottom, top))
		throw Error("PerspectiveCamera: the view {}..{} by {}..{} needs a finite width and height that are not 0. "
		            "Check the aspect ratio.",
		            left, right, bottom, top);
	m_Left = left;
	m_Right = right;
	m_Bottom = bottom;
	m_Top = top;
	m_Near = nearClip;
	m_Far = farClip;
	SetMatrices(glm::frustum(left, right, bottom, top, nearClip, farClip), GetViewMatrix());
}

void PerspectiveCamera::SetAspectRatio(float aspect)
{
	const float center = (m_Left + m_Right) / 2.0f, halfWidth = (m_Top - m_Bottom) * aspect / 2.0f;
	SetFrustum(center - halfWidth, center + halfWidth, m_Bottom, m_Top, m_Near, m_Far);
}

float PerspectiveCamera::GetFieldOfView() const
{
	return glm::degrees(std::atan(m_Top / m_Near) - std::atan(m_Bottom / m_Near));
}

float PerspectiveCamera::GetHorizontalFieldOfView() const
{
	return glm::degrees(std::atan(m_Right / m_Near) - std::atan(m_Left / m_Near));
}

void PerspectiveCamera::LookAt(const glm::vec3& eye, const glm::vec3& target, const glm::vec3& up)
{
	constexpr float tiny = 1e-6f;
	const glm::vec3 back =
	    glm::distance(eye, target) > tiny ? glm::normalize(eye - target) : glm::vec3(0.0f, 0.0f, 1.0f);
	glm::vec3 right(1.0f, 0.0f, 0.0f);
	for (const glm::vec3& candidate : {up, glm::vec3(0.0f, 0.0f, -1.0f), glm::vec3(0.0f, 1.0f, 0.0f)})
		if (const glm::vec3 across = glm::cross(candidate, back); glm::length(across) > tiny)
		{
			right = glm::normalize(across);
			break;
		}
	m_Axes = {right, glm::cross(back, right), back};
	SetPosition(eye);
}

void PerspectiveCamera::SetPosition(const glm::vec3& position)
{
	m_Position = position;
	SetMatrices(GetProjectionMatrix(), glm::mat4(glm::transpose(m_Axes)) * Translate(-position));
}

}
