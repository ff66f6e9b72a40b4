#pragma once

#include "Engine/Renderer/Internal/SpritePages.h"

namespace Engine {

/// A small texture's copy on a page that it shares with others. The texture owns it.
class SpriteCopy : Pinned
{
public:
	/// Brings the texture's copy up to date.
	static const SpriteCopy& Of(Texture2D& texture)
	{
		const SpriteCopy* copy = texture.m_SpriteCopy.get();
		return copy && copy->m_Version == texture.GetVersion() ? *copy : Refresh(texture);
	}

	SpritePlace Place;
	/// In an atlas: the corners, in the texture's own UVs, of the box outside which it is transparent.
	glm::vec4 Visible{};

private:
	static const SpriteCopy& Refresh(Texture2D& texture);

	uint64_t m_Version = 0;
	int m_TimesCopied = 0;
};

}
