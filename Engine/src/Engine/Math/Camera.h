#pragma once

#include "Engine/Math/Ray.h"

namespace Engine {

/// A projection and a view, in OpenGL's conventions on both backends.
class Camera
{
public:
	Camera(const glm::mat4& projection = glm::mat4(1.0f), const glm::mat4& view = glm::mat4(1.0f))
	{
		SetMatrices(projection, view);
	}

	const glm::mat4& GetProjectionMatrix() const { return m_Projection; }

	const glm::mat4& GetViewMatrix() const { return m_View; }

	const glm::mat4& GetViewProjectionMatrix() const { return m_ViewProjection; }

	/// The ray from the near plane through a point, given in pixels from the top left of a viewport of that size.
	Ray ScreenPointToRay(glm::vec2 point, glm::vec2 viewportSize) const;
	/// The pixel that shows a point, unless the point is behind the camera.
	std::optional<glm::vec2> WorldToScreenPoint(const glm::vec3& point, glm::vec2 viewportSize) const;

protected:
	void SetMatrices(const glm::mat4& projection, const glm::mat4& view);

private:
	glm::mat4 m_Projection, m_View, m_ViewProjection;
};

/// A 2D camera. It sees depths from -1 to 1.
class OrthographicCamera : public Camera
{
public:
	OrthographicCamera(float left, float right, float bottom, float top) { SetProjection(left, right, bottom, top); }

	void SetProjection(float left, float right, float bottom, float top);
	/// Shows all of an area around the camera, and as much more as a view of that shape needs.
	void Fit(glm::vec2 size, float aspect)
	{
		const float top = std::max(size.y, size.x / aspect) / 2.0f;
		SetProjection(-top * aspect, top * aspect, -top, top);
	}
	/// The point of the world under a pixel.
	glm::vec2 ScreenToWorld(glm::vec2 point, glm::vec2 viewportSize) const
	{
		return ScreenPointToRay(point, viewportSize).Origin;
	}
	void SetPosition(const glm::vec3& position);

	const glm::vec3& GetPosition() const { return m_Position; }

	/// Moves along the screen's right and up, however the camera is turned.
	void MoveOnScreen(glm::vec2 offset);
	/// Degrees, counter-clockwise.
	void SetRotation(float degrees);

	float GetRotation() const { return m_Rotation; }

private:
	glm::vec3 m_Position{0.0f};
	float m_Rotation = 0.0f;
};

/// A 3D camera. It starts at the origin, looking along -z.
class PerspectiveCamera : public Camera
{
public:
	PerspectiveCamera(float fovYDegrees = 60.0f, float aspect = 16.0f / 9.0f, float nearClip = 0.1f,
	                  float farClip = 1000.0f)
	{
		SetPerspective(fovYDegrees, aspect, nearClip, farClip);
	}

	void SetPerspective(float fovYDegrees, float aspect, float nearClip, float farClip);
	/// The edges of the view on the near plane, which may be off centre.
	void SetFrustum(float left, float right, float bottom, float top, float nearClip, float farClip);
	/// Changes the width of the view, keeping its height and its centre.
	void SetAspectRatio(float aspect);

	void SetFieldOfView(float fovYDegrees) { SetPerspective(fovYDegrees, GetAspectRatio(), m_Near, m_Far); }

	/// The vertical angle of view, in degrees.
	float GetFieldOfView() const;
	float GetHorizontalFieldOfView() const;

	float GetAspectRatio() const { return (m_Right - m_Left) / (m_Top - m_Bottom); }

	float GetNearClip() const { return m_Near; }

	float GetFarClip() const { return m_Far; }

	/// Looking along `up` puts -z at the top of the picture. An eye at its target looks along -z.
	void LookAt(const glm::vec3& eye, const glm::vec3& target, const glm::vec3& up = {0.0f, 1.0f, 0.0f});
	void SetPosition(const glm::vec3& position);

	const glm::vec3& GetPosition() const { return m_Position; }

	glm::vec3 GetRight() const { return m_Axes[0]; }

	glm::vec3 GetUp() const { return m_Axes[1]; }

	glm::vec3 GetForward() const { return -m_Axes[2]; }

private:
	float m_Left = 0.0f, m_Right = 0.0f, m_Bottom = 0.0f, m_Top = 0.0f, m_Near = 0.0f, m_Far = 0.0f;
	glm::vec3 m_Position{0.0f};
	glm::mat3 m_Axes{1.0f};
};

}
