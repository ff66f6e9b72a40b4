#pragma once

#include "Engine/Core/Error.h"
#include "Engine/Renderer/Texture.h"

#include <glm/vec2.hpp>

namespace Engine {

/// A region of a sprite sheet. It is drawn without mipmaps, which would mix its neighbours in.
class SubTexture2D
{
public:
	/// The corners are UVs.
	SubTexture2D(Ref<Texture2D> texture, glm::vec2 min, glm::vec2 max)
	    : m_Texture(std::move(texture)), m_Min(min), m_Max(max)
	{
		if (!m_Texture)
			throw Error("SubTexture2D: the texture is null");
		if (!std::isfinite(min.x + min.y + max.x + max.y))
			throw Error("SubTexture2D: its corners must be finite");
	}

	/// The sprite that starts at a cell, counted from the lower left, and spans `spriteSize` cells of `cellSize`
	/// pixels.
	static Ref<SubTexture2D> CreateFromCoords(const Ref<Texture2D>& texture, glm::vec2 cell, glm::vec2 cellSize,
	                                          glm::vec2 spriteSize = {1.0f, 1.0f})
	{
		const glm::vec2 step = texture ? cellSize / glm::vec2(texture->GetWidth(), texture->GetHeight()) : cellSize;
		return CreateRef<SubTexture2D>(texture, cell * step, (cell + spriteSize) * step);
	}

	const Ref<Texture2D>& GetTexture() const { return m_Texture; }
	glm::vec2 GetMin() const { return m_Min; }
	glm::vec2 GetMax() const { return m_Max; }

private:
	Ref<Texture2D> m_Texture;
	glm::vec2 m_Min, m_Max;
};

}
