#include "Engine/World/CameraComponent.h"

#include "Engine/Renderer/RenderCommand.h"
#include "Engine/World/Components.h"

#include <glm/gtc/matrix_transform.hpp>

namespace Engine {

static Camera GetPrimaryCamera(Scene& scene)
{
	const Rect viewport = RenderCommand::GetViewport();
	const float aspect = float(std::max(viewport.Width, 1u)) / float(std::max(viewport.Height, 1u));
	std::optional<Camera> found;
	scene.EachInOrder<CameraComponent>([&](Entity entity, const CameraComponent& camera) {
		if (found || !camera.Primary)
			return;
		// The inspector lets a value pass through nonsense on its way, so it is held to sense rather than refused.
		const float half = std::max(camera.Size, 1e-4f) / 2.0f,
		            nearClip = camera.Orthographic ? camera.Near : std::max(camera.Near, 1e-4f),
		            farClip = std::max(camera.Far, nearClip + 1e-2f);
		Transform pose = Transform::FromMatrix(entity.GetWorldMatrix());
		pose.Scale = glm::vec3(1.0f);
		found.emplace(camera.Orthographic ? glm::ortho(-half * aspect, half * aspect, -half, half, nearClip, farClip)
		                                  : glm::perspective(glm::radians(glm::clamp(camera.FieldOfView, 1.0f, 179.0f)),
		                                                     aspect, nearClip, farClip),
		              glm::inverse(pose.GetTransform()));
	});
	if (!found)
		throw Error("Scene::Render: no entity has a primary CameraComponent. Add one, or pass a camera.");
	return *found;
}

void Scene::Render()
{
	Render(GetPrimaryCamera(*this));
}

static void ListCameraFields(CameraComponent& camera, Fields& fields)
{
	fields("Primary", camera.Primary);
	fields("Orthographic", camera.Orthographic);
	fields("Field of view", camera.FieldOfView, Fields::Range{1.0f, 179.0f});
	fields("Size", camera.Size);
	fields("Near", camera.Near);
	fields("Far", camera.Far);
}

void RegisterCameras()
{
	RegisterComponent<CameraComponent>("Camera", ListCameraFields, {.CreateAt = Transform()});
}

}
