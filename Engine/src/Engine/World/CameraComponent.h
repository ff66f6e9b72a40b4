#pragma once

namespace Engine {

/// It looks along its entity's -z.
struct CameraComponent
{
	bool Orthographic = false;
	/// Vertical, in degrees.
	float FieldOfView = 60.0f;
	/// The height of an orthographic view.
	float Size = 10.0f;
	float Near = 0.1f, Far = 1000.0f;
	/// Scene::Render uses the first primary camera in the hierarchy.
	bool Primary = true;
};

void RegisterCameras();

}
