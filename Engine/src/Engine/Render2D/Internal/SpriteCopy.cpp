#include "Engine/Render2D/Internal/SpriteCopy.h"

#include <glm/glm.hpp>

namespace Engine {

static glm::vec4 FindVisibleBox(const TextureSpecification& specification, std::span<const std::byte> pixels)
{
	if (specification.Format != ImageFormat::RGBA8 && specification.Format != ImageFormat::SRGBA8)
		return {0.0f, 0.0f, 1.0f, 1.0f};
	const glm::vec2 size(specification.Width, specification.Height);
	glm::vec2 low = size, high(0.0f);
	for (uint32_t i = 0; i < pixels.size() / 4; i++)
	{
		if (pixels[i * 4 + 3] == std::byte(0))
			continue;
		// Filtering carries a texel as far as the centres of its neighbours.
		const glm::vec2 center = glm::vec2(i % specification.Width, i / specification.Width) + 0.5f;
		low = glm::min(low, center - 1.0f);
		high = glm::max(high, center + 1.0f);
	}
	return glm::clamp(glm::vec4(low / size, glm::max(low, high) / size), 0.0f, 1.0f);
}

const SpriteCopy& SpriteCopy::Refresh(Texture2D& texture)
{
	if (!texture.m_SpriteCopy)
		texture.m_SpriteCopy = CreateRef<SpriteCopy>();
	SpriteCopy& copy = *texture.m_SpriteCopy;
	copy.Place = {};
	copy.m_Version = texture.GetVersion();
	// A copy may have to wait for the GPU, which is not worth it for a texture that keeps changing.
	constexpr int mostCopies = 3;
	constexpr uint32_t largestSide = 256;
	const TextureSpecification& specification = texture.GetSpecification();
	if (copy.m_TimesCopied == mostCopies || texture.IsRenderTarget() ||
	    std::max(specification.Width, specification.Height) > largestSide || specification.Format >= ImageFormat::R32I)
		return copy;

	copy.m_TimesCopied++;
	const std::vector<std::byte> pixels = texture.GetData();
	copy.Place = CopyToAtlas(specification, pixels);
	copy.Visible = FindVisibleBox(specification, pixels);
	return copy;
}

}
