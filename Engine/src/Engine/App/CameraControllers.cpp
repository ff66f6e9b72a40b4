#include "Engine/App/CameraControllers.h"

#include "Engine/App/Application.h"
#include "Engine/Core/Error.h"
#include "Engine/Events/Input.h"
#include "Engine/Math/Transform.h"

namespace Engine {

static constexpr float ZoomPerNotch = 0.88f;

static glm::vec2 ReadMoveInput()
{
	const glm::vec2 keys(Input::GetKeyAxis(Key::A, Key::D), Input::GetKeyAxis(Key::S, Key::W));
	return glm::clamp(
	    keys + glm::vec2(Input::GetGamepadAxis(GamepadAxis::LeftX), Input::GetGamepadAxis(GamepadAxis::LeftY)), -1.0f,
	    1.0f);
}

/// How far the view must move, right and up, for the scene to follow the mouse.
static glm::vec2 ReadPanPixels()
{
	return (Input::GetMouseDragDelta(Mouse::ButtonRight) + Input::GetMouseDragDelta(Mouse::ButtonMiddle)) *
	       glm::vec2(-1.0f, 1.0f);
}

CameraController::CameraController() : m_ViewSize(Application::Get().GetWindow().GetSize()) {}

void CameraController::OnUpdate(Timestep step)
{
	const Window& window = Application::Get().GetWindow();
	if (m_FollowsWindow && std::exchange(m_ViewSize, window.GetSize()) != window.GetSize())
		SetAspectRatio(window.GetAspectRatio());
	Move(step);
}

void CameraController::OnEvent(Event& event)
{
	if (const auto* scroll = event.As<MouseScrolledEvent>())
		Zoom(scroll->GetYOffset());
}

void CameraController::OnResize(float width, float height)
{
	if (!(width > 0.0f && height > 0.0f && std::isnormal(width / height)))
		return;
	m_FollowsWindow = false;
	m_ViewSize = {width, height};
	SetAspectRatio(width / height);
}

OrthographicCameraController::OrthographicCameraController(float aspect, bool rotation)
    : m_Aspect(aspect), m_CanRotate(rotation), m_Camera(-aspect, aspect, -1.0f, 1.0f)
{
}

void OrthographicCameraController::SetZoomLevel(float level)
{
	if (std::isnan(level))
		throw Error("OrthographicCameraController::SetZoomLevel: the level is NaN");
	m_Zoom = glm::clamp(level, 1e-4f, 1e6f);
	m_Camera.SetProjection(-m_Aspect * m_Zoom, m_Aspect * m_Zoom, -m_Zoom, m_Zoom);
}

void OrthographicCameraController::SetAspectRatio(float aspect)
{
	m_Aspect = aspect;
	SetZoomLevel(m_Zoom);
}

void OrthographicCameraController::Move(float seconds)
{
	if (m_CanRotate)
		m_Camera.SetRotation(std::remainder(
		    m_Camera.GetRotation() + Input::GetKeyAxis(Key::E, Key::Q) * DegreesPerSecond * seconds, 360.0f));
	m_Camera.MoveOnScreen((ReadMoveInput() * Speed * seconds + ReadPanPixels() * 2.0f / GetViewSize().y) * m_Zoom);
}

void OrthographicCameraController::Zoom(float notches)
{
	const float before = m_Zoom;
	SetZoomLevel(m_Zoom * std::pow(ZoomPerNotch, notches));
	// The mouse is known only within the window, so any other view zooms at its centre.
	if (GetViewSize() != Application::Get().GetWindow().GetSize())
		return;
	const glm::vec2 mouse = (Input::GetMousePosition() / GetViewSize() * 2.0f - 1.0f) * glm::vec2(m_Aspect, -1.0f);
	m_Camera.MoveOnScreen(mouse * (before - m_Zoom));
}

PerspectiveCameraController::PerspectiveCameraController(const PerspectiveCamera& camera) : m_Camera(camera)
{
	m_Camera.SetAspectRatio(GetViewSize().x / GetViewSize().y);
	Face(camera.GetForward());
}

void PerspectiveCameraController::Face(const glm::vec3& direction)
{
	const float level = std::hypot(direction.x, direction.z);
	Yaw = level > 0.0f ? glm::degrees(std::atan2(-direction.x, -direction.z)) : 0.0f;
	Pitch = glm::degrees(std::atan2(direction.y, level));
}

glm::vec3 PerspectiveCameraController::Turn(glm::vec2 pixels, float seconds)
{
	constexpr float stickDegreesPerSecond = 120.0f, steepest = 89.0f;
	Yaw = std::remainder(Yaw - pixels.x * DegreesPerPixel -
	                         Input::GetGamepadAxis(GamepadAxis::RightX) * stickDegreesPerSecond * seconds,
	                     360.0f);
	Pitch = glm::clamp(Pitch - pixels.y * DegreesPerPixel +
	                       Input::GetGamepadAxis(GamepadAxis::RightY) * stickDegreesPerSecond * seconds,
	                   -steepest, steepest);
	return -(RotateY(glm::radians(Yaw)) * RotateX(glm::radians(Pitch)))[2];
}

void FlyCameraController::Move(float seconds)
{
	const glm::vec2 drag = Input::GetMouseDragDelta(Mouse::ButtonLeft) + Input::GetMouseDragDelta(Mouse::ButtonRight);
	const glm::vec3 position = m_Camera.GetPosition();
	m_Camera.LookAt(glm::vec3(0.0f), Turn(Input::IsCursorLocked() ? Input::GetMouseDelta() : drag, seconds));
	const glm::vec2 move = ReadMoveInput();
	const glm::vec3 direction = m_Camera.GetRight() * move.x + m_Camera.GetForward() * move.y +
	                            glm::vec3(0.0f, Input::GetKeyAxis(Key::Q, Key::E), 0.0f);
	m_Camera.SetPosition(position + direction * Speed * seconds);
}

void FlyCameraController::Zoom(float notches)
{
	m_Camera.SetFieldOfView(glm::clamp(m_Camera.GetFieldOfView() - 3.0f * notches, 10.0f, 120.0f));
}

OrbitCameraController::OrbitCameraController(const glm::vec3& eye, const glm::vec3& target,
                                             const PerspectiveCamera& camera)
    : PerspectiveCameraController(camera), Target(target), Distance(glm::distance(eye, target))
{
	DegreesPerPixel = 0.3f;
	Face(target - eye);
	m_Camera.LookAt(eye, target);
}

void OrbitCameraController::Move(float seconds)
{
	Distance = glm::clamp(Distance, m_Camera.GetNearClip() * 1.5f,
	                      std::max(m_Camera.GetFarClip() * 0.9f, m_Camera.GetNearClip() * 1.5f));
	m_Camera.LookAt(glm::vec3(0.0f), Turn(Input::GetMouseDragDelta(Mouse::ButtonLeft), seconds));
	const float unitsPerPixel =
	    2.0f * Distance * std::tan(glm::radians(m_Camera.GetFieldOfView()) / 2.0f) / GetViewSize().y;
	const glm::vec2 pan = ReadPanPixels() * unitsPerPixel;
	Target += m_Camera.GetRight() * pan.x + m_Camera.GetUp() * pan.y;
	m_Camera.SetPosition(Target - m_Camera.GetForward() * Distance);
}

void OrbitCameraController::Zoom(float notches)
{
	Distance *= std::pow(ZoomPerNotch, notches);
}

}
