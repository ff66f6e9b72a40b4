#pragma once

#include "Engine/Core/Time/Timestep.h"
#include "Engine/Events/Event.h"
#include "Engine/Events/KeyCodes.h"
#include "Engine/Math/Camera.h"

namespace Engine {

/// What the controllers share. Call OnUpdate and OnEvent from the layer's hooks of the same names.
class CameraController
{
public:
	virtual ~CameraController() = default;

	/// Reads held keys, drags and the gamepad, and follows the window's shape.
	void OnUpdate(Timestep step);
	/// Reads the wheel.
	void OnEvent(Event& event);
	/// For a view that is not the whole window. The controller stops following the window.
	void OnResize(float width, float height);

protected:
	CameraController();

	virtual void Move(float seconds) = 0;
	virtual void Zoom(float notches) = 0;
	virtual void SetAspectRatio(float aspect) = 0;

	glm::vec2 GetViewSize() const { return m_ViewSize; }

private:
	glm::vec2 m_ViewSize;
	bool m_FollowsWindow = true;
};

/// Pans with W, A, S and D or a right or middle drag, zooms at the mouse with the wheel, and may turn with Q and E.
class OrthographicCameraController final : public CameraController
{
public:
	explicit OrthographicCameraController(float aspect, bool rotation = false);

	OrthographicCamera& GetCamera() { return m_Camera; }

	const OrthographicCamera& GetCamera() const { return m_Camera; }

	/// Half the height of the view, in world units.
	float GetZoomLevel() const { return m_Zoom; }

	void SetZoomLevel(float level);

	/// Half-heights a second, so panning looks the same at any zoom.
	float Speed = 1.0f;
	float DegreesPerSecond = 180.0f;

private:
	void Move(float seconds) override;
	void Zoom(float notches) override;
	void SetAspectRatio(float aspect) override;

	float m_Aspect, m_Zoom = 1.0f;
	bool m_CanRotate;
	OrthographicCamera m_Camera;
};

/// A controller of a perspective camera that turns by yaw and pitch.
class PerspectiveCameraController : public CameraController
{
public:
	PerspectiveCamera& GetCamera() { return m_Camera; }

	const PerspectiveCamera& GetCamera() const { return m_Camera; }

	/// Degrees. At 0 and 0 the camera looks along -z. Yaw turns it left, and pitch up, to at most 89.
	float Yaw = 0.0f, Pitch = 0.0f;
	float DegreesPerPixel = 0.2f;

protected:
	explicit PerspectiveCameraController(const PerspectiveCamera& camera);

	void Face(const glm::vec3& direction);
	/// Turns by a movement of the mouse and by the gamepad's right stick, and returns the direction of view.
	glm::vec3 Turn(glm::vec2 pixels, float seconds);

	void SetAspectRatio(float aspect) override { m_Camera.SetAspectRatio(aspect); }

	PerspectiveCamera m_Camera;
};

/// Moves with W, A, S and D, down and up with Q and E, and turns with a drag or a locked cursor.
/// The wheel changes the field of view. The gamepad's sticks move and turn.
class FlyCameraController final : public PerspectiveCameraController
{
public:
	/// It starts where the camera is, looking where it looks.
	explicit FlyCameraController(const PerspectiveCamera& camera = {}) : PerspectiveCameraController(camera) {}

	/// Units a second.
	float Speed = 3.0f;

private:
	void Move(float seconds) override;
	void Zoom(float notches) override;
};

/// Circles a target with a left drag, pans with a right or middle drag, and comes closer with the wheel.
class OrbitCameraController final : public PerspectiveCameraController
{
public:
	explicit OrbitCameraController(const glm::vec3& eye = {0.0f, 2.0f, 5.0f}, const glm::vec3& target = glm::vec3(0.0f),
	                               const PerspectiveCamera& camera = {});

	/// The point that it circles, and how far from it the camera is.
	glm::vec3 Target;
	float Distance;

private:
	void Move(float seconds) override;
	void Zoom(float notches) override;
};

}
