#pragma once

// What the lesson scenes should show, worked out by casting rays.
#include "support/Support.h"

/// The scene's numbers worked through GLM, apart from the engine's cameras.
inline glm::mat4 MakeCamera(float fovDegrees, glm::vec3 eye, glm::vec3 target = glm::vec3(0.0f))
{
	return glm::perspective(glm::radians(fovDegrees), Application::Get().GetWindow().GetAspectRatio(), 0.2f, 1000.0f) *
	       glm::lookAt(eye, target, {0, 1, 0});
}

/// Whether the last frame has the outline of these unit cubes, right of `fromX`.
inline testing::AssertionResult ShowsCubes(const glm::mat4& camera, const std::vector<glm::mat4>& cubes,
                                           uint32_t fromX = 0)
{
	const Image image = TestApp::Capture();
	std::vector<glm::mat4> toCubes(cubes.size());
	std::transform(cubes.begin(), cubes.end(), toCubes.begin(),
	               [&](const glm::mat4& cube) { return glm::mat4(glm::inverse(glm::dmat4(camera * cube))); });
	size_t covered = 0, wrong = 0;
	const uint32_t stride = image.Width / 80;
	for (uint32_t y = 0; y < image.Height; y += stride)
		for (uint32_t x = fromX; x < image.Width; x += stride)
		{
			const glm::vec2 clip =
			    ((glm::vec2(x, y) + 0.5f) / glm::vec2(image.Width, image.Height) * 2.0f - 1.0f) * glm::vec2(1, -1);
			const bool hit = std::any_of(toCubes.begin(), toCubes.end(), [&](const glm::mat4& toCube) {
				const glm::vec4 start = toCube * glm::vec4(clip, -1, 1), end = toCube * glm::vec4(clip, 0.99f, 1);
				const glm::vec3 origin = start / start.w, direction = glm::vec3(end / end.w) - origin;
				const glm::vec3 a = (-0.5f - origin) / direction, b = (0.5f - origin) / direction, in = glm::min(a, b),
				                out = glm::max(a, b);
				return std::max({in.x, in.y, in.z, 0.0f}) <= std::min({out.x, out.y, out.z});
			});
			covered += hit;
			wrong += hit != (image.At(x, y) != Black);
		}
	return testing::AssertionResult(covered > 40 && wrong <= 2)
	       << wrong << " samples are wrong, and " << covered << " should show a cube";
}

inline testing::AssertionResult ShowsFov(bool distorted, float yawDegrees, uint32_t fromX = 0)
{
	const auto cube = [&](float side) {
		return RotateY(glm::radians(yawDegrees)) * Translate({80 * side, 0, 0}) * RotateY(glm::radians(30 * side)) *
		       Scale(60.0f);
	};
	return ShowsCubes(
	    MakeCamera(glm::degrees(2 * std::atan(distorted ? 1.4f : 1 / 1.5f)), {0, 50, distorted ? 100 : 200}),
	    {cube(-1), cube(1)}, fromX);
}

inline testing::AssertionResult ShowsFly(glm::vec3 eye, glm::vec3 direction = {0, 0, -1}, float fov = 60.0f)
{
	std::vector<glm::mat4> cubes;
	for (const glm::vec3 place : {glm::vec3(0, 0, -0.5),
	                              {0.5, 0, -2.5},
	                              {2, 0, -2.5},
	                              {2, -2, -2.5},
	                              {2, -2, -0.5},
	                              {0, -2, -2.5},
	                              {2, 0, -0.5},
	                              {3.5, 0, -0.5}})
	{
		const auto n = float(cubes.size()), a = 0.8f * n + (0.1f + 0.025f * n) * float(Application::Get().GetTime());
		cubes.push_back(Translate(place) * RotateX(a) * RotateY(0.3f * a) * RotateZ(0.05f * a));
	}
	return ShowsCubes(MakeCamera(fov, eye, eye + direction), cubes);
}
