#pragma once

#include "support/Support.h"

/// Draws through a LitRenderer, by default with no sky and no tone mapping, looking at the xy plane from +z.
class LitTest : public BackendTest
{
public:
	Image Light(const std::function<void()>& submit)
	{
		return Render([&] {
			Renderer::EndScene();
			Lit.BeginScene(View, Surroundings);
			submit();
			Lit.EndScene();
			Renderer::BeginScene(View);
		});
	}

	/// The pixel that shows a point.
	Pixel At(const Image& image, const glm::vec3& point) const
	{
		const glm::uvec2 pixel = View.WorldToScreenPoint(point, {image.Width, image.Height}).value();
		return image.At(pixel.x, pixel.y);
	}

	/// IEC 61966-2-1, written apart from the engine's.
	static Pixel Encode(const glm::dvec3& linear)
	{
		Pixel pixel = White;
		for (int i = 0; i < 3; i++)
		{
			const double value = std::clamp(linear[i], 0.0, 1.0);
			pixel[i] = uint8_t(
			    std::lround(255.0 * (value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1.0 / 2.4) - 0.055)));
		}
		return pixel;
	}

	static glm::dvec3 Decode(const glm::dvec3& color)
	{
		return glm::mix(color / 12.92, glm::pow((color + 0.055) / 1.055, glm::dvec3(2.4)),
		                glm::greaterThan(color, glm::dvec3(0.04045)));
	}

	LitRenderer Lit;
	Camera View{glm::ortho(-1.0f, 1.0f, -1.0f, 1.0f, -10.0f, 10.0f)};
	Sky Surroundings{.Ambient = 0.0f, .Visible = false, .Tones = ToneMapping::None};
};
