#pragma once

#include "support/Support.h"

class Drawing2D : public BackendTest
{
public:
	/// One unit is a pixel, from the lower left.
	Image Draw(const std::function<void()>& draw)
	{
		return Render([&] {
			const glm::vec2 size = App().GetWindow().GetSize();
			Renderer2D::ResetStats();
			Renderer2D::BeginScene(OrthographicCamera(0, size.x, 0, size.y));
			draw();
			Renderer2D::EndScene();
		});
	}

	Image DrawText(std::string_view text, const Ref<Font>& font = nullptr, float size = 40.0f,
	               const TextStyle& style = {})
	{
		return Draw([&] { Renderer2D::DrawString(text, font, Translate({100, 60, 0}) * Scale(size), {style}); });
	}

	/// The covered area, in pixels of full red.
	static float SumRed(const Image& image)
	{
		float sum = 0.0f;
		for (const Pixel& pixel : image.Pixels)
			sum += float(pixel.r) / 255.0f;
		return sum;
	}

	static Ref<Texture2D> MakeRow(const std::vector<Pixel>& texels)
	{
		Ref<Texture2D> texture = Texture2D::Create(uint32_t(texels.size()), 1);
		texture->SetData(texels.data(), texels.size() * 4);
		return texture;
	}

	const char* const ChineseFont = "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf";
};
