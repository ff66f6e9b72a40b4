#pragma once

#include "Engine/Render2D/Internal/SpritePages.h"

namespace Engine {

/// The copy, in an atlas, of a small texture without mipmaps. The texture owns it.
class SpriteCopy : Pinned
{
public:
	/// Brings the texture's copy up to date. Null for a texture that is drawn as it is.
	static const SpriteCopy* Of(Texture2D& texture)
	{
		if (texture.GetSpecification().GenerateMips)
			return nullptr;
		const SpriteCopy* copy = texture.m_SpriteCopy.get();
		if (!copy || copy->m_Version != texture.GetVersion())
			copy = &Refresh(texture);
		return copy->Place.Page ? copy : nullptr;
	}

	SpritePlace Place;
	/// The corners, in the texture's own UVs, of the box outside which it is transparent.
	glm::vec4 Visible{};

private:
	static const SpriteCopy& Refresh(Texture2D& texture);

	uint64_t m_Version = 0;
	int m_TimesCopied = 0;
};

}
